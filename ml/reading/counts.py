"""Parameter counts in a sentence: which are totals, and which are active for each token."""

import re
from typing import NamedTuple

from llmkg.schema.sizes import parse_sizes

_NUMBER = r"\d+(?:\.\d+)?"
_UNIT = r"(?:[ -]?(?:[BMT]|[Bb]n|[BbMm]illion|[Tt]rillion)|b)\b"
_AND = r"(?:,? (?:and|or|to|up to) |, ?|/|[-–]| [-–&] )"
# A number without its unit belongs to a list only if that ends in "and" or the like: not in "(L = 24, 355M)".
_BARE_NUMBERS = rf"(?:{_NUMBER}, ?){{0,12}}{_NUMBER}(?!, ?\d){_AND}"
_COUNTS = re.compile(rf"(?<![\w.,$×/-])(?:{_NUMBER}{_UNIT}{_AND}|{_BARE_NUMBERS}){{0,12}}{_NUMBER}{_UNIT}")
_FEWEST_PARAMETERS = 10**7
_OTHER_SIZE = re.compile(r"\b(?:batch|vocab\w*|data\w*|corpus|context|window|sample|trainable)\b[^.;,]{0,30}$")
_COUNTS_OTHER_THINGS = re.compile(
    r"\+?[ -](?:(?!param|model|and |or |with |on |for |in )[\w-]+,? ){0,3}(?:tokens?|words|pairs|examples|samples"
    r"|images|documents|context|instructions|sentences|steps|users|pages|files|problems|data\w*|corpus|dollars"
    r"|questions|trainable|vocab\w*)\b"
)
_PARAMETERS_AFTER = re.compile(
    r"\)?[ -](?:[\w-]+ ){0,2}(?:param|sizes?\b|scales\b)|(?: [\w-]+){0,2} (?:models?|LLMs?|variants?|versions?)\b"
    r"| (?:in )?total"
)
_PARAMETERS_BEFORE = re.compile(r"\b(?:parameters?|sizes?|scales?|models? (?:from|at|of))\b[^.;]{0,30}$")
_ACTIVE_AFTER = re.compile(
    r"[ -](?:(?:of (?:them|which|these|its) )?(?:param\w+ )?(?:(?:that |which )?(?:are|is|being) )?\(?)?(?:activ"
    r"|non-embedding)"
)
_ACTIVE_BEFORE = re.compile(
    r"\b(?:activat(?:es?|ing)|(?:active|activated|activation) param\w+(?: count)?(?: of| is|:)|only uses|uses only)"
    r"(?: only| just| about| approximately| around)? ~?$"
)


class Count(NamedTuple):
    start: int
    end: int
    sizes: list[int]
    is_active: bool
    is_explicit: bool
    """The sentence says that these are parameters or sizes."""


def find_counts(text: str) -> list[Count]:
    counts = []
    for found in _COUNTS.finditer(text):
        start, end = found.span()
        before = text[max(0, start - 60) : start]
        if _COUNTS_OTHER_THINGS.match(text, end) and not re.match(r"[ -]param", text[end:]):
            continue
        if _OTHER_SIZE.search(before) and not text.startswith((" param", "-param"), end):
            continue
        active = _ACTIVE_AFTER.match(text, end) or _ACTIVE_BEFORE.search(before)
        if active and "embedding" in active[0]:
            continue
        if active and text.startswith(active[0], end) and (last := re.search(r"(?<=[A-Za-z]), (?=[^, ]+$)", found[0])):
            # In "47B, 13B active" only the last is active.
            counts.append(Count(start, start + last.start(), parse_sizes(found[0][: last.start()]), False, True))
            start += last.end()
        is_explicit = active or _PARAMETERS_AFTER.match(text, end) or _PARAMETERS_BEFORE.search(before)
        counts.append(Count(start, end, parse_sizes(text[start:end]), bool(active), bool(is_explicit)))
    return [count for count in counts if count.sizes and min(count.sizes) >= _FEWEST_PARAMETERS]

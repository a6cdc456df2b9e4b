"""Which model a paper or abstract introduces, if any.

Papers announce methods, benchmarks and systems in the same words as models ("We present X, a ..."), so each name
that is announced is weighed by what the paper calls it, how it is used, and what the tagger makes of it.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from llmkg.ml.reading.announcements import Announcement, TitleName, announcements_in, description_after, title_name
from llmkg.ml.reading.descriptions import LANGUAGE_MODEL, Described, described
from llmkg.ml.reading.sentence import Sentence
from llmkg.schema.model_names import parse_model
from llmkg.schema.names import identify
from llmkg.schema.spelling import squash
from llmkg.schema.values import Document
from llmkg.schema.vocabulary import Kind

_ENOUGH = 6.0
_DESCRIBED_AS = {Described.LANGUAGE_MODEL: 3.5, Described.MODEL: 2.5, Described.VERSION: 0.5, Described.OTHER: -2.5}
_ANNOUNCED = 1.5
_NAMES_THE_TITLE = 1.0
_HAS_A_REPORT = 2.0
_HAS_VARIANTS = 2.0
_HAS_SIZES_AND_THE_TITLE = 1.0
_IS_TRAINED = 2.0
_IS_LISTED = 2.0
_ALWAYS_TAGGED = 3.0
_IS_CITED = -8.0  # so it is somebody else's
_IS_A_PHRASE = -2.0

_FULL_TEXT = 10_000
_TEXT_WEIGHED = 200_000
_USES_OF_A_SUBJECT = 20
_ABOUT_LANGUAGE = re.compile(
    rf"{LANGUAGE_MODEL.pattern}|\bNLP\b|GPT|Llama|(?i:natural language|reasoning model|\d ?[BT] tokens)"
)
_CITATION = r" ?(?:\([A-Z][^()]{2,60}\d{4}[a-z]?[;)]|\[\d+[\],]|\[[A-Z][^\]]{2,40}\d{4})"
_SIZE_TAG = r"[- ]\(?(?:\d+[x×])?\d+(?:\.\d+)?[BbM]\b"
_VARIANT_TAG = rf"(?:-[A-Za-z]+)?{_SIZE_TAG}|-(?i:base|x*large|small|mini|x+l|chat|instruct)\b"


@dataclass(frozen=True)
class Introduced:
    name: str
    span: tuple[int, int]
    """Where the paper announces it."""
    confidence: float
    aliases: tuple[str, ...] = ()
    siblings: tuple[str, ...] = ()
    """Other models that are announced in one breath with it."""

    @property
    def family(self) -> str:
        return _without_size(self.name)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Matches its names, and its variants' names up to their tags."""
        names = "|".join(_spelling(_without_size(name)) for name in (self.name, *self.aliases))
        return re.compile(rf"(?<![\w-])(?i:{names})(?![a-zA-Z]|\.?\d(?![\d.]*[BbM]\b))")

    def covers(self, name: str) -> bool:
        """Whether this names the model or one of its variants. Another size of a sized model is another model."""
        sizes = {parse_model(each).size for each in (self.name, name)}
        return bool(self.pattern.match(name)) and (None in sizes or len(sizes) == 1)


def find_introduced(document: Document, sentences: list[Sentence]) -> Introduced | None:
    opening = [sentence for sentence in sentences if sentence.in_opening]
    if not any(_ABOUT_LANGUAGE.search(text) for text in (document.title, *(each.text for each in opening))):
        return None
    title = title_name(document.title)
    candidates = _candidates(document, title, opening)
    weighed = [(_weight(candidate, title, document, sentences), candidate) for candidate in candidates]
    weight, best = max(weighed, key=lambda pair: pair[0], default=(0.0, None))
    if best is None or weight < _ENOUGH:
        return None
    # "Corvid-7B-Chat" may outweigh "Corvid", but the paper introduces the family.
    families = [each for each_weight, each in weighed if each_weight >= _ENOUGH and _uses(each.name, best.name)]
    families = [each for each in families if each.descriptions or _variant_count(each.name, document.text) > 1]
    best = min(families or [best], key=lambda each: len(each.name))
    name, family = best.name, _without_size(best.name)
    if len({parse_model(each.name).size for each in candidates if _without_size(each.name) == family} - {None}) > 1:
        name = family
    announcement = next(each for each in opening if each[:2] == best.span)
    siblings = _siblings(name, announcement) if any(best.descriptions) else ()
    siblings += tuple(
        each.name
        for each_weight, each in weighed
        if each_weight >= _ENOUGH and each.name.startswith(f"{name}-") and each.name not in siblings
    )
    return Introduced(name, best.span, min(0.99, 0.8 + 0.03 * (weight - _ENOUGH)), best.aliases, siblings)


def _siblings(name: str, sentence: Sentence) -> tuple[str, ...]:
    """The other of "We introduce X and Y"."""
    for (first, a), (second, b) in pairwise(sentence.named("MODEL")):
        if name in (a, b) and sentence.text[first.end : second.start] == " and ":
            return (b if a == name else a,)
        if a == name:
            break
    return ()


@dataclass(slots=True)
class _Candidate:
    name: str
    span: tuple[int, int]
    descriptions: list[str]
    """One for each time that it is announced."""
    aliases: tuple[str, ...] = ()


def _candidates(document: Document, title: TitleName | None, opening: list[Sentence]) -> list[_Candidate]:
    found: dict[str, _Candidate] = {}
    for announcement in (each for sentence in opening for each in announcements_in(sentence, document.title)):
        name, aliases = _usual_name(announcement, title, document.text)
        candidate = found.setdefault(squash(name), _Candidate(name, announcement.span, [], aliases))
        candidate.descriptions.append(announcement.description)
    for sentence in opening if title else []:
        if title and sentence.text != document.title and (uses := _uses(title.name, sentence.text)):
            opens_abstract = sentence is opening[0] and sentence.text.startswith(uses[0])
            found.setdefault(squash(title.name), _Candidate(uses[0], sentence[:2], [""] * opens_abstract))
    aliases = tuple(squash(alias) for candidate in found.values() for alias in candidate.aliases)
    return [candidate for key, candidate in found.items() if key not in aliases]


def _usual_name(announcement: Announcement, title: TitleName | None, text: str) -> tuple[str, tuple[str, ...]]:
    """Of "Long Name (LN)", the one in the title, else the one that is used more."""
    name, short = announcement.name, announcement.short_form
    if len(short) < 2 or short[0] != name[0]:
        return name, ()
    if (title and squash(title.name) == squash(name)) or len(_uses(name, text)) >= len(_uses(short, text)):
        return name, (short,) if len(short) > 3 else ()
    return short, ()


def _spelling(name: str) -> str:
    return "[- ]?".join(map(re.escape, re.findall(r"[^\W\d_]+|\d+(?:\.\d+)*|[^\s\w-]|_", name)))


def _without_size(name: str) -> str:
    return re.sub(rf"{_SIZE_TAG}.*", "", name) or name


def _variant_count(name: str, text: str) -> int:
    return len(set(map(squash, re.findall(rf"{_spelling(name)}({_VARIANT_TAG})", text, re.IGNORECASE))))


def _uses(name: str, text: str) -> list[str]:
    """Each spelling of a name in a text. A common word in lower case is none."""
    found = re.findall(rf"(?<![\w-]){_spelling(name)}(?!\w|\.\d)", text, re.IGNORECASE)
    return [use for use in found if not (use.islower() and use.isalpha()) or name.islower()]


def _weight(candidate: _Candidate, title: TitleName | None, document: Document, sentences: list[Sentence]) -> float:
    name, is_full_text = candidate.name, len(document.text) > _FULL_TEXT
    families = [_without_size(each) for each in (name, *candidate.aliases)]
    text = document.text[:_TEXT_WEIGHED]
    uses = sum(len(_uses(family, text)) for family in families)
    if uses < (5 if is_full_text else 1) or _is_listed_as_other(name):
        return 0.0
    family = rf"(?<![\w-])(?i:{'|'.join(map(_spelling, families))})"
    if not (title and squash(_without_size(title.name)) == squash(families[0])):
        title = None
    descriptions = [*candidate.descriptions, *_definitions(family, sentences)]
    if title and _describes_its_name(title.subtitle):
        descriptions.append(title.subtitle)
    kind = next(filter(None, map(described, descriptions)), None)
    is_in_title = bool(title or _uses(families[0], document.title))
    if kind is None and not is_in_title and not (is_full_text and uses > _USES_OF_A_SUBJECT):
        return 0.0
    # An encoder's paper often calls it a pre-training method.
    is_pretraining = kind is Described.OTHER and re.search(r"(?i)pre-?train", " ".join(descriptions)[:120])
    trained = rf"\b[Pp]re-?train(?:ed|ing|s)? {family}|{family}(?: models?)? (?:(?:is|was|are|were) (?:\w+ )?"
    trained += r"(?:pre-?trained|initiali[sz]ed|fine-?tuned from)|pre-?train|extends [A-Z])"
    evidence = [
        (_DESCRIBED_AS[kind] if kind else 0.0, not is_pretraining),
        (_ANNOUNCED, candidate.descriptions),
        (_NAMES_THE_TITLE, is_in_title),
        (_HAS_A_REPORT, title and title.is_report),
        (_HAS_VARIANTS, len(re.findall(rf"{family}(?:{_VARIANT_TAG})", text)) >= (4 if is_full_text else 1)),
        (_HAS_SIZES_AND_THE_TITLE, title and len(re.findall(rf"{family}{_SIZE_TAG}", text)) >= 2),
        (_IS_TRAINED, len(re.findall(trained, text)) >= (2 if is_full_text else 1)),
        (_IS_LISTED, identify(Kind.MODEL, name).display and (is_full_text or candidate.descriptions)),
        (_ALWAYS_TAGGED * _share_tagged_as_model(family, sentences), True),
        (_IS_CITED, re.search(rf"(?<![\w-]){_spelling(name)}{_CITATION}", text[:40_000])),
        (_IS_A_PHRASE, len(re.findall(r"\b[A-Z][a-z]{3,}\b", name)) > 2),
    ]
    return sum(weight for weight, holds in evidence if holds)


def _describes_its_name(subtitle: str) -> bool:
    """As "Open Language Models" does. "Testing Language Models" and "Instruction Learning" name only a topic."""
    is_clause = re.match(r"(?!Reasoning|Coding)\w+ing |(?:Can|Do|Is|Are|How|What|When|Why) ", subtitle)
    return not is_clause and (described(subtitle) is not Described.OTHER or bool(re.match("An? ", subtitle)))


def _definitions(family: str, sentences: list[Sentence]) -> list[str]:
    opening = (sentence.text for sentence in sentences if sentence.in_opening)
    found = (description_after(text, use.end()) for text in opening for use in re.finditer(family, text))
    return list(filter(None, found))[:2]


def _is_listed_as_other(name: str) -> bool:
    is_other = any(identify(kind, name).display for kind in (Kind.DATASET, Kind.TASK, Kind.ARCHITECTURE))
    is_class = re.fullmatch(
        r"[LMSV]?L?LMs?|AI|The|An?|(?i:large language models?|.*(?:bench|benchmark|eval|dataset|corpus))", name
    )
    return bool(is_class) or (is_other and not identify(Kind.MODEL, name).display)


def _share_tagged_as_model(family: str, sentences: list[Sentence]) -> float:
    pattern = re.compile(rf"{family}(?![a-z])")
    read = (sentence for sentence in sentences if sentence.is_read)
    uses = [(sentence, use.start()) for sentence in read for use in pattern.finditer(sentence.text)]
    tagged = sum(any(span.start <= at < span.end for span, _ in sentence.named("MODEL")) for sentence, at in uses)
    return tagged / len(uses) if uses else 0.0

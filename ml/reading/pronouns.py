"""Put a name in place of "it", "our model" or "the company", so that the sentence models can relate it."""

import re
from typing import NamedTuple

from llmkg.ml.reading.sentence import Sentence

_LEAD = r"^(?:[A-Z][\w ]{2,25}, )?"
_OUR_MODEL = re.compile(
    r"\b[Oo]ur (?:final |resulting |new )?models?\b(?!['’]|,? \(?[A-Z]| (?:size|architecture|card))"
)
_THE_MODEL = re.compile(
    rf"{_LEAD}([Tt]h(?:is|e|ese)(?: resulting)? models?|This(?= is an? ))\b(?!['’]| (?:size|architecture|card))"
)
_THE_COMPANY = re.compile(rf"{_LEAD}([Tt]he (?:company|start-?up|lab|laboratory|firm|organi[sz]ation))\b(?!['’])")
_IT = re.compile(rf"{_LEAD}([Ii]t)\b(?!['’]| (?:is|was) (?:\w+ )?\w+ (?:that|to)\b| (?:seems|appears|turns))")
_LONGEST_GAP = 2
_LONGEST_QUOTE = 800


class Subject(NamedTuple):
    """What the whole document is about."""

    name: str
    entity_type: str
    is_only_one: bool
    """No other model or company is in play, so that "the model" needs no antecedent."""


def resolved(sentence: Sentence, previous: Sentence | None, subject: Subject | None) -> tuple[int, str] | None:
    """Where the quote starts and the sentence with its name put in, or None if nothing can be put in safely."""

    def put(found: re.Match[str], name: str) -> str:
        start, end = found.span(found.lastindex or 0)
        return sentence.text[:start] + name + sentence.text[end:]

    nouns = {"MODEL": _THE_MODEL, "ORG": _THE_COMPANY}
    if subject and subject.entity_type == "MODEL" and (found := _OUR_MODEL.search(sentence.text)):
        return sentence.start, put(found, subject.name)
    if (
        previous
        and sentence.start - previous.end <= _LONGEST_GAP
        and sentence.end - previous.start < _LONGEST_QUOTE
        and (topic := _topic(previous))
    ):
        name, entity_type = topic
        if found := _IT.search(sentence.text) or nouns[entity_type].search(sentence.text):
            return previous.start, put(found, name)
    if subject and subject.is_only_one and (found := nouns[subject.entity_type].search(sentence.text)):
        return sentence.start, put(found, subject.name)
    return None


def has_pronoun(text: str) -> bool:
    return any(pattern.search(text) for pattern in (_OUR_MODEL, _THE_MODEL, _THE_COMPANY, _IT))


def _topic(sentence: Sentence) -> tuple[str, str] | None:
    """The name that opens a sentence or that it announces, unless the sentence turns to something else."""
    names = sorted(sentence.named("MODEL") + sentence.named("ORG"), key=lambda pair: pair[0].start)
    if not names:
        return None
    span, name = names[0]
    before, after = sentence.text[: span.start], sentence.text[span.end :]
    is_announced = re.search(r"\b[Ww]e (?:introduce|present|release) (?:the )?$", before) and after.startswith(", a")
    is_described = before in ("", "The ") and re.match(
        r"(?: \([^()]*\))?,?(?: Inc\.)? (?:is|was|are|has|comes)\b", after
    )
    return (name, span.type) if is_announced or is_described else None

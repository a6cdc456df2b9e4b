"""Distant labels: the graph's facts, laid over the sentences of its own documents.

Whatever is left unlabelled teaches "no entity" or "no relation", so a sentence in doubt is dropped whole.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

from llmkg.ml.annotation import Annotation, Relation, Span
from llmkg.ml.reading.cues import has_cue, is_doubted
from llmkg.ml.reading.passages import prose_sentences
from llmkg.ml.training.matching import Known, NameMatcher
from llmkg.schema.dates import parse_date
from llmkg.schema.sizes import parse_size
from llmkg.schema.values import Document
from llmkg.schema.vocabulary import SIGNATURES, Kind, Predicate, Status

_TYPES = {
    Kind.MODEL: "MODEL",
    Kind.ORGANIZATION: "ORG",
    Kind.TASK: "TASK",
    Kind.DATASET: "DATASET",
    Kind.ARCHITECTURE: "ARCH",
    Kind.LICENSE: "LICENSE",
    Kind.LOCATION: "LOC",
    Kind.PERSON: "PERSON",
}
# Head type, tail type, relation, and the graph's predicate for it.
_RELATIONS = [
    *(
        (_TYPES[head], _TYPES[tail], predicate.value, predicate)
        for predicate, (head, tail) in SIGNATURES.items()
        if predicate != Predicate.VARIANT_OF
    ),
    ("MODEL", "PARAMS", "has_params", Predicate.PARAMS),
    ("MODEL", "DATE", "released_on", Predicate.RELEASED),
    ("ORG", "DATE", "founded_on", Predicate.FOUNDED),
]
# A model may have any number of tasks or benchmarks, so one that the graph holds rules out no other.
_EXCLUSIVE = {"developed_by", "based_on", "succeeds", "located_in", "founded_by", "founded_on", "part_of"}

_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
_VALUES = {
    "PARAMS": re.compile(r"\b\d+(?:\.\d+)?(?:[BMT]| [bm]illion| trillion)(?=[ -](?:total |active |activated )?param)"),
    "DATE": re.compile(rf"\b(?:\d\d? )?(?:{_MONTH})(?: \d\d?,)? \d{{4}}\b|(?<= )(?:19\d|20[0-3])\d\b"),
}
_CITATION = re.compile(r"[A-Z]\w+ et al\b|\([^()]*\d{4}[a-z]?\)")
_NAME_LIKE = re.compile(r"\b(?!(?:LLM|LM|AI|NLP|GPU|CPU|TPU|API|I|Table|Figure|Section|English)s?\b)[A-Z]\w*")
_NAME_GOES_ON = re.compile(r" v?\d+(?:\.\d+)*[BbMm]?\b")


@dataclass(frozen=True)
class DistantSentence:
    annotation: Annotation
    source: str
    hard_negative: bool
    """It names a pair for which the graph holds a rival fact."""


def known_entities(described: Iterable[Mapping[str, Any]]) -> list[Known]:
    """From entities in the form that `export --format jsonl` has."""
    known = []
    for entity in described:
        facts: dict[str, set[object]] = {}
        for fact in entity["facts"]:
            if fact["status"] == Status.ACCEPTED:
                facts.setdefault(fact["predicate"], set()).add(fact["value"])
        known.append(Known(entity["name"], _TYPES[entity["kind"]], tuple(entity["aliases"]), facts))
    return known


def label_documents(documents: Iterable[Document], entities: Sequence[Known]) -> Iterator[DistantSentence]:
    matcher = NameMatcher(entities)
    seen = set()
    for document in documents:
        for prose in prose_sentences(document):
            if prose.text not in seen and (sentence := label_sentence(prose.text, document.uri, matcher)):
                seen.add(prose.text)
                yield sentence


def label_sentence(text: str, source: str, matcher: NameMatcher) -> DistantSentence | None:
    found = _entities(text, matcher)
    if not found:
        return None
    spans = tuple(found)
    relations, hard_negative = [], False
    for head, tail in permutations(range(len(spans)), 2):
        subject, other = found[spans[head]], found[spans[tail]]
        for head_type, tail_type, label, predicate in _RELATIONS:
            if (subject.type, other.type) != (head_type, tail_type) or subject is other:
                continue
            held = subject.facts.get(predicate, set())
            if any(_agrees(other, value) for value in held):
                if not has_cue(label, text) or is_doubted(text):
                    return None  # true, but perhaps not what the sentence says
                relations.append(Relation(head, label, tail))
            elif label in _EXCLUSIVE and (held or subject.name in other.facts.get(predicate, ())):
                hard_negative = True
            elif has_cue(label, text):
                return None  # perhaps a fact that the graph lacks
    return DistantSentence(Annotation(text, spans, tuple(relations)), source, hard_negative)


def _entities(text: str, matcher: NameMatcher) -> dict[Span, Known]:
    """Empty where a name is ambiguous, cut short or unknown."""
    found = {}
    unexplained = _CITATION.sub(lambda citation: "." * len(citation[0]), text)
    for match in matcher.find(unexplained):
        if len(match.entities) > 1 or _NAME_GOES_ON.match(text, match.end):
            return {}
        (entity,) = match.entities
        found[Span(match.start, match.end, entity.type)] = entity
        unexplained = unexplained[: match.start] + "." * (match.end - match.start) + unexplained[match.end :]
    for value_type, pattern in _VALUES.items():
        for value in pattern.finditer(unexplained):
            found[Span(*value.span(), value_type)] = Known(value[0], value_type)
        unexplained = pattern.sub(lambda value: "." * len(value[0]), unexplained)
    if any(name.start() or not name[0].istitle() for name in _NAME_LIKE.finditer(unexplained)):
        return {}
    return dict(sorted(found.items(), key=lambda item: item[0].start))


def _agrees(written: Known, value: object) -> bool:
    if written.type == "PARAMS":
        size = parse_size(written.name)
        return size is not None and isinstance(value, int) and abs(size - value) <= 0.05 * value
    if written.type == "DATE":
        date = str(parse_date(written.name))
        return str(value).startswith(date) or date.startswith(str(value))
    return written.name == value

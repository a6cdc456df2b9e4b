"""A sentence's relations as claims."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from llmkg.ml.annotation import Annotation, Relation
from llmkg.ml.reading.counts import find_counts
from llmkg.ml.reading.derivations import derivation_of, names_base_first
from llmkg.ml.reading.gate import Gate
from llmkg.ml.reading.sentence import KINDS, Quoter, Sentence
from llmkg.schema.dates import parse_date
from llmkg.schema.model_names import parse_model
from llmkg.schema.names import identify, is_name
from llmkg.schema.values import Claim, Mention, Value
from llmkg.schema.vocabulary import SIGNATURES, Kind, Predicate, Trust

_PROPERTIES = {"has_params": Predicate.PARAMS, "released_on": Predicate.RELEASED, "founded_on": Predicate.FOUNDED}
_WEAK = 0.5


class RelationReader:
    """`own` gives the mention for a name of the document's own model, and None for any other name."""

    def __init__(self, quoter: Quoter, sentences: list[Sentence], own: Callable[[str], Mention | None]) -> None:
        self._quoter, self._own = quoter, own
        self._gate = Gate(quoter.document, sentences)

    def claims(self, sentence: Sentence) -> Iterator[Claim]:
        annotation = sentence.annotation
        for relation in map(partial(_right_way_round, annotation), annotation.relations):
            subject = self._mention(sentence, relation.head)
            if subject is None:
                continue
            is_own = subject.kind is Kind.MODEL and self._own(annotation.name(relation.head)) is not None
            for predicate, value in self._statements(sentence, relation, subject):
                is_sure = self._gate.admits(sentence, relation, subject, value, is_own)
                yield self._quoter.claim(
                    subject,
                    predicate,
                    value,
                    sentence[:2],
                    Trust.CURATED if is_own and is_sure else Trust.TEXT,
                    relation.confidence if is_sure else _WEAK,
                    derivation_of(annotation.name(relation.tail), sentence.text)
                    if predicate is Predicate.BASED_ON
                    else None,
                )

    def _mention(self, sentence: Sentence, entity: int) -> Mention | None:
        span = sentence.annotation.entities[entity]
        kind, name = KINDS.get(span.type), sentence.annotation.name(entity)
        # "GPT-Neo/J" is two models, and would pass for a Hub id.
        if kind is None or not is_name(kind, name) or (kind is Kind.MODEL and "/" in name):
            return None
        if kind is not Kind.MODEL:
            return Mention(kind, name)
        owner = re.search(r"(?<![\w.-])[A-Za-z0-9][\w.-]*/$", sentence.text[max(0, span.start - 60) : span.start])
        if owner and self._quoter.document.kind == "card":  # elsewhere a slash mostly means "or"
            name = owner[0] + name
        return self._own(name) or Mention(kind, name)

    def _statements(
        self, sentence: Sentence, relation: Relation, subject: Mention
    ) -> Iterator[tuple[Predicate, Value]]:
        tail = sentence.annotation.entities[relation.tail]
        predicate = _PROPERTIES.get(relation.label) or Predicate(relation.label)
        if predicate is Predicate.PARAMS:
            yield from _sizes(sentence, relation, subject)
        elif predicate not in SIGNATURES:
            if date := parse_date(sentence.text[tail.start : tail.end]):
                yield predicate, date
        elif (value := self._mention(sentence, relation.tail)) and (subject.kind, value.kind) == SIGNATURES[predicate]:
            is_itself = subject.kind is value.kind and identify(*subject[:2]).key == identify(*value[:2]).key
            if not is_itself:
                yield predicate, value


def _right_way_round(annotation: Annotation, relation: Relation) -> Relation:
    """The base nearly always comes second, so the model tends to miss the wordings in which it comes first."""
    between = annotation.text[annotation.entities[relation.head].end : annotation.entities[relation.tail].start]
    is_reversed = relation.label == "based_on" and names_base_first(between)
    return replace(relation, head=relation.tail, tail=relation.head) if is_reversed else relation


def _sizes(sentence: Sentence, relation: Relation, subject: Mention) -> Iterator[tuple[Predicate, Value]]:
    """The related count if it is a total, and the sentence's active count if there is no doubt whose that is."""
    tail, counts = sentence.annotation.entities[relation.tail], find_counts(sentence.text)
    totals = [count for count in counts if not count.is_active]
    for count in totals:
        if count.start <= tail.start < count.end and not (len(count.sizes) > 1 and parse_model(subject.name).sized):
            # In "7, 13 and 65B" the first two take their unit from the last.
            number = re.sub(r"[^\d.].*", "", sentence.text[tail.start : tail.end])
            numbers = re.findall(r"\d+(?:\.\d+)?", sentence.text[count.start : count.end])
            yield from (
                (Predicate.PARAMS, size) for size, each in zip(count.sizes, numbers, strict=False) if each == number
            )
            if len(totals) == 1 and len(counts) == 2:
                active = [size for other in counts if other.is_active for size in other.sizes]
                if len(active) == len(count.sizes) == 1 and active < count.sizes:
                    yield Predicate.ACTIVE_PARAMS, active[0]

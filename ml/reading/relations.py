"""A sentence's relations as claims, each kept sure only if it is safe to make a fact and two entities of it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from llmkg.ml.annotation import Relation
from llmkg.ml.reading.counts import find_counts
from llmkg.ml.reading.cues import has_cue, is_doubted
from llmkg.ml.reading.derivations import derivation_in
from llmkg.ml.reading.sentence import Quoter, Sentence
from llmkg.schema.dates import parse_date
from llmkg.schema.model_names import parse_model
from llmkg.schema.names import identify, is_name
from llmkg.schema.values import Claim, Mention, Value
from llmkg.schema.vocabulary import SIGNATURES, Kind, Predicate, Trust

SHORT_TEXT = 2_000
"""Up to this many characters a text is a note, in which a name cannot be expected twice."""

_KINDS = {
    "MODEL": Kind.MODEL,
    "ORG": Kind.ORGANIZATION,
    "TASK": Kind.TASK,
    "DATASET": Kind.DATASET,
    "ARCH": Kind.ARCHITECTURE,
    "LOC": Kind.LOCATION,
    "PERSON": Kind.PERSON,
    "LICENSE": Kind.LICENSE,
}
_PROPERTIES = {"has_params": Predicate.PARAMS, "released_on": Predicate.RELEASED, "founded_on": Predicate.FOUNDED}
_WEAK = 0.5
_EXPERIMENT = re.compile(r"\b(?:[Ww]e|[Oo]urs?|baselines?|Table|Figure)\b")
_CHANGED_BY_EXPERIMENTS = ("based_on", "trained_on", "has_architecture", "has_params", "used_for")


class RelationReader:
    """`own` gives the mention for a name of the document's own model, and None for any other name."""

    def __init__(self, quoter: Quoter, sentences: list[Sentence], own: Callable[[str], Mention | None]) -> None:
        self._quoter, self._own = quoter, own
        document = quoter.document
        self._is_research = document.kind in ("paper", "abstract")
        self.is_note = len(document.text) <= SHORT_TEXT and not self._is_research and document.kind != "card"
        self._tagged = Counter(
            (kind, identify(kind, name).group)
            for sentence in sentences
            for entity_type, kind in _KINDS.items()
            for name in {name for _, name in sentence.named(entity_type)}
        )

    def claims(self, sentence: Sentence) -> Iterator[Claim]:
        annotation = sentence.annotation
        for relation in annotation.relations:
            subject = self._mention(sentence, relation.head)
            if subject is None:
                continue
            is_own = subject.kind is Kind.MODEL and self._own(annotation.name(relation.head)) is not None
            for predicate, value in self._statements(sentence, relation, subject):
                is_sure = self._is_sure(sentence, relation, subject, value, is_own)
                yield self._quoter.claim(
                    subject,
                    predicate,
                    value,
                    sentence[:2],
                    Trust.CURATED if is_own and is_sure else Trust.TEXT,
                    relation.confidence if is_sure else _WEAK,
                    derivation_in(sentence.text) if predicate is Predicate.BASED_ON else None,
                )

    def _mention(self, sentence: Sentence, entity: int) -> Mention | None:
        span = sentence.annotation.entities[entity]
        kind, name = _KINDS.get(span.type), sentence.annotation.name(entity)
        if kind is None or not is_name(kind, name):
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

    def _is_sure(self, sentence: Sentence, relation: Relation, subject: Mention, value: Value, is_own: bool) -> bool:
        head, tail = (sentence.annotation.entities[end] for end in (relation.head, relation.tail))
        if is_doubted(sentence.text[max(0, min(head.start, tail.start) - 30) : max(head.start, tail.start)]):
            return False
        if self.is_note:
            return True
        if not has_cue(relation.label, sentence.text):
            return False
        # "We fine-tune Llama on X" says nothing of the Llama that was released.
        is_experiment = self._is_research and not is_own and _EXPERIMENT.search(sentence.text)
        if is_experiment and relation.label in _CHANGED_BY_EXPERIMENTS:
            return False
        return (is_own or self._is_established(subject)) and (
            not isinstance(value, Mention) or self._is_established(value)
        )

    def _is_established(self, mention: Mention) -> bool:
        """Whether a name may make a node: the alias tables know it, or the document keeps using it."""
        identity = identify(mention.kind, mention.name)
        if identity.display or mention.makers or mention.kind in (Kind.PERSON, Kind.LOCATION):
            return True
        if mention.kind in (Kind.TASK, Kind.ARCHITECTURE):
            return False
        uses = self._tagged[mention.kind, identity.group]
        if mention.kind is Kind.MODEL:
            parsed = parse_model(mention.name)
            return bool(parsed.owner) or (uses >= 2 and (not self._is_research or parsed.size is not None))
        return uses >= 3 if mention.kind is Kind.DATASET else mention.kind is Kind.ORGANIZATION and uses >= 1


def _sizes(sentence: Sentence, relation: Relation, subject: Mention) -> Iterator[tuple[Predicate, Value]]:
    """The related count if it is a total, and the sentence's active count if there is no doubt whose that is."""
    tail, counts = sentence.annotation.entities[relation.tail], find_counts(sentence.text)
    totals = [count for count in counts if not count.is_active]
    for count in totals:
        if count.start <= tail.start < count.end and not (len(count.sizes) > 1 and parse_model(subject.name).sized):
            yield from ((Predicate.PARAMS, size) for size in count.sizes)
            if len(totals) == 1 and len(counts) == 2:
                active = [size for other in counts if other.is_active for size in other.sizes]
                if len(active) == len(count.sizes) == 1 and active < count.sizes:
                    yield Predicate.ACTIVE_PARAMS, active[0]

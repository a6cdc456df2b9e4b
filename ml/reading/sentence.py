"""A document's sentence with what the models found in it, and the claims that quote a document."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

from llmkg.ml.annotation import Annotation, Span
from llmkg.schema.values import Claim, Document, Mention, Value
from llmkg.schema.vocabulary import Derivation, Kind, Predicate, Trust

EXTRACTOR = "text"
RULES_VERSION = "1"
KINDS = {
    "MODEL": Kind.MODEL,
    "ORG": Kind.ORGANIZATION,
    "TASK": Kind.TASK,
    "DATASET": Kind.DATASET,
    "ARCH": Kind.ARCHITECTURE,
    "LOC": Kind.LOCATION,
    "PERSON": Kind.PERSON,
    "LICENSE": Kind.LICENSE,
}
"""The entity types that name a node."""


class Sentence(NamedTuple):
    start: int
    end: int
    """The quote. It takes in the sentence before, where that one says who "it" is."""
    annotation: Annotation
    """Of the sentence as the models read it: without citations, and with a name in place of "it" or "our model"."""
    in_opening: bool = False
    is_read: bool = False
    """It went through the models."""

    @property
    def text(self) -> str:
        return self.annotation.text

    def named(self, entity_type: str) -> list[tuple[Span, str]]:
        spans = sorted(self.annotation.entities, key=lambda span: span.start)
        return [(span, self.text[span.start : span.end]) for span in spans if span.type == entity_type]


@dataclass(frozen=True, slots=True)
class Quoter:
    document: Document
    version: str

    def claim(
        self,
        subject: Mention,
        predicate: Predicate,
        value: Value,
        span: tuple[int, int],
        trust: Trust,
        confidence: float,
        derivation: Derivation | None = None,
    ) -> Claim:
        start, end = span
        return Claim(
            subject,
            predicate,
            value,
            self.document.text[start:end],
            EXTRACTOR,
            trust,
            round(confidence, 2),
            f"{self.version}+{RULES_VERSION}",
            start,
            end,
            page=bisect_right(self.document.page_starts, start) or None,
            derivation=derivation,
        )

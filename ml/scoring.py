"""Precision, recall and F1. Spans must be exact, and a relation counts only if both its names are."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from llmkg.ml.annotation import Annotation

ALL_ENTITIES = "entities"
ALL_RELATIONS = "relations"


@dataclass(frozen=True)
class Score:
    right: int
    found: int
    support: int

    @property
    def precision(self) -> float:
        return self.right / max(self.found, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.support, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.found + self.support, 1)

    def figures(self) -> dict[str, float]:
        return {name: round(getattr(self, name), 3) for name in ("precision", "recall", "f1", "support")}


def score(gold: Sequence[Annotation], predicted: Sequence[Annotation]) -> dict[str, Score]:
    """Each entity type and their total, then each relation and theirs."""

    def table(items: Callable[[Annotation], set[tuple[str, object, object]]], total: str) -> dict[str, Score]:
        right, found, wanted = counts = Counter[str](), Counter[str](), Counter[str]()
        for expected, actual in zip(map(items, gold), map(items, predicted), strict=True):
            for counter, counted in zip(counts, (expected & actual, actual, expected), strict=True):
                counter.update(item[0] for item in counted)
        rows = {label: Score(right[label], found[label], wanted[label]) for label in sorted(found | wanted)}
        return rows | {total: Score(right.total(), found.total(), wanted.total())}

    entities = table(lambda one: {(span.type, span.start, span.end) for span in one.entities}, ALL_ENTITIES)
    return entities | table(lambda one: {(label, head, tail) for head, label, tail in one.triples()}, ALL_RELATIONS)

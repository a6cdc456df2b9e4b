"""What a model can say: its entity types, as BIO tags, and the relations allowed between two types."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from llmkg.ml.annotation import Annotation, Span


@dataclass(frozen=True)
class Labels:
    """Tag 0 is outside any entity; type number n begins with tag 2n + 1 and continues with 2n + 2."""

    types: tuple[str, ...]
    signatures: tuple[tuple[str, str, str], ...]

    @classmethod
    def seen_in(cls, annotations: Sequence[Annotation]) -> "Labels":
        types = {span.type for annotation in annotations for span in annotation.entities}
        signatures = {
            (annotation.entities[relation.head].type, relation.label, annotation.entities[relation.tail].type)
            for annotation in annotations
            for relation in annotation.relations
        }
        return cls(tuple(sorted(types)), tuple(sorted(signatures)))

    @property
    def tag_count(self) -> int:
        return 2 * len(self.types) + 1

    @cached_property
    def relations(self) -> tuple[str, ...]:
        return tuple(sorted({label for _, label, _ in self.signatures}))

    def begin_tag(self, entity_type: str) -> int:
        return 2 * self.types.index(entity_type) + 1

    def allowed(self, entities: Iterable[Span]) -> NDArray[np.bool_]:
        """By head entity, tail entity and relation."""
        types = [self.types.index(span.type) for span in entities]
        return self._allowed[types][:, types]

    @cached_property
    def _allowed(self) -> NDArray[np.bool_]:
        table = np.zeros((len(self.types), len(self.types), len(self.relations)), np.bool_)
        for head, label, tail in self.signatures:
            table[self.types.index(head), self.types.index(tail), self.relations.index(label)] = True
        return table

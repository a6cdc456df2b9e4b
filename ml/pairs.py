"""The relation classifier's input: one copy of the sentence for each possible head, with that head marked."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from llmkg.ml.annotation import Span
from llmkg.ml.labels import Labels
from llmkg.ml.pieces import Pieces

ROLES = 3
"""A piece is in the marked head, in another occurrence of its name, or in neither."""

_STEPS = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 45])
DISTANCES = 2 * len(_STEPS) + 1

_MOST_BETWEEN = 3
CROWDS = (_MOST_BETWEEN + 1) ** 2
"""How many entities of the head's type, and of the piece's own, lie between the two. Fewer means likelier."""


@dataclass(frozen=True, slots=True)
class Pairs:
    heads: list[int]
    allowed: NDArray[np.bool_]  # head, entity, relation
    marks: NDArray[np.int64]  # head, piece: the piece's tag and role
    distances: NDArray[np.int64]  # head, piece: how far before or after the head, and its crowd
    pooling: NDArray[np.float32]  # entity, piece: the weights of a mean over the entity

    def select(self, rows: list[int]) -> "Pairs":
        heads = [self.heads[row] for row in rows]
        return Pairs(heads, self.allowed[rows], self.marks[rows], self.distances[rows], self.pooling)


def mark_pairs(text: str, pieces: Pieces, entities: Sequence[Span], labels: Labels) -> Pairs | None:
    """None where no two entities have types that a relation joins."""
    if len(entities) < 2:
        return None
    names = np.array([text[span.start : span.end] for span in entities])
    same_name = names[:, None] == names
    allowed = labels.allowed(entities) & ~same_name[:, :, None]
    heads = np.flatnonzero(allowed.any(axis=(1, 2)))
    if not len(heads):
        return None
    positions = np.arange(len(pieces.ids))
    extents = [pieces.pieces_of(pieces.words_of(span)) for span in entities]
    starts, stops = np.array([(extent.start, extent.stop) for extent in extents]).T[:, :, None]
    inside = (starts <= positions) & (positions < stops)
    tags = np.zeros_like(positions)
    for span, extent in zip(entities, extents, strict=True):
        tags[extent.start : extent.stop] = labels.begin_tag(span.type) + 1
        tags[extent.start] -= 1
    roles = (same_name[heads] @ inside).astype(np.int64) + inside[heads]
    after = np.searchsorted(_STEPS, positions - stops[heads] + 1, side="right")
    before = np.searchsorted(_STEPS, starts[heads] - positions, side="right")
    types = np.array([span.type for span in entities])
    between = (starts - starts[heads].T)[:, :, None] * (positions - starts)[:, None] > 0  # entity, head, piece
    between &= ~inside[:, None]
    like_head = (between & (types[:, None] == types[heads])[:, :, None]).sum(axis=0)
    like_piece = (between & ((types[:, None] == types) @ inside)[:, None]).sum(axis=0)
    crowds = like_head.clip(max=_MOST_BETWEEN) * (_MOST_BETWEEN + 1) + like_piece.clip(max=_MOST_BETWEEN)
    return Pairs(
        heads.tolist(),
        allowed[heads],
        tags * ROLES + roles,
        (len(_STEPS) + after - before) * CROWDS + crowds,
        (inside / (stops - starts)).astype(np.float32),
    )

"""The scoring models, in plain numpy, so that asking a question loads no compiler.

Each model turns an entity and a relation into a query vector, and scores an answer by its closeness to that vector.
Complex vectors are stored as real ones, with the real and imaginary parts interleaved.
"""

from abc import ABC, abstractmethod
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ids = NDArray[np.int64]
Metric = Literal["l1", "l2", "dot"]


class Model(ABC):
    @abstractmethod
    def queries(self, anchors: Floats, relations: Floats) -> Floats:
        """Where each answer is expected to lie."""

    @abstractmethod
    def gradients(self, anchors: Floats, relations: Floats, d_queries: Floats) -> tuple[Floats, Floats]:
        """Carry a gradient of the queries back to the anchors and the relations."""

    @abstractmethod
    def inverse_signs(self, dim: int) -> Floats:
        """Multiplying a relation by these gives the relation that leads from tail to head."""


class TransE(Model):
    def queries(self, anchors: Floats, relations: Floats) -> Floats:
        return anchors + relations

    def gradients(self, anchors: Floats, relations: Floats, d_queries: Floats) -> tuple[Floats, Floats]:
        return d_queries, d_queries

    def inverse_signs(self, dim: int) -> Floats:
        return np.full(dim, -1, np.float32)


class ComplEx(Model):
    def queries(self, anchors: Floats, relations: Floats) -> Floats:
        return _real(_complex(anchors) * _complex(relations))

    def gradients(self, anchors: Floats, relations: Floats, d_queries: Floats) -> tuple[Floats, Floats]:
        upstream = _complex(d_queries)
        return _real(upstream * _complex(relations).conj()), _real(upstream * _complex(anchors).conj())

    def inverse_signs(self, dim: int) -> Floats:
        return np.tile(np.array([1, -1], np.float32), dim // 2)


class RotatE(ComplEx):
    """Only the phase of a relation's numbers counts."""

    def queries(self, anchors: Floats, relations: Floats) -> Floats:
        return super().queries(anchors, relations / moduli(relations))

    def gradients(self, anchors: Floats, relations: Floats, d_queries: Floats) -> tuple[Floats, Floats]:
        lengths = moduli(relations)
        rotations = relations / lengths
        d_anchors, d_rotations = super().gradients(anchors, rotations, d_queries)
        radial = (_complex(d_rotations) * _complex(rotations).conj()).real.repeat(2, axis=-1)
        return d_anchors, (d_rotations - radial * rotations) / lengths


MODELS: dict[str, Model] = {"transe": TransE(), "complex": ComplEx(), "rotate": RotatE()}


def paired_scores(metric: Metric, queries: Floats, answers: Floats) -> Floats:
    """The score of each answer for the query beside it; higher is likelier."""
    if metric == "dot":
        scores = np.vecdot(queries, answers)
    elif metric == "l1":
        scores = -np.abs(queries - answers).sum(axis=-1)
    else:
        gaps = queries - answers
        scores = -np.sqrt(np.vecdot(gaps, gaps))
    return np.asarray(scores, np.float32)


def _complex(vectors: Floats) -> NDArray[np.complex64]:
    return vectors.view(np.complex64)


def _real(vectors: NDArray[np.complexfloating]) -> Floats:
    return vectors.view(np.float32)


def moduli(vectors: Floats) -> Floats:
    lengths: Floats = np.abs(_complex(vectors)).repeat(2, axis=-1)
    return lengths

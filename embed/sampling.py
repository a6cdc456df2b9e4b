"""Batches of questions, each with its true answer and its negatives."""

from typing import NamedTuple

import numpy as np

from llmkg.embed import kernels
from llmkg.embed.models import Floats, Ids
from llmkg.embed.settings import Settings
from llmkg.embed.triples import KnownAnswers

_NEAR_WEIGHT = 10
"""Roughly how many entities within two steps each near negative stands for."""


class Batch(NamedTuple):
    anchors: Ids
    relations: Ids
    own: Ids
    """For each question, its true answer and then its near negatives."""
    shared: Ids
    """For each group of questions, the negatives that they share."""
    own_offsets: Floats
    shared_offsets: Floats
    """The log of how many entities a candidate stands for; minus infinity hides one that is no wrong answer."""


class Sampler:
    def __init__(self, questions: Ids, entity_count: int, settings: Settings, random: np.random.Generator) -> None:
        self._questions, self._settings = questions, settings
        if settings.hide_known:
            known = KnownAnswers(questions)
            self._answers, self._spans = known.answers, known.spans(questions)
        else:
            self._answers, self._spans = questions[:, 2].copy(), np.arange(len(questions))[:, None] + np.arange(2)

        self._degrees = np.bincount(questions[:, 0], minlength=entity_count)
        self._first_neighbours = self._degrees.cumsum() - self._degrees
        self._neighbours = questions[questions[:, 0].argsort(kind="stable"), 2]

        # Common answers are the likeliest rivals. Softmax draws them more often, and counts each for less.
        power = 0 if settings.loss == "margin" else 0.5 if settings.hide_known else 1
        self._steps = np.arange(settings.negatives - settings.near_negatives)
        self._chances = inclusion_chances((self._degrees + 1.0) ** power, len(self._steps))
        self._offsets = -np.log(self._chances).astype(np.float32)
        self.shuffle(random)

    def shuffle(self, random: np.random.Generator) -> Ids:
        """Begin an epoch. Each row numbers the questions of one batch; the last is filled up from the first."""
        self._order = random.permutation(len(self._chances))
        self._cumulative = self._chances[self._order].cumsum()[:-1]
        count, size = len(self._questions), self._settings.batch_size
        return np.resize(random.permutation(count), (-(-count // size), size))

    def batch(self, numbers: Ids, random: np.random.Generator) -> Batch:
        anchors, relations, answers = self._questions[numbers].T.copy()
        spans, shared_by = self._spans[numbers], self._settings.shared_by
        groups = len(numbers) // shared_by

        # Evenly spaced points on the cumulative chances draw each entity with its chance, and never twice.
        shared = self._order[self._cumulative.searchsorted(random.random((groups, 1)) + self._steps)]
        shared_offsets = self._offsets[shared][:, None].repeat(shared_by, axis=1)
        kernels.hide_known(shared_offsets, shared, spans.reshape(groups, -1, 2), self._answers, len(self._order))

        own = answers[:, None]
        own_offsets = np.zeros((len(numbers), 1 + self._settings.near_negatives), np.float32)
        if self._settings.near_negatives:
            near = self._step(anchors[:, None].repeat(self._settings.near_negatives, axis=1), random)
            near[:, 1:] = self._step(near[:, 1:], random)
            known = np.empty(near.shape, np.bool_)
            kernels.are_known(near, spans, self._answers, known)
            own_offsets[:, 1:] = np.where(known | (near == anchors[:, None]), -np.inf, np.log(_NEAR_WEIGHT))
            own = np.hstack([own, near])
        return Batch(anchors, relations, own, shared, own_offsets, shared_offsets.reshape(len(numbers), -1))

    def _step(self, entities: Ids, random: np.random.Generator) -> Ids:
        choices = (random.random(entities.shape) * self._degrees[entities]).astype(np.int64)
        neighbours: Ids = self._neighbours[self._first_neighbours[entities] + choices]
        return neighbours


def inclusion_chances(weights: np.ndarray, draws: int) -> np.ndarray:
    """Chances that sum to `draws`, in proportion to the weights except that none exceeds one."""
    descending = np.sort(weights)[::-1]
    scales = (draws - np.arange(draws)) / descending[::-1].cumsum()[::-1][:draws]
    certain = np.argmax(scales * descending[:draws] <= 1 + 1e-9)
    chances: np.ndarray = np.minimum(weights * scales[certain], 1)
    return chances

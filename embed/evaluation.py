"""Filtered ranking: a true answer competes with every entity that is not known to be a true answer too."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from llmkg.embed import kernels
from llmkg.embed.models import MODELS, Floats, Ids, Metric
from llmkg.embed.scoring import all_scores
from llmkg.embed.triples import KnownAnswers, Splits

Ranks = NDArray[np.float64]

_SCORES_AT_ONCE = 2**23


class Vectors(NamedTuple):
    model: str
    metric: Metric
    entities: Floats
    relations: Floats
    """Those that lead to tails, and then those that lead to heads."""

    def scores(self, questions: Ids) -> Floats:
        """Every entity's score as the answer to each question."""
        queries = MODELS[self.model].queries(self.entities[questions[:, 0]], self.relations[questions[:, 1]])
        scores: Floats = all_scores(self.metric, queries[None], self.entities[None])[0]
        return scores


def filtered_ranks(scores: Floats, questions: Ids, known: KnownAnswers) -> Ranks:
    """Ties take their mid rank. `known` must hold the questions' own answers. The scores are spoiled."""
    count = scores.shape[1]
    true_scores = scores[np.arange(len(questions)), questions[:, 2]]
    kernels.hide_known(scores[None], np.arange(count)[None], known.spans(questions)[None], known.answers, count)
    ranks = np.empty(len(questions))
    kernels.mid_ranks(scores, true_scores, ranks)
    return ranks


def in_chunks(questions: Ids, entity_count: int) -> list[Ids]:
    """Pieces whose scores against every entity take a few tens of megabytes."""
    size = min(max(_SCORES_AT_ONCE // entity_count, 1), 256)
    return [questions[start : start + size] for start in range(0, len(questions), size)]


def rank_answers(vectors: Vectors, questions: Ids, known: KnownAnswers, threads: int = 1) -> Ranks:
    def rank(chunk: Ids) -> Ranks:
        return filtered_ranks(vectors.scores(chunk), chunk, known)

    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        return np.concatenate(list(pool.map(rank, in_chunks(questions, len(vectors.entities)))))


def rank_test_split(vectors: Vectors, splits: Splits, threads: int = 1) -> Ranks:
    """The rank of every test triple's tail, and then of its head."""
    known = KnownAnswers(splits.both_ways(splits.train, splits.valid, splits.test))
    return rank_answers(vectors, splits.both_ways(splits.test), known, threads)


def metrics(ranks: Ranks) -> dict[str, float]:
    hits = {f"hits_at_{k}": (ranks <= k).mean() for k in (1, 3, 10)}
    return {name: round(float(value), 4) for name, value in {"mrr": (1 / ranks).mean(), **hits}.items()}

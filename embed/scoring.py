"""Scores of many queries against many candidates, and their gradients.

Queries are (groups, queries, dim) and candidates (groups, candidates, dim). The dot product and the L2 distance,
through |q - c|² = |q|² + |c|² - 2 q·c, are matrix products both ways. L1 is a loop over pairs, as is
a group of one query.
"""

import numpy as np

from llmkg.embed import kernels
from llmkg.embed.models import Floats, Metric

_CODES = {"l1": kernels.L1, "l2": kernels.L2, "dot": kernels.DOT}


def all_scores(metric: Metric, queries: Floats, candidates: Floats) -> Floats:
    if metric == "l1" or queries.shape[1] == 1:
        scores = np.empty((*queries.shape[:2], candidates.shape[1]), np.float32)
        kernels.pair_scores(_CODES[metric], queries, candidates, scores)
        return scores
    scores = queries @ candidates.mT
    if metric == "l2":
        kernels.products_to_l2_scores(scores, np.vecdot(queries, queries), np.vecdot(candidates, candidates))
    return scores


def all_gradients(
    metric: Metric, queries: Floats, candidates: Floats, scores: Floats, weights: Floats, d_candidates: Floats
) -> Floats:
    """The gradient of sum(weights * scores): returns the queries', fills in the candidates', and spoils `weights`."""
    if metric == "l1" or queries.shape[1] == 1:
        d_queries = np.zeros_like(queries)
        d_candidates.fill(0)
        # Late in training most pairs weigh next to nothing, and the loop skips them.
        negligible = min(1e-3, 0.1 / weights.shape[2])
        kernels.pair_gradients(
            _CODES[metric], queries, candidates, scores, weights, negligible, d_queries, d_candidates
        )
        return d_queries
    if metric == "l2":
        kernels.divide_by_distances(weights, scores)
    d_queries = weights @ candidates
    np.matmul(weights.mT, queries, out=d_candidates)
    if metric == "l2":
        dim = queries.shape[2]
        kernels.subtract_scaled_rows(d_queries.reshape(-1, dim), weights.sum(axis=2).ravel(), queries.reshape(-1, dim))
        kernels.subtract_scaled_rows(
            d_candidates.reshape(-1, dim), weights.sum(axis=1).ravel(), candidates.reshape(-1, dim)
        )
    return d_queries

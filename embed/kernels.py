"""The loops that numpy would run in several passes, compiled by numba and cached on disk.

Scores have the shape (groups, queries, candidates): the queries of a group share its candidates.
"""

from collections.abc import Callable
from typing import TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from llmkg.embed.models import Floats, Ids
from llmkg.graph.server.home import cache_folder

# By default the cache is inside the package, where it outlives an uninstall and hides the next editable install.
numba.config.CACHE_DIR = str(cache_folder() / "kernels")  # type: ignore[attr-defined]

_Function = TypeVar("_Function", bound=Callable[..., object])
_ZERO = np.float32(0)
_TINY = np.float32(1e-12)
_LEAST_SQUARE = np.float32(1e-8)  # a distance's gradient divides by it
L1, L2, DOT = range(3)


def _compiled(function: _Function) -> _Function:
    fast = {"reassoc", "contract", "arcp", "nsz"}
    return cast(_Function, numba.njit(cache=True, nogil=True, fastmath=fast, error_model="numpy")(function))


@_compiled
def products_to_l2_scores(products: Floats, query_squares: Floats, candidate_squares: Floats) -> None:
    for group in range(products.shape[0]):
        squares = candidate_squares[group]
        for query in range(products.shape[1]):
            row, own = products[group, query], query_squares[group, query]
            for j in range(len(row)):
                row[j] = -np.sqrt(max(own + squares[j] - row[j] - row[j], _LEAST_SQUARE))


@_compiled
def subtract_scaled_rows(target: Floats, scales: Floats, rows: Floats) -> None:
    for i in range(target.shape[0]):
        scale = scales[i]
        for k in range(target.shape[1]):
            target[i, k] -= scale * rows[i, k]


@_compiled
def pair_scores(metric: int, queries: Floats, candidates: Floats, scores: Floats) -> None:
    for group in range(scores.shape[0]):
        for j in range(scores.shape[2]):
            for i in range(scores.shape[1]):
                total = _ZERO
                if metric == L1:
                    for k in range(queries.shape[2]):
                        total -= abs(queries[group, i, k] - candidates[group, j, k])
                elif metric == L2:
                    for k in range(queries.shape[2]):
                        gap = queries[group, i, k] - candidates[group, j, k]
                        total += gap * gap
                    total = -np.sqrt(max(total, _LEAST_SQUARE))
                else:
                    for k in range(queries.shape[2]):
                        total += queries[group, i, k] * candidates[group, j, k]
                scores[group, i, j] = total


@_compiled
def pair_gradients(
    metric: int,
    queries: Floats,
    candidates: Floats,
    scores: Floats,
    weights: Floats,
    negligible: float,
    d_queries: Floats,
    d_candidates: Floats,
) -> None:
    for group in range(weights.shape[0]):
        for i in range(weights.shape[1]):
            for j in range(weights.shape[2]):
                weight = weights[group, i, j]
                if abs(weight) <= negligible:
                    continue
                if metric == L1:
                    for k in range(queries.shape[2]):
                        pull = weight if queries[group, i, k] > candidates[group, j, k] else -weight
                        d_queries[group, i, k] -= pull
                        d_candidates[group, j, k] += pull
                elif metric == L2:
                    weight /= -scores[group, i, j]
                    for k in range(queries.shape[2]):
                        pull = weight * (queries[group, i, k] - candidates[group, j, k])
                        d_queries[group, i, k] -= pull
                        d_candidates[group, j, k] += pull
                else:
                    for k in range(queries.shape[2]):
                        d_queries[group, i, k] += weight * candidates[group, j, k]
                        d_candidates[group, j, k] += weight * queries[group, i, k]


@_compiled
def are_known(candidates: Ids, spans: Ids, answers: Ids, known: NDArray[np.bool_]) -> None:
    """Search for each query's few candidates among its sorted true answers."""
    for query in range(candidates.shape[0]):
        for j in range(candidates.shape[1]):
            low, high = spans[query, 0], spans[query, 1]
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if answers[middle] <= candidates[query, j] else (low, middle)
            known[query, j] = answers[low] == candidates[query, j]


@_compiled
def hide_known(scores: Floats, candidates: Ids, spans: Ids, answers: Ids, entity_count: int) -> None:
    """Give minus infinity to each query's true answers, `answers[spans[group, query, 0]:spans[group, query, 1]]`."""
    column = np.full(entity_count, -1, np.int32)
    for group in range(scores.shape[0]):
        for j in range(scores.shape[2]):
            column[candidates[group, j]] = j
        for query in range(scores.shape[1]):
            for position in range(spans[group, query, 0], spans[group, query, 1]):
                j = column[answers[position]]
                if j >= 0:
                    scores[group, query, j] = -np.inf
        for j in range(scores.shape[2]):
            column[candidates[group, j]] = -1


@_compiled
def adagrad(table: Floats, history: Floats, ids: Ids, order: Ids, gradients: Floats, rate: float) -> None:
    """One step for each distinct row in `ids`, which `order` sorts. A row's numbers share one step size."""
    dim = table.shape[1]
    for position in range(len(order)):
        row, gradient = ids[order[position]], gradients[order[position]]
        if position + 1 < len(order) and ids[order[position + 1]] == row:
            following = gradients[order[position + 1]]
            for k in range(dim):
                following[k] += gradient[k]
            continue
        square = _ZERO
        for k in range(dim):
            square += gradient[k] * gradient[k]
        history[row] += square / dim
        step = np.float32(rate / np.sqrt(history[row] + _TINY))
        vector = table[row]
        for k in range(dim):
            vector[k] -= step * gradient[k]


@_compiled
def mid_ranks(scores: Floats, true_scores: Floats, ranks: NDArray[np.float64]) -> None:
    """The rank of each true score among its row's rivals; a tie counts as half a place."""
    for i in range(scores.shape[0]):
        row, true_score, halves = scores[i], true_scores[i], 0
        for j in range(len(row)):
            halves += (row[j] > true_score) + (row[j] >= true_score)
        ranks[i] = 1 + halves / 2


@_compiled
def divide_by_distances(weights: Floats, scores: Floats) -> None:
    for group in range(weights.shape[0]):
        for i in range(weights.shape[1]):
            for j in range(weights.shape[2]):
                weights[group, i, j] /= -scores[group, i, j]

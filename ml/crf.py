"""Decoding a trained CRF over BIO tags, without torch."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]


class Crf:
    def __init__(self, start: Sequence[float], transitions: Sequence[Sequence[float]], end: Sequence[float]) -> None:
        self._start, self._transitions, self._end = np.array(start), np.array(transitions), np.array(end)
        for inside in range(2, len(start), 2):
            self._start[inside] = -np.inf
            self._transitions[: inside - 1, inside] = self._transitions[inside + 1 :, inside] = -np.inf
        self._weights = np.exp(self._transitions)
        # A lead for "outside" that no run of transitions can make up, with odds of 150 to 1 to spare.
        self._safe_lead = 5 + 2 * np.ptp(np.concatenate([start, np.ravel(transitions), end]))

    def spans(self, emissions: Scores) -> list[tuple[range, int, float]]:
        """The best path's spans: their words, type number, and the probability of exactly that span."""
        if (emissions[:, 0] - emissions[:, 1:].max(axis=1)).min() > self._safe_lead:
            return []
        path = self._best_path(emissions)
        begins = [word for word, tag in enumerate(path) if tag % 2]
        if not begins:
            return []
        likelihoods = np.exp(np.maximum(emissions - emissions.max(axis=1, keepdims=True), -60))
        forward, backward, scales = self._forward_backward(likelihoods)
        found = []
        for first in begins:
            last, inside = first, path[first] + 1
            probability = forward[first, path[first]]
            while last + 1 < len(path) and path[last + 1] == inside:
                last += 1
                probability *= self._weights[path[last - 1], inside] * likelihoods[last, inside] / scales[last]
            ending = backward[last, path[last]]
            if last + 1 < len(path):  # less the paths on which the span goes on
                going_on = self._weights[path[last], inside] * likelihoods[last + 1, inside] / scales[last + 1]
                ending -= going_on * backward[last + 1, inside]
            found.append((range(first, last + 1), path[first] // 2, min(max(float(probability * ending), 0.0), 1.0)))
        return found

    def _best_path(self, emissions: Scores) -> list[int]:
        best = np.empty_like(emissions)
        best[0] = self._start + emissions[0]
        for word in range(1, len(emissions)):
            best[word] = (best[word - 1, :, None] + self._transitions).max(axis=0) + emissions[word]
        path = [int((best[-1] + self._end).argmax())]
        for before in best[-2::-1]:
            path.append(int((before + self._transitions[:, path[-1]]).argmax()))
        return path[::-1]

    def _forward_backward(self, likelihoods: Scores) -> tuple[Scores, Scores, Scores]:
        """Scaled so that forward times backward is a tag's probability."""
        forward, backward, scales = np.empty_like(likelihoods), np.empty_like(likelihoods), np.empty(len(likelihoods))
        arriving = np.exp(self._start)
        for word, likelihood in enumerate(likelihoods):
            scales[word] = arriving @ likelihood
            forward[word] = arriving * likelihood / scales[word]
            arriving = forward[word] @ self._weights
        backward[-1] = np.exp(self._end) / (forward[-1] @ np.exp(self._end))
        scaled = likelihoods / scales[:, None]
        for word in range(len(likelihoods) - 1, 0, -1):
            backward[word - 1] = self._weights @ (scaled[word] * backward[word])
        return forward, backward, scales

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from llmkg.ml.crf import Crf

TAGS = 5


def spans_of(path):
    found = []
    for word, tag in enumerate(path):
        if tag % 2:
            found.append((range(word, word + 1), tag // 2))
        elif tag:
            found[-1] = (range(found[-1][0].start, word + 1), found[-1][1])
    return found


def is_legal(path):
    return all(tag % 2 or tag == 0 or before in (tag - 1, tag) for before, tag in pairwise((0, *path)))


@given(st.integers(0, 10_000), st.integers(1, 4), st.sampled_from([0, 4, 30]))
def test_spans_and_their_probabilities_agree_with_brute_force(seed, words, lead):
    rng = np.random.default_rng(seed)
    start, transitions, end = rng.normal(size=TAGS), rng.normal(size=(TAGS, TAGS)), rng.normal(size=TAGS)
    emissions = 2 * rng.normal(size=(words, TAGS))
    emissions[:, 0] += lead
    weights = {
        path: np.exp(
            start[path[0]]
            + emissions[range(words), path].sum()
            + sum(transitions[step] for step in pairwise(path))
            + end[path[-1]]
        )
        for path in product(range(TAGS), repeat=words)
        if is_legal(path)
    }
    found = Crf(start, transitions, end).spans(emissions)
    assert [span[:2] for span in found] == spans_of(max(weights, key=weights.get))
    for *span, probability in found:
        holding = sum(weight for path, weight in weights.items() if tuple(span) in spans_of(path))
        assert probability == pytest.approx(holding / sum(weights.values()))

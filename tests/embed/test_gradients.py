"""Scores and gradients against torch's autograd, from formulas written afresh."""

from dataclasses import replace

import numpy as np
import pytest

from llmkg.embed.evaluation import Vectors
from llmkg.embed.objective import gradients
from llmkg.embed.sampling import Sampler
from llmkg.embed.settings import settings_for
from llmkg.embed.triples import Splits

torch = pytest.importorskip("torch")

ENTITIES, RELATIONS, DIM = 30, 3, 6
MODELS = [{"model": "transe", "norm": 1}, {"model": "transe", "norm": 2}, {"model": "complex"}, {"model": "rotate"}]


def as_complex(vectors):
    return torch.complex(vectors[..., 0::2], vectors[..., 1::2])


def score(settings, heads, relations, tails):
    if settings.model == "transe":
        return -torch.linalg.vector_norm(heads + relations - tails, int(settings.metric[1]), dim=-1)
    heads, relations, tails = map(as_complex, (heads, relations, tails))
    if settings.model == "complex":
        return (heads * relations * tails.conj()).sum(-1).real
    return -torch.linalg.vector_norm(heads * torch.exp(1j * relations.angle()) - tails, dim=-1)


def tables(random, relation_count):
    return (0.3 * random.standard_normal((count, DIM), np.float32) for count in (ENTITIES, relation_count))


@pytest.mark.parametrize("choices", MODELS, ids=str)
def test_scores(choices):
    settings = settings_for(ENTITIES, 100, dim=DIM, **choices)
    entities, relations = tables(np.random.default_rng(0), RELATIONS)
    questions = np.array([[0, 0, 0], [5, 2, 0], [29, 1, 0]])
    ours = Vectors(settings.model, settings.metric, entities, relations).scores(questions)
    heads, links = torch.tensor(entities[questions[:, :1]]), torch.tensor(relations[questions[:, 1:2]])
    np.testing.assert_allclose(ours, score(settings, heads, links, torch.tensor(entities)), atol=1e-5)


@pytest.mark.parametrize("shared_by", [1, 4, 16])
@pytest.mark.parametrize("reciprocal", [True, False])
@pytest.mark.parametrize("loss", ["softmax", "margin"])
@pytest.mark.parametrize("choices", MODELS, ids=str)
def test_loss_and_gradients(choices, loss, reciprocal, shared_by):
    random = np.random.default_rng(1)
    triples = random.integers([ENTITIES, RELATIONS, ENTITIES], size=(100, 3))
    splits = Splits([""] * ENTITIES, [""] * RELATIONS, triples, triples[:0], triples[:0])
    sizes = {"dim": DIM, "negatives": 8, "near_negatives": 2, "batch_size": 16, "shared_by": shared_by}
    settings = settings_for(ENTITIES, 100, loss=loss, margin=0.3, reciprocal=reciprocal, **sizes, **choices)
    settings = replace(settings, n3_weight=settings.n3_weight * 20)
    sampler = Sampler(splits.both_ways(triples), ENTITIES, settings, random)
    batch = sampler.batch(sampler.shuffle(random)[0], random)
    entities, relations = tables(random, RELATIONS * (2 if reciprocal else 1))

    found = gradients(entities, relations, batch, settings)

    points, links = (torch.tensor(table, dtype=torch.float64, requires_grad=True) for table in (entities, relations))
    anchors, link = points[batch.anchors][:, None], links[batch.relations % len(links)][:, None]
    candidates = points[np.hstack([batch.own, batch.shared.repeat(shared_by, axis=0)])]
    asks_for_head = torch.tensor(batch.relations >= len(links))[:, None]
    scores = torch.where(
        asks_for_head, score(settings, candidates, link, anchors), score(settings, anchors, link, candidates)
    )
    offsets = torch.tensor(np.hstack([batch.own_offsets, batch.shared_offsets]))
    if loss == "softmax":
        total = -torch.log_softmax(scores + offsets, dim=1)[:, 0].sum()
    else:
        total = (torch.relu(0.3 + scores - scores[:, :1]) * offsets.isfinite())[:, 1:].sum()
    n3 = sum((as_complex(vectors).abs() ** 3).sum() for vectors in (anchors, link, candidates[:, 0]))
    (total + settings.n3_weight * n3).backward()

    assert found.mean_loss == pytest.approx(total.item() / 16 / (8 if loss == "margin" else 1), rel=1e-4)
    for expected, ids, rows in (
        (points.grad, found.entity_ids, found.entities),
        (links.grad, found.relation_ids, found.relations),
    ):
        summed = np.zeros(expected.shape)
        np.add.at(summed, ids, rows)
        np.testing.assert_allclose(summed, expected, rtol=1e-3, atol=3e-3)  # weights under 0.001 are skipped

"""The loss of one batch, and its gradient for each vector that the batch uses."""

from typing import NamedTuple

import numpy as np

from llmkg.embed.models import MODELS, Floats, Ids
from llmkg.embed.sampling import Batch
from llmkg.embed.scoring import all_gradients, all_scores
from llmkg.embed.settings import Settings


class Gradients(NamedTuple):
    """Of the batch's summed loss. An id may come several times, and its rows then add up."""

    mean_loss: float
    entity_ids: Ids
    entities: Floats
    relation_ids: Ids
    relations: Floats


def gradients(entities: Floats, relations: Floats, batch: Batch, settings: Settings) -> Gradients:
    model, metric, dim, size = MODELS[settings.model], settings.metric, settings.dim, len(batch.anchors)
    entity_ids = np.concatenate([batch.anchors, batch.own.ravel(), batch.shared.ravel()])
    rows = entities.take(entity_ids, axis=0)
    d_rows = np.empty_like(rows)
    (anchors, own, shared), (d_anchors, d_own, d_shared) = _parts(rows, batch), _parts(d_rows, batch)

    relation_ids = batch.relations % len(relations)
    links = relations.take(relation_ids, axis=0)
    if not settings.reciprocal:
        inverted = batch.relations >= len(relations)
        links[inverted] *= model.inverse_signs(dim)

    queries = model.queries(anchors, links)
    alone, grouped = queries[:, None], queries.reshape(len(shared), -1, dim)
    own_scores, shared_scores = all_scores(metric, alone, own), all_scores(metric, grouped, shared)
    own_weights, shared_weights, loss = (_softmax if settings.loss == "softmax" else _margin)(
        own_scores[:, 0], shared_scores.reshape(size, -1), batch, settings
    )
    d_queries = all_gradients(metric, alone, own, own_scores, own_weights.reshape(own_scores.shape), d_own)[:, 0]
    d_queries += all_gradients(
        metric, grouped, shared, shared_scores, shared_weights.reshape(shared_scores.shape), d_shared
    ).reshape(size, dim)
    d_anchors[:], d_links = model.gradients(anchors, links, d_queries)

    if settings.n3_weight:
        for vectors, d_vectors in ((anchors, d_anchors), (links, d_links), (own[:, 0], d_own[:, 0])):
            numbers = vectors.view(np.complex64)
            d_vectors += (numbers * (3 * settings.n3_weight * np.abs(numbers))).view(np.float32)
    if not settings.reciprocal:
        d_links[inverted] *= model.inverse_signs(dim)
    return Gradients(loss, entity_ids, d_rows, relation_ids, d_links)


def _parts(rows: Floats, batch: Batch) -> tuple[Floats, Floats, Floats]:
    size, end = len(batch.anchors), len(batch.anchors) + batch.own.size
    return rows[:size], rows[size:end].reshape(*batch.own.shape, -1), rows[end:].reshape(*batch.shared.shape, -1)


def _softmax(own: Floats, shared: Floats, batch: Batch, _: Settings) -> tuple[Floats, Floats, float]:
    """Cross-entropy of the true answer, with the sum over all entities estimated from the negatives."""
    own, shared = own + batch.own_offsets, shared + batch.shared_offsets
    peaks = np.maximum(own.max(axis=1), shared.max(axis=1))[:, None]
    own -= peaks
    shared -= peaks
    true_logits = own[:, 0].copy()
    totals = np.exp(own, out=own).sum(axis=1) + np.exp(shared, out=shared).sum(axis=1)
    own /= totals[:, None]
    shared /= totals[:, None]
    own[:, 0] -= 1
    return own, shared, float((np.log(totals) - true_logits).mean())


def _margin(own: Floats, shared: Floats, batch: Batch, settings: Settings) -> tuple[Floats, Floats, float]:
    """The hinge: each negative should score at least the margin below the true answer."""
    weights, loss = [], 0.0
    for scores, offsets in ((own[:, 1:], batch.own_offsets[:, 1:]), (shared, batch.shared_offsets)):
        excess = scores - (own[:, :1] - settings.margin)
        weights.append(((excess > 0) & (offsets > -np.inf)).astype(np.float32))
        loss += float(np.vdot(weights[-1], excess))
    near_weights, shared_weights = weights
    true_weights = -near_weights.sum(axis=1) - shared_weights.sum(axis=1)
    return np.column_stack([true_weights, near_weights]), shared_weights, loss / (len(own) * settings.negatives)

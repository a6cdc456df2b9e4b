"""One trainer for every model: Adagrad on the rows that a batch uses, at a rate that falls evenly to zero."""

import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from operator import call

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from llmkg.embed import kernels
from llmkg.embed.evaluation import Vectors, metrics, rank_answers
from llmkg.embed.models import MODELS, Ids, moduli
from llmkg.embed.objective import gradients
from llmkg.embed.sampling import Sampler
from llmkg.embed.settings import Settings
from llmkg.embed.triples import KnownAnswers, Splits
from llmkg.schema.errors import LlmkgError

_CHECKS = 10
_PATIENCE = 3
_MOST_VALIDATION_TRIPLES = 3000


@dataclass(frozen=True)
class Trained:
    vectors: Vectors
    losses: list[float]
    """The mean loss in each epoch that ran."""
    validation: dict[int, float]
    """The validation MRR after each epoch that was checked. The vectors are those of the best."""
    pairs_per_second: float


def train(splits: Splits, settings: Settings) -> Trained:
    """Learn from `splits.train`, and stop early by `splits.valid` if it has triples. The test split is not read."""
    each_block = replace(
        settings, dim=settings.dim // settings.blocks, threads=max(settings.threads // settings.blocks, 1)
    )
    blocks = [_Block(splits, each_block, number) for number in range(settings.blocks)]
    sample = np.random.default_rng(0).permutation(splits.valid)[:_MOST_VALIDATION_TRIPLES]
    known = KnownAnswers(splits.both_ways(splits.train, splits.valid)) if len(sample) else None
    losses: list[float] = []
    validation: dict[int, float] = {}
    best, stale_checks, seconds = None, 0, 0.0
    with (
        threadpool_limits(1),
        ThreadPoolExecutor(settings.threads) as pool,
        tqdm(range(1, settings.epochs + 1), "Embedding", unit=" epochs", delay=1, mininterval=1, leave=False) as epochs,
    ):
        for epoch in epochs:
            started = time.perf_counter()
            jobs = [job for block in blocks for job in block.epoch_jobs(epoch)]
            losses.append(sum(pool.map(call, jobs)) / len(blocks))
            seconds += time.perf_counter() - started
            epochs.set_postfix(loss=losses[-1], refresh=False)
            if known is None or (settings.epochs - epoch) % math.ceil(settings.epochs / _CHECKS):
                continue
            vectors = _joined(blocks)
            mrr = metrics(rank_answers(vectors, splits.both_ways(sample), known, settings.threads))["mrr"]
            best, stale_checks = (
                (vectors, 0) if mrr >= max(validation.values(), default=0) else (best, stale_checks + 1)
            )
            validation[epoch] = mrr
            if stale_checks == _PATIENCE:
                break
    pairs = len(losses) * 2 * len(splits.train) * (1 + settings.negatives)
    return Trained(best or _joined(blocks), losses, validation, pairs / seconds)


class _Block:
    def __init__(self, splits: Splits, settings: Settings, number: int) -> None:
        self._settings = settings
        self._random = random = np.random.default_rng([settings.seed, number])
        self._sampler = Sampler(splits.both_ways(splits.train), len(splits.entities), settings, random)
        relation_count = len(splits.relations) * (2 if settings.reciprocal else 1)
        spread = 0.002 if settings.metric == "l1" else 0.01
        self._entities = spread * random.standard_normal((len(splits.entities), settings.dim), np.float32)
        self._relations = random.standard_normal((relation_count, settings.dim), np.float32)
        if settings.model != "rotate":
            self._relations *= spread
        self._entity_history = np.zeros(len(self._entities), np.float32)
        self._relation_history = np.zeros(relation_count, np.float32)
        # A step of size zero loads the compiled kernels, so that the epochs' times are those of training.
        self._step(self._sampler.shuffle(random)[0], 0.0, random)

    def epoch_jobs(self, epoch: int) -> list[Callable[[], float]]:
        """One for each thread. Their results add up to the epoch's mean loss."""
        settings, batches = self._settings, self._sampler.shuffle(self._random)
        if settings.loss == "margin" and settings.metric != "dot":  # or any margin is met by growing
            self._entities /= np.linalg.norm(self._entities, axis=1, keepdims=True)
        rates = settings.learning_rate * (1 - np.linspace(epoch - 1, epoch, len(batches), False) / settings.epochs)

        def job(thread: int, random: np.random.Generator) -> float:
            mine = range(thread, len(batches), settings.threads)
            with np.errstate(all="ignore"):  # divergence is reported once, after the epoch
                loss = sum(self._step(batches[number], float(rates[number]), random) for number in mine)
            if not math.isfinite(loss + self._entity_history.sum()):
                raise LlmkgError("Training diverged. Lower --learning-rate.")
            return loss / len(batches)

        return [partial(job, *each) for each in enumerate(self._random.spawn(settings.threads))]

    def vectors(self) -> Vectors:
        model, relations = self._settings.model, self._relations.copy()
        if model == "rotate":
            relations /= moduli(relations)
        if not self._settings.reciprocal:
            relations = np.concatenate([relations, relations * MODELS[model].inverse_signs(self._settings.dim)])
        return Vectors(model, self._settings.metric, self._entities.copy(), relations)

    def _step(self, numbers: Ids, rate: float, random: np.random.Generator) -> float:
        found = gradients(self._entities, self._relations, self._sampler.batch(numbers, random), self._settings)
        for table, history, ids, rows in (
            (self._entities, self._entity_history, found.entity_ids, found.entities),
            (self._relations, self._relation_history, found.relation_ids, found.relations),
        ):
            kernels.adagrad(table, history, ids, ids.argsort(), rows, rate)
        return found.mean_loss


def _joined(blocks: list[_Block]) -> Vectors:
    """Every model works number by number, so the joined vectors are one model of the whole dimension."""
    parts = [block.vectors() for block in blocks]
    return parts[0]._replace(
        entities=np.hstack([part.entities for part in parts]), relations=np.hstack([part.relations for part in parts])
    )

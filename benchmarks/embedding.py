"""Training and evaluation speed beside PyKEEN and a per-triple numpy loop, in one run on the same cores.

    pip install '.[bench]'
    python benchmarks/embedding.py DIR

DIR holds `train`, `valid` and `test` .tsv[.gz]. Each row compares TransE at the same dimension (256), negatives (32
unless stated) and loss. A pair is one question scored against one answer, true or false.
"""

import logging
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch
from pykeen.evaluation import RankBasedEvaluator
from pykeen.losses import CrossEntropyLoss, MarginRankingLoss
from pykeen.models import TransE
from pykeen.training import SLCWATrainingLoop
from pykeen.triples import CoreTriplesFactory

from llmkg.cli.output import print_rows
from llmkg.embed.evaluation import Vectors, metrics, rank_test_split
from llmkg.embed.settings import settings_for
from llmkg.embed.training import train
from llmkg.embed.triples import Splits, read_splits

DIM, NEGATIVES = 256, 32
PYKEEN_BATCH_SIZES = (64, 256, 1024, 4096)
PYKEEN_EVALUATION_BATCH_SIZES = (1, 4, 16)
PYKEEN_QUESTIONS = 12_288
LOOP_PAIRS = 300_000
TEST_TRIPLES = 300


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def factory(splits: Splits, triples: np.ndarray, relations: int) -> CoreTriplesFactory:
    return CoreTriplesFactory.create(torch.tensor(triples), len(splits.entities), relations)


def pykeen_rate(splits: Splits, loss: str, norm: int, batch_size: int) -> float:
    """An epoch over a sample, timed after one that warms up. Its tables have their full size."""
    questions = np.random.default_rng(0).permutation(splits.both_ways(splits.train))[:PYKEEN_QUESTIONS]
    triples = factory(splits, questions, 2 * len(splits.relations))
    model = TransE(
        triples_factory=triples,
        embedding_dim=DIM,
        scoring_fct_norm=norm,
        entity_constrainer=None,  # normalising the whole table at each step would only slow it
        loss=CrossEntropyLoss() if loss == "softmax" else MarginRankingLoss(margin=1),
        random_seed=0,
    )
    loop = SLCWATrainingLoop(
        model=model,
        triples_factory=triples,
        optimizer=torch.optim.Adagrad(model.parameters(), lr=0.03),
        negative_sampler_kwargs={"num_negs_per_pos": NEGATIVES, "corruption_scheme": ["tail"]},
        automatic_memory_optimization=False,
    )
    options = {"batch_size": batch_size, "use_tqdm": False, "pin_memory": False}
    loop.train(factory(splits, questions[:batch_size], 2 * len(splits.relations)), num_epochs=1, **options)
    _, seconds = timed(lambda: loop.train(triples, num_epochs=2, continue_training=True, **options))
    return len(questions) * (1 + NEGATIVES) / seconds


def numpy_loop_rate(splits: Splits, negatives: int) -> float:
    """The textbook loop: L1, the hinge, and a corrupted head or tail, one pair at a time."""
    random = np.random.default_rng(0)
    entities = random.uniform(-0.1, 0.1, (len(splits.entities), DIM)).astype(np.float32)
    relations = random.uniform(-0.1, 0.1, (len(splits.relations), DIM)).astype(np.float32)
    triples = random.permutation(splits.train)[: LOOP_PAIRS // negatives].tolist()
    rivals = random.integers(len(entities), size=(len(triples), negatives)).tolist()
    started = time.perf_counter()
    for (head, relation, tail), others in zip(triples, rivals, strict=True):
        true_gap = entities[head] + relations[relation] - entities[tail]
        true_distance, violations = np.abs(true_gap).sum(), 0
        for number, other in enumerate(others):
            false_head, false_tail = (other, tail) if number % 2 else (head, other)
            false_gap = entities[false_head] + relations[relation] - entities[false_tail]
            if true_distance + 1 > np.abs(false_gap).sum():
                step = 0.001 * np.sign(false_gap)
                entities[false_head] += step
                relations[relation] += step
                entities[false_tail] -= step
                violations += 1
        step = 0.001 * violations * np.sign(true_gap)
        entities[head] -= step
        relations[relation] -= step
        entities[tail] += step
    return len(triples) * (1 + negatives) / (time.perf_counter() - started)


def our_rate(splits: Splits, **choices: Any) -> float:
    """One whole epoch."""
    settings = settings_for(len(splits.entities), len(splits.train), dim=DIM, near_negatives=0, epochs=1, **choices)
    return train(replace(splits, valid=splits.valid[:0]), settings).pairs_per_second


def compare_with_pykeen(splits: Splits, threads: int) -> Iterator[dict[str, object]]:
    for loss, norm in (("softmax", 2), ("softmax", 1), ("margin", 1)):
        rates = {size: pykeen_rate(splits, loss, norm, size) for size in PYKEEN_BATCH_SIZES}
        best = max(rates, key=rates.__getitem__)
        for shared_by in (256, 1):
            ours = our_rate(splits, loss=loss, norm=norm, negatives=NEGATIVES, shared_by=shared_by, threads=threads)
            yield {
                "training": f"{loss} L{norm}",
                "negatives_shared_by": shared_by,
                "pairs_per_second": round(ours),
                "pykeen": round(rates[best]),
                "its_batch": best,
                "times_pykeen": round(ours / rates[best], 1),
            }


def compare_with_loop(splits: Splits, threads: int) -> Iterator[dict[str, object]]:
    for negatives, shared_by in ((NEGATIVES, 1), (NEGATIVES, 256), (256, 256)):
        loop = numpy_loop_rate(splits, negatives)
        ours = our_rate(splits, loss="margin", norm=1, negatives=negatives, shared_by=shared_by, threads=threads)
        yield {
            "training": "margin L1",
            "negatives": negatives,
            "shared_by": shared_by,
            "pairs_per_second": round(ours),
            "numpy_loop": round(loop),
            "times_loop": round(ours / loop, 1),
        }


def pykeen_metrics(vectors: Vectors, splits: Splits, batch_size: int) -> tuple[dict[str, float], float]:
    model = TransE(
        triples_factory=factory(splits, splits.train, len(splits.relations)),
        embedding_dim=DIM,
        scoring_fct_norm=int(vectors.metric[1]),
        entity_constrainer=None,
        random_seed=0,
    )
    with torch.no_grad():
        next(model.entity_representations[0].parameters()).copy_(torch.tensor(vectors.entities))
        next(model.relation_representations[0].parameters()).copy_(torch.tensor(np.split(vectors.relations, 2)[0]))
    test, known = torch.tensor(splits.test), [torch.tensor(splits.train), torch.tensor(splits.valid)]
    evaluate = RankBasedEvaluator(metrics=["inverse_harmonic_mean_rank"], add_defaults=True).evaluate
    result, seconds = timed(
        lambda: evaluate(model, test, batch_size=batch_size, use_tqdm=False, additional_filter_triples=known)
    )
    return {name: round(result.get_metric(f"both.realistic.{name}"), 4) for name in ("mrr", "hits_at_10")}, seconds


def compare_evaluation(splits: Splits, threads: int, norm: int) -> dict[str, object]:
    """Both rank a sample of the test split with the same vectors, filtered by every split."""
    choices = {"dim": DIM, "negatives": NEGATIVES, "epochs": 2, "reciprocal": False, "norm": norm, "threads": threads}
    settings = settings_for(len(splits.entities), len(splits.train), **choices)
    vectors = train(replace(splits, valid=splits.valid[:0]), settings).vectors
    test = np.random.default_rng(0).permutation(splits.test)
    sample = replace(splits, valid=np.vstack([splits.valid, test[TEST_TRIPLES:]]), test=test[:TEST_TRIPLES])
    rank_test_split(vectors, sample, threads)  # loads the kernels
    ours, seconds = timed(lambda: metrics(rank_test_split(vectors, sample, threads)))
    runs = [pykeen_metrics(vectors, sample, size) for size in PYKEEN_EVALUATION_BATCH_SIZES]
    theirs, their_seconds = min(runs, key=lambda run: run[1])
    return {
        "evaluation": f"L{norm}",
        "seconds": round(seconds, 3),
        "pykeen_seconds": round(their_seconds, 3),
        "times_pykeen": round(their_seconds / seconds, 1),
        **{name: ours[name] for name in theirs},
        **{f"pykeen_{name}": value for name, value in theirs.items()},
    }


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--threads", default=os.cpu_count(), help="For llmkg and PyKEEN alike. The numpy loop can use only one.")
def main(folder: Path, threads: int) -> None:
    logging.disable(logging.WARNING)
    torch.set_num_threads(threads)
    splits = read_splits(folder)
    print_rows(compare_with_pykeen(splits, threads), "table")
    print_rows(compare_with_loop(splits, threads), "table")
    print_rows([compare_evaluation(splits, threads, norm) for norm in (1, 2)], "table")


if __name__ == "__main__":
    main()

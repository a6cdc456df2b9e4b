"""How to train. A default follows from the model and the size of the data, and from nothing else."""

import os
from dataclasses import dataclass
from typing import Literal, TypedDict, Unpack

from llmkg.embed.models import Metric
from llmkg.schema.errors import LlmkgError

Loss = Literal["softmax", "margin"]

_MOST_NUMBERS_A_STEP = 2**27
_MOST_NUMBERS_A_TABLE = 2**30
_QUESTIONS_A_RUN = 12_000_000
_ENTITIES_A_THREAD = 4096
_SPARSE_TRIPLES_AN_ENTITY = 4


class Choices(TypedDict, total=False):
    """What a caller may set. Each field is that of Settings."""

    model: str
    norm: int
    loss: Loss
    margin: float
    reciprocal: bool
    dim: int
    blocks: int
    negatives: int
    near_negatives: int
    batch_size: int
    shared_by: int
    epochs: int
    learning_rate: float
    hide_known: bool
    seed: int
    threads: int


@dataclass(frozen=True)
class Settings:
    model: str
    metric: Metric
    loss: Loss
    margin: float
    reciprocal: bool
    """Questions about heads have relation vectors of their own."""
    dim: int
    """Real numbers in a vector; a complex number takes two."""
    blocks: int
    """A vector is this many parts, trained apart and joined, so that their errors partly cancel."""
    negatives: int
    """Wrong answers scored for each question, the near ones included."""
    near_negatives: int
    """Those drawn for each question from within two steps of its entity."""
    batch_size: int
    shared_by: int
    """How many questions of a batch share one draw of the other negatives."""
    epochs: int
    learning_rate: float
    n3_weight: float
    hide_known: bool
    """A question's other true answers are never its negatives."""
    seed: int
    threads: int


def settings_for(entities: int, triples: int, **choices: Unpack[Choices]) -> Settings:
    model, loss = choices.get("model", "transe"), choices.get("loss", "softmax")
    if "norm" in choices and model != "transe":
        raise LlmkgError("--norm applies to TransE alone.")
    is_complex, is_sparse = model == "complex", triples < _SPARSE_TRIPLES_AN_ENTITY * entities
    norm = choices.get("norm", 1 if is_sparse and model == "transe" else 2)
    metric: Metric = "dot" if is_complex else "l1" if norm == 1 else "l2"

    epochs = choices.get("epochs", min(max(_QUESTIONS_A_RUN // (2 * triples), 10), 50))
    # On small data ComplEx gains nothing from a longer run, but much from several.
    spare_runs = min(max(round(_QUESTIONS_A_RUN / (2 * triples * 50)), 1), 4)
    blocks = choices.get("blocks", spare_runs if is_complex and "dim" not in choices else 1)
    dim = choices.get("dim", blocks * (128 if metric == "l1" else 256))
    if dim % blocks:
        raise LlmkgError("--dim must be a multiple of --blocks.")
    if dim // blocks % 2 and model != "transe":
        raise LlmkgError(f"--dim must be even in each block for {model}, since a complex number takes two.")

    negatives = min(choices.get("negatives", {"l1": 128, "l2": 256, "dot": 512}[metric]), entities)
    # In a sparse graph the close rivals of an answer are few, and a random draw almost never meets one.
    wants_near = is_sparse and loss == "softmax" and not is_complex
    near = choices.get("near_negatives", min(4, negatives // 8) if wants_near else 0)
    if near >= negatives:
        raise LlmkgError(f"--near-negatives must be fewer than all the negatives, which are {negatives}.")
    batch_size = min(choices.get("batch_size", 256), 2 * triples)
    shared_by = min(choices.get("shared_by", batch_size), batch_size)
    batch_size -= batch_size % shared_by
    if batch_size * negatives + (batch_size // shared_by * negatives + batch_size * near) * dim > _MOST_NUMBERS_A_STEP:
        raise LlmkgError("One step would need gigabytes of memory. Lower --batch-size, --negatives or --dim.")
    if entities * dim > _MOST_NUMBERS_A_TABLE:
        raise LlmkgError(f"{entities} vectors of {dim} numbers would need over 4 GB. Lower --dim.")

    # An L1 gradient moves every number by a whole step, so the step must shrink as they grow in number.
    learning_rate = {
        "l1": 4 / max(dim // blocks, 32),
        "l2": 0.3 if is_sparse or model == "rotate" else 0.15,
        "dot": 0.3,
    }[metric]
    return Settings(
        model=model,
        metric=metric,
        loss=loss,
        margin=choices.get("margin", 1.0),
        reciprocal=choices.get("reciprocal", True),
        dim=dim,
        blocks=blocks,
        negatives=negatives,
        near_negatives=near,
        batch_size=batch_size,
        shared_by=shared_by,
        epochs=epochs,
        learning_rate=choices.get("learning_rate", learning_rate),
        n3_weight=0.005 if is_complex and loss == "softmax" else 0.0,
        hide_known=choices.get("hide_known", not is_complex),
        seed=choices.get("seed", 0),
        # Threads in one block update it without locks, which is harmless only while they seldom meet on one.
        threads=choices.get("threads", min(os.cpu_count() or 1, 4, max(blocks, entities // _ENTITIES_A_THREAD))),
    )

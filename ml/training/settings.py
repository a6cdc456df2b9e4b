"""What a training run can be told."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from llmkg.ml.annotation import Annotation


@dataclass(frozen=True)
class Settings:
    encoder: str = "sentence-transformers/all-MiniLM-L12-v2"
    epochs: int = 8
    rate: float = 2e-4
    swap: float = 0.5
    generated: int = 0
    held_out: float = 0.1
    seed: int = 0
    start_from: Path | None = None
    # These do not shape the weights, so a run may resume with others.
    false_cost: float = field(default=3.0, repr=False)
    threads: int = field(default=1, repr=False)


def hold_out(sentences: Sequence[Annotation], share: float) -> tuple[list[Annotation], list[Annotation]]:
    """To train on, and to calibrate on. The text alone decides, so a sentence is on the same side in every run."""
    sides: tuple[list[Annotation], list[Annotation]] = ([], [])
    for sentence in sentences:
        sides[zlib.crc32(sentence.text.encode()) < share * 2**32].append(sentence)
    return sides

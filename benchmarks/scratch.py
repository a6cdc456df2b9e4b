"""What the benchmarks of the stored graph share: a server of their own, and invented catalogues."""

import csv
import os
import random
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from llmkg.graph.connection import Graph, connect
from llmkg.graph.server import control
from llmkg.graph.server.home import Home

BASES = ["Llama 2", "Llama 3", "Mistral 7B", "Qwen2.5-7B", "Gemma 2", "GPT-4", "BERT", "T5"]
LICENCES = ["Apache 2.0", "MIT", "CC BY-NC 4.0", "llama3"]
TASKS = ["chat", "translation", "code generation", "summarization", "question answering"]


@contextmanager
def scratch_graph() -> Iterator[Graph]:
    """An empty graph in a temporary home, which commands started meanwhile use too."""
    os.environ.pop("NEO4J_URI", None)
    with TemporaryDirectory() as folder:
        os.environ["LLMKG_HOME"] = folder
        home = Home.from_environment()
        try:
            with connect() as graph:
                yield graph
        finally:
            control.stop(home)


def write_table(path: Path, models: int, seed: int) -> Path:
    """A user's table of invented models, six claims each. They derive from a few real, much-cited ones."""
    rng = random.Random(seed)

    def word() -> str:
        return "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(4)).title()

    makers = [f"{word()} Labs" for _ in range(max(models // 10, 1))]
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["Model", "Organization", "Parameters", "Date", "License", "Base model", "Task"])
        for _ in range(models):
            size, day = rng.choice([1, 3, 7, 13, 70]), f"202{rng.randint(2, 6)}-{rng.randint(1, 12):02}-15"
            row = [rng.choice(makers), f"{size}B", day, rng.choice(LICENCES), rng.choice(BASES), rng.choice(TASKS)]
            table.writerow([f"{word()}-{size}B", *row])
    return path

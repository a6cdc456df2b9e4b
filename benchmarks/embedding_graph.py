"""Times `llmkg embed` beside reading the triples and writing the vectors alone, and prints its held-out report.

    python benchmarks/embedding_graph.py

It uses the graph that llmkg would use, and replaces its vectors: build that from the catalogues first.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from llmkg.cli.output import print_record, print_rows
from llmkg.embed.graph_vectors import number_triples, store_vectors, train_on_graph
from llmkg.embed.store import read_triples
from llmkg.graph.connection import connect

EMBED = [str(Path(sys.executable).with_name("llmkg")), "embed", "--format", "json"]
ROUNDS = 3


def main() -> None:
    transfers, commands = [], []
    with connect() as graph:
        stored, trained, _ = train_on_graph(graph, evaluate=False)  # also compiles the kernels and makes the index
        whole = number_triples(graph.snapshot(read_triples))
        for _ in range(ROUNDS):
            started = time.perf_counter()
            graph.snapshot(read_triples)
            store_vectors(graph, stored, whole, trained.vectors)
            transfers.append(time.perf_counter() - started)
            started = time.perf_counter()
            report = json.loads(subprocess.run(EMBED, capture_output=True, check=True).stdout)
            commands.append(time.perf_counter() - started)
    print_rows(report["held_out"], "table")
    print_record(
        {
            "entities": stored.entities,
            "triples": stored.triples,
            "read_and_write_seconds": round(median(transfers), 2),
            "embed_seconds": round(median(commands), 2),
            "ratio": round(median(commands) / median(transfers), 1),
        },
        "table",
    )


if __name__ == "__main__":
    main()

"""Times every feature through the command line, at the usual size and at ten times that.

    python benchmarks/commands.py DATA

DATA holds `catalogues/`, `papers/` and `text/`. The usual input is the first two. The large one adds invented tables
with nine times the catalogues' claims, and `text/` (abstracts, cards and articles) with many times the papers' words.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
import psutil
from scratch import scratch_graph, write_table

from llmkg.graph.connection import Graph

LLMKG = str(Path(sys.executable).with_name("llmkg"))
ADDED_PAPER = "2302.13971.pdf"  # LLaMA, which compares itself with the most cited models
QUICK = [
    ["--help"],
    ["show", "Llama 2"],
    ["show", "llama-v2 70b"],
    ["query", "descendants", "-p", "model=Vicuna"],
    ["query", "--cypher", "RETURN 1"],
    ["licence", "Vicuna"],
    ["similar", "Llama 2"],
    ["predict", "Mistral-7B-Instruct-v0.3", "open_source"],
]
SLOW = [
    ["sources", "list"],
    ["changes"],
    ["draw", "Vicuna"],
    ["fix", "reject", "GPT-4", "developed_by", "Google"],
    ["export", "--format", "jsonl"],
    ["export", "--format", "graphml"],
    ["embed"],
]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the command and its workers together, without Neo4j."""
    output: str


def run(command: list[str], folder: Path, watch_memory: bool = False) -> Run:
    peak, started = 0, time.perf_counter()
    with (folder / "output").open("w+") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=subprocess.DEVNULL)
        while watch_memory and process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                client = psutil.Process(process.pid)
                peak = max(peak, sum(each.memory_info().rss for each in [client, *client.children(recursive=True)]))
            time.sleep(0.25)
        status = process.wait()
        seconds = time.perf_counter() - started
        assert status == 0, f"{command} ended with {status}"
        output.seek(0)
        return Run(seconds, peak / 1e6, output.read(10_000))


def measure(graph: Graph, inputs: list[Path], paper: Path, folder: Path) -> dict[str, float]:
    def llmkg(*arguments: object, watch_memory: bool = False) -> Run:
        done = run([LLMKG, *map(str, arguments)], folder, watch_memory)
        click.echo(f"{arguments[0]}: {done.seconds:.2f} s", err=True)
        return done

    figures = {}
    ingested = llmkg("ingest", "files", *inputs, "--format", "json", watch_memory=True)
    [size] = graph.read("MATCH (source:Source) WHERE source.kind <> 'table' RETURN sum(size(source.text)) AS n")
    figures["claims"], figures["characters"] = json.loads(ingested.output)["claims"], size["n"]
    figures["ingest files, s"], figures["ingest files, MB"] = ingested.seconds, ingested.megabytes
    built = llmkg("build", *inputs, watch_memory=True)
    figures["build on that, s"], figures["build on that, MB"] = built.seconds, built.megabytes
    rounds = [(llmkg("sources", "remove", paper).seconds, llmkg("ingest", "files", paper).seconds) for _ in range(3)]
    figures["remove one paper, s"], figures["add one paper, s"] = map(median, zip(*rounds, strict=True))

    figures |= {f"{' '.join(arguments)}, s": median(llmkg(*arguments).seconds for _ in range(3)) for arguments in QUICK}
    figures |= {f"{' '.join(arguments)}, s": llmkg(*arguments).seconds for arguments in SLOW}
    figures["disk, MB"] = sum(path.stat().st_size for path in Path(os.environ["LLMKG_HOME"]).rglob("*")) / 1e6
    return figures


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--usual-only", is_flag=True)
def main(data: Path, usual_only: bool) -> None:
    usual = [data / "catalogues", *sorted((data / "papers").glob("*.pdf"))]
    with TemporaryDirectory() as name:
        folder, results = Path(name), []
        tables = [write_table(folder / f"table{seed}.csv", 2700, seed) for seed in range(27)]
        for inputs in [usual] if usual_only else [usual, [*usual, *tables, *sorted((data / "text").glob("*.gz"))]]:
            with scratch_graph() as graph:
                results.append(measure(graph, inputs, data / "papers" / ADDED_PAPER, folder))
    for title, first in results[0].items():
        print(f"{title:50}{first:14.3f}{results[-1][title]:14.3f}{results[-1][title] / first:8.2f}")


if __name__ == "__main__":
    main()

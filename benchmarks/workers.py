"""Extraction with two workers against one, locally and through Dask. Needs the `cluster` extra and two idle cores.

    python benchmarks/workers.py FOLDER_OF_PDFS

Each time includes starting the extraction processes and loading their weights, but not starting Dask itself.
"""

import time
from pathlib import Path

import click

from llmkg.ingest.workers import ExtractionOptions, Job, extract_all


def timed(papers: list[Path], options: ExtractionOptions) -> tuple[float, list[object]]:
    started = time.perf_counter()
    outcomes = list(extract_all((Job(paper.name, paper.read_bytes()) for paper in papers), options))
    return time.perf_counter() - started, list(outcomes)


def through_dask(papers: list[Path], workers: int) -> tuple[float, list[object]]:
    from distributed import LocalCluster

    with LocalCluster(n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        return timed(papers, ExtractionOptions(cluster=cluster.scheduler_address))


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--papers", "count", default=48, show_default=True, help="How many PDFs.")
def main(folder: Path, count: int) -> None:
    papers = sorted(folder.glob("*.pdf"))[:count]
    runs = {
        "local": [timed(papers, ExtractionOptions(workers=workers)) for workers in (1, 2)],
        "Dask": [through_dask(papers, workers) for workers in (1, 2)],
    }
    for name, ((one, first), (two, second)) in runs.items():
        assert first == second == runs["local"][0][1], "the claims differ"
        print(f"{name}: {len(papers)} papers, one worker {one:.1f} s, two {two:.1f} s: {one / two:.2f} times as fast")


if __name__ == "__main__":
    main()

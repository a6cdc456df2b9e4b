"""What the commands that write sources share: their options and their closing report."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from llmkg.cli.extract import model_option
from llmkg.cli.output import note, print_record

if TYPE_CHECKING:
    from llmkg.ingest.pipeline import Summary


def extraction_options(command: Callable[..., None]) -> Callable[..., None]:
    """Passes the command `options: ExtractionOptions`."""

    @click.option("--workers", type=click.IntRange(1), help="Extraction processes.  [default: one a core]")
    @model_option
    @click.option("--cluster", metavar="ADDRESS", help="Extract on the workers of this Dask scheduler.")
    @wraps(command)
    def with_options(
        *args: Any, workers: int | None, model_dir: Path | None, cluster: str | None, **kwargs: Any
    ) -> None:
        from llmkg.ingest.workers import ExtractionOptions

        command(*args, options=ExtractionOptions(workers, model_dir, cluster), **kwargs)

    return with_options


def finish(summary: "Summary", output_format: str = "table", **more: object) -> None:
    """Prints the summary and each failure, and exits with 1 if there was one."""
    counts = {
        "sources_written": summary.sources,
        "sources_unchanged": summary.unchanged,
        "sources_failed": len(summary.failures),
        "claims": summary.claims,
        "rows_skipped": summary.skipped,
    }
    print_record(counts | more, output_format)
    for path in summary.passed_over:
        note(f"Passed over {path}: not a catalogue or a list of texts.")
    for failure in summary.failures:
        note(f"Error: {failure.source}: {failure.cause}")
    if summary.failures:
        raise click.exceptions.Exit(1)

"""`llmkg update`: pull what is new, embed, and list what changed."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from llmkg.cli.ingesting import extraction_options
from llmkg.cli.live import live_run, settings_option
from llmkg.cli.output import format_option, note, print_rows

if TYPE_CHECKING:
    from llmkg.ingest.workers import ExtractionOptions


@click.command()
@settings_option
@extraction_options
@format_option
def update(settings_file: Path | None, options: "ExtractionOptions", output_format: str) -> None:
    """Pull what is new from the live sources, embed, and list new models, changed facts and new disputes.

    It needs no settings and no key. If a source is down, the others still run, and the exit status is 1.

    \b
    Example:
      llmkg update --format jsonl >> changes.jsonl
    """
    from llmkg.embed.graph_vectors import embed_graph
    from llmkg.ingest.update import updating

    with live_run(settings_file, options) as run, updating(run) as changes:
        embed_graph(run.graph)
        print_rows(changes, output_format)
    summary = run.summary
    note(f"{summary.sources} sources written, {summary.unchanged} unchanged, {len(changes)} changes.")
    for failure in summary.failures:
        note(f"Error: {failure.source}: {failure.cause}")
    if summary.failures:
        raise click.exceptions.Exit(1)

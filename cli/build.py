"""`llmkg build`: the main job."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from llmkg.cli.ingesting import extraction_options, finish
from llmkg.cli.output import format_option, note

if TYPE_CHECKING:
    from llmkg.ingest.workers import ExtractionOptions


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@extraction_options
@format_option
def build(paths: tuple[Path, ...], options: "ExtractionOptions", output_format: str) -> None:
    """Start the database, load the starter facts, read PATHS, and embed the graph.

    \b
    Example:
      llmkg build papers/ models.csv
    """
    from llmkg.embed.graph_vectors import embed_graph
    from llmkg.graph.connection import connect
    from llmkg.graph.entities import totals
    from llmkg.ingest.files import ingest_files
    from llmkg.ingest.starter import starter_reports

    with connect() as graph:
        summary = ingest_files(graph, paths, options, first=starter_reports())
        embed_graph(graph)
        note("To explore it, run `llmkg browser`, `llmkg query` or `llmkg show NAME`.")
        finish(summary, output_format, **totals(graph), browser=graph.browser_url)

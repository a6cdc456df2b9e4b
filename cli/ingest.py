"""`llmkg ingest`: files, or one live source."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from llmkg.cli.ingesting import extraction_options, finish
from llmkg.cli.live import LIVE_COMMANDS
from llmkg.cli.output import format_option

if TYPE_CHECKING:
    from llmkg.ingest.workers import ExtractionOptions


@click.group(commands=LIVE_COMMANDS)
def ingest() -> None:
    """Read files, or one live source.

    \b
    Example:
      llmkg ingest files papers/ models.csv
    """


@ingest.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@extraction_options
@format_option
def files(paths: tuple[Path, ...], options: "ExtractionOptions", output_format: str) -> None:
    """Read PDFs, HTML, Markdown, text and catalogue files, or folders of them.

    \b
    Example:
      llmkg ingest files papers/ models.csv
    """
    from llmkg.graph.connection import connect
    from llmkg.ingest.files import ingest_files

    with connect() as graph:
        finish(ingest_files(graph, paths, options), output_format)

"""`llmkg sources`: list, remove and re-extract."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from llmkg.cli.ingesting import extraction_options, finish
from llmkg.cli.output import format_option, note, print_rows

if TYPE_CHECKING:
    from llmkg.ingest.workers import ExtractionOptions


@click.group()
def sources() -> None:
    """List, remove or re-extract sources.

    \b
    Example:
      llmkg sources list
    """


@sources.command("list")
@format_option
def list_(output_format: str) -> None:
    """Every stored source and live feed, with its age and last error.

    \b
    Example:
      llmkg sources list --format csv
    """
    from llmkg.graph.connection import connect
    from llmkg.graph.feeds import feed_states
    from llmkg.graph.sources import list_sources

    with connect() as graph:
        print_rows(list_sources(graph) + feed_states(graph), output_format)


@sources.command()
@click.argument("uri")
def remove(uri: str) -> None:
    """Remove a source, given by URI or file path, as if it had never been loaded.

    \b
    Example:
      llmkg sources remove papers/corvid.pdf
    """
    from llmkg.graph.connection import connect
    from llmkg.graph.writer import Writer

    is_path = ":" not in uri[2:] or Path(uri).exists()
    with connect() as graph:
        count = Writer(graph).remove(Path(uri).resolve().as_uri() if is_path else uri)
    note(f"Removed {uri}." if count == 1 else f"Removed the {count} sources in {uri}.")


@sources.command()
@extraction_options
@format_option
def reextract(options: "ExtractionOptions", output_format: str) -> None:
    """Extract every stored document again, offline: after an upgrade, or with your own weights.

    \b
    Example:
      llmkg sources reextract --model my-model/
    """
    from llmkg.graph.connection import connect
    from llmkg.ingest.pipeline import store
    from llmkg.ingest.reextraction import stored_jobs
    from llmkg.ingest.workers import extract_all

    with connect() as graph:
        finish(store(graph, extract_all(stored_jobs(graph), options)), output_format)

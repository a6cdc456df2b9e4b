"""`llmkg changes`: what writes have changed."""

from datetime import datetime, timedelta

import click

from llmkg.cli.output import format_option, print_rows


@click.command()
@click.option(
    "--since",
    type=click.DateTime(["%Y-%m-%d", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S%z"]),
    metavar="DATE",
    help="An ISO date or time, local unless it has a zone.  [default: a week ago]",
)
@format_option
def changes(since: datetime | None, output_format: str) -> None:
    """New models, changed facts and new disputes.

    \b
    Example:
      llmkg changes --since 2026-01-01
    """
    from llmkg.graph.changes import changes_since
    from llmkg.graph.connection import connect

    with connect() as graph:
        print_rows(changes_since(graph, since or datetime.now() - timedelta(weeks=1)), output_format)

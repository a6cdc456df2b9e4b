"""`llmkg ingest`'s live sources, one command each."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from llmkg.cli.ingesting import extraction_options, finish
from llmkg.cli.output import format_option, note
from llmkg.ingest.live.addresses import CATALOGUES

if TYPE_CHECKING:
    from llmkg.ingest.live.run import Run
    from llmkg.ingest.workers import ExtractionOptions

_DAY = click.DateTime(["%Y-%m-%d", "%Y-%m", "%Y"])
_HUB_ORDERS = {"trending": "trendingScore", "downloads": "downloads", "likes": "likes"}

settings_option = click.option(
    "--settings",
    "settings_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    envvar="LLMKG_SETTINGS",
    help="A TOML file of sources and queries.  [default: settings.toml in LLMKG_HOME]",
)


@contextmanager
def live_run(settings_file: Path | None, options: "ExtractionOptions") -> Iterator["Run"]:
    from llmkg.graph.connection import connect
    from llmkg.ingest.live.run import open_run
    from llmkg.ingest.settings import load_settings

    settings = load_settings(settings_file)
    with connect() as graph, open_run(graph, settings, options) as run:
        yield run


def _live_command(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the shared options, passes the command a `Run`, and prints the summary."""

    @settings_option
    @extraction_options
    @format_option
    @wraps(command)
    def with_run(
        settings_file: Path | None, options: "ExtractionOptions", output_format: str, **arguments: Any
    ) -> None:
        with live_run(settings_file, options) as run:
            command(run, **arguments)
        finish(run.summary, output_format)

    return with_run


@click.command(epilog=f"NAME is one of: {', '.join(CATALOGUES)}.")
@click.argument("names", metavar="NAME...", nargs=-1, required=True, type=click.Choice(list(CATALOGUES)))
@_live_command
def catalogue(run: "Run", names: tuple[str, ...]) -> None:
    """Download a catalogue by name.

    \b
    Example:
      llmkg ingest catalogue epoch
    """
    from llmkg.ingest.live.catalogues import pull_catalogue

    for name in names:
        live = CATALOGUES[name]
        note(f"Data from {live.credit}. Terms: {live.terms or 'none stated; check that your use is allowed'}.")
        run.pull(f"catalogue {name}", partial(pull_catalogue, run, name))


@click.command()
@click.argument("query")
@click.option("--max", "most", type=click.IntRange(1), default=100, show_default=True, help="The most papers to take.")
@click.option("--since", type=_DAY, metavar="DATE", help="Only papers submitted on or after this day.")
@click.option("--until", type=_DAY, metavar="DATE", help="Only papers submitted on or before this day.")
@click.option("--abstracts-only", is_flag=True, help="Download no PDFs.")
@click.option("--feed", "is_feed", is_flag=True, help="QUERY names the categories of a daily feed, as in cs.CL+cs.AI.")
@_live_command
def arxiv(
    run: "Run",
    query: str,
    most: int,
    since: datetime | None,
    until: datetime | None,
    abstracts_only: bool,
    is_feed: bool,
) -> None:
    """Read the newest arXiv papers that match QUERY: words, arXiv's query syntax, or ids.

    \b
    Example:
      llmkg ingest arxiv 'ti:"technical report" AND cat:cs.CL' --max 20 --since 2026-01-01
    """
    from llmkg.ingest.live.arxiv import Harvest

    if not query.strip():
        raise click.UsageError("QUERY is empty.")
    if is_feed and (since or until):
        raise click.UsageError("A daily feed holds one day, so it takes no --since or --until.")
    if since and until and since > until:
        raise click.UsageError("--since is later than --until.")
    harvest = Harvest(run, abstracts_only, upgrades=True)
    if is_feed:
        run.pull(f"arxiv feed {query}", partial(harvest.daily_feed, query, most))
    else:
        end = until and until + timedelta(hours=23, minutes=59)
        run.pull(f"arxiv {query}", partial(harvest.query, query, most, since, end))


@click.command()
@click.argument("titles", metavar="[TITLE]...", nargs=-1)
@click.option("--max", "most", type=click.IntRange(1), help="With no titles, the most articles to read.  [default: 30]")
@_live_command
def wikipedia(run: "Run", titles: tuple[str, ...], most: int | None) -> None:
    """Read Wikipedia articles and their Wikidata items. With no titles, those of developers that lack facts.

    \b
    Example:
      llmkg ingest wikipedia "Mistral AI" Anthropic
    """
    from llmkg.ingest.live.wikipedia import Wikipedia

    if titles:
        run.pull("wikipedia", partial(Wikipedia(run).pull_titles, titles))
    else:
        feed = "wikipedia organizations"
        run.pull(feed, partial(Wikipedia(run).pull_organizations, feed, most or run.settings.wikipedia.max))


@click.command()
@click.argument("targets", metavar="[QUERY|URL]...", nargs=-1)
@_live_command
def web(run: "Run", targets: tuple[str, ...]) -> None:
    """Read pages, or the top ten results of a search. With nothing given, search for the least-known models.

    A search needs a Serper key in SERPER_API_KEY.

    \b
    Example:
      llmkg ingest web https://mistral.ai/news/mixtral-of-experts "Mixtral 8x22B licence"
    """
    from llmkg.ingest.live.web import Web

    source = Web(run, refreshes=True)
    urls = [target for target in targets if "://" in target.partition(" ")[0]]
    if targets:
        run.pull("web", partial(source.pull, urls, [target for target in targets if target not in urls]))
    else:
        run.pull("web models", partial(source.pull_least_known, "web models", run.settings.web.models, daily=False))


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--author", "authors", multiple=True, help="An account, whose latest models are read.")
@click.option("--popular", type=click.Choice(list(_HUB_ORDERS)), help="Read the top models by this measure.")
@click.option("--max", "most", type=click.IntRange(1), default=50, show_default=True, help="The most from each list.")
@_live_command
def hub(run: "Run", ids: tuple[str, ...], authors: tuple[str, ...], popular: str | None, most: int) -> None:
    """Read models' metadata and cards from the Hugging Face Hub. With nothing given, the trending ones.

    \b
    Example:
      llmkg ingest hub mistralai/Mistral-7B-v0.1 --author allenai --max 10
    """
    from llmkg.ingest.live.hub import Hub

    order = _HUB_ORDERS[popular or "trending"] if popular or not (ids or authors) else None
    run.pull("hub", partial(Hub(run, refreshes=True).pull, ids, authors, order, most))


LIVE_COMMANDS = (catalogue, arxiv, wikipedia, web, hub)

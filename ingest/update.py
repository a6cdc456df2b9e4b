"""`update`: pull what is new from every enabled source. One that is down does not stop the others."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from typing import Any

from filelock import FileLock, Timeout

from llmkg.graph import feeds
from llmkg.graph.changes import changes_since
from llmkg.graph.server.home import Home
from llmkg.ingest.live.arxiv import Harvest
from llmkg.ingest.live.catalogues import pull_catalogue
from llmkg.ingest.live.hub import Hub
from llmkg.ingest.live.run import Run
from llmkg.ingest.live.web import Web, serper_key
from llmkg.ingest.live.wikipedia import Wikipedia
from llmkg.schema.errors import LlmkgError

Step = tuple[str, Callable[[], None]]
"""A feed's name, under which its cursor and last error are stored, and its work."""


@contextmanager
def updating(run: Run) -> Iterator[list[dict[str, Any]]]:
    """Pulls every source and yields the changes. They count as reported once the caller's block has ended.

    So the changes of an interrupted update are listed by the next.
    """
    home = Home.from_environment().path
    home.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(home / "update.lock").acquire(blocking=False)
    except Timeout:
        raise LlmkgError("Another update is running in this LLMKG_HOME.") from None
    with lock:
        started = feeds.read_cursor(run.graph, "update").get("started") or feeds.database_time(run.graph).isoformat()
        feeds.write_cursor(run.graph, "update", {"started": started})
        _pull_all(run)
        yield changes_since(run.graph, datetime.fromisoformat(started))
        feeds.write_cursor(run.graph, "update", {})


def _pull_all(run: Run) -> None:
    for source, steps in _STEPS.items():
        if source in run.settings.sources:
            for feed, work in steps(run):
                run.pull(feed, work)


def _catalogues(run: Run) -> Iterator[Step]:
    for name in run.settings.catalogues.names:
        yield f"catalogue {name}", partial(pull_catalogue, run, name)


def _arxiv(run: Run) -> Iterator[Step]:
    settings = run.settings.arxiv
    harvest = Harvest(run, settings.abstracts_only)
    for query in settings.queries:
        yield f"arxiv {query}", partial(harvest.follow, f"arxiv {query}", query, settings.max)
    for categories in settings.feeds:
        yield f"arxiv feed {categories}", partial(harvest.daily_feed, categories, settings.max)
    yield "arxiv revisions", harvest.recheck


def _hub(run: Run) -> Iterator[Step]:
    settings = run.settings.hub
    popular = "trendingScore" if settings.popular else None
    yield "hub", partial(Hub(run, refreshes=False).pull, settings.ids, settings.authors, popular, settings.max)


def _web(run: Run) -> Iterator[Step]:
    settings, web = run.settings.web, Web(run, refreshes=False)
    if settings.urls or settings.queries:
        yield "web", partial(web.pull, settings.urls, settings.queries)
    if settings.models and serper_key():
        yield "web models", partial(web.pull_least_known, "web models", settings.models, daily=True)


def _wikipedia(run: Run) -> Iterator[Step]:
    settings, wikipedia = run.settings.wikipedia, Wikipedia(run)
    if settings.titles:
        yield "wikipedia", partial(wikipedia.pull_titles, settings.titles)
    if settings.max:
        yield "wikipedia organizations", partial(wikipedia.pull_organizations, "wikipedia organizations", settings.max)


# Wikipedia comes last, to cover the organizations that the others bring.
_STEPS = {"catalogues": _catalogues, "arxiv": _arxiv, "hub": _hub, "web": _web, "wikipedia": _wikipedia}

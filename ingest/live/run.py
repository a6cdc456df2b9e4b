"""One run over live sources: what they share, and the record of how each went."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

from llmkg.graph import feeds
from llmkg.graph.connection import Graph
from llmkg.graph.server.home import Home
from llmkg.graph.writer import Writer
from llmkg.ingest.jobs import Job
from llmkg.ingest.live.http import Client
from llmkg.ingest.pipeline import Summary, store
from llmkg.ingest.settings import Settings
from llmkg.ingest.workers import ExtractionOptions, extract_all
from llmkg.schema.errors import SourceError
from llmkg.schema.values import Failure, Report

Item = Job | Report | Failure

_LONGEST_ERROR = 500


@dataclass
class Run:
    graph: Graph
    client: Client
    settings: Settings
    options: ExtractionOptions
    summary: Summary = field(default_factory=Summary)

    def pull(self, feed: str, work: Callable[[], None]) -> None:
        """Do one source's work. If it fails, that is recorded under its name and the run goes on."""
        failures = self.summary.failures
        before = len(failures)
        try:
            work()
        except SourceError as error:
            failures.append(Failure(feed, str(error)))
        causes = [cause if source == feed else f"{source}: {cause}" for source, cause in failures[before:]]
        feeds.record_run(self.graph, feed, "; ".join(reversed(causes))[:_LONGEST_ERROR] or None)

    def store(self, items: Iterable[Item]) -> None:
        """Extract and write while downloading. If the source breaks off, what it gave is written before the error."""
        broken: list[SourceError] = []

        def until_broken() -> Iterator[Item]:
            try:
                yield from items
            except SourceError as error:
                broken.append(error)

        done = store(self.graph, extract_all(until_broken(), self.options))
        self.summary.sources += done.sources
        self.summary.unchanged += done.unchanged
        self.summary.claims += done.claims
        self.summary.skipped += done.skipped
        self.summary.failures += done.failures
        if broken:
            raise broken[0]


@contextmanager
def open_run(graph: Graph, settings: Settings, options: ExtractionOptions) -> Iterator[Run]:
    Writer(graph)  # installs the constraints that feed states need
    cache = Home.from_environment().path / "downloads"
    with closing(Client(cache, settings.contact, settings.web.private_hosts)) as client:
        yield Run(graph, client, settings, options)

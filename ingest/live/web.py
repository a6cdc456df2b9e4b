"""Web pages: given addresses, and the results of a Serper search."""

import logging
import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import urldefrag, urlsplit

from protego import Protego

from llmkg.graph import feeds
from llmkg.ingest.documents.read import is_pdf, read_document
from llmkg.ingest.jobs import Job
from llmkg.ingest.live.http import RefusedError, Reply, Service
from llmkg.ingest.live.run import Item, Run
from llmkg.schema.errors import SourceError
from llmkg.schema.values import Failure

SERPER = Service("Serper", requests=5, seconds=1.0, max_bytes=5_000_000)
SITE = Service("", requests=1, seconds=1.0, attempts=2, timeout=15.0, deadline=30.0, max_bytes=10_000_000, guarded=True)
RESULTS = 10

_AGENT = "llmkg"
_ROBOTS_BYTES = 512_000
_LONGEST_CRAWL_DELAY = 30.0
_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/markdown": ".md",
    "text/plain": ".txt",
    "": ".html",
}
_SECONDS_BETWEEN_MODEL_SEARCHES = 20 * 3600  # under a day, so that a daily cron job never just misses it

_log = logging.getLogger(__name__)


def serper_key() -> str:
    return os.environ.get("SERPER_API_KEY", "").strip()


def parse_links(reply: Reply) -> list[str]:
    answer = reply.json()
    answer = answer[0] if isinstance(answer, list) else answer
    if "organic" not in answer and "message" in answer:
        raise SourceError(f"Serper says: {answer['message']!s:.200}")
    return [str(result["link"]) for result in answer.get("organic", ()) if result.get("link")][:RESULTS]


def page_job(reply: Reply) -> Job:
    """Whatever a page holds, it is prose by a stranger: never a card, a paper of its own, or a user's table."""
    uri = urldefrag(reply.url).url
    if is_pdf(reply.body):
        return Job(uri, reply.body, uri=uri, modified=time.time())
    media_type = reply.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    if media_type not in _SUFFIXES:
        raise SourceError(f"not a page of text, but {media_type:.50}")
    document = read_document(urlsplit(uri).netloc + _SUFFIXES[media_type], reply.body, uri, time.time())
    return Job(uri, document=replace(document, kind="web", subject=""))


class Web:
    def __init__(self, run: Run, refreshes: bool) -> None:
        """Without `refreshes`, a search result that is already stored is not fetched again."""
        self._run, self._refreshes = run, refreshes
        self._robots: dict[str, Protego | SourceError] = {}
        self._seen: set[str] = set()

    def pull(self, urls: Sequence[str], queries: Sequence[str]) -> None:
        def items() -> Iterator[Item]:
            for url in urls:
                try:
                    yield self._page(url)
                except SourceError as error:
                    yield Failure(url, str(error))
            for query in queries:
                yield from self._results(query)

        self._run.store(items())

    def pull_least_known(self, feed: str, count: int, daily: bool) -> None:
        """Search for models that have not been searched for yet. Each search costs credit."""
        cursor = feeds.read_cursor(self._run.graph, feed)
        if daily and time.time() - cursor.get("searched_at", 0) < _SECONDS_BETWEEN_MODEL_SEARCHES:
            return
        searched = cursor.get("searched", [])
        names = feeds.models_with_least_evidence(self._run.graph, count, searched)
        self.pull([], ['"{}" language model'.format(name.replace('"', "")) for name in names])
        if names:
            feeds.write_cursor(self._run.graph, feed, {"searched": searched + names, "searched_at": time.time()})

    def _results(self, query: str) -> Iterator[Job]:
        """Some result always refuses robots or has gone, so that is a remark and no failure."""
        if not (key := serper_key()):
            raise SourceError("a search needs a Serper key in SERPER_API_KEY; given URLs need none")
        address, search = self._run.settings.address("serper"), {"q": query, "num": RESULTS}
        links = self._run.client.fetch(SERPER, address, parse_links, secrets={"X-API-KEY": key}, post=search)
        stored = {} if self._refreshes else feeds.stored_sources(self._run.graph, links)
        for link in links:
            if link in self._seen or link in stored:
                continue
            self._seen.add(link)
            try:
                yield self._page(link)
            except SourceError as error:
                self._run.summary.skipped += 1
                _log.warning("Skipped %r: %s", link, error)

    def _page(self, url: str) -> Job:
        self._ask_robots(url)
        site = _site(url)
        delay = self._rules(url).crawl_delay(_AGENT) or 0
        paced = site._replace(seconds=min(max(site.seconds, delay), _LONGEST_CRAWL_DELAY))
        return self._run.client.fetch(paced, url, page_job, caching="revalidate", vet=self._ask_robots)

    def _ask_robots(self, url: str) -> None:
        if not self._rules(url).can_fetch(url, _AGENT):
            raise SourceError("the site's robots.txt forbids it")

    def _rules(self, url: str) -> Protego:
        """As RFC 9309 says: no robots.txt allows everything, and an unreachable one allows nothing."""
        site = _site(url)
        if site.name not in self._robots:
            try:
                self._robots[site.name] = self._run.client.fetch(
                    site,
                    f"{site.name}/robots.txt",
                    lambda reply: Protego.parse(reply.body[:_ROBOTS_BYTES].decode("utf-8-sig", "replace")),
                )
            except RefusedError:
                self._robots[site.name] = Protego.parse("")
            except SourceError as error:
                self._robots[site.name] = SourceError(f"{error} (on asking for robots.txt)")
        if isinstance(rules := self._robots[site.name], SourceError):
            raise rules
        return rules


def _site(url: str) -> Service:
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise SourceError("not a valid web address") from error
    if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
        raise SourceError("only http:// and https:// addresses without a login are fetched")
    return SITE._replace(name=f"{parts.scheme}://{parts.netloc.lower()}")

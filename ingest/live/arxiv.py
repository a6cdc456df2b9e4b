"""arXiv as a source: which papers to take, as what, and where the next run starts."""

import logging
import time
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import islice

from llmkg.graph import feeds
from llmkg.ingest.jobs import Job
from llmkg.ingest.live.arxiv_api import CEILING, Arxiv, query_ids
from llmkg.ingest.live.arxiv_entries import ABSTRACTS, Paper
from llmkg.ingest.live.http import ServiceDownError
from llmkg.ingest.live.run import Item, Run
from llmkg.schema.errors import SourceError
from llmkg.schema.values import Failure, Report

_ANNOUNCEMENT_LAG = timedelta(days=7)
"""A paper can appear this long after ones that were submitted later."""
_RECHECKED_A_RUN = 500
_MOST_PDF_ATTEMPTS = 3
_REVISIONS = "arxiv revisions"

_log = logging.getLogger(__name__)


class Harvest:
    """Stores the papers that are new to the graph, and remembers the PDFs to try again."""

    def __init__(self, run: Run, abstracts_only: bool, upgrades: bool = False) -> None:
        """With `upgrades`, a paper that is stored as its abstract gets its full text."""
        self._run, self._abstracts_only, self._upgrades = run, abstracts_only, upgrades
        self._arxiv = Arxiv(run.client, run.settings)
        self._seen: set[str] = set()
        self._state = feeds.read_cursor(run.graph, _REVISIONS)
        self._failed_pdfs: dict[str, int] = self._state.setdefault("failed_pdfs", {})

    def query(self, query: str, most: int, since: datetime | None = None, until: datetime | None = None) -> None:
        """The newest papers of a search, or those with the given ids."""
        if ids := query_ids(query):
            self._store(self._new(self._arxiv.look_up(ids)))
            if unknown := [name for name in ids if name not in self._seen]:
                raise SourceError(f"arXiv has no paper {', '.join(unknown)}")
        else:
            self._store(self._new(islice(_distinct(self._arxiv.search(query, most, since, until)), most)))

    def daily_feed(self, categories: str, most: int) -> None:
        papers = list(self._new(self._arxiv.daily_feed(categories)))
        if len(papers) > most:
            _log.warning("The feed %s has %d new papers; only %d are taken.", categories, len(papers), most)
        self._seen -= {paper.id for paper in papers[most:]}
        self._store(papers[:most])

    def follow(self, feed: str, query: str, most: int) -> None:
        """The first run takes the newest papers. Later ones go on from there, oldest first, so that none is missed."""
        if query_ids(query):
            self.query(query, most)
            return
        cursor = feeds.read_cursor(self._run.graph, feed)
        times: list[str] = []

        def timed(papers: Iterable[Paper]) -> Iterator[Paper]:
            for paper in papers:
                times.extend(filter(None, [paper.submitted]))
                yield paper

        if "newest" in cursor:
            floor = cursor["floor"]
            since = max(datetime.fromisoformat(cursor["newest"]) - _ANNOUNCEMENT_LAG, datetime.fromisoformat(floor))
            found = self._arxiv.search(query, CEILING + 1, since, newest=False)
            self._store(islice(self._new(timed(paper for paper in found if paper.submitted >= floor)), most))
        else:
            found = _distinct(self._arxiv.search(query, most + 1))
            self._store(self._new(timed(islice(found, most))))
            # Older papers were left out on purpose, and the overlap must not bring them in.
            has_older = next(found, None) is not None
            floor = min(times) if times and has_older else "1991-01-01T00:00"
        if times:
            feeds.write_cursor(self._run.graph, feed, {"floor": floor, "newest": max(*times, cursor.get("newest", ""))})

    def recheck(self) -> None:
        """A search by submission date misses new versions and withdrawals, so stored papers are looked up in turn."""
        uris = feeds.sources_under(self._run.graph, ABSTRACTS, self._state.get("after", ""), _RECHECKED_A_RUN)
        ids = dict.fromkeys([*self._failed_pdfs, *(uri.removeprefix(ABSTRACTS) for uri in uris)])
        self._state["after"] = uris[-1] if len(uris) == _RECHECKED_A_RUN else ""
        self._store(self._new(self._arxiv.look_up([name for name in ids if name not in self._seen])))

    def _new(self, papers: Iterable[Paper]) -> Iterator[Paper]:
        for paper in papers:
            if paper.id in self._seen:
                continue
            self._seen.add(paper.id)
            stored = feeds.stored_sources(self._run.graph, [paper.identity]).get(paper.identity)
            if not stored or self._improves_on(stored, paper):
                yield paper
            else:
                self._run.summary.unchanged += 1

    def _improves_on(self, stored: feeds.Stored, paper: Paper) -> bool:
        if paper.version != stored.revision.version:
            return paper.version > stored.revision.version
        if paper.withdrawn:  # a daily feed gives a version without its date, or the comment that withdraws it
            return bool(paper.updated) and not stored.revision.stated
        wants_text = not self._abstracts_only and (self._upgrades or paper.id in self._failed_pdfs)
        return wants_text and stored.kind == "abstract"

    def _store(self, papers: Iterable[Paper]) -> None:
        sent: list[Paper] = []
        try:
            self._run.store(item for paper in papers for item in self._items(paper, sent))
        finally:
            feeds.write_cursor(self._run.graph, _REVISIONS, self._state)
        # A PDF that could not be read, such as a scan, has been reported; its abstract still counts.
        stored = feeds.stored_sources(self._run.graph, [paper.identity for paper in sent])
        unread = (p for p in sent if p.identity not in stored or stored[p.identity].revision.version < p.version)
        if jobs := [_abstract_job(paper) for paper in unread]:
            self._run.store(jobs)

    def _items(self, paper: Paper, sent: list[Paper]) -> Iterator[Item]:
        attempts = self._failed_pdfs.pop(paper.id, 0) + 1
        if paper.withdrawn:
            _log.warning("arXiv:%s was withdrawn, so it supports no facts.", paper.id)
            yield Report(paper.abstract_document(), ())
            return
        try:
            data = None if self._abstracts_only else self._arxiv.pdf(paper)
        except SourceError as error:
            data = None
            if attempts < _MOST_PDF_ATTEMPTS:
                self._failed_pdfs[paper.id] = attempts
            if isinstance(error, ServiceDownError):
                raise
            yield Failure(f"arXiv:{paper.id}", f"{error}; its abstract stands in")
        if data:
            sent.append(paper)
            metadata = paper.metadata(time.time())
            yield Job(f"arXiv:{paper.id}", data, uri=metadata["uri"], overrides={"kind": "paper", **metadata})
        else:
            yield _abstract_job(paper)


def _abstract_job(paper: Paper) -> Job:
    return Job(f"arXiv:{paper.id}", document=paper.abstract_document())


def _distinct(papers: Iterable[Paper]) -> Iterator[Paper]:
    """Pages shift while they are read, so a paper can come twice."""
    seen = set()
    for paper in papers:
        if paper.id not in seen:
            seen.add(paper.id)
            yield paper

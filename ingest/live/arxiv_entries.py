"""arXiv's Atom results and daily feeds, parsed."""

import io
import re
from datetime import date
from typing import Any, NamedTuple

import feedparser

from llmkg.ingest.documents.arxiv_stamp import ARXIV_ID, first_posted
from llmkg.ingest.documents.plain import clean_line, join_paragraphs
from llmkg.ingest.live.http import TransientError
from llmkg.schema.errors import SourceError
from llmkg.schema.values import Document, PartialDate, Revision

ABSTRACTS = "https://arxiv.org/abs/"

_VERSIONED_ID = re.compile(r"(?:/abs/|arXiv\.org:)(\w[\w.-]{0,40}?(?:/\d{7})?)(?:v(\d{1,3}))?$", re.ASCII)
_ANNOUNCEMENT = re.compile(r"^arXiv:\S+ Announce Type: \S+ Abstract: ")
_WORK = r"(?:paper|article|manuscript|submission|preprint|work|draft|version)"
_WITHDRAWN = re.compile(
    rf"(?:^\W*|\b(?:this|the) {_WORK} (?:has been|is being|is|was) (?:\w+ly )?)withdrawn\b(?! from (?!arxiv))"
    rf"|\bwithdraw(?:n|ing|al of)? (?:this|the|our) {_WORK}\b(?! from (?!arxiv))|\bwithdrawn by (?:the |arxiv )?a[ud]",
    re.IGNORECASE,
)


class Paper(NamedTuple):
    id: str
    version: int
    title: str
    abstract: str
    submitted: str
    """When version 1 arrived, as an ISO time in UTC; empty in a daily feed."""
    updated: str
    pdf: str | None
    withdrawn: bool

    @property
    def identity(self) -> str:
        return f"arxiv:{self.id}"

    def metadata(self, modified: float) -> dict[str, Any]:
        """Of two revisions with one version, the later download wins. An abstract's time is 0, so full text does."""
        posted = first_posted(self.id) if re.fullmatch(ARXIV_ID, self.id) else None
        return {
            "uri": ABSTRACTS + self.id,
            "title": self.title,
            "date": PartialDate.from_iso(self.submitted[:10]) if self.submitted else posted,
            "identity": self.identity,
            "revision": Revision(self.version, self.updated[:10], modified),
        }

    def abstract_document(self) -> Document:
        text = "" if self.withdrawn else join_paragraphs([self.title, self.abstract])
        return Document(kind="abstract", text=text, **self.metadata(0.0))


class Results(NamedTuple):
    total: int
    papers: list[Paper]


def parse_results(body: bytes) -> Results:
    feed = _parse(body)
    for entry in feed.entries:
        if "/api/errors" in entry.get("id", ""):
            raise SourceError(f"arXiv refused the query: {clean_line(entry.get('summary', ''))}")
    papers = [_paper(entry, dated=True) for entry in feed.entries]
    return Results(int(feed.feed.get("opensearch_totalresults", len(papers))), papers)


def parse_daily_feed(body: bytes) -> list[Paper]:
    """A feed dates the announcement, not the paper, and has a PDF for each entry without linking it."""
    feed = _parse(body)
    if not feed.entries and "error" in feed.feed.get("title", "").lower():
        raise SourceError(f"arXiv has no such feed: {clean_line(feed.feed.get('subtitle', ''))}")
    return [_paper(entry, dated=False)._replace(pdf="") for entry in feed.entries]


def _parse(body: bytes) -> Any:
    # A stream, since feedparser takes bare bytes for a file name if it can.
    feed = feedparser.parse(io.BytesIO(body), sanitize_html=False, resolve_relative_uris=False)
    if not feed.get("version") or not re.search(rb"(?:</feed>|</rss>|<feed[^<>]*/>)\s*$", body[-1000:]):
        raise TransientError("the reply is not a whole feed")
    return feed


def _paper(entry: Any, dated: bool) -> Paper:
    if not (named := _VERSIONED_ID.search(entry.get("id", ""))):
        raise SourceError("an entry has no arXiv id")
    abstract = _ANNOUNCEMENT.sub("", _one_line(entry.get("summary", "")))
    version, comment = int(named[2] or 1), _one_line(entry.get("arxiv_comment", ""))
    submitted = _time(entry, "published") if dated else ""
    return Paper(
        id=named[1],
        version=version,
        title=_one_line(entry.get("title", "")),
        abstract=abstract,
        submitted=submitted,
        updated=(_time(entry, "updated") or submitted) if dated else "",
        pdf=next((link.get("href") for link in entry.get("links", ()) if link.get("title") == "pdf"), None),
        # Withdrawal always adds a version.
        withdrawn=version > 1 and any(_WITHDRAWN.search(text) for text in (comment, abstract[:200])),
    )


def _one_line(text: str) -> str:
    return clean_line(" ".join(text.split()))


def _time(entry: Any, field: str) -> str:
    parsed = dict.get(entry, f"{field}_parsed")
    return "{}T{:02}:{:02}".format(date(*parsed[:3]), *parsed[3:5]) if parsed else ""

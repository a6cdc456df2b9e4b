"""Requests to arXiv: searches, look-ups by id, daily feeds and PDFs."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from urllib.parse import quote, urljoin, urlsplit

from llmkg.ingest.documents.arxiv_stamp import ARXIV_ID
from llmkg.ingest.live.arxiv_entries import Paper, Results, parse_daily_feed, parse_results
from llmkg.ingest.live.http import Caching, Client, RefusedError, Reply, Service, T, TransientError
from llmkg.ingest.settings import Settings
from llmkg.schema.errors import SourceError

ARXIV = Service("arXiv", requests=1, seconds=3.0)
PAGE = 100
CEILING = 10_000
"""arXiv pages no further into one query."""

_FIRST_DAY = datetime(1991, 1, 1)
_MINUTE = timedelta(minutes=1)
_LARGEST_PAGE = 1_000


def query_ids(query: str) -> list[str]:
    """The ids, if the query is nothing but ids."""
    found = [re.fullmatch(rf"(?i:arxiv:)?({ARXIV_ID})(?:v\d+)?", word) for word in query.replace(",", " ").split()]
    return [match[1] for match in found if match] if all(found) else []


def search_query(query: str) -> str:
    """Plain words must all occur; anything in arXiv's own syntax goes as it is."""
    if re.search(r"\b(?:ti|au|abs|co|jr|cat|rn|all|id|submittedDate):|\b(?:AND|OR|ANDNOT)\b", query):
        return query
    return " AND ".join(f"all:{term}" for term in re.findall(r'"[^"]+"|[^\s"()]+', query))


class Arxiv:
    def __init__(self, client: Client, settings: Settings) -> None:
        self._client, self._settings = client, settings
        self._endpoint = settings.address("arxiv")

    def search(
        self, query: str, wanted: int, since: datetime | None = None, until: datetime | None = None, newest: bool = True
    ) -> Iterator[Paper]:
        """Lazily, by submission time. A result set that `wanted` would follow past the ceiling is cut into windows."""
        start, end = since or _FIRST_DAY, until or datetime.now(UTC).replace(tzinfo=None) + timedelta(days=2)
        terms = search_query(query)
        if since or until:
            terms = f"({terms}) AND submittedDate:[{start:%Y%m%d%H%M} TO {end:%Y%m%d%H%M}]"
        params = {
            "search_query": terms,
            "sortBy": "submittedDate",
            "sortOrder": "descending" if newest else "ascending",
            "max_results": min(wanted, PAGE) if wanted <= _LARGEST_PAGE else _LARGEST_PAGE,
        }
        page = self._page(params, offset=0, promised=0)
        if min(page.total, wanted) > CEILING and end - start > _MINUTE:
            middle = (start + (end - start) / 2).replace(second=0, microsecond=0)
            windows = [(start, middle), (middle + _MINUTE, end)]
            for first, last in reversed(windows) if newest else windows:
                yield from self.search(query, wanted, first, last, newest)
            return
        offset, total = 0, page.total
        while True:
            yield from page.papers
            offset += len(page.papers)
            if offset >= total:
                return
            try:
                page = self._page(params, offset, total)
            except SourceError as error:
                raise SourceError(f"incomplete, with {offset} of {total} results: {error}") from error
            total = page.total

    def look_up(self, ids: Sequence[str]) -> Iterator[Paper]:
        """The latest version of each. Unknown ids are left out."""
        for start in range(0, len(ids), PAGE):
            batch = ids[start : start + PAGE]
            page = self._page({"id_list": ",".join(batch), "max_results": len(batch)}, offset=0, promised=0)
            yield from (paper for paper in page.papers if paper.id in batch)

    def daily_feed(self, categories: str) -> list[Paper]:
        url = f"{self._settings.address('arxiv_feed').rstrip('/')}/{quote(categories, safe='+')}"
        return self._fetch(url, lambda reply: parse_daily_feed(reply.body), caching="revalidate")

    def pdf(self, paper: Paper) -> bytes | None:
        """None if arXiv has none. It comes from the API's own host, where arXiv asks harvesters to go."""
        if paper.pdf is None:
            return None
        on_our_host = paper.pdf.startswith(
            tuple(f"{s}://{urlsplit(self._endpoint).netloc}/" for s in ("http", "https"))
        )
        url = paper.pdf if on_our_host else urljoin(self._endpoint, f"/pdf/{paper.id}v{paper.version}")
        try:
            # The fragment is never sent; it keeps the versions apart in the cache.
            return self._fetch(f"{url}#v{paper.version}", _whole_pdf, caching="forever")
        except RefusedError as error:
            if error.status in (404, 410):
                return None
            raise

    def _page(self, params: Mapping[str, object], offset: int, promised: int) -> Results:
        def parse(reply: Reply) -> Results:
            page = parse_results(reply.body)
            if not page.papers and offset < max(page.total, promised):
                raise TransientError("a page came back empty")
            return page

        return self._fetch(self._endpoint, parse, params={**params, "start": offset})

    def _fetch(
        self,
        url: str,
        parse: Callable[[Reply], T],
        params: Mapping[str, object] | None = None,
        caching: Caching = "never",
    ) -> T:
        try:
            return self._client.fetch(ARXIV, url, parse, params=params, caching=caching)
        except RefusedError as error:
            if error.status == 403:  # arXiv treats any further request as an attack
                raise self._client.give_up(ARXIV, "HTTP 403: arXiv has blocked this address") from error
            raise


def _whole_pdf(reply: Reply) -> bytes:
    if not reply.body.startswith(b"%PDF-"):
        raise SourceError("a web page came in place of the PDF")
    if b"%%EOF" not in reply.body[-2048:]:
        raise TransientError("the PDF was cut off")
    return reply.body

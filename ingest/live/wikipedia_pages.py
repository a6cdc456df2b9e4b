"""Replies of Wikipedia's API, parsed, and whether an article is about a given organization."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from llmkg.ingest.documents.html import markup_text
from llmkg.ingest.documents.plain import join_paragraphs
from llmkg.ingest.live.http import Reply, TransientError, asked_wait
from llmkg.schema.errors import SourceError
from llmkg.schema.names import identify
from llmkg.schema.vocabulary import Kind

_SHORTEST_LAG_PAUSE = 5.0
_IN_OUR_FIELD = re.compile(
    r"\bAI\b|\bLLMs?\b|(?i:artificial[- ]intelligence|(?:machine|deep)[- ]learning|language model|natural[- ]language)"
)
_IN_A_NEAR_FIELD = re.compile(
    r"technolog|software|internet|comput|research|universit|electronics|telecom", re.IGNORECASE
)


class Article(NamedTuple):
    title: str
    introduction: str
    item: str
    """Its Wikidata id, or empty."""
    is_disambiguation: bool

    @property
    def name(self) -> str:
        """`Inflection (company)` is about Inflection."""
        return re.sub(r" \([^()]*\)$", "", self.title)


def parse_answer(reply: Reply) -> dict[str, Any]:
    """MediaWiki reports errors, and its own lag, with status 200."""
    answer: dict[str, Any] = reply.json()
    if error := answer.get("error"):
        if error.get("code") in ("maxlag", "ratelimited", "readonly"):
            wait = asked_wait(reply.headers) or max(_SHORTEST_LAG_PAUSE, min(float(error.get("lag", 0)), 60))
            raise TransientError(f"the servers are busy ({error['code']})", wait)
        raise SourceError(f"{error.get('code')}: {error.get('info')!s:.200}")
    return answer


class Pages:
    """The answer to one query, which may come in several parts, in either format version."""

    def __init__(self) -> None:
        self._renamed: dict[str, str] = {}
        self._pages: dict[str, dict[str, Any]] = {}

    def add(self, query: Mapping[str, Any]) -> None:
        for step in (*query.get("normalized", ()), *query.get("redirects", ())):
            # A redirect to a section leads to an article about something larger.
            self._renamed[step["from"]] = "" if step.get("tofragment") else step["to"]
        pages = query.get("pages", [])
        for page in pages.values() if isinstance(pages, dict) else pages:
            if all(page.get(flag, False) is False for flag in ("missing", "invalid")):
                self._pages.setdefault(page["title"], {}).update(page)

    def article(self, title: str) -> Article | None:
        """The page that the title leads to. Another page in the reply is a suggestion, and is never taken."""
        for _ in self._renamed:
            title = self._renamed.get(title, title)
        if not (page := self._pages.get(title)):
            return None
        extract, properties = str(page.get("extract") or ""), page.get("pageprops", {})
        text = markup_text(extract) if extract.lstrip().startswith("<p") else join_paragraphs(extract.split("\n"))
        is_disambiguation = "disambiguation" in properties or bool(re.search(r"\bmay (?:also )?refer to\b", text[:300]))
        return Article(title, text, str(properties.get("wikibase_item", "")), is_disambiguation)


def is_about(article: Article, organization: str, models: Sequence[str]) -> bool:
    """The article must bear the name, and be about a likely maker of models rather than a namesake."""
    ours, theirs = identify(Kind.ORGANIZATION, organization), identify(Kind.ORGANIZATION, article.name)
    text = article.introduction
    # After a redirect, the article's opening words must give the name: "Corvid Inc., trading as Northwind, is".
    opening = re.split(r" (?:is|was|are) ", text, maxsplit=1)[0][:300]
    if article.is_disambiguation or not (ours.key == theirs.key or _mentions(opening, organization)):
        return False
    if _IN_OUR_FIELD.search(text) or any(_mentions(text, model) for model in models if model not in organization):
        return True
    is_distinctive = ours.display or " " in organization
    return bool(is_distinctive and _IN_A_NEAR_FIELD.search(text))


def _mentions(text: str, name: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(name)}(?!\w| [A-Z])", text) is not None

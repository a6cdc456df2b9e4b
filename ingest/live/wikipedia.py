"""Wikipedia and Wikidata as a source: an article's introduction, its infobox and its item."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple
from urllib.parse import quote

from llmkg.graph import feeds
from llmkg.ingest.jobs import Job
from llmkg.ingest.live.http import Service, ServiceDownError, T
from llmkg.ingest.live.infobox import describes_organization, infobox_claims, parse_infobox
from llmkg.ingest.live.run import Item, Run
from llmkg.ingest.live.wikidata import Entity, entity_report, parse_entities
from llmkg.ingest.live.wikipedia_pages import Article, Pages, is_about, parse_answer
from llmkg.ingest.settings import Settings
from llmkg.schema.errors import SourceError
from llmkg.schema.values import Document, Failure, Revision

_TITLES_A_CALL = 20
_ITEMS_A_CALL = 50
_MOST_CONTINUATIONS = 25
_ASK_AGAIN_AFTER = timedelta(days=90)


def wikimedia(settings: Settings) -> Service:
    """All Wikimedia sites share one allowance, which is larger for an operator who gives a contact."""
    return Service("Wikimedia", requests=180 if settings.contact else 10, seconds=60.0, max_bytes=30_000_000)


class Found(NamedTuple):
    article: Article
    organization: str | None
    """The graph's name for it, where the article was looked up for an organization."""


class Wikipedia:
    def __init__(self, run: Run) -> None:
        self._run = run

    def pull_titles(self, titles: Sequence[str]) -> None:
        def items() -> Iterator[Item]:
            found = {}
            for title, article in self._articles(titles).items():
                if article is None:
                    yield Failure(f"wikipedia:{title}", "no article has that title")
                elif article.is_disambiguation:
                    yield Failure(f"wikipedia:{title}", "a disambiguation page; give the full title of one article")
                else:
                    found[article.title] = Found(article, None)
            yield from self._items(list(found.values()))

        self._run.store(items())

    def pull_organizations(self, feed: str, most: int) -> None:
        """Up to `most` articles for developers that lack facts. One that was looked up lately is passed over."""
        stale = str(date.today() - _ASK_AGAIN_AFTER)
        asked = {name: day for name, day in feeds.read_cursor(self._run.graph, feed).items() if day > stale}
        lacking = feeds.organizations_lacking_facts(self._run.graph)
        waiting = [name for name in lacking if name not in asked]
        found: dict[str, Found] = {}
        done = []
        while waiting and len(found) < most:
            batch, waiting = waiting[: _TITLES_A_CALL // 2], waiting[_TITLES_A_CALL // 2 :]
            articles = self._articles([title for name in batch for title in _titles_of(name)])
            for name in batch:
                candidates = filter(None, map(articles.get, _titles_of(name)))
                article = next((article for article in candidates if is_about(article, name, lacking[name])), None)
                if article and len(found) < most:
                    found.setdefault(article.title, Found(article, name))
                if not article or article.title in found:
                    done.append(name)
        failures = len(self._run.summary.failures)
        self._run.store(self._items(list(found.values())))
        failed = {failure.source for failure in self._run.summary.failures[failures:]}
        again = {each.organization for each in found.values() if f"wikipedia:{each.article.title}" in failed}
        feeds.write_cursor(
            self._run.graph, feed, asked | {name: str(date.today()) for name in done if name not in again}
        )

    def _items(self, found: Sequence[Found]) -> Iterator[Item]:
        """If Wikidata is down, the articles are still stored before the error is raised."""
        entities: dict[str, Entity] = {}
        trouble = None
        try:
            entities = self._entities([each.article.item for each in found], "labels|claims|sitelinks")
        except SourceError as error:
            trouble = error
        organizations = []
        for article, wanted in found:
            entity = entities.get(article.item)
            if entity and entity.article not in (None, article.title):
                entity = None
            try:
                infobox = self._ask(
                    "wikipedia", _infobox, action="parse", page=article.title, prop="text", section=0, redirects=1
                )
            except ServiceDownError:
                raise
            except SourceError as error:
                yield Failure(f"wikipedia:{article.title}", str(error))
                continue
            is_organization = describes_organization(infobox) or bool(entity and entity.is_organization)
            name = (wanted or article.name) if is_organization else ""
            if name or not wanted:
                claims = tuple(infobox_claims(infobox, name)) if name else ()
                yield Job(f"wikipedia:{article.title}", document=_document(article, name), claims=claims)
            if name and entity:
                organizations.append((entity, name))
        try:
            if trouble:
                raise trouble
            named = self._entities(
                [item for entity, _ in organizations for item in entity.references], "labels|descriptions"
            )
        except SourceError as error:
            raise SourceError(f"Wikidata: {error}") from error
        yield from (entity_report(entity, named, name) for entity, name in organizations)

    def _articles(self, titles: Sequence[str]) -> dict[str, Article | None]:
        # "|" would separate titles, and "#" starts a section; neither can be part of one.
        valid = [title for title in dict.fromkeys(titles) if not set(title) & set("|#<>[]{}\x1f")]
        articles: dict[str, Article | None] = dict.fromkeys(titles)
        for start in range(0, len(valid), _TITLES_A_CALL):
            articles |= self._query(valid[start : start + _TITLES_A_CALL])
        return articles

    def _query(self, titles: Sequence[str]) -> dict[str, Article | None]:
        pages = Pages()

        def parse(answer: Mapping[str, Any]) -> tuple[dict[str, Article | None], dict[str, str]]:
            pages.add(answer["query"])
            return {title: pages.article(title) for title in titles}, dict(answer.get("continue", {}))

        wanted = {
            "prop": "extracts|pageprops",
            "exintro": 1,
            "explaintext": 1,
            "redirects": 1,
            "titles": "|".join(titles),
        }
        following: dict[str, str] = {}
        for _ in range(_MOST_CONTINUATIONS):
            articles, following = self._ask("wikipedia", parse, **{**following, **wanted, "action": "query"})
            if not following.keys() & {"excontinue", "ppcontinue"}:
                return articles
        raise SourceError("incomplete: the reply never stops continuing")

    def _entities(self, ids: Sequence[str], props: str) -> dict[str, Entity]:
        distinct = list(dict.fromkeys(filter(None, ids)))
        entities: dict[str, Entity] = {}
        for start in range(0, len(distinct), _ITEMS_A_CALL):
            batch = "|".join(distinct[start : start + _ITEMS_A_CALL])
            entities |= self._ask(
                "wikidata",
                parse_entities,
                action="wbgetentities",
                ids=batch,
                props=props,
                languages="en|mul",
                sitefilter="enwiki",
            )
        return entities

    def _ask(self, site: str, parse: Callable[[Mapping[str, Any]], T], /, **params: object) -> T:
        settings = self._run.settings
        return self._run.client.fetch(
            wikimedia(settings),
            settings.address(site),
            lambda reply: parse(parse_answer(reply)),
            params={**params, "format": "json", "formatversion": 2, "maxlag": 5},
        )


def _titles_of(organization: str) -> list[str]:
    return [organization, f"{organization} (company)"]


def _infobox(answer: Mapping[str, Any]) -> dict[str, list[str]]:
    text = answer["parse"]["text"]
    return parse_infobox(text["*"] if isinstance(text, dict) else text)


def _document(article: Article, organization: str) -> Document:
    return Document(
        "https://en.wikipedia.org/wiki/" + quote(article.title.replace(" ", "_"), safe="(),:/"),
        "wikipedia",
        article.title,
        article.introduction,
        origin="wikipedia",
        revision=Revision(modified=time.time()),
        subject=organization,
    )

"""An organization's facts from its Wikidata item."""

import re
import time
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from llmkg.ingest.catalogues import cells
from llmkg.ingest.catalogues.mapping import Statement
from llmkg.ingest.live.infobox import PREMISES, founders
from llmkg.schema.dates import parse_date
from llmkg.schema.places import country_name, find_place
from llmkg.schema.values import Claim, Document, Mention, Report, Revision
from llmkg.schema.vocabulary import Kind, Predicate, Trust

_PROPERTIES = {
    "P112": "founded by",
    "P571": "inception",
    "P159": "headquarters location",
    "P17": "country",
    "P749": "parent organization",
    "P856": "official website",
}
_END_TIME = "P582"
# Organization, business, enterprise, company, public company, technology company, software company, nonprofit,
# research institute and university.
_ORGANIZATION_CLASSES = frozenset(
    ["Q43229", "Q4830453", "Q6881511", "Q783794", "Q891723", "Q18388277", "Q1058914", "Q163740", "Q31855", "Q3918"]
)
_DATE_LENGTHS = {9: 4, 10: 7, 11: 10}  # by Wikidata's precision: year, month, day
_ITEM = re.compile(r"Q\d+")


class Entity(NamedTuple):
    id: str
    label: str
    description: str
    article: str | None
    """The title of its English Wikipedia page, if the reply gives it."""
    is_organization: bool
    values: dict[str, list[str]]
    """Each property's current values: item ids, ISO dates or addresses."""

    @property
    def references(self) -> list[str]:
        return [value for values in self.values.values() for value in values if _ITEM.fullmatch(value)]


def parse_entities(answer: Mapping[str, Any]) -> dict[str, Entity]:
    """By the id asked for, which differs from the item's own after a merge. Deleted items are left out."""
    return {asked: _entity(data) for asked, data in answer["entities"].items() if "missing" not in data}


def _entity(data: Mapping[str, Any]) -> Entity:
    claims = data.get("claims") or {}
    values = {name: _current(claims.get(name, [])) for name in _PROPERTIES}
    is_organization = bool(_ORGANIZATION_CLASSES.intersection(_current(claims.get("P31", []))) or values["P159"])
    article = (data.get("sitelinks") or {}).get("enwiki", {}).get("title")
    return Entity(
        data["id"], _english(data.get("labels")), _english(data.get("descriptions")), article, is_organization, values
    )


def _english(texts: Mapping[str, Any] | None) -> str:
    """Names that are the same in all languages are stored once, as `mul`."""
    return next((str(texts[language]["value"]) for language in ("en", "mul") if texts and language in texts), "")


def _current(statements: list[dict[str, Any]]) -> list[str]:
    standing = [s for s in statements if s.get("rank") != "deprecated" and _END_TIME not in s.get("qualifiers", {})]
    best = [statement for statement in standing if statement.get("rank") == "preferred"] or standing
    values = (statement["mainsnak"].get("datavalue", {}).get("value") for statement in best)
    return [text for value in values if (text := _text(value))]


def _text(value: Any) -> str:
    if not isinstance(value, dict):
        return str(value or "")
    if "time" in value:
        return str(value["time"]).lstrip("+")[: _DATE_LENGTHS.get(min(value["precision"], 11), 0)]
    return str(value.get("id") or f"Q{value['numeric-id']}")


def entity_report(entity: Entity, named: Mapping[str, Entity], organization: str) -> Report:
    """`named` holds the items that this one refers to."""
    subject, claims = Mention(Kind.ORGANIZATION, organization), []
    for name, values in entity.values.items():
        for value in values:
            item = named.get(value)
            if _ITEM.fullmatch(value) and not (item and item.label):
                continue
            text = item.label if item else value
            quote = f"{entity.label or organization} ({entity.id}), {_PROPERTIES[name]} ({name}): {text}"
            claims += [
                Claim(subject, said.predicate, said.value, quote, "wikidata", Trust.CURATED)
                for said in _statements(name, text, item.description if item else "")
            ]
    uri = f"https://www.wikidata.org/wiki/{entity.id}"
    title = f"Wikidata: {entity.label or organization}"
    return Report(
        Document(uri, "catalogue", title, origin="wikidata", revision=Revision(modified=time.time())), tuple(claims)
    )


def _statements(name: str, text: str, description: str) -> Iterator[Statement]:
    match name:
        case "P112" if not re.search(r"\b(?:company|corporation|organi[sz]ation|university|firm)$", description):
            yield from founders([text])
        case "P571" if date := parse_date(text):
            yield Statement(Predicate.FOUNDED, date)
        case "P159" if find_place(text) or not PREMISES.search(f"{text} {' '.join(description.split()[:3])}"):
            yield from cells.links(Predicate.LOCATED_IN, Kind.LOCATION, [text])
        case "P17" if country := country_name(text):
            yield Statement(Predicate.COUNTRY, country)
        case "P749":
            yield from cells.links(Predicate.PART_OF, Kind.ORGANIZATION, [text])
        case "P856":
            yield from cells.website(text)

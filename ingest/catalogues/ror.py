"""Records of the Research Organization Registry, in both of its schemas."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from llmkg.ingest.catalogues import cells
from llmkg.ingest.catalogues.mapping import Catalogue, Column, Reading, Row, Statement
from llmkg.schema.dates import parse_date
from llmkg.schema.names import identify, is_name
from llmkg.schema.places import country_name
from llmkg.schema.values import Mention
from llmkg.schema.vocabulary import Kind, Predicate, Trust


def is_record(record: dict[str, Any]) -> bool:
    return str(record.get("id")).startswith("https://ror.org/")


def flatten(record: dict[str, Any]) -> dict[str, object]:
    """The same columns from either schema."""
    if "names" in record:
        name = next((name["value"] for name in record["names"] if "ror_display" in name["types"]), None)
        place: dict[str, str] = next((location["geonames_details"] for location in record.get("locations", ())), {})
        city, country = place.get("name"), place.get("country_name")
        websites = [link["value"] for link in record.get("links", ()) if link["type"] == "website"]
    else:
        name, websites = record["name"], record.get("links", [])
        city = next((address["city"] for address in record.get("addresses", ())), None)
        country = record.get("country", {}).get("country_name")
    parents = [link["label"] for link in record.get("relationships", ()) if link["type"].lower() == "parent"]
    return {
        "ROR id": record["id"],
        "name": name,
        "established": record.get("established"),
        "city": city,
        "country": country,
        "parent": parents,
        "website": websites[:1],
    }


def _split(name: str) -> tuple[str, str | None]:
    """`Meta (Israel)` as the name, and the country that ROR adds to a company's."""
    match = re.fullmatch(r"(.+) \(([^()]+)\)", name)
    return (match[1], country) if match and (country := country_name(match[2])) else (name, None)


def _parents(row: Row) -> list[str]:
    return [_split(label)[0] for label in row["parent"].split("; ")]


def _subject(row: Row) -> Mention | None:
    """None for a national branch, whose city and country are not its namesake parent's."""
    name = _split(row["name"])[0]
    keys = {identify(Kind.ORGANIZATION, parent).key for parent in _parents(row)}
    is_branch = identify(Kind.ORGANIZATION, name).key in keys
    return Mention(Kind.ORGANIZATION, name) if is_name(Kind.ORGANIZATION, name) and not is_branch else None


def _place_agrees(row: Row) -> bool:
    return _split(row["name"])[1] in (None, country_name(row["country"]))


def _city(cell: str, row: Row) -> Iterator[Statement]:
    return cells.links(Predicate.LOCATED_IN, Kind.LOCATION, [cell] if _place_agrees(row) else [])


def _country(cell: str, row: Row) -> Iterator[Statement]:
    if _place_agrees(row) and (country := country_name(cell)):
        yield Statement(Predicate.COUNTRY, country)


def _established(cell: str, row: Row) -> Iterator[Statement]:
    if year := parse_date(cell):
        yield Statement(Predicate.FOUNDED, year)


def _records(rows: Sequence[Row]) -> Reading:
    return Reading(
        "name",
        _subject,
        [
            Column("established", _established),
            Column("city", _city),
            Column("country", _country),
            Column("parent", lambda _, row: cells.links(Predicate.PART_OF, Kind.ORGANIZATION, _parents(row))),
            Column("website", lambda cell, _: cells.website(cell)),
        ],
    )


CATALOGUES = (Catalogue("Research Organization Registry", "ror", Trust.CURATED, ["ROR id", "established"], _records),)

"""An organization's facts from the infobox of its Wikipedia article."""

import re
from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag

from llmkg.ingest.catalogues import cells
from llmkg.ingest.catalogues.mapping import LONGEST_QUOTE, Statement, without_footnotes
from llmkg.ingest.documents.plain import clean_line
from llmkg.schema.dates import parse_date
from llmkg.schema.names import identify
from llmkg.schema.places import country_name, find_place
from llmkg.schema.values import Claim, Mention
from llmkg.schema.vocabulary import Kind, Predicate, Trust

Infobox = dict[str, list[str]]
"""The lines of each labelled row."""

_DATE = re.compile(r"(?:\d\d? )?(?:[A-Z][a-z]+ )?(?:\d\d?, )?(?:1\d{3}|20\d\d)(?:-\d\d){0,2}")
_REMARK = re.compile(r"\s*\([^()]*\)")
_ENDED_OR_MINOR = re.compile(r"\d{4}\s*[–-]\s*(?:\d{2,4})|until|former|(?<![\d.])[1-4]?\d(?:\.\d+)?\s*%", re.IGNORECASE)
PREMISES = re.compile(
    r"\d|\b(?:street|st|road|avenue|way|boulevard|building|tower|campus|plaza|square|centre|center|headquarters|office)\b",
    re.IGNORECASE,
)
_ONLY_ORGANIZATIONS_HAVE = {"Headquarters", "Industry", "Company type", "Key people", "Academic staff", "Formation"}
_FOUNDING = ("Founded", "Formation", "Established", "Formed")


def parse_infobox(html: str) -> Infobox:
    table = BeautifulSoup(html, "lxml").select_one("table.infobox")
    if table is None:
        return {}
    for unseen in table.select('style, sup.reference, .noprint, [style*="display:none"], [style*="display: none"]'):
        unseen.extract()
    rows = ((row.find("th"), row.find("td")) for row in table.find_all("tr"))
    return {
        " ".join(label.get_text(" ").split()): lines
        for label, cell in rows
        if isinstance(label, Tag) and isinstance(cell, Tag) and (lines := _lines(cell))
    }


def _lines(cell: Tag) -> list[str]:
    for boundary in cell.find_all(["li", "br"]):
        boundary.insert_before("\n")
    lines = (without_footnotes(clean_line(line)) for line in cell.get_text().split("\n"))
    return [line for line in lines if line]


def describes_organization(infobox: Infobox) -> bool:
    has_founding = any(label in infobox for label in _FOUNDING)
    return bool(infobox.keys() & _ONLY_ORGANIZATIONS_HAVE) or (
        has_founding and bool(infobox.keys() & {"Founder", "Founders", "Type"})
    )


def infobox_claims(infobox: Infobox, organization: str) -> Iterator[Claim]:
    subject = Mention(Kind.ORGANIZATION, organization)
    for label, lines in infobox.items():
        quote = f"{label}: {'; '.join(lines)}"[:LONGEST_QUOTE]
        for said in _statements(label.replace("(s)", "s"), lines):
            yield Claim(subject, said.predicate, said.value, quote, "infobox", Trust.CURATED)


def _statements(label: str, lines: list[str]) -> Iterator[Statement]:
    if label in _FOUNDING:
        written = _DATE.search(lines[0])
        if written and (date := parse_date(written[0]) or parse_date(written[0][-4:])):
            yield Statement(Predicate.FOUNDED, date)
    elif label in ("Founder", "Founders"):
        names = [name for line in lines for name in re.split(r",(?! [JS]r\b)| and |;", _REMARK.sub("", line))]
        yield from founders(names)
    elif label in ("Headquarters", "Location"):
        yield from _seat(lines)
    elif label in ("Parent", "Parent company", "Parent organization", "Parent organisation", "Parent institution"):
        current = [_REMARK.sub("", line) for line in lines if not _ENDED_OR_MINOR.search(line)]
        yield from cells.links(Predicate.PART_OF, Kind.ORGANIZATION, current)


def founders(names: list[str]) -> Iterator[Statement]:
    """People only: a company can found one too, and "others" is nobody."""
    people = [name for name in names if len(name.split()) > 1 and not identify(Kind.ORGANIZATION, name.strip()).display]
    return cells.links(Predicate.FOUNDED_BY, Kind.PERSON, [name for name in people if not name.strip()[0].islower()])


def _seat(lines: list[str]) -> Iterator[Statement]:
    """The city and country of the first address, which runs from the street to the country."""
    parts = [part.strip() for line in lines for part in _REMARK.sub("", line).split(",") if part.strip()]
    end = next((place for place, part in enumerate(parts) if country_name(part)), len(parts))
    # Georgia is also a state, so the country is the last of a run.
    while end + 1 < len(parts) and country_name(parts[end + 1]):
        end += 1
    local = [part for part in parts[:end] if not PREMISES.search(part) and not country_name(part)]
    # The last is often a state, which may share a city's name: Redmond, Washington.
    city = next((part for part in local[:-1] if find_place(part)), local[0] if local else "")
    yield from cells.links(Predicate.LOCATED_IN, Kind.LOCATION, [city])
    if end < len(parts):
        yield Statement(Predicate.COUNTRY, country_name(parts[end]))

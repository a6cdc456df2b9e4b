"""A user's own table, with ordinary headers. It outranks every catalogue, so nothing in it is guessed."""

import logging
import re
from collections.abc import Iterator, Sequence

from llmkg.ingest.catalogues import cells
from llmkg.ingest.catalogues.mapping import Catalogue, Column, Reading, Row, Statement, column_key
from llmkg.schema.errors import SourceError
from llmkg.schema.names import identify, is_name
from llmkg.schema.places import country_name
from llmkg.schema.sizes import parse_sizes
from llmkg.schema.values import Mention
from llmkg.schema.vocabulary import Kind, Predicate, Trust

_log = logging.getLogger(__name__)

_SIZE = r"(?:(?:number|no|num)(?:of)?|total|model|n)?(?:param(?:eter)?s?|size)(?:count|size)?"
_UNITS = {"b": 10**9, "bn": 10**9, "billion": 10**9, "m": 10**6, "million": 10**6, "亿": 10**8}
_UNIT = rf"(?:in)?({'|'.join(_UNITS)})s?"
# Each field, and the column keys that mean it.
_FIELDS = {
    "model": r"(?:language)?models?(?:name|id)?|name|llm",
    "organization": r"organi[sz]ations?|orgs?|developers?|developedby|company|lab|creators?|maker|publisher|vendor",
    "params": rf"{_SIZE}(?:{_UNIT})?",
    "active": rf"active{_SIZE}(?:{_UNIT})?",
    "date": r"(?:release|publication|launch)?date|released?(?:on)?|published|(?:release)?year",
    "licence": r"licen[cs]es?",
    "base": r"base(?:models?)?|basedon|parent(?:model)?|finetunedfrom",
    "task": r"tasks?|usedfor",
    "context": r"context(?:length|window)?(?:tokens)?",
    "open": r"open(?:source|weights)",
    "commercial": r"commercial(?:use)?",
    "architecture": r"architecture",
    "dataset": r"training(?:data|datasets?)|trainedon",
    "country": r"country",
}
_ANSWERS = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
_NUMERIC_DATE = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?: .*)?")


def find_fields(headers: Sequence[str]) -> dict[str, str]:
    """The header of each field that a table has; empty unless one of them names models."""
    found: dict[str, str] = {}
    # "Model" wins over "Name" and "Model ID", and "Release date" over "Year".
    for header in sorted(
        headers, key=lambda header: column_key(header).endswith(("id", "year")) or column_key(header) == "name"
    ):
        for field, pattern in _FIELDS.items():
            if re.fullmatch(pattern, column_key(header)):
                found.setdefault(field, header)
    # Any table has a "Name"; it takes a column that only models have to show what is named.
    vague = column_key(found.get("model", "name")) == "name"
    return {} if "model" not in found or (vague and not found.keys() & {"params", "base", "context"}) else found


def user_catalogue(headers: Sequence[str]) -> Catalogue | None:
    fields = find_fields(headers)
    return Catalogue("", "", Trust.USER, (), lambda rows: _reading(fields, rows), kind="table") if fields else None


def _items(cell: str, kind: Kind) -> list[str]:
    return [cell] if identify(kind, cell).display else re.split(r"\s*[;,|]\s*| \+ ", cell)


def _list_of(predicate: Predicate, kind: Kind) -> cells.Reader:
    return lambda cell, row: cells.links(predicate, kind, _items(cell, kind))


def _answer(predicate: Predicate) -> cells.Reader:
    return lambda cell, row: [Statement(predicate, _ANSWERS[cell.lower()])] if cell.lower() in _ANSWERS else []


def _size_reader(header: str, predicate: Predicate, rows: Sequence[Row]) -> cells.Reader:
    stated = re.fullmatch(rf"(?:active)?{_SIZE}{_UNIT}", column_key(header))
    unit = _UNITS[stated[1]] if stated else 1
    has_decimal_commas = any(cells.DECIMAL_COMMA.fullmatch(row[header]) for row in rows)

    def read(cell: str, row: Row) -> Iterator[Statement]:
        text = cells.plain_number(cell)
        if has_decimal_commas and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}|\d+,\d{3}", cell):
            text = cell.replace(".", "").replace(",", ".")
        if unit == 1 and re.fullmatch(r"\d{1,4}(?:\.\d+)?", text) and float(text) > 0:
            raise SourceError(f"the size {cell!r} has no unit; write {text}B, or name the column 'Parameters (B)'")
        estimated = bool(cells.ESTIMATE.search(text)) or text.startswith(("~", "≈"))
        counts = parse_sizes(text, unit)
        yield from (Statement(predicate, count, estimated=estimated) for count in counts)
        if len(counts) == 1 and predicate is Predicate.PARAMS:
            yield from cells.active_size(text, counts[0])
        if not counts and re.search(r"(?<![-\d.])[1-9]", text):
            _log.warning("Row %d: %r gives no total size, so the size is left unknown.", row.number, cell)

    return read


def _date_reader(header: str, rows: Sequence[Row]) -> cells.Reader:
    """A column is day first or month first throughout, so one date that reads only one way settles the others."""
    numeric = [match for row in rows if (match := _NUMERIC_DATE.fullmatch(row[header]))]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in numeric)
    month_first = any(int(match[3]) > 12 for match in numeric)

    def read(cell: str, row: Row) -> Iterator[Statement]:
        text = cell
        if match := _NUMERIC_DATE.fullmatch(cell):
            if day_first == month_first and int(match[1]) != int(match[3]):
                raise SourceError(f"{cell!r} could be day first or month first; write dates as 2024-03-31")
            month, day = (match[3], match[1]) if day_first else (match[1], match[3])
            text = f"{match[4] if len(match[4]) == 4 else '20' + match[4]}-{month:0>2}-{day:0>2}"
        elif short_year := re.fullmatch(r"(\d\d?[- ][A-Za-z]{3}[- ])(\d\d)", cell):
            text = f"{short_year[1]}20{short_year[2]}"
        if said := list(cells.released(text, row)):
            yield from said
        elif re.search(r"\d", cell) and not cell.startswith("1970-01-01"):
            _log.warning("Row %d: %r is not a date, so the date is left unknown.", row.number, cell)

    return read


def _reading(fields: dict[str, str], rows: Sequence[Row]) -> Reading:
    name, developer = fields["model"], fields.get("organization")

    def makers(row: Row) -> list[str]:
        return cells.organizations(row[developer]) if developer else []

    def subject(row: Row) -> Mention | None:
        is_footer = re.match(r"(?:(?:grand |sub)?total|sum|average)\b|(?:source|note)s?:|#", row[name], re.IGNORECASE)
        return None if is_footer else cells.model(row[name], makers(row))

    def country(cell: str, row: Row) -> Iterator[Statement]:
        if len(named := makers(row)) == 1 and (found := country_name(cell)):
            yield Statement(Predicate.COUNTRY, found, subject=Mention(Kind.ORGANIZATION, named[0]))

    def licence(cell: str, row: Row) -> Iterator[Statement]:
        said = list(cells.licence(cell, row))
        listed = _items(cell, Kind.LICENSE) if not said and is_name(Kind.LICENSE, cell) else []
        return iter(said) if said else cells.links(Predicate.LICENSED_UNDER, Kind.LICENSE, listed)

    readers: dict[str, cells.Reader] = {
        "organization": cells.developers,
        "params": _size_reader(fields.get("params", ""), Predicate.PARAMS, rows),
        "active": _size_reader(fields.get("active", ""), Predicate.ACTIVE_PARAMS, rows),
        "date": _date_reader(fields.get("date", name), rows),
        "licence": licence,
        "base": lambda cell, row: cells.based_on(row[name], _items(cell, Kind.MODEL)),
        "task": _list_of(Predicate.USED_FOR, Kind.TASK),
        "context": cells.context_length,
        "open": _answer(Predicate.OPEN_SOURCE),
        "commercial": _answer(Predicate.COMMERCIAL_USE),
        "architecture": _list_of(Predicate.HAS_ARCHITECTURE, Kind.ARCHITECTURE),
        "dataset": _list_of(Predicate.TRAINED_ON, Kind.DATASET),
        "country": country,
    }
    return Reading(name, subject, [Column(fields[field], read) for field, read in readers.items() if field in fields])

"""A catalogue is a mapping from its columns to claims. This module applies one."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from llmkg.ingest.documents.plain import clean_line
from llmkg.schema.errors import SourceError
from llmkg.schema.values import Claim, Mention, PartialDate, Value
from llmkg.schema.vocabulary import Derivation, Predicate, Trust

LONGEST_QUOTE = 400
DOUBTFUL = 0.5
"""The confidence of a claim that is worth keeping, but is no fact without a second source."""

_TAG = re.compile(r"</?(?:a|b|br|div|em|i|p|span|strong)\b[^<>]*>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,8};")
_FOOTNOTE = re.compile(r"\[(?:\d{1,3}|[a-z]|citation needed|note \d+)\](?::\s*table \d+)?")


@lru_cache(maxsize=4096)
def column_key(header: str) -> str:
    """A header without its case, spacing, punctuation or footnotes."""
    return re.sub(r"[\W_]+", "", _FOOTNOTE.sub("", unicodedata.normalize("NFKC", header)).casefold())


def without_footnotes(text: str) -> str:
    return _FOOTNOTE.sub("", text).strip()


class Row:
    """One record. A cell is found by any spelling of its header, and a missing one is empty."""

    __slots__ = ("_cells", "_places", "number")

    def __init__(self, number: int, places: Mapping[str, int], cells: Sequence[str]) -> None:
        self.number, self._places, self._cells = number, places, cells

    @classmethod
    def of(cls, number: int, cells: Mapping[str, str]) -> "Row":
        return cls(number, {column_key(header): place for place, header in enumerate(cells)}, list(cells.values()))

    def __getitem__(self, header: str) -> str:
        place = self._places.get(column_key(header), len(self._cells))
        return _plain(self._cells[place]) if place < len(self._cells) else ""


@lru_cache(maxsize=4096)
def _plain(cell: str) -> str:
    """One line, without the markup and control characters that exports leave."""
    return clean_line(" ".join(_ENTITY.sub(lambda found: html.unescape(found[0]), _TAG.sub(" ", cell)).split()))


class Statement(NamedTuple):
    """What a cell says about the row's subject."""

    predicate: Predicate
    value: Value
    confidence: float = 1.0
    estimated: bool = False
    derivation: Derivation | None = None
    score: float | None = None
    scored_on: PartialDate | None = None
    subject: Mention | None = None
    """Another subject than the row's own, such as its developer."""
    shown: str = ""
    """The words of a long cell that the quote must hold."""


class Column(NamedTuple):
    header: str
    read: Callable[[str, Row], Iterable[Statement]]
    """Called with the cell, unless that is empty."""
    trust: Trust | None = None
    """Where the column deserves less than its catalogue."""
    quoted: bool = True
    """False for long notes, which appear only in the quotes of their own claims."""


class Reading(NamedTuple):
    """How to read the rows of one table."""

    name: str
    """The header of the column that names the subject."""
    subject: Callable[[Row], Mention | None]
    """None for a row that is junk, or not about a language model."""
    columns: Sequence[Column]


@dataclass(frozen=True)
class Catalogue:
    title: str
    origin: str
    trust: Trust
    signature: Sequence[str]
    """Headers that together occur in no other table."""
    reading: Callable[[Sequence[Row]], Reading]
    """Sees the whole table first, since a cell may refer to another row."""
    select: Callable[[Sequence[Row]], Sequence[Row]] = field(default=lambda rows: rows)
    """Leaves one row for each model, where the catalogue has several."""
    kind: str = "catalogue"

    def matches(self, keys: set[str]) -> bool:
        return all(column_key(header) in keys for header in self.signature)


def read_rows(catalogue: Catalogue, rows: Sequence[Row]) -> tuple[list[Claim], int]:
    """The claims of a table, and how many of its rows were skipped."""
    selected = catalogue.select(rows)
    reading = catalogue.reading(selected)
    claims: list[Claim] = []
    said_of_others: set[Statement] = set()
    kept = 0
    for row in selected:
        if subject := reading.subject(row):
            kept += 1
            claims += _row_claims(catalogue, reading, row, subject, said_of_others)
    return claims, len(rows) - kept


def _row_claims(
    catalogue: Catalogue, reading: Reading, row: Row, subject: Mention, said_of_others: set[Statement]
) -> Iterator[Claim]:
    headers = dict.fromkeys([reading.name, *(column.header for column in reading.columns if column.quoted)])
    whole_row = " | ".join(_labelled(header, row[header]) for header in headers if row[header])
    name = _labelled(reading.name, row[reading.name])[: LONGEST_QUOTE // 3]
    silent = True
    for column in reading.columns:
        if not (cell := row[column.header]):
            continue
        try:
            statements = list(dict.fromkeys(column.read(cell, row)))
        except SourceError as error:
            raise SourceError(f"row {row.number}, column {column.header!r}: {error}") from error
        for said in statements:
            if said.subject:
                if said in said_of_others:
                    continue
                said_of_others.add(said)
            else:
                silent = False
            fits = column.quoted and len(whole_row) <= LONGEST_QUOTE
            yield Claim(
                said.subject or subject,
                said.predicate,
                said.value,
                whole_row if fits else f"{name} | {_labelled(column.header, _excerpt(cell, said))}",
                catalogue.kind,
                column.trust or catalogue.trust,
                said.confidence,
                row=row.number,
                estimated=said.estimated,
                derivation=said.derivation,
                score=said.score,
                scored_on=said.scored_on,
            )
    if silent:
        yield Claim(subject, Predicate.NAMED, None, name, catalogue.kind, catalogue.trust, row=row.number)


def _labelled(header: str, cell: str) -> str:
    return f"{header}: {cell}"


def _excerpt(cell: str, said: Statement) -> str:
    """The part of a long cell around the value claimed."""
    room = LONGEST_QUOTE // 2
    if len(cell) <= room:
        return cell
    shown = said.shown or (said.value.name if isinstance(said.value, Mention) else "")
    start = max(0, cell.find(shown) - room // 4)
    return f"{'…' * (start > 0)}{cell[start : start + room]}{'…' * (start + room < len(cell))}"

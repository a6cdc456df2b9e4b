"""Recognise a catalogue by its headers, never by its file name, and read it."""

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from llmkg.ingest.catalogues import datalearner, ecosystem, epoch, hosts, leaderboards, lists, ror, tables
from llmkg.ingest.catalogues.mapping import Catalogue, Row, column_key, read_rows
from llmkg.ingest.catalogues.records import json_grid
from llmkg.ingest.catalogues.tables import Grid
from llmkg.ingest.catalogues.user import find_fields, user_catalogue
from llmkg.ingest.documents.limits import MAX_MARKUP_BYTES
from llmkg.ingest.documents.plain import decode
from llmkg.schema.errors import SourceError, UnrelatedFileError
from llmkg.schema.values import Claim, Document, Report, Revision

CATALOGUES = tuple(
    catalogue
    for module in (epoch, ecosystem, leaderboards, hosts, lists, datalearner, ror)
    for catalogue in module.CATALOGUES
)

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_ALWAYS_TABLES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", *_WORKBOOKS)
_MOST_TITLE_ROWS = 20
_LONGEST_CAPTION = 200


class Table(NamedTuple):
    catalogue: Catalogue
    headers: Sequence[str]
    rows: list[Row]
    overlong: list[int]
    """Rows with more cells than headers, whose cells may have slipped into the wrong columns."""


def read_catalogue(name: str, data: bytes, uri: str, modified: float) -> Report | None:
    """None for a file that is no catalogue, and should be read as a document."""
    suffix = PurePath(name).suffix.lower()
    if data.startswith(b"%PDF-") or suffix == ".pdf":
        return None
    found = _find_tables(suffix, data)
    if not found:
        if suffix in _ALWAYS_TABLES:
            raise UnrelatedFileError(
                "the file is empty"
                if not data.strip()
                else "not a known catalogue, and no column is headed Model; a table of your own needs that, "
                "and may have Organization, Parameters, Date, License, Base model and Task"
            )
        return None
    first = found[0].catalogue
    claims: list[Claim] = []
    skipped = 0
    for table in found:
        if table.catalogue.origin == first.origin:
            if table.overlong and not first.origin:
                raise SourceError(
                    f"row {table.overlong[0]} has more cells than the header; quote cells that hold commas"
                )
            said, left_out = read_rows(table.catalogue, table.rows)
            claims += said
            skipped += left_out + len(table.overlong)
    # An empty catalogue is a failed download, which must not replace the last good one.
    if not claims and first.origin:
        raise SourceError(f"has the columns of {first.title}, but no usable row")
    title = first.title or PurePath(name).name
    document = Document(uri, first.kind, title, origin=first.origin, revision=Revision(modified=modified))
    return Report(document, tuple(claims), skipped)


def _find_tables(suffix: str, data: bytes) -> list[Table]:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _recognise_all(tables.workbook_grids(data)) if suffix in _ALWAYS_TABLES else []
    text = decode(data)
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'\s*(?:\[\s*)?\{\s*"', text):
        return _json_tables(text, strict=suffix in _ALWAYS_TABLES)
    # Without a suffix to say so, a known header on the first line shows CSV, whose notes may hold any markup.
    first_line = set(map(column_key, text[:10_000].partition("\n")[0].split(",")))
    is_csv = suffix in (".csv", ".tsv") or any(catalogue.matches(first_line) for catalogue in CATALOGUES)
    if not is_csv and len(data) <= MAX_MARKUP_BYTES:
        if tables.has_markdown_table(text):
            # Front matter marks a model card, whose tables compare it with others.
            return [] if re.match(r"\s*---\s*\n\w[\w-]*:", text) else _page_tables(tables.markdown_page(text))
        if re.search(r"<table\b", text, re.IGNORECASE):
            return _page_tables(tables.html_page(text))
    return _delimited_tables(text, least_columns=1 if suffix in _ALWAYS_TABLES else 2)


def _json_tables(text: str, strict: bool) -> list[Table]:
    try:
        # Records are numbered from 1, with no header row before them.
        return _recognise_all([json_grid(text)], first_number=0)
    except SourceError:
        if strict:
            raise
        return []


def _delimited_tables(text: str, least_columns: int) -> list[Table]:
    widths = {
        separator: len(table.headers)
        for separator, start in tables.first_lines(text, _MOST_TITLE_ROWS)
        if (table := _recognise(start))
        and (least_columns == 1 or table.catalogue.origin or len(find_fields(table.headers)) > 1)
    }
    return _recognise_all([tables.delimited_grid(text, max(widths, key=widths.__getitem__))]) if widths else []


def _page_tables(page: tables.Page) -> list[Table]:
    """Known catalogues count wherever they stand. Any other table counts only if it is all that the page holds."""
    found = _recognise_all(page.grids)
    known = [table for table in found if table.catalogue.origin]
    return known or [table for table in found if page.prose <= _LONGEST_CAPTION and not _holds_results(table)]


def _holds_results(table: Table) -> bool:
    """Whether the table is mostly scores, as in a model card."""
    fields = find_fields(table.headers).values()
    others = (header for header in table.headers if header not in fields and column_key(header))
    scores = sum(any(re.fullmatch(r"\d+\.\d+ ?%?|\d+ ?%", row[header]) for row in table.rows) for header in others)
    return scores >= len(fields) - 1


def _recognise_all(grids: Sequence[Grid], first_number: int = 1) -> list[Table]:
    return [table for grid in grids if (table := _recognise(grid, first_number))]


def _recognise(grid: Grid, first_number: int = 1) -> Table | None:
    """The table under the best header among the first rows. Rows are numbered as a spreadsheet shows them."""
    candidates = []
    for place, headers in enumerate(grid[:_MOST_TITLE_ROWS]):
        keys = set(map(column_key, headers))
        known = next((catalogue for catalogue in CATALOGUES if catalogue.matches(keys)), None)
        if catalogue := known or user_catalogue(headers):
            candidates.append(((bool(known), len(find_fields(headers)), -place), place, catalogue))
    if not candidates:
        return None
    _, place, catalogue = max(candidates, key=lambda candidate: candidate[0])
    headers = grid[place]
    places = {column_key(header): column for column, header in reversed(list(enumerate(headers)))}
    rows, overlong = [], []
    for number, cells in enumerate(grid[place + 1 :], first_number + place + 1):
        if any(map(str.strip, cells[len(headers) :])):
            overlong.append(number)
        elif any(map(str.strip, cells)) and cells != headers:
            rows.append(Row(number, places, cells))
    return Table(catalogue, headers, rows, overlong)

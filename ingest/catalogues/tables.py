"""Bytes to grids of text, whatever the file's format."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

import lxml.html

from llmkg.schema.errors import SourceError

Grid = list[list[str]]

_SEPARATORS = ",;\t|"
_MARKDOWN_RULE = re.compile(r"^[ \t|:]*-[ \t:-]*\|[ \t|:-]*\r?$|^ *\|[ \t:-]*-[ \t|:-]*\r?$", re.MULTILINE)
_WIDEST_SPAN = 100
_UNSEEN = "//script | //style | //head | //sup[contains(@class, 'reference')] | //*[contains(@style, 'display:none')]"


class Page(NamedTuple):
    """The tables of a Markdown or HTML document, and how many characters of prose stand around them."""

    grids: list[Grid]
    prose: int


def has_markdown_table(text: str) -> bool:
    return _MARKDOWN_RULE.search(text) is not None


def first_lines(text: str, count: int) -> Iterator[tuple[str, Grid]]:
    """The start of the text under each separator, so that the caller can see which gives a header."""
    start = "".join(text[:200_000].splitlines(keepends=True)[:count])
    for separator in _SEPARATORS:
        try:
            yield separator, list(csv.reader(io.StringIO(start, newline=""), delimiter=separator))
        except csv.Error:
            continue


def delimited_grid(text: str, separator: str) -> Grid:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return list(reader)
    except csv.Error as error:
        raise SourceError(
            f"line {reader.line_num} cannot be read as CSV ({error}); check its quotes, and those before it"
        ) from error


def markdown_page(text: str) -> Page:
    from markdown_it import MarkdownIt

    return html_page(MarkdownIt("commonmark").enable("table").render(text))


def html_page(html: str) -> Page:
    root = lxml.html.document_fromstring(html.encode(), parser=lxml.html.HTMLParser(encoding="utf-8"))
    for element in root.xpath(_UNSEEN):
        element.drop_tree()
    for element in root.iter("br", "li", "p"):
        element.tail = f"\n{element.tail or ''}"
    grids = [_html_grid(table) for table in root.iter("table")]
    prose = root.xpath("//text()[not(ancestor::table | ancestor::h1 | ancestor::h2 | ancestor::h3)]")
    return Page(grids, sum(len(text.strip()) for text in prose))


def _html_grid(table: lxml.html.HtmlElement) -> Grid:
    grid: Grid = []
    spanning: dict[tuple[int, int], str] = {}
    for number, row in enumerate(table.xpath("./tr | ./*/tr")):
        cells: list[str] = []
        for cell in (*row.xpath("./td | ./th"), None):
            while (number, len(cells)) in spanning:
                cells.append(spanning.pop((number, len(cells))))
            if cell is None:
                break
            text = cell.text_content().strip()
            for below in range(1, _span(cell, "rowspan")):
                spanning[number + below, len(cells)] = text
            cells += [text] + [""] * (_span(cell, "colspan") - 1)
        grid.append(cells)
    return grid


def _span(cell: lxml.html.HtmlElement, attribute: str) -> int:
    written = cell.get(attribute, "")
    return min(int(written), _WIDEST_SPAN) if re.fullmatch(r"[1-9][0-9]{0,3}", written) else 1


def workbook_grids(data: bytes) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in workbook.sheet_names
        ]
    except CalamineError as error:
        raise SourceError(f"not a readable spreadsheet: {error}") from error
    return [[[cell_text(cell) for cell in row] for row in sheet] for sheet in sheets]


def cell_text(value: object) -> str:
    """A spreadsheet's or JSON's value, as it would be written in a CSV file."""
    if isinstance(value, list):
        return "; ".join(map(cell_text, value))
    if isinstance(value, datetime):
        value = value.date()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, date):
        return value.isoformat()
    return "" if value is None else str(value)

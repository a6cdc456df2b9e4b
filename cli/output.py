"""Results on standard output, in the format that the user asked for."""

import csv
import json
import re
import shutil
import sys
from collections.abc import Iterable, Mapping

import click

format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "json", "jsonl", "csv"]),
    default="table",
    show_default=True,
    help="How to print the result.",
)

Row = Mapping[str, object]

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NARROWEST_COLUMN = 16


def printable(text: str) -> str:
    """Outside text on one line, with nothing that a terminal would obey."""
    return _CONTROLS.sub(" ", text)


def note(message: str) -> None:
    click.echo(printable(message), err=True)


def print_json(value: object, indent: int | None = None) -> None:
    text = json.dumps(value, ensure_ascii=False, default=str, indent=indent)
    # json escapes only the first block of control characters.
    sys.stdout.write(re.sub(r"[\x7f-\x9f]", lambda found: f"\\u{ord(found[0]):04x}", text) + "\n")


def print_rows(rows: Iterable[Row], output_format: str) -> None:
    if output_format == "jsonl":
        for row in rows:
            print_json(row)
        return
    table = list(rows)
    columns = list(dict.fromkeys(column for row in table for column in row))
    if output_format == "json":
        print_json(table, indent=2)
    elif not table:
        note("No rows.")
    elif output_format == "csv":
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(map(spreadsheet_cell, columns))
        writer.writerows([spreadsheet_cell(row.get(column)) for column in columns] for row in table)
    else:
        _print_table([list(map(_cell, columns)), *([_cell(row.get(column)) for column in columns] for row in table)])


def print_record(record: Row, output_format: str) -> None:
    """One result: a JSON object rather than a list, and a table with a line for each field."""
    if output_format == "json":
        print_json(record, indent=2)
    elif output_format == "table":
        _print_table([[_cell(field), _cell(value)] for field, value in record.items()])
    else:
        print_rows([record], output_format)


def _cell(value: object) -> str:
    if isinstance(value, list | tuple):
        return "; ".join(map(_cell, value))
    if isinstance(value, Mapping):
        return ", ".join(f"{key}: {_cell(item)}" for key, item in value.items() if item is not None)
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else printable(str(value))


def spreadsheet_cell(value: object) -> str:
    text = _cell(value)
    is_formula = not isinstance(value, int | float) and text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if is_formula else text


def _print_table(lines: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    if sys.stdout.isatty():  # a pipe gets every character
        room = shutil.get_terminal_size().columns - 2 * (len(widths) - 1)
        while sum(widths) > room and max(widths) > _NARROWEST_COLUMN:
            widths[widths.index(max(widths))] -= 1
    for line in lines:
        cells = (
            cell.ljust(width) if len(cell) <= width else cell[: width - 1] + "…"
            for cell, width in zip(line, widths, strict=True)
        )
        sys.stdout.write("  ".join(cells).rstrip() + "\n")

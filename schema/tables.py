"""Read the alias tables. Each is read on first use, so that importing costs nothing."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

Row = dict[str, str]


@cache
def read_table(name: str) -> tuple[Row, ...]:
    """The rows of `aliases/<name>.tsv`. Empty cells at the end of a row may be left off."""
    # importlib.resources takes longer to import than all the tables take to read.
    header, *lines = (Path(__file__).parent / "aliases" / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    columns = header.split("\t")
    blank = dict.fromkeys(columns, "")
    return tuple(blank | dict(zip(columns, line.split("\t"), strict=False)) for line in lines)


def items(cell: str) -> list[str]:
    return cell.split("|") if cell else []


def spellings(row: Row) -> list[str]:
    return [row["name"], *items(row["aliases"])]


@cache
def index(name: str, key: Callable[[str], str]) -> dict[str, Row]:
    """A table's rows by the key of each of their spellings."""
    return {key(spelling): row for row in read_table(name) for spelling in spellings(row)}

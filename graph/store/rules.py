"""Identifies the code and tables that turn claims into facts, so that an upgrade can decide them again."""

from functools import cache
from pathlib import Path

from llmkg import schema
from llmkg.graph import facts
from llmkg.graph.digests import digest


@cache
def rules_version() -> str:
    files = (
        path
        for package in (schema, facts)
        for path in sorted(Path(package.__path__[0]).rglob("*"))
        if path.suffix in (".py", ".tsv", ".csv", ".txt")
    )
    # Text mode, since a checkout on Windows may have other line ends.
    return digest(*(path.read_text(encoding="utf-8") for path in files))

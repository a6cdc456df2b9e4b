"""Finds the user's files, and hands each to the reader that it needs."""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from llmkg.ingest.catalogues.read import read_catalogue
from llmkg.ingest.documents.collection import read_collection
from llmkg.ingest.documents.read import is_pdf
from llmkg.ingest.jobs import Job
from llmkg.schema.errors import SourceError
from llmkg.schema.values import Failure, Report

MAX_FILE_BYTES = 500_000_000
"""Before and after unpacking."""

_DOCUMENT_SUFFIXES = {".pdf", ".html", ".htm", ".xhtml", ".md", ".markdown", ".mdx", ".txt", ".text"}
_DATA_SUFFIXES = {".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson"}


def read_files(paths: Iterable[Path]) -> Iterator[Job | Report | Failure]:
    """A catalogue becomes a Report at once; a document becomes a Job for the extractor."""
    for given in paths:
        found = _files_in(given) if given.is_dir() else [given]
        if not found:
            yield Failure(str(given), "the folder holds no PDF, HTML, Markdown, text or table file")
        for path in found:
            try:
                yield from _read_file(path)
            except SourceError as error:
                yield Failure(str(path), str(error))
            except (OSError, EOFError, zlib.error) as error:
                yield Failure(str(path), getattr(error, "strerror", None) or f"cannot be unpacked: {error}")


def _files_in(folder: Path) -> list[Path]:
    """Hidden files, and kinds that hold no facts, such as images, are passed over."""
    return sorted(
        path
        for path in folder.rglob("*")
        if _suffix(path) in _DOCUMENT_SUFFIXES | _DATA_SUFFIXES
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        and not path.is_dir()
    )


def _is_packed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _suffix(path: Path) -> str:
    return (path.with_suffix("") if _is_packed(path) else path).suffix.lower()


def _read_file(path: Path) -> Iterator[Job | Report]:
    data = read_bytes(path)
    name = path.stem if _is_packed(path) else path.name
    uri, modified = path.resolve().as_uri(), path.stat().st_mtime
    if not is_pdf(data) and _suffix(path) != ".pdf":
        if (documents := read_collection(name, data, uri, modified)) is not None:
            yield from (Job(document.uri, document=document) for document in documents)
            return
        if report := read_catalogue(name, data, uri, modified):
            yield report
            return
        if _suffix(path) in _DATA_SUFFIXES:
            raise SourceError("neither a known catalogue nor a table with a Model or Organization column")
    yield Job(str(path.with_name(name)), data, uri=uri, modified=modified)


def read_bytes(path: Path) -> bytes:
    """The content, unpacked if the name ends in .gz."""
    if path.stat().st_size <= MAX_FILE_BYTES:
        with gzip.open(path) if _is_packed(path) else path.open("rb") as file:
            if len(data := file.read(MAX_FILE_BYTES + 1)) <= MAX_FILE_BYTES:
                return data
    raise SourceError(f"too large: the limit for one file, packed or unpacked, is {MAX_FILE_BYTES:,} bytes")

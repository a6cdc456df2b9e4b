"""Finds the user's files, and hands each to the reader that it needs."""

import gzip
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from hashlib import sha256
from itertools import chain
from pathlib import Path

from llmkg import ingest, ml, schema
from llmkg.graph.connection import Graph
from llmkg.graph.digests import digest, folders_digest
from llmkg.graph.sources import uris_with_fingerprint
from llmkg.ingest.catalogues.read import read_catalogue
from llmkg.ingest.documents.collection import read_collection
from llmkg.ingest.documents.read import is_pdf
from llmkg.ingest.jobs import Job
from llmkg.ingest.pipeline import Summary, store
from llmkg.ingest.workers import ExtractionOptions, extract_all
from llmkg.schema.errors import SourceError, UnrelatedFileError
from llmkg.schema.values import Failure, Report

MAX_FILE_BYTES = 500_000_000
"""Before and after unpacking."""

_DOCUMENT_SUFFIXES = {".pdf", ".html", ".htm", ".xhtml", ".md", ".markdown", ".mdx", ".txt", ".text"}
_TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"}
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}


def ingest_files(
    graph: Graph, paths: Iterable[Path], options: ExtractionOptions, first: Iterable[Report] = ()
) -> Summary:
    """Stores `first`, then the files. One that neither it nor llmkg has changed since is not read again."""
    unchanged = 0
    passed_over: list[str] = []

    @cache
    def reader_version() -> str:
        return folders_digest(*schema.__path__, *ml.__path__, *ingest.__path__, *filter(None, [options.model_dir]))

    def read(path: Path) -> Iterator[Job | Report]:
        nonlocal unchanged
        data, uri, modified = read_bytes(path), path.resolve().as_uri(), path.stat().st_mtime
        fingerprint = digest(sha256(data).hexdigest(), modified, reader_version())
        known = uris_with_fingerprint(graph, uri, fingerprint)
        unchanged += len(known)
        if uri not in known:
            yield from _read_file(path, data, uri, modified, fingerprint, known)

    summary = store(graph, extract_all(chain(first, _each_file(paths, read, passed_over)), options))
    summary.unchanged += unchanged
    summary.passed_over = passed_over
    return summary


def _each_file(
    paths: Iterable[Path], read: Callable[[Path], Iterator[Job | Report]], passed_over: list[str]
) -> Iterator[Job | Report | Failure]:
    for given in paths:
        found = _files_in(given) if given.is_dir() else [given]
        if not found:
            yield Failure(str(given), "the folder holds no PDF, HTML, Markdown, text or table file")
        for path in found:
            try:
                yield from read(path)
            except SourceError as error:
                # Folders often hold JSON of other kinds, but a spreadsheet there was probably meant for us.
                if isinstance(error, UnrelatedFileError) and path != given and _suffix(path) in _JSON_SUFFIXES:
                    passed_over.append(str(path))
                else:
                    yield Failure(str(path), str(error))
            except (OSError, EOFError, zlib.error) as error:
                yield Failure(str(path), getattr(error, "strerror", None) or f"cannot be unpacked: {error}")


def _files_in(folder: Path) -> list[Path]:
    """Hidden files, and kinds that hold no facts, such as images, are passed over."""
    return sorted(
        path
        for path in folder.rglob("*")
        if _suffix(path) in _DOCUMENT_SUFFIXES | _TABLE_SUFFIXES | _JSON_SUFFIXES
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        and not path.is_dir()
    )


def _is_packed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _suffix(path: Path) -> str:
    return (path.with_suffix("") if _is_packed(path) else path).suffix.lower()


def _read_file(
    path: Path, data: bytes, uri: str, modified: float, fingerprint: str, known: set[str]
) -> Iterator[Job | Report]:
    """A catalogue becomes a Report at once; a document becomes a Job for the extractor."""
    name = path.stem if _is_packed(path) else path.name
    stamp = {"fingerprint": fingerprint}
    if not is_pdf(data) and _suffix(path) != ".pdf":
        if (documents := read_collection(name, data, uri, modified)) is not None:
            yield from (Job(each.uri, document=each, overrides=stamp) for each in documents if each.uri not in known)
            return
        if report := read_catalogue(name, data, uri, modified):
            yield report._replace(document=replace(report.document, fingerprint=fingerprint))
            return
    yield Job(str(path.with_name(name)), data, uri=uri, modified=modified, overrides=stamp)


def read_bytes(path: Path) -> bytes:
    """The content, unpacked if the name ends in .gz."""
    if path.stat().st_size <= MAX_FILE_BYTES:
        with gzip.open(path) if _is_packed(path) else path.open("rb") as file:
            if len(data := file.read(MAX_FILE_BYTES + 1)) <= MAX_FILE_BYTES:
                return data
    raise SourceError(f"too large: the limit for one file, packed or unpacked, is {MAX_FILE_BYTES:,} bytes")

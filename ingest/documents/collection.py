"""JSON Lines of abstracts, model cards or texts: each record is a source of its own."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from typing import Any
from urllib.parse import quote

from llmkg.ingest.documents.arxiv_stamp import ARXIV_ID, first_posted
from llmkg.ingest.documents.card import card_document
from llmkg.ingest.documents.limits import MAX_CHARACTERS, refuse_past
from llmkg.ingest.documents.plain import clean_line, clean_text, join_paragraphs
from llmkg.schema.dates import parse_date
from llmkg.schema.errors import SourceError
from llmkg.schema.values import Document, Revision

_HUB_ID = re.compile(r"[A-Za-z0-9][\w.-]*/[\w.-]+")
_ARXIV_RECORD = re.compile(rf"(?:arxiv:)?({ARXIV_ID})(?:v\d+)?", re.IGNORECASE)


def read_collection(name: str, data: bytes, uri: str, modified: float) -> Iterator[Document] | None:
    """None unless this is JSON Lines whose first record has an `abstract` or a `text`.

    A broken line raises SourceError after the last good record has been yielded, so it costs itself alone.
    """
    first = next((line for line in BytesIO(data) if line.strip()), b"")
    if not name.lower().endswith((".jsonl", ".ndjson")) or _record(first) is None:
        return None
    return _documents(data, uri, modified)


def _record(line: bytes) -> dict[str, Any] | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) and isinstance(record.get("abstract", record.get("text")), str) else None


def _documents(data: bytes, uri: str, modified: float) -> Iterator[Document]:
    broken: list[int] = []
    keys: set[str] = set()
    for number, line in enumerate(BytesIO(data), 1):
        if not line.strip():
            continue
        if (record := _record(line)) is None:
            broken.append(number)
            continue
        refuse_past(MAX_CHARACTERS, len(line), f"bytes on line {number}")
        key = clean_line(str(record.get("id") or record.get("title") or number))
        unique = f"{key}-{number}" if key in keys else key
        keys.add(key)
        yield replace(_document(record, key, f"{uri}#{quote(unique)}"), revision=Revision(modified=modified))
    if broken:
        raise SourceError(
            f"line {broken[0]} is not a JSON object with a text or an abstract ({len(broken)} such lines)"
        )


def _document(record: dict[str, Any], key: str, uri: str) -> Document:
    title = clean_line(str(record.get("title") or ""))
    date = parse_date(str(record.get("date") or ""))
    if "abstract" in record:
        text = join_paragraphs([title, record["abstract"]])
        if arxiv := _ARXIV_RECORD.fullmatch(key):
            return Document(uri, "abstract", title, text, date or first_posted(arxiv[1]), f"arxiv:{arxiv[1]}")
        return Document(uri, "abstract", title, text, date)
    if _HUB_ID.fullmatch(key) and not title:
        return card_document(record["text"], key, uri)
    return Document(uri, "text", title or key, clean_text(record["text"]), date)

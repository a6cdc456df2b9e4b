"""JSON and JSON Lines as a grid, with a column for each field and dotted names for nested ones."""

import json
from collections.abc import Iterator
from typing import Any

from llmkg.ingest.catalogues import ror
from llmkg.ingest.catalogues.tables import Grid, cell_text
from llmkg.schema.errors import SourceError

Record = dict[str, Any]

_MOST_FIELDS = 1_000


def json_grid(text: str) -> Grid:
    try:
        records = [
            dict(_fields(ror.flatten(record) if ror.is_record(record) else record)) for record in _records(_load(text))
        ]
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise SourceError(f"a JSON record has an unexpected shape ({error!r})") from error
    headers = list(dict.fromkeys(header for record in records for header in record))
    if len(headers) > _MOST_FIELDS:
        raise SourceError(f"the JSON records have more than {_MOST_FIELDS} different fields, so they are no table")
    return [headers, *([record.get(header, "") for header in headers] for record in records)]


def _load(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        if getattr(error, "msg", "") != "Extra data":
            raise SourceError(f"not valid JSON: {error}") from error
    values = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            values += [json.loads(line)] if line.strip() else []
        except ValueError as error:
            raise SourceError(f"line {number} is not valid JSON: {error}") from error
    return values


def _objects(values: Any) -> list[Record]:
    return [value for value in values if isinstance(value, dict)] if isinstance(values, list) else []


def _records(root: Any) -> list[Record]:
    if not isinstance(root, dict) or not root:
        return _objects(root)
    if ror.is_record(root):
        return [root]
    if all(isinstance(value, dict) for value in root.values()):
        if all(isinstance(value.get("models"), dict) for value in root.values()):  # models.dev
            return [{**model, "host": host} for host, value in root.items() for model in value["models"].values()]
        return [{"model": name, **value} for name, value in root.items()]
    if listed := max(map(_objects, root.values()), key=len):
        meta = root.get("meta") if isinstance(root.get("meta"), dict) else None
        if meta and "leaderboard" in meta:  # a snapshot of LMArena names and dates itself once, at the top
            about = {
                "leaderboard": meta["leaderboard"],
                "last_updated": meta.get("last_updated") or meta.get("fetched_at"),
            }
            return [about | record for record in listed]
        return listed
    return [root]


def _fields(record: Record, prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{name}.")
        else:
            # JSON can spell half a surrogate pair, which no database accepts.
            yield prefix + name, cell_text(value).encode(errors="replace").decode()

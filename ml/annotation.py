"""A sentence with its entities and relations, and the JSON Lines and CoNLL files that hold them."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from llmkg.schema.errors import LlmkgError


@dataclass(frozen=True, slots=True)
class Span:
    """Offsets count code points, end exclusive."""

    start: int
    end: int
    type: str
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Relation:
    """`head` and `tail` index the annotation's entities."""

    head: int
    label: str
    tail: int
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Annotation:
    text: str
    entities: tuple[Span, ...] = ()
    relations: tuple[Relation, ...] = ()

    def name(self, entity: int) -> str:
        span = self.entities[entity]
        return self.text[span.start : span.end]

    def triples(self) -> set[tuple[str, str, str]]:
        """Relations by name, since any occurrence of a name stands for it."""
        return {(self.name(r.head), r.label, self.name(r.tail)) for r in self.relations}


def to_record(annotation: Annotation) -> dict[str, object]:
    return {
        "text": annotation.text,
        "entities": [[span.start, span.end, span.type] for span in annotation.entities],
        "relations": [[relation.head, relation.label, relation.tail] for relation in annotation.relations],
    }


def from_record(record: dict[str, Any]) -> Annotation:
    """Raises ValueError where the record breaks the format."""
    text = record["text"]
    if not isinstance(record.get("entities"), list) or not isinstance(record.get("relations", []), list):
        raise ValueError('"entities" and "relations" must be lists')
    entities, relations = [], []
    for entity in record["entities"]:
        match entity:
            case [int(start), int(end), str(kind)] if 0 <= start < end <= len(text) and text[start:end].strip():
                entities.append(Span(start, end, kind))
            case _:
                raise ValueError(f"{entity} is not [start, end, type] within the text")
    for relation in record.get("relations", []):
        match relation:
            case [int(head), str(label), int(tail)] if 0 <= head < len(entities) and 0 <= tail < len(entities):
                relations.append(Relation(head, label, tail))
            case _:
                raise ValueError(f"{relation} is not [head, label, tail] with the indexes of two entities")
    reached = 0
    for span in sorted(entities, key=lambda span: span.start):
        if span.start < reached:
            raise ValueError(f"entities overlap at offset {span.start}")
        reached = span.end
    return Annotation(text, tuple(entities), tuple(relations))


def read_records(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object, from a plain or gzipped file. Every object has a string `text`."""
    number = 0
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, start=1):
                if not line.strip():
                    continue
                record = json.loads(line)
                if not isinstance(record, dict) or not isinstance(record.get("text"), str):
                    raise ValueError('expected an object with a string "text"')
                record["text"].encode()  # JSON can spell half a surrogate pair, which is not text
                yield number, record
    except (ValueError, EOFError, RecursionError, gzip.BadGzipFile, zlib.error) as error:
        raise LlmkgError(f"{path}, line {max(number, 1)}: {error}") from error


def read_annotations(path: Path) -> list[Annotation]:
    annotations = []
    for number, record in read_records(path):
        try:
            annotations.append(from_record(record))
        except ValueError as error:
            raise LlmkgError(f"{path}, line {number}: {error}") from error
    return annotations


def to_conll(annotation: Annotation) -> str:
    """A token and its BIO tag on each line, then an empty line."""
    lines, position = [], 0
    end = len(annotation.text)
    for span in [*sorted(annotation.entities, key=lambda span: span.start), Span(end, end, "")]:
        lines += [f"{token}\tO\n" for token in _tokens(annotation.text[position : span.start])]
        inside = _tokens(annotation.text[span.start : span.end])
        lines += [f"{token}\t{'I' if index else 'B'}-{span.type}\n" for index, token in enumerate(inside)]
        position = span.end
    return "".join(lines) + "\n"


def _tokens(text: str) -> list[str]:
    return re.findall(r"\w+(?:[-.]\w+)*|\S", text)

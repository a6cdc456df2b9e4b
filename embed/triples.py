"""Triples as arrays of numbers, and the questions that they answer."""

import gzip
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from llmkg.embed.models import Ids
from llmkg.schema.errors import LlmkgError


@dataclass(frozen=True)
class Splits:
    """Each split has a row (head, relation, tail) for a triple; the numbers index `entities` and `relations`."""

    entities: list[str]
    relations: list[str]
    train: Ids
    valid: Ids
    test: Ids

    def both_ways(self, *triples: Ids) -> Ids:
        """Rows (anchor, relation, answer). Relation `r + len(relations)` asks for the head of relation `r`."""
        forward = np.concatenate(triples)
        return np.concatenate([forward, forward[:, ::-1] + [0, len(self.relations), 0]])


class KnownAnswers:
    """All true answers to each (anchor, relation), sorted."""

    def __init__(self, questions: Ids) -> None:
        keys = self._keys(questions)
        order = np.lexsort((questions[:, 2], keys))
        self._sorted_keys = keys[order]
        self.answers: Ids = questions[order, 2]

    def spans(self, questions: Ids) -> Ids:
        """For each question, the start and end of its answers in `answers`."""
        keys = self._keys(questions)
        return np.stack([self._sorted_keys.searchsorted(keys), self._sorted_keys.searchsorted(keys, "right")], axis=1)

    @staticmethod
    def _keys(questions: Ids) -> Ids:
        return questions[:, 1] << 32 | questions[:, 0]


def read_splits(folder: Path) -> Splits:
    """Read `train`, `valid` and `test`. An entity that training lacks is kept, and so counts against the score."""
    entities: dict[str, int] = {}
    relations: dict[str, int] = {}

    def numbered(split: str) -> Ids:
        rows = [
            (
                entities.setdefault(head, len(entities)),
                relations.setdefault(relation, len(relations)),
                entities.setdefault(tail, len(entities)),
            )
            for head, relation, tail in _read_split(folder, split)
        ]
        return np.array(rows, np.int64)

    train, valid, test = numbered("train"), numbered("valid"), numbered("test")
    return Splits(list(entities), list(relations), train, valid, test)


def _read_split(folder: Path, split: str) -> list[list[str]]:
    path = next((path for path in (folder / f"{split}.tsv", folder / f"{split}.tsv.gz") if path.is_file()), None)
    if path is None:
        raise LlmkgError(f"{folder} has no {split}.tsv or {split}.tsv.gz.")
    triples = []
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                fields = line.rstrip("\n").split("\t")
                if len(fields) == 3 and all(fields):
                    triples.append(fields)
                elif line.strip():
                    raise LlmkgError(f"{path}, line {number}: expected head, relation and tail, separated by tabs.")
    except (UnicodeDecodeError, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise LlmkgError(f"{path} cannot be read: {error}") from error
    if not triples:
        raise LlmkgError(f"{path} holds no triples.")
    return triples

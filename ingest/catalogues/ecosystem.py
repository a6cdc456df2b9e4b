"""Stanford CRFM's Ecosystem Graphs: models, datasets and applications in one table."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from llmkg.ingest.catalogues import cells
from llmkg.ingest.catalogues.mapping import DOUBTFUL, Catalogue, Column, Reading, Row, Statement
from llmkg.schema.model_names import parse_model
from llmkg.schema.names import identify
from llmkg.schema.organizations import same_maker
from llmkg.schema.sizes import parse_sizes
from llmkg.schema.values import Mention
from llmkg.schema.vocabulary import Access, Kind, Predicate, Trust

_TEXT = re.compile(r"\b(?:text|code)\b")
_DATASET_WORD = re.compile(r"\b(?:data(?:set)?|corpus|corpora)$", re.IGNORECASE)


def _is_language_model(row: Row) -> bool:
    """`modality` is "inputs; outputs", and both must include text or code."""
    reads_and_writes = all(_TEXT.search(side) for side in row["modality"].split(";"))
    return row["type"] == "model" and reads_and_writes and not cells.names_other_kind(row["name"])


def _access(cell: str, row: Row) -> Iterator[Statement]:
    """A licence or a repository shows that there are weights to have: "open" and "limited" are also said of APIs."""
    access, links = cell.lower(), f"{row['url']} {row['model_card']}"
    has_weights = row["license"].lower() not in ("", "unknown") or "huggingface.co" in links or "github.com" in links
    if access == "open":
        yield Statement(Predicate.ACCESS, Access.OPEN_WEIGHTS, 1.0 if has_weights else DOUBTFUL)
    elif access == "closed" or (access == "limited" and not has_weights):
        yield Statement(Predicate.OPEN_SOURCE, False)


def _size(cell: str, row: Row) -> Iterator[Statement]:
    totals = parse_sizes(re.split(r";| with |\(", cell)[0]) if re.match(r"[\d.]+ ?[KMBT]( param|$)", cell) else []
    for total in totals:
        yield Statement(Predicate.PARAMS, total)
        yield from cells.active_size(cell, total)
    if re.search(r"\((?:sparse|MoE)\)", cell):
        yield Statement(Predicate.HAS_ARCHITECTURE, Mention(Kind.ARCHITECTURE, "Mixture of Experts"))


def _listed(row: Row) -> list[str]:
    try:
        names = ast.literal_eval(row["dependencies"])
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return []
    return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []


class _Dependencies:
    """A row's dependencies mix bases, teachers, tokenizers, datasets and tools; the other rows tell which is which."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._assets = {self._key(row["name"]): row for row in rows}
        self._models = {self._key(row["name"]): row for row in rows if _is_language_model(row)}
        from_scratch = (row for row in self._models.values() if not self._bases(row))
        uses = Counter(self._key(name) for row in from_scratch for name in self._datasets(row))
        self._pretraining_corpora = {key for key, count in uses.items() if count > 2}

    @staticmethod
    def _key(name: str) -> str:
        return identify(Kind.MODEL, name).key

    def _bases(self, row: Row) -> list[str]:
        return [name for name in _listed(row) if self._key(name) in self._models and "reward model" not in name]

    def _datasets(self, row: Row) -> Iterator[str]:
        for name in _listed(row):
            asset = self._assets.get(self._key(name))
            is_dataset = (
                asset["type"] == "dataset"
                if asset
                else _DATASET_WORD.search(name) or identify(Kind.DATASET, name).display
            )
            # "Corvid dataset" stands for whatever Corvid was trained on.
            if is_dataset and name != f"{row['name']} dataset":
                yield name

    def __call__(self, cell: str, row: Row) -> Iterator[Statement]:
        datasets = list(self._datasets(row))
        yield from cells.links(Predicate.TRAINED_ON, Kind.DATASET, datasets)
        pretrained = any(self._key(name) in self._pretraining_corpora for name in datasets)
        for name in self._bases(row):
            base = self._models[self._key(name)]
            out_of_reach = base["access"].lower() != "open" and not any(
                same_maker(ours, theirs)
                for ours in cells.organizations(row["organization"])
                for theirs in cells.organizations(base["organization"])
            )
            later = row["created_date"] and base["created_date"][:7] > row["created_date"][:7]
            doubtful = pretrained or out_of_reach or later or _is_next_generation(row["name"], name)
            for said in cells.based_on(row["name"], [name]):
                yield said._replace(confidence=DOUBTFUL) if doubtful else said


def _is_next_generation(name: str, dependency: str) -> bool:
    """Gemma 2 follows Gemma, which says nothing of its weights."""
    ours, theirs = (parse_model(each).group for each in (name, dependency))
    return ours != theirs and ours.rstrip("0123456789.") == theirs.rstrip("0123456789.")


def _assets(rows: Sequence[Row]) -> Reading:
    return Reading(
        "name",
        lambda row: (
            cells.model(row["name"], cells.organizations(row["organization"])) if _is_language_model(row) else None
        ),
        [
            Column("organization", cells.developers),
            Column("created_date", cells.released),
            Column("size", _size),
            Column("access", _access, Trust.LISTING),
            Column("license", cells.licence),
            Column("dependencies", _Dependencies(rows)),
        ],
    )


CATALOGUES = (
    Catalogue(
        "Stanford CRFM: Ecosystem Graphs",
        "ecosystem-graphs",
        Trust.CURATED,
        ["name", "type", "created_date", "dependencies", "modality"],
        _assets,
    ),
)

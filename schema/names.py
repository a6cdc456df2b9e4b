"""Which entity a name means. Identity is a pure function of the name and the alias tables."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from llmkg.schema.licences import find_licence, licence_key
from llmkg.schema.model_names import find_model, parse_model
from llmkg.schema.organizations import find_organization, organization_key
from llmkg.schema.places import find_place, place_key
from llmkg.schema.spelling import fold, squash
from llmkg.schema.tables import Row, items, read_table, spellings
from llmkg.schema.topics import architecture_key, dataset_key, find_architecture, find_dataset, find_task, task_key
from llmkg.schema.vocabulary import Kind


class Identity(NamedTuple):
    key: str
    """Equal for the spellings of one entity, and different otherwise."""
    group: str
    """Shared by a model family and its variants; for other kinds, the key."""
    display: str | None
    """The alias table's name, if the table has the entity."""


class _Rules(NamedTuple):
    key: Callable[[str], str]
    find: Callable[[str], Row | None]
    tables: tuple[str, ...]


_RULES = {
    Kind.MODEL: _Rules(lambda name: parse_model(name).key, lambda name: find_model(parse_model(name).key), ("models",)),
    Kind.ORGANIZATION: _Rules(organization_key, find_organization, ("organizations",)),
    Kind.LICENSE: _Rules(licence_key, find_licence, ("licences",)),
    Kind.TASK: _Rules(task_key, find_task, ("tasks",)),
    Kind.DATASET: _Rules(dataset_key, find_dataset, ("datasets",)),
    Kind.ARCHITECTURE: _Rules(architecture_key, find_architecture, ("architectures",)),
    Kind.LOCATION: _Rules(place_key, find_place, ("cities", "countries")),
    Kind.PERSON: _Rules(squash, lambda name: None, ()),
}
LONGEST_NAME = 120
_NEVER_IN_A_NAME = re.compile(r"https?://|www\.|\w@\w+\.[a-z]|<[a-z/!]|[\x00-\x08\ufffd]|^un(?:known|specified)\b")
_ANONYMISED = re.compile(r"\b(?:company|bank|institute|laboratory|center|service|provider|industry) [a-z]$")


@lru_cache(maxsize=1 << 16)
def identify(kind: Kind, name: str) -> Identity:
    rules = _RULES[kind]
    row = rules.find(name)
    key = rules.key(row["name"] if row else name) or fold(name)
    return Identity(key, parse_model(name).group if kind is Kind.MODEL else key, row["name"] if row else None)


@lru_cache(maxsize=1 << 16)
def is_name(kind: Kind, text: str) -> bool:
    """False for a placeholder such as "unknown", a class such as "proprietary", and debris."""
    folded = fold(text)
    if len(folded) > LONGEST_NAME or _NEVER_IN_A_NAME.search(folded):
        return False
    if identify(kind, text).display:
        return True
    if not any(map(str.isalpha, folded)) or (len(folded) < 2 and folded.isascii()):
        return False
    if kind is Kind.MODEL and re.fullmatch(r"[\d.x ]+[kmbte]|v[\d.]+", folded):
        return False
    if kind is Kind.ORGANIZATION and (find_place(text) or _ANONYMISED.search(folded)):
        return False
    return _RULES[kind].key(text) not in _non_names(kind)


def known_spellings(kind: Kind, key: str) -> tuple[str, ...]:
    """The alias table's spellings for a key, its display name first."""
    row = _rows_by_key(kind).get(key)
    return tuple(spellings(row)) if row else ()


@cache
def _rows_by_key(kind: Kind) -> dict[str, Row]:
    rules = _RULES[kind]
    return {rules.key(row["name"]): row for table in rules.tables for row in read_table(table)}


@cache
def _non_names(kind: Kind) -> frozenset[str]:
    rows = (row for row in read_table("non_names") if row["kind"] in ("any", kind))
    return frozenset(_RULES[kind].key(text) for row in rows for text in items(row["texts"]))

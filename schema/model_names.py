"""What a model's name says: which model it is, its size, and the families that it would belong to."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from llmkg.schema.model_tokens import Role, Tag, Tokens, tokenize
from llmkg.schema.spelling import fold, join, squash
from llmkg.schema.tables import Row, items, read_table


class ModelName(NamedTuple):
    key: str
    """Equal for the spellings of one model. The Hub owner is no part of it."""
    group: str
    """Shared by a family and all its variants."""
    owner: str
    """The Hub account in lower case, where the name is written as a Hub id."""
    name: str
    """As written, without the owner."""
    size: int | None
    """The total that the name states; `8x7B` states none."""
    sized: bool
    """The name fixes one size, perhaps in words."""
    families: tuple[str, ...]
    """The keys of the models that this would be a variant of, nearest first."""
    snapshot: bool
    """It may have come out later than its family, so it must not inherit a release date."""


_HUB_ID = re.compile(r"(?:[\w.@:~-]+/)*([A-Za-z0-9][\w.-]*)/((?=[^/\s]*[A-Za-z])[^/\s]+)", re.ASCII)
_GLOSS = re.compile(r"([^()]+)\(([^()]+)\)")
_CHINESE = re.compile("[\u4e00-\u9fff]")
_LATER_SIZE_WORDS = frozenset(("mini", "nano", "micro", "tiny"))


@lru_cache(maxsize=1 << 16)
def parse_model(name: str) -> ModelName:
    name = " ".join(name.split())
    owner = ""
    if hub_id := _HUB_ID.fullmatch(name):
        owner, name = hub_id[1].lower(), hub_id[2]
    written = _tokens(name)
    stem, tags, size = _aliases().get(_written_key(written), written)
    size = size or written.size  # GPT-J-6B is GPT-J, and still states its size
    group = join(stem) or fold(name)
    return ModelName(
        key=_key(group, tags),
        group=group,
        owner=owner,
        name=name,
        size=size,
        sized=bool(size) or any(tag.role >= Role.SIZE for tag in tags),
        families=_families(group, tags),
        snapshot=any(tag.role < Role.TUNING or tag.role is Role.TIER or tag.text in _LATER_SIZE_WORDS for tag in tags),
    )


def find_model(key: str) -> Row | None:
    """The alias table's row for a key."""
    return _listed_models().get(key)


def _key(group: str, tags: tuple[Tag, ...]) -> str:
    return " ".join([group, *(tag.text for tag in reversed(tags))])


def _families(group: str, tags: tuple[Tag, ...]) -> tuple[str, ...]:
    roles = sorted({tag.role for tag in tags})
    keys = []
    # Counting in binary drops the lowest roles first, and so lists the nearest family first.
    for dropped in range(1, 1 << len(roles)):
        kept = {role for bit, role in enumerate(roles) if not dropped >> bit & 1}
        keys.append(_key(group, tuple(tag for tag in tags if tag.role in kept)))
    return tuple(keys)


def _without_gloss(name: str) -> str:
    """Drops brackets that spell the name out, abbreviate it, translate it or repeat it."""
    gloss = _GLOSS.fullmatch(fold(name))
    if not gloss:
        return name
    outside, inside = gloss.groups()
    if _abbreviates(inside, outside):
        return inside
    translated = outside.isascii() and _CHINESE.search(inside)
    return outside if translated or _abbreviates(outside, inside) or tokenize(inside) == tokenize(outside) else name


def _abbreviates(short: str, long: str) -> bool:
    letters = iter(long)
    short = squash(short)
    return (
        short.isalpha() and " " in long.strip() and short[0] == long[0] and all(letter in letters for letter in short)
    )


def _tokens(name: str) -> Tokens:
    tokens = tokenize(_without_gloss(name))
    for length in range(min(len(tokens.stem), 6), 0, -1):
        if prefix := _prefixes().get(join(tokens.stem[:length])):
            return tokens._replace(stem=prefix + tokens.stem[length:])
    return tokens


def _written_key(tokens: Tokens) -> str:
    return _key(join(tokens.stem), tokens.tags)


@cache
def _prefixes() -> dict[str, tuple[str, ...]]:
    """Other ways to begin a family's name, which hold for all its versions and variants."""
    rows = read_table("model_prefixes")
    return {join(tokenize(alias).stem): tokenize(row["name"]).stem for row in rows for alias in items(row["aliases"])}


@cache
def _aliases() -> dict[str, Tokens]:
    rows = read_table("models")
    return {_written_key(_tokens(alias)): _tokens(row["name"]) for row in rows for alias in items(row["aliases"])}


@cache
def _listed_models() -> dict[str, Row]:
    return {_written_key(_tokens(row["name"])): row for row in read_table("models")}

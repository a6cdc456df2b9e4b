"""Organizations: their spellings, their labs and their official Hub accounts."""

import re
from functools import cache, lru_cache

from llmkg.schema.spelling import fold, join, words
from llmkg.schema.tables import Row, index, items, read_table

_LEGAL_FORMS = frozenset(
    [
        "inc",
        "incorporated",
        "ltd",
        "limited",
        "llc",
        "corp",
        "corporation",
        "co",
        "company",
        "gmbh",
        "ag",
        "sas",
        "plc",
        "pbc",
        "pte",
        "pvt",
        "bv",
        "oy",
    ]
)
_GENERIC_WORDS = "ai|labs?|research|team|group|technolog(?:y|ies)|tech|inc|org|official|hq|community|models"
_GENERIC_ENDING = re.compile(rf"(?<=.{{3}})(?:{_GENERIC_WORDS})+$")
_ACRONYM_IN_BRACKETS = re.compile(r"(?<=\S) ?\((?=[^()]*[A-Z][^()]*[A-Z])[\w&*.-]+\)$")
_CELL_PARTS = re.compile(r'"[^"]*"|\([^()]*\)|(\s*(?:,\s*(?:and\s|&\s)?|[;/、，；\n]|\s(?:and|&|\+)\s)\s*)')
_OTHERS = re.compile(r",? (?:etc\.?|et al\.?|and others)$|^.* et al\.? at ")
# After these, "and" goes on with the same name: University of Science and Technology.
_FIELD_AFTER_AND = re.compile(
    r"(?:Technology|Technologies|Engineering|Sciences?|Telecommunications?|Research|Development|Innovation"
    r"|Applications|Automation|Economics|Astronautics|Medicine|Data|Artificial|Computer|Information)\b"
)
_LONGEST_NAME_IN_PARTS = 4


def _name_words(name: str) -> list[str]:
    parts = words(_ACRONYM_IN_BRACKETS.sub("", name.strip()))
    while len(parts) > 1 and parts[-1] in _LEGAL_FORMS:
        parts.pop()
    return parts[1:] if len(parts) > 1 and parts[0] == "the" else parts


def organization_key(name: str) -> str:
    """Ignores a leading "The", a legal form, and an acronym in brackets."""
    return join([word for word in _name_words(name) if word not in ("at", "and")]) or fold(name)


def find_organization(name: str) -> Row | None:
    return index("organizations", organization_key).get(organization_key(name))


@cache
def _accounts() -> dict[str, Row]:
    return {account.lower(): row for row in read_table("organizations") for account in items(row["accounts"])}


def maker_of_account(hub_owner: str) -> str | None:
    """The organization whose official Hub account this is. A look-alike account is nobody's."""
    row = _accounts().get(hub_owner.lower())
    return row["name"] if row else None


@lru_cache(maxsize=1 << 14)
def _maker(name: str) -> str:
    """One string for an organization, its labs and its accounts."""
    row = _accounts().get(name.lower()) or find_organization(name)
    if not row:
        return "unlisted " + _GENERIC_ENDING.sub("", organization_key(name))
    while parent := find_organization(row["parent"]):
        row = parent
    return row["name"]


def same_maker(a: str, b: str) -> bool:
    """Whether two organizations or Hub accounts are one, or are a lab and its parent or sibling."""
    return _maker(a) == _maker(b)


def split_organizations(cell: str) -> list[str]:
    """The organizations that a catalogue's cell lists. A comma or "and" inside one name does not split it."""
    cell = _OTHERS.sub("", cell.strip())
    separators = [match for match in _CELL_PARTS.finditer(cell) if match[1]]
    starts = [0, *(match.end() for match in separators)]
    ends = [*(match.start() for match in separators), len(cell)]
    names = []
    first = 0
    while first < len(starts):
        candidates = range(min(first + _LONGEST_NAME_IN_PARTS, len(starts)) - 1, first, -1)
        last = next((last for last in candidates if find_organization(cell[starts[first] : ends[last]])), first)
        while last < len(separators) and _continues(
            cell[starts[first] : ends[last]], separators[last][0], cell[starts[last + 1] : ends[last + 1]]
        ):
            last += 1
        names.append(" ".join(cell[starts[first] : ends[last]].replace('"', "").split()))
        first = last + 1
    return list(dict.fromkeys(name for name in names if name))


def _continues(name: str, separator: str, following: str) -> bool:
    if separator.strip() in ("and", "&"):
        return bool(_FIELD_AFTER_AND.match(following)) and not find_organization(following)
    rest = words(following)
    return separator.strip() == "," and bool(name and rest) and _LEGAL_FORMS.issuperset(rest)

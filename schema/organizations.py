"""Organizations: their spellings, their labs and their official Hub accounts."""

import re
from functools import cache, lru_cache

from llmkg.schema.spelling import fold, join, without_acronym, words
from llmkg.schema.tables import Row, index, items, read_table, spellings

_LEGAL_FORM = re.compile("inc|incorporated|ltd|limited|llc|corp|corporation|co|company|gmbh|ag|sas|plc|pbc|pte|pvt|bv")
_GENERIC_WORDS = "ai|labs?|research|team|group|technolog(?:y|ies)|tech|inc|org|official|hq|community|models"
_GENERIC_ENDING = re.compile(rf"(?<=.{{3}})(?:{_GENERIC_WORDS})+$")
_POSSESSIVE_OR_TEAM = re.compile(r"(?<=\S)(?:'s| team)$")
_CELL_PARTS = re.compile(r'"[^"]*"|\([^()]*\)|(\s*(?:,\s*(?:and\s|&\s)?|[;/、，；\n]|\s(?:and|&|\+)\s)\s*)')
_OTHERS = re.compile(r",? (?:etc\.?|et al\.?|and others)$|^.* et al\.? at ")
# After these, "and" goes on with the same name: University of Science and Technology.
_FIELD_AFTER_AND = re.compile(
    r"(?:Technology|Technologies|Engineering|Sciences?|Telecommunications?|Research|Development|Innovation"
    r"|Applications|Automation|Economics|Astronautics|Medicine|Data|Artificial|Computer|Information)\b"
)
_LONGEST_NAME_IN_PARTS = 4


def _name_words(name: str) -> list[str]:
    parts = words(_POSSESSIVE_OR_TEAM.sub("", fold(without_acronym(name))))
    while len(parts) > 1 and _LEGAL_FORM.fullmatch(parts[-1]):
        parts.pop()
    return parts[1:] if len(parts) > 1 and parts[0] == "the" else parts


def organization_key(name: str) -> str:
    """Ignores a leading "The", a legal form, "Team", a possessive and an acronym in brackets."""
    return join([word for word in _name_words(name) if word not in ("at", "and")]) or fold(name)


def find_organization(name: str) -> Row | None:
    """The table's row for a spelling, or for an official Hub account written in place of one."""
    row = index("organizations", organization_key).get(organization_key(name))
    return row or next((row for row in _accounts().get(name.lower(), ()) if name in items(row["accounts"])), None)


@cache
def _accounts() -> dict[str, list[Row]]:
    """A joint project's account is listed under each partner, its main owner first."""
    accounts: dict[str, list[Row]] = {}
    for row in read_table("organizations"):
        for account in items(row["accounts"]):
            accounts.setdefault(account.lower(), []).append(row)
    return accounts


def maker_of_account(hub_owner: str) -> str | None:
    """The organization whose official Hub account this is. A look-alike account is nobody's."""
    rows = _accounts().get(hub_owner.lower())
    return rows[0]["name"] if rows else None


def _top_parent(row: Row) -> str:
    while parent := find_organization(row["parent"]):
        row = parent
    return row["name"]


@lru_cache(maxsize=1 << 14)
def _makers(name: str) -> frozenset[str]:
    """Stands for an organization together with its labs and its accounts."""
    rows = [row for row in (find_organization(name), *_accounts().get(name.lower(), ())) if row]
    return frozenset(
        map(_top_parent, rows) if rows else ["unlisted " + _GENERIC_ENDING.sub("", organization_key(name))]
    )


def same_maker(a: str, b: str) -> bool:
    """Whether two organizations or Hub accounts are one, or are a lab and its parent or sibling."""
    return not _makers(a).isdisjoint(_makers(b))


@cache
def _names_with_separators() -> frozenset[str]:
    names = (name for row in read_table("organizations") for name in spellings(row))
    return frozenset(organization_key(name) for name in names if _separators(name))


def _separators(cell: str) -> list[re.Match[str]]:
    return [match for match in _CELL_PARTS.finditer(cell) if match[1]]


def split_organizations(cell: str) -> list[str]:
    """The organizations that a catalogue's cell lists. A comma or "and" inside one name does not split it."""
    cell = _OTHERS.sub("", cell.strip())
    separators = _separators(cell)
    listed = _names_with_separators()
    starts = [0, *(match.end() for match in separators)]
    ends = [*(match.start() for match in separators), len(cell)]
    names = []
    first = 0
    while first < len(starts):
        candidates = range(min(first + _LONGEST_NAME_IN_PARTS, len(starts)) - 1, first, -1)
        last = next(
            (last for last in candidates if organization_key(cell[starts[first] : ends[last]]) in listed), first
        )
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
    return separator.strip() == "," and bool(name and rest) and all(map(_LEGAL_FORM.fullmatch, rest))

"""Licences: their spellings, and the terms of the well-known ones."""

import re
from typing import NamedTuple

from llmkg.schema.spelling import fold, squash
from llmkg.schema.tables import Row, index, items


class Terms(NamedTuple):
    spdx: str | None
    commercial_use: bool | None
    """None where the licence leaves it to a separate agreement, or its versions differ."""
    conditions: tuple[str, ...]
    url: str | None


_FILLER = re.compile(r"\b(?:the|licen[cs]ed?|agreement|version|under)\b|(?<![a-z])v(?=\d)|(?<=gpl)v|(?<=\d)\.0\b")
# Meta dropped the capitals with Llama 2, so they alone tell the first, non-commercial licence from the later ones.
_FIRST_LLAMA = re.compile(r"\bLLaM[Aa](?= [Ll]icen[cs]e|$)")
_ANSWERS = {"yes": True, "no": False, "": None}


def licence_key(name: str) -> str:
    return squash(_FILLER.sub(" ", fold(_FIRST_LLAMA.sub("Llama 1", name)))) or squash(name)


def find_licence(name: str) -> Row | None:
    return index("licences", licence_key).get(licence_key(name))


def licence_terms(name: str) -> Terms | None:
    """None for a licence that the table does not know: unknown terms never read as allowed."""
    row = find_licence(name)
    if not row:
        return None
    return Terms(row["spdx"] or None, _ANSWERS[row["commercial"]], tuple(items(row["conditions"])), row["url"] or None)

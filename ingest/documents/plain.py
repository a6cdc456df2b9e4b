"""Plain text, and the cleaning that every format shares. Text is cleaned once, before any offset is taken."""

import re
import unicodedata
from collections.abc import Iterable

from bs4 import UnicodeDammit

from llmkg.schema.errors import SourceError

_INVISIBLE = re.compile(
    r"\x1b\[[0-9;]*[A-Za-z]"
    r"|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_SPACES = re.compile(r"[^\S\t]{2,}|[^\S\t ]")
# Only these are folded: NFKC of everything would turn footnote marks into digits of a name.
_LIGATURES_AND_WIDE_LETTERS = re.compile("[\ufb00-\ufb06０-９Ａ-Ｚａ-ｚ]+")
# Abstracts keep their authors' LaTeX and Markdown, above all around the new model's name.
_EMPHASIS = re.compile(
    r"\$?\\(?:text[a-z]{0,2}|math[a-z]{2}|emph|underline)\{([^{}]{1,200})\}\$?"
    r"|\{\\(?:bf|it|em|sc|tt) ([^{}]{1,200})\}|\*\*(\w[^*]{0,200})\*\*|``([^`'’]{1,200})['’]{2}"
)
_HYPHENS = re.compile("[\u2010\u2011]|(?<=[A-Za-z])[\u2012\u2013\u2212](?=\\d)")
_LIST_ITEM_OR_HEADING = re.compile(r"(?:[-*•‣◦#>|]+|=+|\d{1,2}[.)]|\[\d+\])\s|[-=_*]{3,}$")
_UNFINISHED = re.compile(r"(?:,|\b(?:an?|and|are|as|at|by|for|from|has|in|is|of|on|or|the|to|under|was|were|with))$")
_SHORTEST_WRAPPED_LINE = 50


def decode(data: bytes, is_html: bool = False) -> str:
    text = UnicodeDammit(data, user_encodings=["utf-8"], is_html=is_html).unicode_markup or ""
    if text.count("\x00") > max(8, len(text) / 100):
        raise SourceError("not a PDF, HTML, Markdown or text file: it holds binary data")
    return text


def clean_line(line: str) -> str:
    """One paragraph with single spaces and nothing invisible. A tab parts the cells of a table's row."""
    line = _INVISIBLE.sub("", line)
    if "\\" in line or "**" in line or "``" in line:
        line = _EMPHASIS.sub(lambda found: found[found.lastindex or 0], line)
    if not line.isascii():
        line = _LIGATURES_AND_WIDE_LETTERS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), line)
        line = unicodedata.normalize("NFC", _HYPHENS.sub("-", line))
    return _SPACES.sub(" ", line).strip()


def join_paragraphs(paragraphs: Iterable[str]) -> str:
    return "\n".join(filter(None, map(clean_line, paragraphs)))


def clean_text(text: str) -> str:
    """Plain text with a line for each paragraph, whether or not it was hard-wrapped."""
    pieces: list[str] = []
    previous = ""
    for line in map(clean_line, text.splitlines()):
        if line and previous and _continues(previous, line):
            pieces.append("" if previous.endswith("-") and previous[-2:-1].isalnum() else " ")
        elif line and pieces:
            pieces.append("\n")
        if line:
            pieces.append(line)
        previous = line
    return "".join(pieces)


def _continues(previous: str, line: str) -> bool:
    if _LIST_ITEM_OR_HEADING.match(line) or previous.endswith((".", "!", "?", ":", "=", "。")) or "\t" in line:
        return False
    is_wrapped = len(previous) >= _SHORTEST_WRAPPED_LINE and not _LIST_ITEM_OR_HEADING.match(previous)
    return is_wrapped or line[0].islower() or previous.endswith("-") or bool(_UNFINISHED.search(previous[-8:]))

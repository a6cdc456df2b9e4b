"""Reduce a name to what survives a change of spelling: case, accents, width and punctuation go."""

import re
import unicodedata

_LATIN_ACCENTS = re.compile("[\u0300-\u036f]")
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_ACRONYM = re.compile(r"((?i:the )?(\w).*?) ?\((?i:\2)(?=[^()]*[A-Z\d])[\w&*.-]+\)")
# NFKD would spell the trade mark signs out as letters, and leaves dashes and invisible characters alone.
_TYPOGRAPHY = str.maketrans("‐‑‒–—−’", "------'", "™®©\u00ad\u200b\u200c\u200d\ufeff\ufe0f")


def fold(text: str) -> str:
    """Lower case, with no accents, full-width forms or repeated spaces."""
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text.translate(_TYPOGRAPHY)).casefold()
        text = unicodedata.normalize("NFKC", _LATIN_ACCENTS.sub("", decomposed))
    return " ".join(text.casefold().split())


def without_acronym(name: str) -> str:
    """`Carnegie Mellon University (CMU)` loses its brackets; `Northeastern University (China)` keeps them."""
    match = _ACRONYM.fullmatch(name.strip())
    return match[1] if match else name


def is_word_character(character: str) -> bool:
    """Unlike `\\w`, this keeps the vowel signs of Indic scripts and drops the underscore."""
    return unicodedata.category(character)[0] in "LMN"


def words(text: str) -> list[str]:
    folded = fold(text).replace("+", " plus ").replace("&", " and ")
    if folded.isascii():
        return _ASCII_WORD.findall(folded)
    return "".join(character if is_word_character(character) else " " for character in folded).split()


def join(tokens: list[str] | tuple[str, ...]) -> str:
    """Run tokens together, but never two numbers: 3.1 is not 31."""
    joined = ""
    for token in tokens:
        joined += "-" + token if joined[-1:].isdigit() and token[0].isdigit() else token
    return joined


def squash(text: str) -> str:
    """The key of a name that has no structure of its own."""
    return join(words(text)) or fold(text)

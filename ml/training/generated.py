"""Labelled sentences from the patterns in patterns/*.txt, for thin relations and for what is easy to misread.

A line is `text => relations`, or `$name = a|b => relations` to define a phrase for later use. In the text:

    [a|b|]       one of the choices; these nest
    $name        one of the phrase's choices
    {m1}         an entity: the letter is its type (see _TYPES), and one slot is one name
    {M1}         a list of two to four of them; {M1*} is a long list
    {t1:coding}  an entity with this very text
    {m2:@m1-Pro} an entity whose text builds on another slot's

Relations read `m1,m2 developed_by o1; m2 based_on m1`. Those of slots that were not chosen are dropped.
"""

import random
import re
from importlib.resources import files
from itertools import product

from llmkg.ml.annotation import Annotation, Relation, Span
from llmkg.ml.training.names import Names

_TYPES = {
    "m": "MODEL",
    "o": "ORG",
    "t": "TASK",
    "d": "DATASET",
    "a": "ARCH",
    "l": "LOC",
    "p": "PERSON",
    "n": "PARAMS",
    "y": "DATE",
    "c": "LICENSE",
}
GUIDE_TYPES = frozenset(_TYPES.values())

_JOINED_SHARE = 0.15
_SLOT = re.compile(r"\{([a-zA-Z]\d)(?:\*|:([^{}]+))?\}")
_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_PHRASE = re.compile(r"\$([a-z_]+)")


class Patterns:
    def __init__(self) -> None:
        self.phrases: dict[str, tuple[str, str]] = {}
        self.lines: list[str] = []
        for file in sorted(files("llmkg.ml.training").joinpath("patterns").iterdir(), key=lambda file: file.name):
            for line in file.read_text(encoding="utf-8").splitlines():
                if definition := re.fullmatch(r"\$([a-z_]+) = (.*)", line):
                    choices, _, stated = definition[2].partition(" => ")
                    self.phrases[definition[1]] = f"[{choices}]", stated
                elif line and not line.startswith("#"):
                    self.lines.append(line)

    def sentences(self, count: int, names: Names, rng: random.Random) -> list[Annotation]:
        """No pattern is used twice before all have been used once."""
        lines: list[str] = []
        while len(lines) < count:
            lines += rng.sample(self.lines, len(self.lines))
        filled = [self.fill(line, names, rng) for line in lines[:count]]
        return [_joined(one, rng.choice(filled), rng) if rng.random() < _JOINED_SHARE else one for one in filled]

    def fill(self, line: str, names: Names, rng: random.Random) -> Annotation:
        pattern, _, stated = line.partition(" => ")
        statements = set(stated.split("; "))
        while phrase := _PHRASE.search(pattern):
            choices, stated = self.phrases[phrase[1]]
            pattern = pattern[: phrase.start()] + choices + pattern[phrase.end() :]
            statements.update(stated.split("; "))
        while _CHOICE.search(pattern):
            pattern = _CHOICE.sub(lambda found: rng.choice(found[1].split("|")), pattern)
        pattern = re.sub(r" +(?=[ ,.;])", "", pattern).strip()
        pattern = re.sub(r"(?<=\b[aA]) (?=[aeio]|AI|LLM)", "n ", pattern)
        pattern = pattern[0].upper() + pattern[1:]

        drawn: dict[str, str] = {}

        def name_of(slot: str) -> str:
            return drawn.setdefault(slot, names.draw(_TYPES[slot[0]], rng))

        text, position = "", 0
        entities: list[Span] = []
        members: dict[str, list[int]] = {}
        for found in _SLOT.finditer(pattern):
            text += pattern[position : found.start()]
            position, slot = found.end(), found[1].lower()
            if found[2]:
                drawn[slot] = re.sub(r"@([a-z]\d)", lambda other: name_of(other[1]), found[2])
            count = rng.choice(range(5, 22) if "*" in found[0] else (2, 2, 3, 4)) if found[1].isupper() else 1
            for item in range(count):
                if item:
                    text += ", " if item < count - 1 else rng.choice((" and ", ", and ", ", ")[:item])
                name = name_of(f"{slot}.{item}" if item else slot)
                members.setdefault(slot, []).append(len(entities))
                entities.append(Span(len(text), len(text) + len(name), _TYPES[slot[0]]))
                text += name

        def chosen(slots: str) -> list[int]:
            return [index for slot in slots.split(",") for index in members.get(slot, [])]

        relations = [
            Relation(head, label, tail)
            for heads, label, tails in (statement.split() for statement in sorted(statements) if statement)
            for head, tail in product(chosen(heads), chosen(tails))
        ]
        return Annotation(text + pattern[position:], tuple(entities), tuple(relations))


def _joined(first: Annotation, second: Annotation, rng: random.Random) -> Annotation:
    """Two statements in one sentence, which teaches that a relation stays within its clause."""
    opening = first.text[:-1] + rng.choice(("; ", "; ", ", and ", ", while ", ", but ", ". "))
    if not first.text.endswith(".") or any(span.end == len(first.text) for span in first.entities):
        return first
    keeps_case = opening.endswith(". ") or any(span.start == 0 for span in second.entities)
    shift, count = len(opening), len(first.entities)
    return Annotation(
        opening + (second.text if keeps_case else second.text[0].lower() + second.text[1:]),
        (*first.entities, *(Span(span.start + shift, span.end + shift, span.type) for span in second.entities)),
        (*first.relations, *(Relation(r.head + count, r.label, r.tail + count) for r in second.relations)),
    )

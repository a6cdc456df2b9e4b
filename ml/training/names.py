"""Real and invented names to put in training sentences, so that the model learns the context and not the name."""

import calendar
import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from importlib.resources import files

from llmkg.ml.annotation import Annotation, Span

_SWAP_RATES = {"MODEL": 0.7, "ORG": 0.6, "DATASET": 0.6, "PERSON": 0.7, "LOC": 0.5, "LICENSE": 0.5, "TASK": 0.25}
_INVENTION_RATES = {"MODEL": 0.3, "ORG": 0.25, "DATASET": 0.2, "LICENSE": 0.15, "DATE": 1.0}
_FAMILY = re.compile(r"[A-Za-z]{2,}(?![A-Za-z])")
_DATA = files("llmkg.ml.training")
_PARTS: dict[str, list[str]] = tomllib.loads((_DATA / "name_parts.toml").read_text(encoding="utf-8"))


class Names:
    """Draws on the given sentences' names, on a list of real ones and on invention."""

    def __init__(self, annotations: Iterable[Annotation]) -> None:
        self._seen: dict[str, list[str]] = defaultdict(list)
        for annotation in annotations:
            for index, span in enumerate(annotation.entities):
                self._seen[span.type].append(annotation.name(index))
        self._listed: dict[str, list[str]] = defaultdict(list)
        for line in (_DATA / "names.tsv").read_text(encoding="utf-8").splitlines():
            entity_type, name = line.split("\t")
            self._listed[entity_type].append(name)

    def draw(self, entity_type: str, rng: random.Random) -> str:
        if rng.random() < _INVENTION_RATES.get(entity_type, 0):
            return _invent(entity_type, rng)
        pools = [pool for pool in (self._seen[entity_type], self._listed[entity_type]) if pool]
        return rng.choice(rng.choice(pools))

    def swap(self, annotation: Annotation, rng: random.Random) -> Annotation:
        """The same sentence and labels about other things. A repeated name stays one name."""
        rename_families = rng.random() < 0.4
        families: dict[str, str] = defaultdict(lambda: _family(rng))
        replacements: dict[str, str] = {}
        text, position = "", 0
        entities = list(annotation.entities)
        for index, span in sorted(enumerate(annotation.entities), key=lambda item: item[1].start):
            name = annotation.name(index)
            if name not in replacements:
                if rename_families and span.type == "MODEL" and (family := _FAMILY.match(name)):
                    # "Foo 2" and "Foo-Chat" stay kin, which is often the clue to their relation.
                    replacements[name] = families[family[0].lower()] + name[family.end() :]
                elif rng.random() < _SWAP_RATES.get(span.type, 0):
                    replacements[name] = self.draw(span.type, rng)
                else:
                    replacements[name] = name
            text += annotation.text[position : span.start]
            entities[index] = Span(len(text), len(text) + len(replacements[name]), span.type)
            text += replacements[name]
            position = span.end
        return Annotation(text + annotation.text[position:], tuple(entities), annotation.relations)


def _invent(entity_type: str, rng: random.Random) -> str:
    if entity_type == "MODEL":
        parts = [rng.choice(_PARTS[part]) for part in ("versions", "sizes", "variants") if rng.random() < 0.35]
        return rng.choice("-- ").join([_family(rng), *parts])
    if entity_type == "DATE":
        year, month, day = rng.randint(2008, 2029), rng.choice(calendar.month_name[1:]), rng.randint(1, 28)
        forms = [f"{year}", f"{month} {year}", f"{month} {day}, {year}", f"{day} {month} {year}", month]
        return rng.choices(forms, [4, 4, 2, 1, 1])[0]
    return _word(rng) + rng.choice(_PARTS[f"{entity_type.lower()}_endings"])


def _family(rng: random.Random) -> str:
    word = _word(rng)
    acronym = "".join(rng.choices("AABCDEEFGHIIKLLMMNOOPRSTUVX", k=rng.randint(3, 5)))
    prefix, ending = rng.choice(_PARTS["prefixes"]), rng.choice(_PARTS["model_endings"])
    forms = [word, word.upper(), acronym, word + ending, prefix + word, prefix + ending, f"{acronym}-{ending}"]
    return rng.choices(forms, [8, 1, 2, 3, 2, 1, 1])[0]


def _word(rng: random.Random) -> str:
    if rng.random() < 0.35:
        return rng.choice(_PARTS["words"])
    return "".join(
        rng.choice(_PARTS["onsets"]) + rng.choice(_PARTS["rhymes"]) for _ in range(rng.choice((2, 2, 2, 3)))
    ).title()

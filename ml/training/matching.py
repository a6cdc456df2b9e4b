"""Finding the graph's names in a sentence, exactly or by a guarded edit distance."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import Levenshtein

_SIMILARITY = 0.9
_SHORTEST_MISSPELT = 8
_LONGEST_NAME = 7  # words
_COMMON_NOUNS = ("TASK", "ARCH")
_WORD = re.compile(r"\w+(?:[-.](?!(?:based|like|style|powered|generated|licensed|backed|owned)\b)\w+)*\+*")


@dataclass(frozen=True, eq=False)
class Known:
    """An entity of the graph, with its accepted facts by predicate."""

    name: str
    type: str
    aliases: tuple[str, ...] = ()
    facts: Mapping[str, set[object]] = field(default_factory=dict)


@dataclass(frozen=True)
class Match:
    start: int
    end: int
    entities: set[Known]


class NameMatcher:
    def __init__(self, entities: Iterable[Known]) -> None:
        self._exact: dict[str, set[Known]] = defaultdict(set)
        self._alike: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for entity in entities:
            for name in (entity.name, *entity.aliases):
                self._exact[_fold(name.rpartition("/")[2] if entity.type == "MODEL" else name)].add(entity)
        for folded in self._exact:
            if len(folded) >= _SHORTEST_MISSPELT:
                self._alike[_guard(folded)].append(folded)

    def find(self, text: str) -> list[Match]:
        """The longest name at each place, from left to right."""
        words = list(_WORD.finditer(text))
        matches: list[Match] = []
        for first, word in enumerate(words):
            if matches and word.start() < matches[-1].end:
                continue
            for last in reversed(words[first : first + _LONGEST_NAME]):
                if entities := self._named(text[word.start() : last.end()]):
                    matches.append(Match(word.start(), last.end(), entities))
                    break
        return matches

    def _named(self, written: str) -> set[Known]:
        folded = _fold(written)
        found = self._exact.get(folded) or self._misspelt(folded)
        # In plain lower case, "bloom" and "command" are words.
        is_plain = written.islower() and not any(map(str.isdigit, written))
        return {entity for entity in found if entity.type in _COMMON_NOUNS or not (is_plain or written.isdigit())}

    def _misspelt(self, folded: str) -> set[Known]:
        if len(folded) < _SHORTEST_MISSPELT:
            return set()
        return {
            entity
            for name in self._alike.get(_guard(folded), ())
            if Levenshtein.ratio(name, folded) >= _SIMILARITY and _is_slip(name, folded)
            for entity in self._exact[name]
        }


def _fold(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name.casefold())


def _guard(folded: str) -> tuple[str, ...]:
    """What a misspelling must keep: its ends, which carry "Code", "-T" or "+", and each number with its neighbours."""
    return folded[:2], folded[-2:], *re.findall(r"\D?\d[\d.]*\D?", folded)


def _is_slip(name: str, folded: str) -> bool:
    """One letter, or two swapped. A longer insertion is a variant such as "VL"."""
    return Levenshtein.distance(name, folded) == 1 or sorted(name) == sorted(folded)

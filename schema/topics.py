"""Tasks, datasets and architectures: names that prose wraps in words such as "the ... task"."""

import re

from llmkg.schema.spelling import fold, join, without_acronym, words
from llmkg.schema.tables import Row, index

_BRITISH_ISE = re.compile(r"(?<=[a-z]{3}i)s(?=ation|ing)")
_BRITISH_LETTERS = re.compile(r"(?<=model)l(?=ing)|(?<=label)l(?=ing)|(?<=dialog)ue")
_VERSION_MARKS = re.compile(r"(?<![a-z])v(?=\d)|(?<=\d)\.0\b")
_TASK_ENDINGS = frozenset(("task", "problem", "capability", "ability", "application"))
_DATASET_ENDINGS = frozenset(("dataset", "datasets", "benchmark", "benchmarks"))
_ARCHITECTURE_ENDINGS = frozenset(("architecture", "model", "based", "style", "language", "layer", "block"))


def _singular(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "is", "us")) else word


def _key(parts: list[str], endings: frozenset[str]) -> str:
    while len(parts) > 1 and parts[-1] in endings:
        parts.pop()
    return join(parts[1:] if len(parts) > 1 and parts[0] == "the" else parts)


def _common_words(name: str) -> list[str]:
    american = _BRITISH_ISE.sub("z", _BRITISH_LETTERS.sub("", fold(without_acronym(name))))
    return [_singular(word) for word in words(american)]


def task_key(name: str) -> str:
    return _key(_common_words(name), _TASK_ENDINGS)


def architecture_key(name: str) -> str:
    return _key(_common_words(name), _ARCHITECTURE_ENDINGS)


def dataset_key(name: str) -> str:
    return _key(words(_VERSION_MARKS.sub("", fold(without_acronym(name)))), _DATASET_ENDINGS)


def find_task(name: str) -> Row | None:
    return index("tasks", task_key).get(task_key(name))


def find_architecture(name: str) -> Row | None:
    return index("architectures", architecture_key).get(architecture_key(name))


def find_dataset(name: str) -> Row | None:
    return index("datasets", dataset_key).get(dataset_key(name))

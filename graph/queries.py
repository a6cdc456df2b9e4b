"""Saved queries: one `.cypher` file each, whose opening comments describe it.

    // The title
    // Any number of lines of description.
    // :param model => "Llama 2"
    MATCH ...

Each `:param` line gives an example in JSON, and is also the command that sets it in Neo4j Browser.
"""

import json
import os
import re
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from llmkg import cypher
from llmkg.graph.server.home import Home
from llmkg.schema.errors import LlmkgError

BUILT_IN = Path(cypher.__file__).parent
_PARAMETER = re.compile(r":param\s+(\w+)\s*=>\s*(.+)")


class SavedQuery(NamedTuple):
    name: str
    title: str
    description: str
    examples: dict[str, object]
    text: str
    built_in: bool


def saved_query(name: str) -> SavedQuery:
    """One of the package's own queries, which no file of the user's can replace."""
    return read_query(BUILT_IN / f"{name}.cypher")


def query_files() -> dict[str, Path]:
    """Every query by name. The user's, in LLMKG_QUERIES or LLMKG_HOME/queries, replace ours of the same name."""
    own = Path(os.environ.get("LLMKG_QUERIES") or Home.from_environment().path / "queries").expanduser()
    return dict(sorted({path.stem: path for folder in (BUILT_IN, own) for path in folder.glob("*.cypher")}.items()))


def read_query(path: Path) -> SavedQuery:
    try:
        text = path.read_text(encoding="utf-8-sig").strip()
    except UnicodeDecodeError:
        raise LlmkgError(f"{path} is not UTF-8 text.") from None
    prose, examples = [], {}
    for line in takewhile(lambda line: line.startswith("//"), text.split("\n")):
        comment = line.removeprefix("//").strip()
        if parameter := _PARAMETER.fullmatch(comment):
            try:
                examples[parameter[1]] = json.loads(parameter[2])
            except ValueError:
                raise LlmkgError(
                    f'{path}: write the example of {parameter[1]} as JSON, such as "Llama 2" or 7.'
                ) from None
        else:
            prose.append(comment)
    title, *description = prose or [path.stem]
    return SavedQuery(path.stem, title, " ".join(description), examples, text, path.parent == BUILT_IN)

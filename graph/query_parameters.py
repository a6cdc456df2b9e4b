"""Turns the KEY=VALUE texts of the command line into a query's parameters."""

import json
from collections.abc import Mapping

from llmkg.graph.connection import Graph
from llmkg.graph.lookup import find_entity
from llmkg.schema.vocabulary import Kind

_KINDS = {kind.lower(): kind for kind in Kind}
_OWN_SPELLING = """
MATCH (alias:Alias {entity: $id})
WHERE NOT EXISTS {
    MATCH (other:Alias {text: alias.text}) WHERE other.entity <> $id AND split(other.entity, ':')[0] = $kind
}
RETURN alias.text AS text LIMIT 1
"""


def typed(text: str, example: object = None) -> object:
    """A value of the example's type, or ValueError. With no example it is JSON, or else the text itself."""
    if isinstance(example, str):
        return text
    try:
        value = json.loads(text)
    except ValueError:
        value = text
    if type(example) is int and isinstance(value, str):
        from llmkg.schema.sizes import parse_size

        value = parse_size(text)
    if type(example) in (int, float):
        if not isinstance(value, int | float) or isinstance(value, bool) or not abs(value) < 2**63:
            raise ValueError("give a number, such as 90 or 8B")
    elif example is not None and type(value) is not type(example):
        raise ValueError(f"give a value like {json.dumps(example)}")
    return value


def with_entities_found(graph: Graph, parameters: Mapping[str, object]) -> dict[str, object]:
    """Replace a `model`, an `organization` and the like by a spelling that finds just that entity in plain Cypher.

    Cypher alone cannot parse a name, suggest another, or refuse one that namesakes share.
    """
    found = dict(parameters)
    for key, name in parameters.items():
        if key in _KINDS and isinstance(name, str):
            entity = find_entity(graph, name, _KINDS[key])
            spellings = graph.read(_OWN_SPELLING, id=entity.id, kind=entity.kind.value)
            found[key] = spellings[0]["text"] if spellings else entity.name
    return found

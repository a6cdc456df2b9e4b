"""The graph as rows."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from llmkg.graph.subgraph import Subgraph

_QUALIFIERS = ("score", "date", "estimated", "inherited_from")


def fact_rows(entities: Iterable[dict[str, Any]]) -> Iterator[dict[str, object]]:
    """One row for each fact, whatever its status, with all its sources and its best quote."""
    for entity in entities:
        for fact in entity["facts"]:
            best = fact["evidence"][0]
            yield {
                "name": entity["name"],
                "kind": entity["kind"],
                **{column: fact[column] for column in ("predicate", "value", "status", "confidence")},
                "derivation": fact.get("kind"),
                **{column: fact.get(column) for column in _QUALIFIERS},
                "sources": list(dict.fromkeys(claim["source"] for claim in fact["evidence"])),
                **{column: best.get(column) for column in ("extractor", "page", "quote")},
            }


def triples(subgraph: Subgraph) -> Iterator[tuple[str, str, str]]:
    """Accepted facts between entities. Entities that share a name have their id after it, so that they stay two."""
    entities = [node for node in subgraph.nodes if node.kind != "Source"]
    uses = Counter(node.name for node in entities)
    labels = {node.id: node.name if uses[node.name] == 1 else f"{node.name} [{node.id}]" for node in entities}
    for edge in subgraph.edges:
        if edge.tail in labels:
            yield labels[edge.head], edge.type.lower(), labels[edge.tail]

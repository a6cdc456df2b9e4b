"""Entities and their accepted facts as plain nodes and edges, for exports and drawings."""

from typing import Any, NamedTuple

from neo4j import ManagedTransaction

from llmkg.graph.connection import Graph


class Node(NamedTuple):
    id: str
    kind: str
    name: str
    properties: dict[str, Any]


class Edge(NamedTuple):
    head: str
    type: str
    tail: str
    properties: dict[str, Any]


class Subgraph(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]


_NODES = "RETURN node {.*, embedding: null} ORDER BY node.name, node.llmkg_id"
_EDGES = """
MATCH (node)-[fact]->(tail:Entity|Source) WHERE fact.llmkg_id IS NOT NULL
RETURN node.llmkg_id, type(fact), tail.llmkg_id, properties(fact), CASE WHEN tail:Source THEN tail {.uri, .title} END
ORDER BY node.name, node.llmkg_id, type(fact), tail.llmkg_id
"""


def read_subgraph(graph: Graph, ids: list[str] | None = None) -> Subgraph:
    """These entities and the facts between them. With no ids: all of them, and the papers that introduce them."""
    if ids is None:
        chosen = "MATCH (node:Entity) WHERE node.llmkg_id IS NOT NULL"
    else:
        chosen = "MATCH (node:Entity) WHERE node.llmkg_id IN $ids"

    def work(transaction: ManagedTransaction) -> Subgraph:
        nodes = {
            row["llmkg_id"]: Node(row["llmkg_id"], row["llmkg_id"].partition(":")[0], row["name"], _shown(row))
            for row in transaction.run(f"{chosen} {_NODES}", ids=ids).value()
        }
        edges = []
        for head, name, tail, fact, paper in transaction.run(f"{chosen} {_EDGES}", ids=ids):
            if paper and ids is None:
                nodes[tail] = Node(tail, "Source", paper["title"] or paper["uri"], {"uri": paper["uri"]})
            if head in nodes and tail in nodes:
                edges.append(Edge(head, name, tail, _shown(fact)))
        return Subgraph(list(nodes.values()), edges)

    return graph.snapshot(work)


def _shown(stored: dict[str, Any]) -> dict[str, Any]:
    return {
        key: value if isinstance(value, str | int | float | list) else str(value)
        for key, value in sorted(stored.items())
        if value not in (None, []) and key not in ("llmkg_id", "name")
    }

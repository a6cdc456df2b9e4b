"""Batched Cypher, with labels, keys and indexes taken from the neomodel classes."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from neo4j import ManagedTransaction

from llmkg.schema import nodes
from llmkg.schema.vocabulary import Kind, Predicate

Row = dict[str, Any]
NodeClass = type[nodes.Node]

_ROWS_A_MESSAGE = 10_000


def class_of(kind: Kind) -> NodeClass:
    node_class: NodeClass = getattr(nodes, kind)
    return node_class


def unwind(transaction: ManagedTransaction, query: str, rows: Collection[Any]) -> list[list[Any]]:
    """Run `query` for each `row`, and return the values of its records."""
    results: list[list[Any]] = []
    remaining = iter(rows)
    while chunk := list(islice(remaining, _ROWS_A_MESSAGE)):
        results += transaction.run(f"UNWIND $rows AS row {query}", rows=chunk).values()
    return results


def match(variable: str, node_class: NodeClass, identifier: str) -> str:
    """With a hint, since a plan made from an almost empty graph's statistics may scan."""
    node = f"{variable}:{_keyed_label(node_class)}"
    return f"MATCH ({node} {{llmkg_id: {identifier}}}) USING INDEX SEEK {node}(llmkg_id)"


def create(transaction: ManagedTransaction, node_class: NodeClass, rows: Collection[Row]) -> None:
    unwind(transaction, f"CREATE (node:{':'.join(node_class.inherited_labels())}) SET node = row", rows)


def upsert(transaction: ManagedTransaction, node_class: NodeClass, rows: Collection[Row]) -> None:
    """A null in a row removes that property; properties that a row lacks stay."""
    merge = f"MERGE (node:{_keyed_label(node_class)} {{llmkg_id: row.llmkg_id}})"
    unwind(transaction, f"{merge} SET node:{node_class.__label__}, node += row", rows)


def delete(transaction: ManagedTransaction, node_class: NodeClass, identifiers: Collection[str]) -> None:
    unwind(transaction, f"{match('node', node_class, 'row')} DETACH DELETE node", identifiers)


def _relationships() -> dict[Predicate, tuple[str, NodeClass]]:
    return {
        Predicate(name): (declared.definition["relation_type"], getattr(nodes, declared._raw_class))
        for kind in Kind
        for name, declared in class_of(kind).defined_properties(aliases=False, properties=False).items()
    }


RELATIONSHIPS = _relationships()
"""The type of each predicate's relationship, and the class at its tail."""


def schema_statements() -> Iterator[tuple[str, str]]:
    """The name and Cypher of each constraint and index. They carry neomodel's own names."""
    for node_class in _descendants(nodes.Node):
        label = node_class.__label__
        for name, declared in node_class.defined_properties(aliases=False, rels=False).items():
            target = f"IF NOT EXISTS FOR (node:{label})"
            if declared.unique_index and label == _keyed_label(node_class):
                title = f"constraint_unique_{label}_{name}"
                yield title, f"CREATE CONSTRAINT {title} {target} REQUIRE node.{name} IS UNIQUE"
            elif declared.index:
                title = f"index_{label}_{name}"
                yield title, f"CREATE INDEX {title} {target} ON (node.{name})"


def _descendants(node_class: NodeClass) -> Iterator[NodeClass]:
    for subclass in node_class.__subclasses__():
        yield subclass
        yield from _descendants(subclass)


def _keyed_label(node_class: NodeClass) -> str:
    return str(node_class.inherited_labels()[-1])

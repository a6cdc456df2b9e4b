"""Vectors in Neo4j: one set at a time, replaced whole."""

from dataclasses import dataclass
from typing import NamedTuple

from neo4j import ManagedTransaction

from llmkg.embed.models import Floats, Metric
from llmkg.graph.connection import Graph
from llmkg.graph.queries import saved_query
from llmkg.schema.vocabulary import SIGNATURES, Kind

INDEX = "vector_index_Entity_embedding"
VALUE_RELATIONS = ("open_source", "size_class", "year")
KIND_RELATION = "kind"
"""The one triple of an entity that has no fact."""
ENDS: dict[str, tuple[str, str]] = {
    **{predicate.value: (head.value, tail.value) for predicate, (head, tail) in SIGNATURES.items()},
    **{relation: (Kind.MODEL.value, relation) for relation in VALUE_RELATIONS},
}
"""The kinds at each relation's head and tail. An id begins with its kind and a colon."""

_ENTITY_KINDS = frozenset(Kind)
_ROWS_A_MESSAGE = 5_000


class Triple(NamedTuple):
    head: str
    relation: str
    tail: str


@dataclass(frozen=True)
class VectorSet:
    model: str
    metric: Metric
    dim: int
    revision: int
    """Of the graph, when its triples were read."""
    entities: int
    triples: int


def kind_in(identifier: str) -> str:
    return identifier.partition(":")[0]


def is_value(kind_or_id: str) -> bool:
    """Whether this is a tail such as `year:2023`, which is no entity."""
    return kind_in(kind_or_id) not in _ENTITY_KINDS


def label_of(kind_or_id: str) -> str:
    return "ValueVector" if is_value(kind_or_id) else "Entity"


def read_revision(transaction: ManagedTransaction) -> int:
    revisions = transaction.run("MATCH (state:GraphState {llmkg_id: 'graph'}) RETURN state.revision").value()
    return int(revisions[0]) if revisions else 0


def read_triples(transaction: ManagedTransaction, heads: list[str] | None = None) -> list[Triple]:
    """Sorted, so that equal graphs give equal vectors."""
    # One record for all the rows spares the driver most of its work.
    query = f"CALL () {{\n{saved_query('triples').text}\n}} RETURN collect([head, relation, tail])"
    return sorted(map(Triple._make, transaction.run(query, heads=heads).value()[0]))


def read_set(transaction: ManagedTransaction) -> tuple[VectorSet | None, object]:
    """The stored set, and a stamp that differs from every other set's."""
    found = transaction.run("MATCH (vectors:VectorSet {llmkg_id: 'vectors'}) RETURN properties(vectors)").value()
    if not found:
        return None, None
    return VectorSet(**{field: found[0][field] for field in VectorSet.__dataclass_fields__}), found[0]["trained"]


def write_set(
    graph: Graph, vector_set: VectorSet, points: dict[str, Floats], relations: dict[str, tuple[Floats, Floats]]
) -> None:
    """Replace every stored vector in one transaction."""
    entities = [[key, vector.tolist()] for key, vector in points.items() if not is_value(key)]
    values = [
        {"llmkg_id": key, "name": key.partition(":")[2], "embedding": vector.tolist()}
        for key, vector in points.items()
        if kind_in(key) in VALUE_RELATIONS
    ]
    links = [
        {
            "llmkg_id": name,
            "head_kind": ENDS[name][0],
            "tail_kind": ENDS[name][1],
            "forward": forward.tolist(),
            "inverse": inverse.tolist(),
        }
        for name, (forward, inverse) in relations.items()
        if name in ENDS
    ]

    def replace(transaction: ManagedTransaction) -> None:
        def run(query: str, **parameters: object) -> None:
            transaction.run(query, parameters).consume()

        run("MATCH (state:GraphState {llmkg_id: 'graph'}) SET state.revision = state.revision")  # the writers' lock
        run("MATCH (old:VectorSet|RelationVector|ValueVector) WHERE old.llmkg_id IS NOT NULL DELETE old")
        run("MATCH (entity:Entity) WHERE entity.llmkg_id IS NOT NULL REMOVE entity.embedding")
        for start in range(0, len(entities), _ROWS_A_MESSAGE):
            run(
                "UNWIND $rows AS row MATCH (entity:Entity {llmkg_id: row[0]}) "
                "CALL db.create.setNodeVectorProperty(entity, 'embedding', row[1])",
                rows=entities[start : start + _ROWS_A_MESSAGE],
            )
        run("UNWIND $rows AS row CREATE (value:ValueVector) SET value = row", rows=values)
        run("UNWIND $rows AS row CREATE (relation:RelationVector) SET relation = row", rows=links)
        run(
            "CREATE (vectors:VectorSet {llmkg_id: 'vectors', trained: datetime.realtime()}) SET vectors += $fields",
            fields=vars(vector_set),
        )

    graph.write(replace)
    _ensure_index(graph, vector_set.dim)


def _ensure_index(graph: Graph, dim: int) -> None:
    """An index has a fixed dimension, and ignores vectors of any other."""
    query = "SHOW VECTOR INDEXES YIELD name, options WHERE name = $name RETURN options.indexConfig AS config"
    if [row["config"]["vector.dimensions"] for row in graph.read(query, name=INDEX)] == [dim]:
        return
    create = f"""
        CREATE VECTOR INDEX {INDEX} IF NOT EXISTS FOR (entity:Entity) ON entity.embedding
        OPTIONS {{indexConfig: {{`vector.dimensions`: {dim:d}, `vector.similarity_function`: 'cosine'}}}}
    """
    graph.write(lambda transaction: transaction.run(f"DROP INDEX {INDEX} IF EXISTS").consume())
    graph.write(lambda transaction: transaction.run(create).consume())
    graph.read("CALL db.awaitIndex($name, 3600)", name=INDEX)

"""Reads entities with their facts and the evidence for each."""

from collections.abc import Iterator
from typing import Any

from llmkg.graph.connection import Graph
from llmkg.schema.vocabulary import Status

_ENTITIES_A_READ = 500
_QUALIFIERS = ("kind", "score", "date", "estimated", "inherited_from")
_EVIDENCE = ("source", "extractor", "quote", "page", "row", "start", "end")
_STATUS_ORDER = {status.value: rank for rank, status in enumerate(Status)}

_DESCRIBE = """
UNWIND $ids AS id
MATCH (entity:Entity {llmkg_id: id})
RETURN id, entity.name AS name, entity.aliases AS aliases, COLLECT {
    MATCH (fact:Fact {subject: id})
    OPTIONAL MATCH (other:Entity {llmkg_id: fact.object})
    RETURN [fact.predicate, coalesce(other.name, fact.value), fact.status, fact.confidence,
        [fact.kind, fact.score, toString(fact.date), fact.estimated, fact.inherited_from],
        COLLECT {
            UNWIND fact.claims AS claim_id
            MATCH (claim:Claim {llmkg_id: claim_id})
            RETURN [claim.uri, claim.extractor, claim.quote, claim.page, claim.row, claim.start, claim.end]
        }]
} AS facts
"""
_REFERRERS = """
MATCH (:Entity {llmkg_id: $id})<-[link]-(other:Entity)
WITH toLower(type(link)) AS predicate, other ORDER BY COUNT { (other)--() } DESC, other.name
RETURN predicate, count(other) AS count, collect(other.name)[..$limit] AS names ORDER BY predicate
"""


def describe(graph: Graph, entity_id: str) -> dict[str, Any]:
    return _describe(graph, [entity_id])[0]


def all_entities(graph: Graph) -> Iterator[dict[str, Any]]:
    """Sorted by name, then kind."""
    query = "MATCH (entity:Entity) WHERE entity.llmkg_id IS NOT NULL RETURN entity.name AS name, entity.llmkg_id AS id"
    ids = [row["id"] for row in sorted(graph.read(query), key=lambda row: (row["name"], row["id"]))]
    for start in range(0, len(ids), _ENTITIES_A_READ):
        yield from _describe(graph, ids[start : start + _ENTITIES_A_READ])


def referrers(graph: Graph, entity_id: str, limit: int) -> list[dict[str, Any]]:
    """For each relationship that points at the entity: how many do, and the best connected of them."""
    return graph.read(_REFERRERS, id=entity_id, limit=limit)


def totals(graph: Graph) -> dict[str, Any]:
    return graph.read("""
        RETURN COUNT { (model:Model) WHERE model.llmkg_id IS NOT NULL } AS models,
            COUNT { (model:Model) WHERE model.llmkg_id IS NOT NULL AND model.embedding IS NOT NULL } AS models_embedded,
            COUNT { (maker:Organization) WHERE maker.llmkg_id IS NOT NULL } AS organizations,
            COUNT { (fact:Fact {status: 'accepted'}) WHERE fact.llmkg_id IS NOT NULL } AS facts
    """)[0]


def _describe(graph: Graph, ids: list[str]) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "kind": identifier.partition(":")[0],
            "aliases": aliases,
            "facts": sorted((_fact(*fact) for fact in facts), key=_fact_order),
        }
        for identifier, name, aliases, facts in graph.snapshot(lambda tx: tx.run(_DESCRIBE, ids=ids).values())
    ]


def _fact(
    predicate: str, value: object, status: str, confidence: float, qualifiers: list[Any], evidence: list[list[Any]]
) -> dict[str, Any]:
    return {
        "predicate": predicate,
        "value": value,
        "status": status,
        "confidence": confidence,
        **{name: item for name, item in zip(_QUALIFIERS, qualifiers, strict=True) if item is not None},
        "evidence": [
            {name: item for name, item in zip(_EVIDENCE, claim, strict=True) if item is not None or name == "page"}
            for claim in evidence
        ],
    }


def _fact_order(fact: dict[str, Any]) -> tuple[object, ...]:
    return fact["predicate"], _STATUS_ORDER[fact["status"]], str(fact["value"]), str(fact["evidence"][:1])

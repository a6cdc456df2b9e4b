"""Withholds commercial use from a model that inherits weights from one that forbids it."""

from collections.abc import Collection
from typing import NamedTuple

from neo4j import ManagedTransaction

from llmkg.graph.digests import digest
from llmkg.graph.store import statements
from llmkg.graph.store.statements import Row, unwind
from llmkg.schema import nodes
from llmkg.schema.vocabulary import WITHOUT_WEIGHTS, Predicate, Status

_HEIRS = """
MATCH (seed:Entity) WHERE seed.llmkg_id IN $ids
MATCH (seed)<-[:BASED_ON|VARIANT_OF*0..]-(heir) WHERE heir.llmkg_id IS NOT NULL
RETURN DISTINCT heir.llmkg_id
"""
_ANCESTRY = """
MATCH (heir:Entity) WHERE heir.llmkg_id IN $ids
MATCH (heir)-[:BASED_ON|VARIANT_OF*0..]->(model) WHERE model.llmkg_id IS NOT NULL
WITH DISTINCT model
RETURN model.llmkg_id,
    [(model)-[link:BASED_ON]->(base) WHERE base.llmkg_id IS NOT NULL | [base.llmkg_id, link.kind]],
    head([(model)-[:VARIANT_OF]->(family) | family.llmkg_id]),
    COLLECT { MATCH (fact:Fact {subject: model.llmkg_id}) USING INDEX SEEK fact:Fact(subject)
              WHERE fact.predicate = 'commercial_use' AND (fact.status = 'accepted' OR fact.overruled)
              RETURN properties(fact) },
    model.name
"""
_SLOT = "restriction"


class _Model(NamedTuple):
    bases: list[tuple[str, str | None]]
    family: str | None
    facts: list[Row]
    name: str

    @property
    def own(self) -> Row | None:
        return next((fact for fact in self.facts if fact["slot"] != _SLOT), None)

    @property
    def restriction(self) -> Row | None:
        return next((fact for fact in self.facts if fact["slot"] == _SLOT), None)


def apply_restrictions(transaction: ManagedTransaction, seeds: Collection[str]) -> None:
    """`seeds` are the models whose name, lineage or own terms have changed."""
    if not seeds:
        return
    # Despite DISTINCT, Neo4j 2026.08 repeats a node that it reaches from several seeds.
    heirs = list(set(transaction.run(_HEIRS, ids=list(seeds)).value()))
    models = {identifier: _Model(*rest) for identifier, *rest in transaction.run(_ANCESTRY, ids=heirs).values()}
    lifted, imposed, permissions, properties = [], [], [], []
    for identifier in heirs:
        model = models[identifier]
        own, stored = model.own, model.restriction
        forbidder = None if own and own["value"] is False else _nearest_forbidder(identifier, models)
        if not forbidder and not stored:
            continue
        if stored:
            lifted.append(stored["llmkg_id"])
        if forbidder:
            imposed.append(_restriction(identifier, forbidder))
        if own and own["value"] is True:
            status = Status.DISPUTED if forbidder else Status.ACCEPTED
            permissions.append(
                {"llmkg_id": own["llmkg_id"], "status": status.value, "overruled": bool(forbidder) or None}
            )
        properties.append([identifier, False if forbidder else own and own["value"]])
    statements.delete(transaction, nodes.Fact, lifted)
    statements.create(transaction, nodes.Fact, imposed)
    statements.upsert(transaction, nodes.Fact, permissions)
    query = f"{statements.match('model', nodes.Entity, 'row[0]')} SET model.commercial_use = row[1]"
    unwind(transaction, query, properties)


def _nearest_forbidder(heir: str, models: dict[str, _Model]) -> _Model | None:
    seen, generation = {heir}, [heir]
    while generation:
        generation = sorted({base for child in generation for base in _weight_bases(child, models)} - seen)
        seen.update(generation)
        for ancestor in generation:
            if (own := models[ancestor].own) and own["value"] is False:
                return models[ancestor]
    return None


def _weight_bases(identifier: str, models: dict[str, _Model]) -> list[str]:
    """A variant that names no base of its own has its family's."""
    model, visited = models[identifier], {identifier}
    while not model.bases and model.family and model.family not in visited:
        visited.add(model.family)
        model = models[model.family]
    return [base for base, kind in model.bases if kind not in WITHOUT_WEIGHTS]


def _restriction(heir: str, forbidder: _Model) -> Row:
    assert forbidder.own
    return {
        "llmkg_id": digest(_SLOT, heir),
        "slot": _SLOT,
        "subject": heir,
        "predicate": Predicate.COMMERCIAL_USE.value,
        "value": False,
        "status": Status.ACCEPTED.value,
        "confidence": forbidder.own["confidence"],
        "claims": forbidder.own["claims"],
        "inherited_from": forbidder.name,
    }

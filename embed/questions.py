"""Answers from the stored vectors. They are guesses, and nothing here writes them to the graph."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from neo4j import ManagedTransaction

from llmkg.embed.models import MODELS, Floats, paired_scores
from llmkg.embed.store import ENDS, KIND_RELATION, VectorSet, is_value, label_of, read_revision, read_set, read_triples
from llmkg.graph.connection import Graph
from llmkg.graph.lookup import Entity, find_entity
from llmkg.schema.errors import LlmkgError, UnknownEntityError
from llmkg.schema.vocabulary import Kind

Row = dict[str, object]


class Answers(NamedTuple):
    rows: list[Row]
    graph_changed: bool
    """The vectors were trained on an earlier state of the graph."""


class Points(NamedTuple):
    ids: list[str]
    names: list[str]
    vectors: Floats


def similar(graph: Graph, name: str, kind: Kind | None = None, top: int = 10) -> Answers:
    """The nearest entities of the same kind by cosine, with the facts that each shares."""
    entity = find_entity(graph, name, kind)

    def answer(transaction: ManagedTransaction, _: VectorSet) -> list[Row]:
        _vector_of(transaction, entity.id, entity.name)
        nearest = transaction.run(_NEAREST, id=entity.id, prefix=f"{entity.kind}:", top=top).values()
        traits = _traits(transaction, [entity.id, *(identifier for identifier, _, _ in nearest)])
        return [
            {
                "name": other,
                "score": round(score, 4),
                "shared": sorted(text for key, text in traits[identifier].items() if key in traits[entity.id]),
            }
            for identifier, other, score in nearest
        ]

    return _from_one_set(graph, answer)


def predict(graph: Graph, name: str, relation: str, head: bool = False, cosine: bool = False, top: int = 10) -> Answers:
    """The likeliest tails of (name, relation, ?), or with `head` the likeliest heads of (?, relation, name)."""
    relation = relation.strip().lower().replace("-", "_").replace(" ", "_")
    if relation not in ENDS:
        raise LlmkgError(f"No such relation: {relation}. Choose from {', '.join(sorted(ENDS))}.")
    given_kind, wanted_kind = ENDS[relation][::-1] if head else ENDS[relation]
    if is_value(given_kind):
        given, given_name = f"{given_kind}:{name}", name
    else:
        given, given_name, _ = _find_end(graph, name, relation, head)

    def answer(transaction: ManagedTransaction, vector_set: VectorSet) -> list[Row]:
        links = transaction.run(_RELATION, relation=relation, head=head).value()
        if not links:
            raise LlmkgError(f"The vectors saw no {relation} fact. Load some, then run `llmkg embed`.")
        if is_value(given) and given not in (values := read_points(transaction, given_kind)).ids:
            raise LlmkgError(f"No such {relation}: {name}. Choose from {', '.join(values.names)}.")
        anchor = _vector_of(transaction, given, given_name)
        query = MODELS[vector_set.model].queries(anchor, np.array(links[0], np.float32))
        ids, names, vectors = read_points(transaction, wanted_kind)
        if not ids:
            return []
        if cosine:
            scores = vectors @ query / (np.linalg.norm(vectors, axis=1) * np.linalg.norm(query))
        else:
            scores = paired_scores(vector_set.metric, query, vectors)
        best = [index for index in np.argsort(-scores, kind="stable") if ids[index] != given][:top]
        facts = set(read_triples(transaction, [ids[index] for index in best] if head else [given]))
        return [
            {
                "name": names[index],
                "score": round(float(scores[index]), 4),
                "known": ((ids[index], relation, given) if head else (given, relation, ids[index])) in facts,
            }
            for index in best
        ]

    return _from_one_set(graph, answer)


def read_points(transaction: ManagedTransaction, kind: str) -> Points:
    """Everything of one kind that has a vector."""
    query = f"""
        MATCH (node:{label_of(kind)}) WHERE node.llmkg_id STARTS WITH $prefix AND node.embedding IS NOT NULL
        WITH node ORDER BY node.llmkg_id
        RETURN collect(node.llmkg_id), collect(node.name), collect(node.embedding)
    """
    ids, names, vectors = transaction.run(query, prefix=f"{kind}:").values()[0]
    return Points(ids, names, np.array(vectors, np.float32))


_RELATION = """
MATCH (relation:RelationVector {llmkg_id: $relation})
RETURN CASE WHEN $head THEN relation.inverse ELSE relation.forward END
"""
_NEAREST = """
MATCH (entity:Entity {llmkg_id: $id})
MATCH (other:Entity) WHERE other.llmkg_id STARTS WITH $prefix AND other.embedding IS NOT NULL AND other <> entity
RETURN other.llmkg_id, other.name AS name, 2 * vector.similarity.cosine(entity.embedding, other.embedding) - 1 AS score
ORDER BY score DESC, name LIMIT $top
"""
_INCOMING = """
MATCH (tail:Entity)<-[fact]-(head:Entity) WHERE tail.llmkg_id IN $ids AND fact.llmkg_id IS NOT NULL
WITH head, toLower(type(fact)) AS relation, collect(tail.llmkg_id) AS tails WHERE size(tails) > 1
RETURN head.llmkg_id, head.name, relation, tails
"""


def _find_end(graph: Graph, name: str, relation: str, head: bool) -> Entity:
    try:
        return find_entity(graph, name, Kind(ENDS[relation][head]))
    except UnknownEntityError as error:
        try:
            entity = find_entity(graph, name)
        except UnknownEntityError:
            raise error from None
    head_kind, tail_kind = ENDS[relation]
    hint = f" Ask {'without' if head else 'with'} --head." if entity.kind in ENDS[relation] else ""
    raise LlmkgError(
        f"{relation} leads from {head_kind} to {tail_kind}, and {entity.name} is of kind {entity.kind}.{hint}"
    )


def _from_one_set(graph: Graph, answer: Callable[[ManagedTransaction, VectorSet], list[Row]]) -> Answers:
    def work(transaction: ManagedTransaction) -> Answers:
        while True:  # a read sees others' commits at once, so start again if a new set arrived meanwhile
            vector_set, stamp = read_set(transaction)
            if vector_set is None:
                raise LlmkgError("The graph is not embedded yet. Run `llmkg embed`.")
            try:
                rows = answer(transaction, vector_set)
            except ValueError:  # vectors of two lengths
                if read_set(transaction)[1] == stamp:
                    raise
                continue
            if read_set(transaction)[1] == stamp:
                return Answers(rows, read_revision(transaction) != vector_set.revision)

    return graph.snapshot(work)


def _vector_of(transaction: ManagedTransaction, identifier: str, name: str) -> Floats:
    query = f"MATCH (node:{label_of(identifier)} {{llmkg_id: $id}}) RETURN node.embedding"
    vectors = transaction.run(query, id=identifier).value()
    if not vectors or vectors[0] is None:
        raise LlmkgError(f"{name} is not embedded yet. Run `llmkg embed`.")
    return np.array(vectors[0], np.float32)


def _traits(transaction: ManagedTransaction, ids: list[str]) -> dict[str, dict[tuple[str, ...], str]]:
    """The facts at either end of each entity, and how to say them."""
    triples = [triple for triple in read_triples(transaction, ids) if triple.relation != KIND_RELATION]
    query = "MATCH (entity:Entity) WHERE entity.llmkg_id IN $ids RETURN entity.llmkg_id AS id, entity.name AS name"
    names = {row["id"]: row["name"] for row in transaction.run(query, ids=[triple.tail for triple in triples])}
    traits: dict[str, dict[tuple[str, ...], str]] = {identifier: {} for identifier in ids}
    for head, relation, tail in triples:
        traits[head]["to", relation, tail] = f"{relation} {names.get(tail, tail.partition(':')[2])}"
    for head, name, relation, tails in transaction.run(_INCOMING, ids=ids):
        for tail in tails:
            traits[tail]["from", relation, head] = f"{name} {relation} both"
    return traits

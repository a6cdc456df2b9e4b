"""Chooses the entities that a picture shows."""

from typing import Any

from llmkg.graph.connection import Graph

_NEIGHBOURS = """
MATCH (:Entity {llmkg_id: $id})--(other:Entity) WHERE other.llmkg_id IS NOT NULL
WITH DISTINCT other
RETURN other.llmkg_id AS id ORDER BY COUNT { (other)--() } DESC, id
"""
_RELATIVES = """
MATCH (model:Entity {llmkg_id: $id})
CALL (model) {
    MATCH path = SHORTEST 1 (model)-[:BASED_ON|VARIANT_OF|SUCCEEDS]->+(other) RETURN other, 0 AS side, path
    UNION MATCH path = SHORTEST 1 (model)<-[:BASED_ON|VARIANT_OF]-+(other) RETURN other, 1 AS side, path
    UNION MATCH path = SHORTEST 1 (model)<-[:SUCCEEDS]-+(other) RETURN other, 1 AS side, path
}
WITH other, side, path WHERE other.llmkg_id IS NOT NULL
RETURN other.llmkg_id AS id ORDER BY side, length(path), COUNT { (other)--() } DESC, id
"""
_LINKED_MODELS = """
MATCH (:Entity {llmkg_id: $id})<-[:PART_OF*0..]-()<--(model:Model) RETURN DISTINCT model.llmkg_id AS id
"""
_DATED = """
MATCH (model:Model) WHERE model.llmkg_id IS NOT NULL AND model.released_precision <> 'year' AND model.params IS NOT NULL
RETURN model.llmkg_id AS id, model.name AS name, model.params AS params, model.params_estimated AS estimated,
    model.released AS released, model.open_source AS open_source
ORDER BY released, params DESC, id
"""


def neighbourhood(graph: Graph, entity_id: str) -> list[str]:
    """The entity, then its neighbours, best connected first."""
    return _ids(graph, _NEIGHBOURS, entity_id)


def relatives(graph: Graph, model_id: str) -> list[str]:
    """The model, its ancestors, then its variants, descendants and successors, nearest first."""
    return _ids(graph, _RELATIVES, model_id)


def linked_models(graph: Graph, entity_id: str) -> list[str]:
    """The models of an organization and its labs, or those with a task, dataset or licence."""
    return _ids(graph, _LINKED_MODELS, entity_id)[1:]


def dated_models(graph: Graph) -> list[dict[str, Any]]:
    """Every model with a known size and month of release, oldest first."""
    return [model | {"released": model["released"].to_native()} for model in graph.read(_DATED)]


def _ids(graph: Graph, query: str, entity_id: str) -> list[str]:
    return list(dict.fromkeys([entity_id, *(row["id"] for row in graph.read(query, id=entity_id))]))

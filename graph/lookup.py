"""Finds the entity that a user means by a name."""

from typing import NamedTuple

from llmkg.graph.connection import Graph
from llmkg.schema.errors import UnknownEntityError
from llmkg.schema.vocabulary import Kind

_SUGGESTIONS = 5
_CLOSE_ENOUGH = 0.7
_FIELDS = "entity.llmkg_id AS id, entity.name AS name, entity.aliases AS aliases"


class Entity(NamedTuple):
    id: str
    name: str
    kind: Kind


def alias_text(name: str) -> str:
    """A folding that a saved query can repeat in plain Cypher."""
    return name.lower().replace(" ", "").replace("-", "").replace("_", "")


def find_entity(graph: Graph, name: str, kind: Kind | None = None) -> Entity:
    """Where a model and an organization share a name, it is the model unless `kind` says otherwise."""
    name = name.strip().encode(errors="replace").decode()
    query = f"MATCH (alias:Alias {{text: $text}}) MATCH (entity:Entity {{llmkg_id: alias.entity}}) RETURN {_FIELDS}"
    found = _entities(graph, query, kind, text=alias_text(name))
    # The folding also joins "Llama 2 7B" with "Llama 27B", so only a known spelling is taken at once.
    candidates = (
        [entity for entity in found if entity.name == name]
        or [entity for entity, aliases in found.items() if name.lower() in map(str.lower, [entity.name, *aliases])]
        or _by_parsing(graph, name, kind, list(found))
    )
    if not candidates:
        raise UnknownEntityError(f"No such entity: {name}.{_suggestions(graph, name, kind)}")
    first_kind = min((entity.kind for entity in candidates), key=list(Kind).index)
    candidates = [entity for entity in candidates if entity.kind is first_kind]
    if len(candidates) > 1:
        choices = " or ".join(sorted(_distinct_name(entity, found.get(entity, [])) for entity in candidates))
        raise UnknownEntityError(f"{name} names several entities. Ask for {choices}.")
    return candidates[0]


def _entities(graph: Graph, query: str, kind: Kind | None, **parameters: object) -> dict[Entity, list[str]]:
    found = {
        Entity(row["id"], row["name"], Kind(row["id"].partition(":")[0])): row["aliases"]
        for row in graph.read(query, **parameters)
    }
    return {entity: aliases for entity, aliases in found.items() if kind in (None, entity.kind)}


def _by_parsing(graph: Graph, name: str, kind: Kind | None, folded_alike: list[Entity]) -> list[Entity]:
    from llmkg.graph.facts.usages import entity_id, group_of  # the alias tables are slow to load
    from llmkg.schema.model_names import parse_model
    from llmkg.schema.names import identify

    if not name or (folded_alike and not any(character.isdigit() for character in name)):
        return folded_alike
    keys = {each: identify(each, name).key for each in ([kind] if kind else Kind)}
    same_key = [
        entity
        for entity in folded_alike
        if entity.id.partition("@")[0] == entity_id(group_of(entity.kind, name), keys[entity.kind])
    ]
    if same_key or parse_model(name).owner:  # another account's model of this name is another model
        return same_key or folded_alike
    query = f"MATCH (entity:Entity) WHERE entity.llmkg_id IN $ids RETURN {_FIELDS}"
    ids = [entity_id(group_of(each, name), key) for each, key in keys.items()]
    return list(_entities(graph, query, kind, ids=ids))


def _distinct_name(entity: Entity, aliases: list[str]) -> str:
    return repr(next((alias for alias in aliases if alias.startswith(f"{entity.name} (")), entity.name))


def _suggestions(graph: Graph, name: str, kind: Kind | None) -> str:
    from Levenshtein import ratio

    query = """
        MATCH (entity:Entity) WHERE entity.llmkg_id STARTS WITH $prefix
        RETURN collect(entity.name) AS names
    """
    names = graph.read(query, prefix=f"{kind}:" if kind else "")[0]["names"]
    wanted = alias_text(name)
    scores = {known: ratio(wanted, alias_text(known), score_cutoff=_CLOSE_ENOUGH) for known in names}
    close = sorted(filter(scores.get, scores), key=lambda known: (-scores[known], known))[:_SUGGESTIONS]
    return f" Did you mean {', '.join(close)}?" if close else ""

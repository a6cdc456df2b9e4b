"""The user's corrections. Each is a source of its own, so undoing one is removing it."""

from dataclasses import replace
from time import time
from typing import Any

from llmkg.graph.connection import Graph
from llmkg.graph.digests import digest
from llmkg.graph.facts.renames import RENAMING, Rename
from llmkg.graph.facts.resolution import Resolution
from llmkg.graph.facts.usages import entity_id, group_of
from llmkg.graph.lookup import Entity, find_entity
from llmkg.graph.store.name_groups import NameGroups
from llmkg.graph.store.revise import NAMING_GROUP
from llmkg.graph.writer import Writer
from llmkg.schema.dates import parse_date
from llmkg.schema.errors import LlmkgError, UnknownEntityError
from llmkg.schema.names import identify, is_name
from llmkg.schema.places import country_name
from llmkg.schema.sizes import parse_size
from llmkg.schema.values import Claim, Document, Mention, Report, Revision, Value
from llmkg.schema.vocabulary import SIGNATURES, Access, Derivation, Kind, Predicate, Trust

_CORRECTION = "correction"
_PREFIX = "llmkg:correction/"
_ORGANIZATION_PROPERTIES = (Predicate.FOUNDED, Predicate.COUNTRY, Predicate.WEBSITE)
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}
_ACCESS = {access.lower(): access for access in Access}


def assert_fact(graph: Graph, name: str, predicate: Predicate, text: str, derivation: Derivation | None = None) -> str:
    """Each function that corrects returns the correction's id."""
    if predicate is Predicate.INTRODUCED_IN:
        raise LlmkgError("Only a paper can say that it introduces a model: ingest the paper.")
    subject, value = _subject(graph, name, predicate), _value(graph, predicate, text)
    title = f"assert {subject.name} {predicate} {_shown(value)}" + (f" ({derivation})" if derivation else "")
    claim = Claim(subject, predicate, value, title, _CORRECTION, Trust.CORRECTION, derivation=derivation)
    # A second size or date replaces the first, where a second developer joins it.
    identifier = _id("assert", subject, predicate, value if predicate in SIGNATURES else None)
    _store(graph, identifier, title, (claim,))
    if (rejection := _id("reject", subject, predicate, value)) in {row["id"] for row in list_corrections(graph)}:
        undo(graph, rejection)
    return identifier


def reject_fact(graph: Graph, name: str, predicate: Predicate, text: str) -> str:
    subject = _subject(graph, name, predicate)
    value = _source_id(graph, text) if predicate is Predicate.INTRODUCED_IN else _value(graph, predicate, text)
    title = f"reject {subject.name} {predicate} {_shown(value)}"
    claim = Claim(subject, predicate, value, title, _CORRECTION, Trust.CORRECTION, denied=True)
    return _store(graph, _id("reject", subject, predicate, value), title, (claim,))


def merge(graph: Graph, name: str, into: str, kind: Kind | None = None) -> str:
    duplicate = find_entity(graph, name, kind)
    original = find_entity(graph, into, duplicate.kind)
    if duplicate == original:
        raise LlmkgError(f"{name} and {into} are one entity already.")
    rule = _renaming(graph, duplicate, _mention(graph, original))
    return _store(graph, _id(rule), f"merge {duplicate.name} into {original.name}", rule=rule)


def split(graph: Graph, name: str, new_name: str, spelling: str = "", uri: str = "", kind: Kind | None = None) -> str:
    """Gives `new_name` to the mentions that have this spelling, or are in this source, or both."""
    entity = find_entity(graph, name, kind)
    if (
        not is_name(entity.kind, new_name)
        or identify(entity.kind, new_name).key == identify(entity.kind, entity.name).key
    ):
        raise LlmkgError(f"{new_name} would not be told apart from {entity.name}. Choose another name.")
    rule = _renaming(graph, entity, Mention(entity.kind, new_name))
    rule = replace(rule, spelling=spelling, source=uri and _source_id(graph, uri))
    query = f"""WITH $group AS row {NAMING_GROUP}
        WITH claim WHERE $source IN ['', claim.source] AND $spelling IN ['', claim.subject, claim.value]
        RETURN claim.llmkg_id LIMIT 1"""
    if not graph.read(query, group=group_of(entity.kind, entity.name), source=rule.source, spelling=spelling):
        raise LlmkgError(
            f"No claim names {spelling or entity.name}{uri and f' in {uri}'}, so there is nothing to split."
        )
    title = f"split {new_name} from {entity.name}{spelling and f', where spelt {spelling}'}{uri and f', in {uri}'}"
    return _store(graph, _id(rule), title, rule=rule)


def list_corrections(graph: Graph) -> list[dict[str, Any]]:
    query = """
        MATCH (source:Source) WHERE source.llmkg_id STARTS WITH $prefix
        RETURN substring(source.llmkg_id, size($prefix)) AS id, source.title AS correction,
            toString(datetime.truncate('second', source.retrieved)) AS made
        ORDER BY source.retrieved
    """
    return graph.read(query, prefix=_PREFIX)


def undo(graph: Graph, identifier: str) -> None:
    if identifier not in {row["id"] for row in list_corrections(graph)}:
        raise LlmkgError(f"No such correction: {identifier}. `llmkg fix list` shows them all.")
    Writer(graph).remove(_PREFIX + identifier)


def _id(*parts: object) -> str:
    return digest(*parts)[:8]


def _store(
    graph: Graph, identifier: str, title: str, claims: tuple[Claim, ...] = (), rule: Rename | None = None
) -> str:
    kind, text = (RENAMING, rule.to_json()) if rule else (_CORRECTION, title)
    document = Document(_PREFIX + identifier, kind, title, text, revision=Revision(modified=time()))
    Writer(graph).write([Report(document, claims)])
    return identifier


def _shown(value: Value) -> str:
    return value.name if isinstance(value, Mention) else str(value).lower() if isinstance(value, bool) else str(value)


def _resolution(graph: Graph, entity: Entity) -> Resolution:
    def read(transaction: Any) -> Resolution:
        groups = NameGroups(transaction)
        groups.load([group])
        return groups.resolutions[group]

    Writer(graph)  # brings the stored names up to date with the rules
    group = group_of(entity.kind, entity.name)
    resolution = graph.snapshot(read)
    if entity.id not in resolution.entities:
        raise LlmkgError("The graph changed meanwhile. Run the command again.")
    return resolution


def _takes_bare_name(entity: Entity) -> bool:
    return entity.id == entity_id(group_of(entity.kind, entity.name), identify(entity.kind, entity.name).key)


def _mention(graph: Graph, entity: Entity) -> Mention:
    """A mention that means this entity and none of its namesakes."""
    if _takes_bare_name(entity):
        return Mention(entity.kind, entity.name)
    if not (marks := _resolution(graph, entity).entities[entity.id].marks):
        raise LlmkgError(
            f"Only its paper tells this {entity.name} from a namesake. Name it with `llmkg fix split` first."
        )
    return Mention(entity.kind, entity.name, (min(marks),))


def _renaming(graph: Graph, entity: Entity, target: Mention) -> Rename:
    entities = _resolution(graph, entity).entities
    key = identify(entity.kind, entity.name).key
    has_namesakes = sum(identify(entity.kind, other.name).key == key for other in entities.values()) > 1
    makers = tuple(sorted(entities[entity.id].marks)) if has_namesakes else ()
    return Rename(entity.kind, entity.name, target.name, target.makers, makers, _takes_bare_name(entity) or not makers)


def _subject(graph: Graph, name: str, predicate: Predicate) -> Mention:
    kind = Kind.ORGANIZATION if predicate in _ORGANIZATION_PROPERTIES else Kind.MODEL
    return _mention(graph, find_entity(graph, name, SIGNATURES.get(predicate, (kind,))[0]))


def _source_id(graph: Graph, uri: str) -> str:
    query = "MATCH (source:Source {uri: $uri}) WHERE source.llmkg_id IS NOT NULL RETURN source.llmkg_id AS id"
    if not (rows := graph.read(query, uri=uri)):
        raise LlmkgError(f"No such source: {uri}. `llmkg sources list` shows them all.")
    return str(rows[0]["id"])


def _value(graph: Graph, predicate: Predicate, text: str) -> Value:
    value: Value
    match predicate:
        case _ if predicate in SIGNATURES:
            kind, expected = SIGNATURES[predicate][1], "a name"
            try:
                value = _mention(graph, find_entity(graph, text, kind))
            except UnknownEntityError:
                value = Mention(kind, text) if is_name(kind, text) else None
        case Predicate.PARAMS | Predicate.ACTIVE_PARAMS | Predicate.CONTEXT_LENGTH:
            value, expected = (
                int(text) or None if text.isdecimal() else parse_size(text),
                "a number such as 7B or 32768",
            )
        case Predicate.RELEASED | Predicate.FOUNDED:
            value, expected = parse_date(text), "a date such as 2024-03-01, 2024-03 or 2024"
        case Predicate.OPEN_SOURCE | Predicate.COMMERCIAL_USE:
            value, expected = _TRUTH.get(text.lower()), "yes or no"
        case Predicate.ACCESS:
            value, expected = _ACCESS.get(text.lower()), f"one of: {', '.join(Access)}"
        case Predicate.COUNTRY:
            value, expected = country_name(text), "a country"
        case _:
            value, expected = text.strip() or None, "some text"
    if value is None:
        raise LlmkgError(f"{predicate} needs {expected}, not {text!r}.")
    return value

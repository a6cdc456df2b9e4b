"""Records what a write changed, for `llmkg changes`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from uuid import uuid4

from neo4j import ManagedTransaction

from llmkg.graph.facts.usages import kind_of
from llmkg.graph.store.fact_rows import FactRow
from llmkg.graph.store.name_groups import NameGroups
from llmkg.graph.store.statements import match, unwind
from llmkg.schema import nodes
from llmkg.schema.vocabulary import Kind, Status

_LOG = f"""
{match("entity", nodes.Entity, "row.entity")}
CREATE (change:Change) SET change = row, change.name = entity.name, change.at = datetime()
"""

_Values = dict[object, str]


def log_changes(
    transaction: ManagedTransaction, groups: NameGroups, before: Iterable[FactRow], after: Iterable[FactRow]
) -> None:
    """Call it while deleted entities still have their names."""
    rows = [
        {"change": change, "entity": entity}
        for change, entities in (("new model", groups.created), ("removed model", groups.deleted))
        for entity in entities
        if kind_of(entity) is Kind.MODEL
    ]
    rows += _fact_changes(groups, before, after)
    write = uuid4().hex
    unwind(transaction, _LOG, [row | {"llmkg_id": f"{write}:{number}"} for number, row in enumerate(rows)])


def _fact_changes(groups: NameGroups, before: Iterable[FactRow], after: Iterable[FactRow]) -> Iterator[dict[str, str]]:
    values: dict[tuple[str, str], dict[tuple[str, str], _Values]] = defaultdict(lambda: defaultdict(dict))
    for moment, facts in (("before", before), ("after", after)):
        for fact in facts:
            is_news = fact.subject not in groups.created or fact.status == Status.DISPUTED
            if is_news and fact.subject not in groups.deleted:
                text = str(fact.value).lower() if isinstance(fact.value, bool) else str(fact.value)
                values[fact.subject, fact.predicate][moment, fact.status][fact.object or fact.value] = text
    for (entity, predicate), held in values.items():
        row = {"entity": entity, "predicate": predicate}
        was, now = held["before", Status.ACCEPTED], held["after", Status.ACCEPTED]
        lost, gained = _without(was, now), _without(now, was)
        if lost or gained:
            change = "changed fact" if lost and gained else "new fact" if gained else "removed fact"
            yield row | {"change": change, "old": lost, "new": gained}
        if rivals := _without(held["after", Status.DISPUTED], held["before", Status.DISPUTED] | was):
            yield row | {"change": "new dispute", "old": _without(now, {}), "new": rivals}


def _without(values: _Values, others: _Values) -> str:
    return "; ".join(sorted(text for key, text in values.items() if key not in others))

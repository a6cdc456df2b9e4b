"""Writes verdicts as Fact nodes, and the accepted ones as relationships and properties."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from neo4j import ManagedTransaction

from llmkg.graph.claim_rows import plain
from llmkg.graph.digests import digest
from llmkg.graph.facts.contest import Verdict
from llmkg.graph.store import statements
from llmkg.graph.store.statements import RELATIONSHIPS, Row, match, unwind
from llmkg.schema import nodes
from llmkg.schema.values import PartialDate
from llmkg.schema.vocabulary import Predicate, Status

_COMPANIONS = {
    Predicate.PARAMS: "params_estimated",
    Predicate.RELEASED: "released_precision",
    Predicate.FOUNDED: "founded_precision",
}


class FactRow(NamedTuple):
    """What tells whether a stored fact must be rewritten, and what the change means."""

    id: str
    digest: str
    subject: str
    predicate: str
    object: str | None
    value: bool | int | str
    status: str
    kind: str | None
    inherited_from: str | None

    @property
    def accepted(self) -> bool:
        return self.status == Status.ACCEPTED


class NewFact(NamedTuple):
    row: FactRow
    node: Row
    provenance: Row
    verdict: Verdict


def new_fact(slot: str, subject: str, verdict: Verdict) -> NewFact:
    lead, claim = verdict.lead, verdict.lead.filed.claim
    predicate, value, status = verdict.predicate.value, plain(lead.value), verdict.status.value
    assert value is not None
    shared = {
        "llmkg_id": digest(slot, subject, predicate, lead.object or value),
        "confidence": round(verdict.support, 3),
        "inherited_from": lead.inherited_from,
        "kind": plain(verdict.derivation) if verdict.predicate is Predicate.BASED_ON else None,
        "score": claim.score,
        "date": claim.scored_on and claim.scored_on.first_day,
    }
    node = shared | {
        "slot": slot,
        "subject": subject,
        "predicate": predicate,
        "object": lead.object,
        "value": value,
        "status": status,
        "estimated": verdict.estimated or None,
        "claims": list(dict.fromkeys(vote.filed.id for vote in verdict.votes)),
    }
    provenance = shared | {
        "sources": list(dict.fromkeys(vote.filed.citation.uri for vote in verdict.votes)),
        "extractor": claim.extractor,
        "quote": claim.quote,
        "page": claim.page,
    }
    node, provenance = ({key: item for key, item in row.items() if item is not None} for row in (node, provenance))
    node["digest"] = digest(node, provenance)
    return NewFact(FactRow(node["llmkg_id"], *map(node.get, FactRow._fields[1:])), node, provenance, verdict)  # type: ignore[arg-type]


def read_facts(transaction: ManagedTransaction, slots: Collection[str]) -> dict[str, FactRow]:
    fields = ", ".join(f"fact.{name}" for name in ("llmkg_id", *FactRow._fields[1:]))
    stored = unwind(transaction, f"MATCH (fact:Fact {{slot: row}}) RETURN {fields}", slots)
    return {values[0]: FactRow(*values) for values in stored}


def replace_facts(
    transaction: ManagedTransaction, outdated: list[FactRow], written: list[NewFact], current: Iterable[NewFact]
) -> None:
    """`current` is every fact of the slots concerned, whether or not it is rewritten."""
    statements.delete(transaction, nodes.Fact, [fact.id for fact in outdated])
    statements.create(transaction, nodes.Fact, [fact.node for fact in written])

    unlinked: dict[Predicate, list[list[Any]]] = defaultdict(list)
    linked: dict[Predicate, list[list[Any]]] = defaultdict(list)
    for old in outdated:
        if old.accepted:
            unlinked[Predicate(old.predicate)].append([old.subject, old.object, old.id])
    for fact in written:
        if fact.row.accepted:
            linked[fact.verdict.predicate].append([fact.row.subject, fact.row.object, fact.provenance])
    for predicate, (name, tail_class) in RELATIONSHIPS.items():
        ends = f"{match('head', nodes.Entity, 'row[0]')} {match('tail', tail_class, 'row[1]')}"
        unlink = f"{ends} MATCH (head)-[fact:{name}]->(tail) WHERE fact.llmkg_id = row[2] DELETE fact"
        unwind(transaction, unlink, unlinked[predicate])
        unwind(transaction, f"{ends} CREATE (head)-[fact:{name}]->(tail) SET fact = row[2]", linked[predicate])

    touched = {(row[0], predicate) for rows in (unlinked, linked) for predicate in rows for row in rows[predicate]}
    rows = [[subject, values] for subject, values in _properties(touched, current).items()]
    unwind(transaction, f"{match('entity', nodes.Entity, 'row[0]')} SET entity += row[1]", rows)


def _properties(touched: set[tuple[str, Predicate]], current: Iterable[NewFact]) -> dict[str, Row]:
    properties: dict[str, Row] = defaultdict(dict)
    for subject, predicate in touched:
        if predicate is Predicate.FOUNDED_BY:
            properties[subject]["founders"] = None
        elif predicate not in RELATIONSHIPS:
            properties[subject] |= dict.fromkeys((predicate.value, _COMPANIONS.get(predicate, predicate.value)))
    for fact in current:
        subject, predicate, value = fact.row.subject, fact.verdict.predicate, fact.verdict.lead.value
        if not fact.row.accepted or (subject, predicate) not in touched:
            continue
        if predicate is Predicate.FOUNDED_BY:
            properties[subject]["founders"] = sorted([*(properties[subject]["founders"] or ()), value])
        elif isinstance(value, PartialDate):
            properties[subject] |= {predicate.value: value.first_day, _COMPANIONS[predicate]: value.precision}
        elif predicate is Predicate.PARAMS:
            properties[subject] |= {predicate.value: value, _COMPANIONS[predicate]: fact.verdict.estimated}
        elif predicate not in RELATIONSHIPS:
            properties[subject][predicate.value] = value
    return properties

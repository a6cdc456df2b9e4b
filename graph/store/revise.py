"""Swaps some claims for others, and decides again everything that could depend on them."""

from collections import defaultdict
from collections.abc import Sequence

from neo4j import ManagedTransaction

from llmkg.graph.claim_rows import claim_row, filed_from
from llmkg.graph.facts.decide import INHERITED, decide_slot
from llmkg.graph.facts.filing import Filed, slot_of
from llmkg.graph.facts.usages import kind_of
from llmkg.graph.store import statements
from llmkg.graph.store.change_log import log_changes
from llmkg.graph.store.fact_rows import FactRow, new_fact, read_facts, replace_facts
from llmkg.graph.store.name_groups import NameGroups
from llmkg.graph.store.restrictions import apply_restrictions
from llmkg.graph.store.statements import unwind
from llmkg.schema import nodes
from llmkg.schema.vocabulary import Kind, Predicate

NAMING_GROUP = """
CALL (row) {
    MATCH (claim:Claim) WHERE claim.slot STARTS WITH row + '|' RETURN claim
    UNION MATCH (claim:Claim {object_group: row}) RETURN claim
}
"""
"""Finds each `claim` that has a name of the group `row` at either end."""

_NEVER_FACTS = (f"|{Predicate.NAMED}", f"|{Predicate.ALIAS}")


def revise(
    transaction: ManagedTransaction, removed: Sequence[Filed], added: Sequence[Filed], rules_changed: bool = False
) -> None:
    statements.delete(transaction, nodes.Claim, [filed.id for filed in removed])
    groups = NameGroups(transaction)
    groups.update(removed, added, rules_changed)

    slots = _slots_to_decide(transaction, groups, {filed.slot for claims in (removed, added) for filed in claims})
    known_slots = [slot for slot in slots if slot.partition("|")[0] not in groups.fresh]
    kept = unwind(transaction, "MATCH (claim:Claim {slot: row}) RETURN properties(claim)", known_slots)
    claims: dict[str, list[Filed]] = defaultdict(list)
    for filed in (*(filed_from(row) for (row,) in kept), *added):
        claims[filed.slot].append(filed)
    groups.load(group for slot in slots for filed in claims.get(slot, ()) for group, _ in filed.usages())
    statements.create(transaction, nodes.Claim, [claim_row(filed) for filed in added])

    before = read_facts(transaction, known_slots)
    facts = [
        new_fact(slot, subject, verdict)
        for slot in slots & claims.keys()
        for subject, verdicts in decide_slot(slot, claims[slot], groups.resolutions).items()
        for verdict in verdicts
    ]
    after = {fact.row.id: fact.row for fact in facts}
    unchanged = {key for key, fact in before.items() if key in after and after[key].digest == fact.digest}
    outdated = [fact for key, fact in before.items() if key not in unchanged]
    written = [fact for fact in facts if fact.row.id not in unchanged]
    replace_facts(transaction, outdated, written, facts)
    # An overruled permission is stored as disputed, though its slot accepts it.
    log_changes(
        transaction, groups, [after[key] if key in unchanged else f for key, f in before.items()], after.values()
    )

    unwind(transaction, "MATCH (fact:Fact {subject: row}) DELETE fact", groups.deleted)
    statements.delete(transaction, nodes.Entity, groups.deleted)
    apply_restrictions(
        transaction, _restriction_seeds(outdated, [fact.row for fact in written]) | groups.renamed_models
    )
    if outdated or written or groups.entities_changed:
        transaction.run("MATCH (state:GraphState {llmkg_id: 'graph'}) SET state.revision = state.revision + 1")


def _slots_to_decide(transaction: ManagedTransaction, groups: NameGroups, touched: set[str]) -> set[str]:
    reassigned = unwind(transaction, f"{NAMING_GROUP} RETURN DISTINCT claim.slot", groups.reassigned)
    reshaped = {
        slot_of(group, topic)
        for group in groups.reshaped
        if kind_of(group) is Kind.MODEL
        for topic in (*INHERITED, Predicate.VARIANT_OF)
    }
    return {slot for slot in touched.union(reshaped, *reassigned) if not slot.endswith(_NEVER_FACTS)}


def _restriction_seeds(outdated: list[FactRow], written: list[FactRow]) -> set[str]:
    def lineage(facts: list[FactRow]) -> set[tuple[str, str, str | None]]:
        links = (Predicate.BASED_ON, Predicate.VARIANT_OF)
        return {(fact.subject, fact.id, fact.kind) for fact in facts if fact.accepted and fact.predicate in links}

    relinked = {subject for subject, _, _ in lineage(outdated) ^ lineage(written)}
    return relinked | {fact.subject for fact in (*outdated, *written) if fact.predicate == Predicate.COMMERCIAL_USE}

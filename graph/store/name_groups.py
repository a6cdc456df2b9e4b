"""Keeps the entities of each group of names in step with how claims use those names."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from neo4j import ManagedTransaction

from llmkg.graph.digests import digest
from llmkg.graph.facts.filing import Filed
from llmkg.graph.facts.resolution import Resolution, Resolved, resolve
from llmkg.graph.facts.usages import Usage, kind_of
from llmkg.graph.lookup import alias_text
from llmkg.graph.store import statements
from llmkg.graph.store.statements import Row, unwind
from llmkg.schema import nodes
from llmkg.schema.licences import licence_terms
from llmkg.schema.vocabulary import Kind


@dataclass
class _Stored:
    usages: Counter[Usage] = field(default_factory=Counter)
    entities: dict[str, str] = field(default_factory=dict)
    """The digest of each entity's node."""


class NameGroups:
    """The groups that one transaction reads or changes."""

    def __init__(self, transaction: ManagedTransaction) -> None:
        self._transaction = transaction
        self.resolutions: dict[str, Resolution] = {}
        self.fresh: set[str] = set()
        """Groups that no stored claim uses."""
        self.reassigned: set[str] = set()
        """Groups in which a stored claim now means another entity."""
        self.reshaped: set[str] = set()
        """Groups that gained or lost an entity, or in which a variant's family changed."""
        self.created: dict[str, Resolved] = {}
        self.deleted: set[str] = set()
        self.renamed_models: set[str] = set()
        self.entities_changed = False

    def load(self, groups: Iterable[str]) -> None:
        for group, stored in self._read(set(groups) - self.resolutions.keys()).items():
            self.resolutions[group] = resolve(group, stored.usages)

    def update(self, removed: Iterable[Filed], added: Iterable[Filed], rules_changed: bool) -> None:
        """Recount, resolve again, and write the entities that are new or differ."""
        changes: dict[str, Counter[Usage]] = defaultdict(Counter)
        for step, claims in ((-1, removed), (1, added)):
            for filed in claims:
                for group, usage in filed.usages():
                    changes[group][usage] += step
        rows, emptied, written = [], [], []
        for group, stored in self._read(changes).items():
            usages = stored.usages + changes[group]
            resolution = self.resolutions[group] = resolve(group, usages)
            self._compare(group, stored, usages, rules_changed)
            digests = {key: _digest(entity) for key, entity in resolution.entities.items()}
            written += [
                entity for key, entity in resolution.entities.items() if stored.entities.get(key) != digests[key]
            ]
            self.created |= {key: entity for key, entity in resolution.entities.items() if key not in stored.entities}
            self.deleted |= stored.entities.keys() - digests.keys()
            if usages:
                rows.append(
                    {"llmkg_id": group, "usages": json.dumps(sorted(usages.items())), "entities": json.dumps(digests)}
                )
            else:
                emptied.append(group)
        statements.upsert(self._transaction, nodes.NameGroup, rows)
        statements.delete(self._transaction, nodes.NameGroup, emptied)
        self._write_entities(written)

    def _compare(self, group: str, stored: _Stored, usages: Counter[Usage], rules_changed: bool) -> None:
        if not stored.usages:
            self.fresh.add(group)
        elif rules_changed:
            self.reassigned.add(group)
        elif usages.keys() != stored.usages.keys():
            before, after = resolve(group, stored.usages), self.resolutions[group]
            if any(before.id_of(usage) != after.id_of(usage) for usage in stored.usages.keys() & usages.keys()):
                self.reassigned.add(group)
            elif before.shape != after.shape:
                self.reshaped.add(group)

    def _read(self, groups: Iterable[str]) -> dict[str, _Stored]:
        found = {group: _Stored() for group in groups}
        query = f"{statements.match('node', nodes.NameGroup, 'row')} RETURN row, node.usages, node.entities"
        for group, usages, entities in unwind(self._transaction, query, found):
            counts = {
                Usage(name, written, tuple(makers), *rest): count
                for (name, written, makers, *rest), count in json.loads(usages)
            }
            found[group] = _Stored(Counter(counts), json.loads(entities))
        return found

    def _write_entities(self, entities: list[Resolved]) -> None:
        self.entities_changed = bool(entities or self.deleted)
        rewritten = [entity.id for entity in entities if entity.id not in self.created]
        self.renamed_models = {identifier for identifier in rewritten if kind_of(identifier) is Kind.MODEL}
        unwind(self._transaction, "MATCH (alias:Alias {entity: row}) DELETE alias", [*self.deleted, *rewritten])
        for kind in Kind:
            rows = [_entity_row(entity) for entity in entities if entity.kind is kind]
            statements.upsert(self._transaction, statements.class_of(kind), rows)
        aliases = [
            {"llmkg_id": digest(entity.id, text), "text": text, "entity": entity.id}
            for entity in entities
            for text in set(map(alias_text, entity.lookup_names))
        ]
        statements.create(self._transaction, nodes.Alias, aliases)


def _digest(entity: Resolved) -> str:
    return digest(_entity_row(entity), sorted(entity.lookup_names))


def _entity_row(entity: Resolved) -> Row:
    row: Row = {"llmkg_id": entity.id, "name": entity.name, "aliases": entity.aliases}
    if entity.kind is Kind.LICENSE:
        terms = licence_terms(entity.name)
        row |= {name: terms and getattr(terms, name) for name in ("spdx", "commercial_use", "conditions", "url")}
    return row

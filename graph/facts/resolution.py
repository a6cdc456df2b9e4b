"""Decides which entities a group of names stands for, and which one each usage means."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations

from llmkg.graph.digests import digest
from llmkg.graph.facts.usages import Usage, entity_id, kind_of, marks_of
from llmkg.schema.model_names import ModelName, parse_model
from llmkg.schema.names import identify, known_spellings
from llmkg.schema.organizations import maker_of_account, same_maker
from llmkg.schema.values import Mention
from llmkg.schema.vocabulary import Kind, Trust


@dataclass(slots=True)
class Resolved:
    id: str
    kind: Kind
    name: str
    aliases: list[str]
    lookup_names: set[str]
    """What finds it: a re-upload is not found by the name of the original."""
    marks: frozenset[str] = frozenset()
    model: ModelName | None = None
    family: "Resolved | None" = None


@dataclass(slots=True)
class Resolution:
    entities: dict[str, Resolved] = field(default_factory=dict)
    meanings: dict[Usage, Resolved] = field(default_factory=dict)
    """Lacks a usage that is too unsure to make an entity, or that fits several namesakes equally."""

    def id_of(self, usage: Usage) -> str | None:
        return meant.id if (meant := self.meanings.get(usage)) else None

    @property
    def shape(self) -> dict[str, tuple[str, str] | None]:
        """All that inheritance depends on."""
        return {key: (e.family.id, e.family.name) if e.family else None for key, e in self.entities.items()}


@dataclass(slots=True, eq=False)
class _Namesake:
    """The records that describe one model."""

    records: list[Usage]
    marks: frozenset[str]
    standing: int = 0
    """Its claim to the bare name: none for a community upload, little for a paper alone."""

    @property
    def accounts(self) -> set[str]:
        return {parse_model(record.name).owner for record in self.records} - {""}

    @property
    def papers(self) -> set[str]:
        return {record.paper for record in self.records} - {""}

    @property
    def catalogues(self) -> set[str]:
        return {record.listed_by for record in self.records} - {""}


def resolve(group: str, usages: Iterable[Usage]) -> Resolution:
    kind = kind_of(group)
    by_key: dict[str, list[Usage]] = defaultdict(list)
    for usage in sorted(usages):
        by_key[identify(kind, usage.name).key].append(usage)
    resolution = Resolution()
    listed = (usage for spelt in by_key.values() for usage in spelt if usage.sure and usage.listed_by)
    family_makers = frozenset(maker for usage in listed if not parse_model(usage.name).owner for maker in usage.makers)
    under_key = {key: _resolve_key(group, key, spelt, family_makers, resolution) for key, spelt in by_key.items()}
    for entity in resolution.entities.values():
        families = (
            _family_under(group, key, under_key, entity) for key in (entity.model.families if entity.model else ())
        )
        entity.family = next(filter(None, families), None)
    return resolution


def _resolve_key(
    group: str, key: str, usages: list[Usage], family_makers: frozenset[str], resolution: Resolution
) -> list[Resolved]:
    kind = kind_of(group)
    records = [usage for usage in usages if kind is Kind.MODEL and usage.sure and _is_record(usage)]
    namesakes = _tell_apart(records, family_makers) or [_Namesake([], frozenset())]
    best = max(namesake.standing for namesake in namesakes)
    leaders = [namesake for namesake in namesakes if namesake.standing == best]
    default = leaders[0] if len(leaders) == 1 else None

    members = [list(namesake.records) for namesake in namesakes]
    for usage in set(usages).difference(records):
        marks = marks_of(Mention(kind, usage.name, usage.makers))
        meant = next((namesake for namesake in namesakes if _agree(marks, namesake.marks)), None)
        if not meant and not (marks and parse_model(usage.name).owner):
            meant = default
        if meant:
            members[namesakes.index(meant)].append(usage)

    entities = []
    for namesake, meant_by in zip(namesakes, members, strict=True):
        if sure := [usage for usage in meant_by if usage.sure]:
            label = "" if namesake is default else min(namesake.accounts or namesake.marks or {"unattributed"})
            tag = label and (label if namesake.marks else digest(min(namesake.papers)))
            entity = _describe(entity_id(group, key, tag), key, sure, label, shares_name=default is None)
            entity.marks = namesake.marks
            entities.append(entity)
            resolution.entities[entity.id] = entity
            resolution.meanings.update(dict.fromkeys(meant_by, entity))
    return entities


def _is_record(usage: Usage) -> bool:
    return bool(usage.listed_by or usage.paper or parse_model(usage.name).owner)


def _standing(record: Usage, family_makers: frozenset[str]) -> int:
    if account := parse_model(record.name).owner:
        # A lab's account is official for its own families only: labs also re-upload the models of others.
        is_official = _agree(frozenset([account]), family_makers) if family_makers else maker_of_account(account)
        return Trust.CURATED if is_official else 0
    return Trust.TEXT if record.paper else record.trust


def _agree(marks: frozenset[str], others: frozenset[str]) -> bool:
    return any(mark == other or same_maker(mark, other) for mark in marks for other in others)


def _tell_apart(records: list[Usage], family_makers: frozenset[str]) -> list[_Namesake]:
    namesakes: list[_Namesake] = []
    for record in records:
        marks = marks_of(Mention(Kind.MODEL, record.name, record.makers))
        new = _Namesake([record], marks, _standing(record, family_makers))
        same = [old for old in namesakes if record.paper in old.papers or _agree(new.marks, old.marks)]
        namesakes = [*(old for old in namesakes if old not in same), _joined([*same, new])]
    # Sources that merely disagree about the developer describe one model, and the developer is disputed.
    known = [namesake for namesake in namesakes if namesake.standing]
    if len(known) > 1 and not any(_are_two(*pair) for pair in combinations(known, 2)):
        return [_joined(known), *(namesake for namesake in namesakes if not namesake.standing)]
    return namesakes


def _joined(parts: list[_Namesake]) -> _Namesake:
    return _Namesake(
        [record for part in parts for record in part.records],
        frozenset().union(*(part.marks for part in parts)),
        max(part.standing for part in parts),
    )


def _are_two(one: _Namesake, other: _Namesake) -> bool:
    return bool(one.catalogues & other.catalogues or (one.papers and other.papers) or (one.accounts and other.accounts))


def _describe(identifier: str, key: str, usages: list[Usage], label: str, shares_name: bool) -> Resolved:
    """`label` tells a namesake from the entity that takes the bare name, if `shares_name` leaves one."""
    kind = kind_of(identifier)
    best = min(usages, key=lambda usage: _spelling_rank(kind, usage))
    model = parse_model(best.name) if kind is Kind.MODEL else None
    spellings = {spelling for usage in usages for spelling in (usage.name, usage.written)}
    if label and model:
        name = best.name
        qualified = {spelling for spelling in spellings if parse_model(spelling).owner} or {f"{name} ({label})"}
        spellings |= qualified
        lookup_names = spellings | {model.name} if shares_name else qualified
    else:
        name = identify(kind, best.name).display or (model.name if model else best.name)
        lookup_names = {name, *spellings, *known_spellings(kind, key)}
    return Resolved(identifier, kind, name, sorted(spellings - {name}), lookup_names, model=model)


def _spelling_rank(kind: Kind, usage: Usage) -> tuple[object, ...]:
    is_hub_id = kind is Kind.MODEL and bool(parse_model(usage.name).owner)
    in_one_case = usage.name.islower() or usage.name.isupper()
    # A correction repeats the name that the entity had, which must not freeze it.
    trust = 0 if usage.trust == Trust.CORRECTION else usage.trust
    return -trust, is_hub_id, not usage.listed_by, in_one_case, usage.name.casefold(), usage.name


def _family_under(group: str, key: str, under_key: dict[str, list[Resolved]], variant: Resolved) -> Resolved | None:
    """Somebody else's upload is no variant of the original, and must not inherit its developer."""
    candidates = under_key.get(key, [])
    for candidate in candidates:
        if _agree(variant.marks, candidate.marks):
            return candidate
    for candidate in candidates:
        if candidate.id == entity_id(group, key) and not (variant.marks and candidate.marks):
            return candidate
    return None

"""Whether a model may be used commercially, by its own licence and those of its ancestors."""

from collections.abc import Iterator
from typing import NamedTuple

from llmkg.graph.lineage import Lineage, Model, Row, Step


class _Party(NamedTuple):
    """A model whose terms bear on the answer, and the way to it."""

    model: Model
    role: str
    path: list[Step]

    @property
    def allows(self) -> bool | None:
        permission = self.model.permission
        allows: bool | None = permission["value"] if permission else None
        return None if allows and self.is_vague else allows

    @property
    def is_vague(self) -> bool:
        """A family that stands for whichever of its variants was the base, when some forbid commercial use."""
        return self.role == "weights" and self.model.has_forbidden_variant

    @property
    def conditions(self) -> list[str]:
        return list(dict.fromkeys(term for licence in self.model.licences for term in licence["conditions"] or ()))

    @property
    def terms_are_known(self) -> bool:
        return bool(self.model.licences) and all(each["conditions"] is not None for each in self.model.licences)


def licence_report(lineage: Lineage) -> Row:
    """`commercial_use` is true only where every licence that bears on the model is known to allow it."""
    parties = _parties(lineage, lineage.root)
    allowed, reason = _judge(parties)
    variants = []
    for variant in lineage.variants:
        own = _parties(lineage, variant)
        if _signature(own) != _signature(parties):
            variants.append(_report(variant, *_judge(own), own))
    if allowed and (doubted := [variant["model"] for variant in variants if not variant["commercial_use"]]):
        allowed, reason = None, f"it depends on the variant: see {', '.join(doubted)}"
    return _report(lineage.root, allowed, reason, parties) | {"variants": variants}


def _parties(lineage: Lineage, model: Model) -> list[_Party]:
    return [
        _Party(model, "own", []),
        *(_Party(path[-1].parent, path[-1].role, path) for path in lineage.paths_up(model)),
    ]


def _signature(parties: list[_Party]) -> tuple[object, ...]:
    own, *ancestors = parties
    licences = [licence["name"] for licence in own.model.licences]
    return own.allows, licences, {(party.model.id, party.role) for party in ancestors}


def _judge(parties: list[_Party]) -> tuple[bool | None, str]:
    binding = [party for party in parties if party.role in ("own", "weights")]
    if forbidding := [party for party in binding if party.allows is False]:
        return False, f"forbidden by {_whose(forbidding)}"
    if unknown := [party for party in binding if party.allows is None]:
        return None, f"nothing settles {_whose(unknown)}"
    teachers = [party for party in parties if party.role == "teacher"]
    if doubted := [party.model.name for party in teachers if not party.allows]:
        return None, f"its weights allow it, but the terms of its teacher {', '.join(doubted)} may not"
    if conditioned := [party for party in (*binding, *teachers) if party.conditions]:
        return True, f"under the conditions in {_whose(conditioned)}"
    return True, "no condition is recorded"


def _whose(parties: list[_Party]) -> str:
    ancestors = ", ".join(party.model.name for party in parties if party.role != "own")
    own = "its own terms" if parties[0].role == "own" else ""
    return " and ".join(filter(None, [own, ancestors and f"the terms of {ancestors}"]))


def _report(model: Model, allowed: bool | None, reason: str, parties: list[_Party]) -> Row:
    return {
        "model": model.name,
        "commercial_use": allowed,
        "reason": reason,
        "terms": list(map(_terms, parties)),
        "gaps": list(dict.fromkeys(_gaps(parties))),
    }


def _terms(party: _Party) -> Row:
    model = party.model
    return {
        "model": model.name,
        "role": party.role,
        "commercial_use": party.allows,
        "evidence": model.permission and model.permission["evidence"],
        "licences": [{key: licence[key] for key in _LICENCE_FIELDS} for licence in model.licences],
        "code_licence": model.code_licence,
        "path": [
            {"model": step.child.name, "based_on": step.parent.name, "kind": step.kind, "evidence": step.evidence}
            for step in party.path
        ],
    }


_LICENCE_FIELDS = ("name", "spdx", "commercial_use", "conditions", "url", "evidence")


def _gaps(parties: list[_Party]) -> Iterator[str]:
    derived = {step.child.id for party in parties for step in party.path if step.role == "weights"}
    for party in parties:
        model = party.model
        if party.role == "design":
            continue
        if not model.licences:
            yield f"No licence is known for {model.name}."
        elif not party.terms_are_known:
            yield f"The terms of {model.name}'s licence are not on record: read it."
        elif model.permission is None:
            yield f"{model.name}'s licence does not settle commercial use by its name alone: read it."
        if party.is_vague and party.allows is None:
            yield f"Which variant of {model.name} is the base is unknown, and some forbid commercial use."
        for rival in model.rival_licences:
            yield f"{model.name}'s licence is disputed: {rival['evidence']['source']} says {rival['value']}."
        if party.path and party.path[-1].kind is None:
            yield f"How {party.path[-1].child.name} derives from {model.name} is unstated; taken to be by its weights."
        if party.role != "teacher" and model.id not in derived:
            yield f"No base is known for {model.name}: it was trained from scratch, or no source names one."

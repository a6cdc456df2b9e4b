"""Claims to and from the properties of their nodes."""

from typing import Any

from llmkg.graph.facts.filing import Citation, Filed, usages_of
from llmkg.graph.facts.usages import Usage
from llmkg.schema.values import Claim, Mention, PartialDate, Value
from llmkg.schema.vocabulary import SIGNATURES, Derivation, Kind, Predicate, Trust

_DATES = (Predicate.RELEASED, Predicate.FOUNDED)


def plain(value: Value) -> bool | int | str | None:
    if isinstance(value, Mention):
        return value.name
    return str(value) if isinstance(value, PartialDate | str) else value


def claim_row(filed: Filed) -> dict[str, Any]:
    claim, citation = filed.claim, filed.citation
    tail = claim.value if isinstance(claim.value, Mention) else None
    row = {
        "llmkg_id": filed.id,
        "source": citation.source,
        "uri": citation.uri,
        "origin": citation.origin,
        "subject": claim.subject.name,
        "subject_kind": claim.subject.kind.value,
        "subject_makers": claim.subject.makers or None,
        "subject_renamed": _renamed(claim.subject, filed.subject),
        "introduced_here": filed.introduced_here or None,
        "predicate": claim.predicate.value,
        "value": plain(claim.value),
        "object_makers": (tail and tail.makers) or None,
        "object_renamed": tail and filed.object and _renamed(tail, filed.object),
        "object_group": filed.object_group,
        "slot": filed.slot,
        "quote": claim.quote,
        "extractor": claim.extractor,
        "extractor_version": claim.extractor_version,
        "trust": claim.trust.value,
        "confidence": float(claim.confidence),
        "start": claim.start,
        "end": claim.end,
        "page": claim.page,
        "row": claim.row,
        "estimated": claim.estimated or None,
        "derivation": plain(claim.derivation),
        "score": claim.score,
        "scored_on": plain(claim.scored_on),
        "denied": claim.denied or None,
    }
    return {name: value for name, value in row.items() if value is not None}


def filed_from(row: dict[str, Any]) -> Filed:
    """The claim as it was filed, whatever the rules and renames are now."""
    predicate, value = Predicate(row["predicate"]), row.get("value")
    tail = None
    if "object_group" in row:
        value = Mention(SIGNATURES[predicate][1], row["value"], tuple(row.get("object_makers", ())))
        tail = _as_renamed(value, row.get("object_renamed"))
    elif predicate in _DATES:
        value = PartialDate.from_iso(row["value"])
    claim = Claim(
        Mention(Kind(row["subject_kind"]), row["subject"], tuple(row.get("subject_makers", ()))),
        predicate,
        value,
        row["quote"],
        row["extractor"],
        Trust(row["trust"]),
        row["confidence"],
        row["extractor_version"],
        row.get("start"),
        row.get("end"),
        row.get("page"),
        row.get("row"),
        row.get("estimated", False),
        Derivation(row["derivation"]) if "derivation" in row else None,
        row.get("score"),
        PartialDate.from_iso(row["scored_on"]) if "scored_on" in row else None,
        row.get("denied", False),
    )
    citation = Citation(row["source"], row["uri"], row["origin"])
    introduced_here = row.get("introduced_here", False)
    usages = usages_of(claim, citation, introduced_here, _as_renamed(claim.subject, row.get("subject_renamed")), tail)
    return Filed(row["llmkg_id"], citation, claim, introduced_here, row["slot"], *usages, row.get("object_group"))


def _renamed(written: Mention, usage: Usage) -> list[str] | None:
    return None if (written.name, written.makers) == (usage.name, usage.makers) else [usage.name, *usage.makers]


def _as_renamed(written: Mention, renamed: list[str] | None) -> Mention:
    return Mention(written.kind, renamed[0], tuple(renamed[1:])) if renamed else written

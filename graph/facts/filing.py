"""Files each claim under the names that it uses and the slot in which it is decided."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from llmkg.graph.digests import digest
from llmkg.graph.facts.renames import Renames
from llmkg.graph.facts.usages import Usage, group_of
from llmkg.schema.model_names import parse_model
from llmkg.schema.sizes import format_size
from llmkg.schema.values import Claim, Mention
from llmkg.schema.vocabulary import SURE, Kind, Predicate, Trust

BY_NAME = "name"
"""The extractor of the claim that a name such as `Llama 2 7B` makes about its family."""
LONGEST_NAME = 200
SAME_SIZE = 0.05
"""Sizes this close, such as 46.7B and 47B, are one size rounded in two ways."""

_DECIDED_WITH = {
    Predicate.COMMERCIAL_USE: Predicate.LICENSED_UNDER,
    Predicate.OPEN_SOURCE: Predicate.ACCESS,
    Predicate.COUNTRY: Predicate.LOCATED_IN,
}
# These never compete, so each object has a slot of its own and a much-cited model stays cheap to write.
_DECIDED_BY_OBJECT = {Predicate.USED_FOR, Predicate.TRAINED_ON, Predicate.EVALUATED_ON, Predicate.HAS_ARCHITECTURE}


class Citation(NamedTuple):
    source: str
    uri: str
    origin: str
    """Equal for sources that count once: copies of a document, or one catalogue's files."""


@dataclass(slots=True)
class Filed:
    id: str
    citation: Citation
    claim: Claim
    introduced_here: bool
    slot: str
    subject: Usage
    object: Usage | None
    object_group: str | None

    @property
    def subject_group(self) -> str:
        return self.slot.partition("|")[0]

    @property
    def sure(self) -> bool:
        return self.subject.sure

    def usages(self) -> Iterator[tuple[str, Usage]]:
        yield self.subject_group, self.subject
        if self.object_group and self.object:
            yield self.object_group, self.object


def slot_of(group: str, predicate: Predicate) -> str:
    return f"{group}|{_DECIDED_WITH.get(predicate, predicate)}"


def claim_id_prefix(source: str) -> str:
    return f"{digest(source)}:"


def file_claims(claims: Sequence[Claim], citation: Citation, renames: Renames) -> list[Filed]:
    """One source's claims, with those that they imply."""
    complete = _sizes_as_variants([claim for claim in dict.fromkeys(claims) if _storable(claim)])
    complete += _family_claims(complete)
    introduced = {claim.subject for claim in complete if claim.predicate is Predicate.INTRODUCED_IN and _is_sure(claim)}
    prefix = claim_id_prefix(citation.source)
    return [
        file_claim(f"{prefix}{number}", citation, claim, claim.subject in introduced, renames)
        for number, claim in enumerate(complete)
    ]


def file_claim(claim_id: str, citation: Citation, claim: Claim, introduced_here: bool, renames: Renames) -> Filed:
    subject = renames.apply(claim.subject, citation.source)
    slot = slot_of(group_of(subject.kind, subject.name), claim.predicate)
    tail = object_group = None
    if isinstance(claim.value, Mention):
        tail = renames.apply(claim.value, citation.source)
        object_group = group_of(tail.kind, tail.name)
        if claim.predicate in _DECIDED_BY_OBJECT:
            slot = f"{slot}|{object_group}"
    usages = usages_of(claim, citation, introduced_here, subject, tail)
    return Filed(claim_id, citation, claim, introduced_here, slot, *usages, object_group)


def usages_of(
    claim: Claim, citation: Citation, introduced_here: bool, subject: Mention, tail: Mention | None
) -> tuple[Usage, Usage | None]:
    """`subject` and `tail` are the claim's ends after renaming."""

    def usage(mention: Mention, written: Mention, spelling: str, paper: str) -> Usage:
        # A correction points at a namesake, but is no record of one.
        is_record = mention == written and claim.trust is not Trust.CORRECTION
        listed_by = citation.source if is_record and mention.makers else ""
        return Usage(mention.name, spelling, mention.makers, listed_by, paper if is_record else "", claim.trust, sure)

    sure = _is_sure(claim)
    spelling = str(claim.value) if claim.predicate is Predicate.ALIAS else claim.subject.name
    head = usage(subject, claim.subject, spelling, citation.origin if introduced_here else "")
    if tail and isinstance(claim.value, Mention):
        return head, usage(tail, claim.value, claim.value.name, "")
    return head, None


def same_size(one: int, other: int, tolerance: float = SAME_SIZE) -> bool:
    return abs(one - other) <= tolerance * max(one, other)


def breath_of(claim: Claim) -> str:
    """What a source says in one breath is one sentence of passing prose, but the whole of a record."""
    return claim.quote if claim.trust is Trust.TEXT else ""


def _is_sure(claim: Claim) -> bool:
    return claim.confidence >= SURE and not claim.denied


def _mentions(claim: Claim) -> tuple[Mention, ...]:
    return (claim.subject, claim.value) if isinstance(claim.value, Mention) else (claim.subject,)


def _storable(claim: Claim) -> bool:
    """Neo4j fails a whole transaction for one overlong index key or one integer past 64 bits."""
    if type(claim.value) is int and not 0 < claim.value < 2**63:
        return False
    if claim.predicate is Predicate.ALIAS and len(str(claim.value)) > LONGEST_NAME:
        return False
    return all(0 < len(mention.name.strip()) <= LONGEST_NAME for mention in _mentions(claim))


def _sizes_as_variants(claims: list[Claim]) -> list[Claim]:
    """A record or sentence that gives one name several sizes describes a family: each size is a variant."""
    sizes: dict[tuple[Mention, str], list[int]] = defaultdict(list)
    for claim in claims:
        if _sizes_a_family(claim) and isinstance(claim.value, int):
            sizes[claim.subject, breath_of(claim)].append(claim.value)
    result = []
    for claim in claims:
        stated = sizes.get((claim.subject, breath_of(claim)), ())
        if _sizes_a_family(claim) and isinstance(claim.value, int) and not same_size(min(stated), max(stated)):
            size = min((size for size in stated if same_size(size, claim.value)), key=lambda n: len(format_size(n)))
            variant = claim.subject._replace(name=f"{claim.subject.name}-{format_size(size)}")
            result.append(replace(claim, subject=variant))
            result.append(
                replace(claim, subject=variant, predicate=Predicate.VARIANT_OF, value=claim.subject, estimated=False)
            )
        else:
            result.append(claim)
    return result


def _sizes_a_family(claim: Claim) -> bool:
    return claim.predicate is Predicate.PARAMS and _is_sure(claim) and not parse_model(claim.subject.name).sized


def _family_claims(claims: Iterable[Claim]) -> list[Claim]:
    """The evidence for a VARIANT_OF that rests on a name: where the source first uses that name."""
    first: dict[Mention, Claim] = {}
    for claim in filter(_is_sure, claims):
        for mention in _mentions(claim):
            first.setdefault(mention, claim)
    return [
        Claim(
            mention,
            Predicate.VARIANT_OF,
            None,
            claim.quote,
            BY_NAME,
            claim.trust,
            claim.confidence,
            start=claim.start,
            end=claim.end,
            page=claim.page,
            row=claim.row,
        )
        for mention, claim in first.items()
        if mention.kind is Kind.MODEL and parse_model(mention.name).families
    ]

"""Weighs the claims about one predicate of one entity, and gives each value a status."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from llmkg.graph.facts.filing import Filed, breath_of, same_size
from llmkg.schema.licences import licence_terms
from llmkg.schema.organizations import same_maker
from llmkg.schema.places import country_name
from llmkg.schema.values import PartialDate
from llmkg.schema.vocabulary import SIGNATURES, WITHOUT_WEIGHTS, Access, Derivation, Predicate, Status, Trust

_BELIEF = {Trust.TEXT: 0.85, Trust.LISTING: 0.9, Trust.CURATED: 0.95, Trust.USER: 0.98, Trust.CORRECTION: 1.0}
_ONE_SET = {Predicate.DEVELOPED_BY, Predicate.LICENSED_UNDER, Predicate.LOCATED_IN, Predicate.PART_OF}
_MANY = (set(SIGNATURES) - _ONE_SET - {Predicate.VARIANT_OF}) | {Predicate.INTRODUCED_IN}

_UNSPECIFIC_LICENCE = "Non-commercial"

Scalar = PartialDate | bool | int | str


class Vote(NamedTuple):
    filed: Filed
    value: Scalar
    """For a relationship, the other end's name."""
    object: str | None = None
    """The other end's id, if the graph holds it."""
    counts: bool = True
    inherited_from: str | None = None


@dataclass(slots=True, eq=False)
class Verdict:
    predicate: Predicate
    votes: list[Vote]
    """Best first. The first gives the value."""
    status: Status = Status.WEAK

    @property
    def lead(self) -> Vote:
        return self.votes[0]

    @property
    def trust(self) -> Trust:
        return self.lead.filed.claim.trust

    @property
    def support(self) -> float:
        """The chance that at least one independent voice is right. A repeated origin or quote is an echo."""
        heard: set[str] = set()
        doubts = []
        for vote in self.votes:
            claim, origin = vote.filed.claim, vote.filed.citation.origin
            if not claim.denied and origin not in heard and claim.quote not in heard:
                doubts.append(1 - claim.confidence * _BELIEF[claim.trust])
            heard.update((origin, claim.quote))
        return 1 - prod(doubts)

    @property
    def estimated(self) -> bool:
        return self.lead.filed.claim.estimated

    @property
    def derivation(self) -> Derivation | None:
        """Passing prose cannot add to a better source that no weights were inherited, which would lift a licence."""
        claims = (vote.filed.claim for vote in self.votes if vote.counts and vote.filed.claim.derivation)
        believed = (
            c for c in claims if c.derivation not in WITHOUT_WEIGHTS or c.trust >= min(self.trust, Trust.LISTING)
        )
        return next((claim.derivation for claim in believed), None)


def hold_contest(predicate: Predicate, votes: Iterable[Vote]) -> list[Verdict]:
    verdicts = _gather(predicate, sorted(votes, key=_vote_rank))
    standing = []
    for verdict in verdicts:
        if any(vote.filed.claim.denied for vote in verdict.votes):
            verdict.status = Status.REJECTED
        elif verdict.lead.counts:
            verdict.status = Status.DISPUTED
            standing.append(verdict)
    if len(standing) > 1:
        standing.sort(key=lambda v: (-v.trust, v.estimated, -round(v.support, 9), str(v.lead.value)))
    winners = _winners(predicate, standing)
    for verdict in standing:
        if verdict in winners:
            verdict.status = Status.ACCEPTED
        elif any(_much_the_same(predicate, verdict.lead.value, winner.lead.value) for winner in winners):
            verdict.status = Status.WEAK
    return verdicts


def _much_the_same(predicate: Predicate, one: Scalar, other: Scalar) -> bool:
    """A lab and its parent, open and gated weights, or a licence and its class are no real dispute."""
    if predicate in (Predicate.DEVELOPED_BY, Predicate.PART_OF):
        return same_maker(str(one), str(other))
    if predicate is Predicate.LICENSED_UNDER and _UNSPECIFIC_LICENCE in (one, other):
        return all((terms := licence_terms(str(name))) and terms.commercial_use is False for name in (one, other))
    return predicate is Predicate.ACCESS and {one, other} == {Access.OPEN_WEIGHTS, Access.GATED}


def _vote_rank(vote: Vote) -> tuple[object, ...]:
    claim = vote.filed.claim
    return (
        not vote.counts,
        -claim.trust,
        vote.inherited_from is not None,
        claim.estimated,
        -len(str(vote.value)) if isinstance(vote.value, PartialDate) else 0,
        -claim.scored_on.first_day.toordinal() if claim.scored_on else 0,
        claim.score is None,
        -claim.confidence,
        vote.filed.citation.uri,
        claim.start or claim.row or 0,
        vote.filed.id,
    )


def _gather(predicate: Predicate, votes: list[Vote]) -> list[Verdict]:
    """Votes for one value, which may be spelt or rounded in several ways."""
    verdicts: dict[object, Verdict] = {}
    for vote in votes:
        key: object = vote.object or vote.value
        if key not in verdicts and not isinstance(vote.value, bool | str):
            key = next((known for known, v in verdicts.items() if _compatible(v.lead.value, vote.value)), key)
        if key in verdicts:
            verdicts[key].votes.append(vote)
        else:
            verdicts[key] = Verdict(predicate, [vote])
    return list(verdicts.values())


def _compatible(one: Scalar, other: Scalar) -> bool:
    if isinstance(one, int) and isinstance(other, int):
        return same_size(one, other)
    return str(one).startswith(str(other)) or str(other).startswith(str(one))  # 2023-07 and 2023-07-18


def _winners(predicate: Predicate, ranked: list[Verdict]) -> list[Verdict]:
    if len(ranked) < 2:
        return ranked
    if predicate is Predicate.BASED_ON:
        return [verdict for verdict in ranked if not _is_stray_base(verdict, ranked)]
    if predicate in _MANY:
        return ranked
    if predicate is Predicate.LOCATED_IN:  # Paris is no rival of France
        countries = [verdict for verdict in ranked if country_name(str(verdict.lead.value))]
        return _named_together(countries) + _named_together([v for v in ranked if v not in countries])
    return _named_together(ranked) if predicate in _ONE_SET else ranked[:1]


def _is_stray_base(verdict: Verdict, ranked: list[Verdict]) -> bool:
    """Passing prose cannot add weights from another family to a base that a better source gives."""
    if verdict.trust > Trust.TEXT or not _passes_weights(verdict):
        return False
    better = {rival.lead.filed.object_group for rival in ranked if rival.trust > Trust.TEXT and _passes_weights(rival)}
    return bool(better) and verdict.lead.filed.object_group not in better


def _passes_weights(verdict: Verdict) -> bool:
    return verdict.derivation not in WITHOUT_WEIGHTS


def _named_together(ranked: list[Verdict]) -> list[Verdict]:
    """The leader, and whatever one of its best sources names in the same breath."""
    if not ranked:
        return []
    leader = ranked[0]
    breaths = {_breath(vote) for vote in leader.votes if vote.counts and vote.filed.claim.trust == leader.trust}
    return [verdict for verdict in ranked if any(vote.counts and _breath(vote) in breaths for vote in verdict.votes)]


def _breath(vote: Vote) -> tuple[str, str]:
    """All of the user's corrections speak together."""
    claim = vote.filed.claim
    if claim.trust is Trust.CORRECTION:
        return "", ""
    return vote.filed.citation.source, breath_of(claim)

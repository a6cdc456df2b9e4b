"""Turns the claims of one slot into verdicts, for every entity of the slot's group."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from llmkg.graph.facts.contest import Scalar, Verdict, Vote, hold_contest
from llmkg.graph.facts.filing import Filed, same_size
from llmkg.graph.facts.resolution import Resolution, Resolved
from llmkg.schema.licences import licence_terms
from llmkg.schema.names import identify
from llmkg.schema.places import country_name
from llmkg.schema.values import Mention
from llmkg.schema.vocabulary import Access, Predicate, Status, Trust

INHERITED = (
    Predicate.DEVELOPED_BY,
    Predicate.LICENSED_UNDER,
    Predicate.ACCESS,
    Predicate.RELEASED,
    Predicate.INTRODUCED_IN,
    Predicate.PARAMS,
    Predicate.ACTIVE_PARAMS,
)
"""The slots in which a variant takes what it lacks from its family."""

_IMPLIES = {
    Predicate.LICENSED_UNDER: Predicate.COMMERCIAL_USE,
    Predicate.ACCESS: Predicate.OPEN_SOURCE,
    Predicate.LOCATED_IN: Predicate.COUNTRY,
}
_NOMINAL_SIZE = 0.12  # a "7B" model has 6.7B or 7.6B parameters
_FAR_FROM_NAME = 0.35

Ballots = dict[Predicate, list[Vote]]


def decide_slot(slot: str, claims: Iterable[Filed], resolutions: Mapping[str, Resolution]) -> dict[str, list[Verdict]]:
    """The verdicts for each entity id."""
    group, topic_name = slot.split("|")[:2]
    topic, resolution = Predicate(topic_name), resolutions[group]
    if topic in (Predicate.NAMED, Predicate.ALIAS):
        return {}
    ballots: dict[str, Ballots] = defaultdict(lambda: defaultdict(list))
    for filed in claims:
        if (subject := resolution.meanings.get(filed.subject)) and (vote := _vote(filed, subject, resolutions)):
            ballots[subject.id][filed.claim.predicate].append(vote)
    if not ballots:
        return {}
    if topic is Predicate.PARAMS:
        _pass_sizes_to_variants(ballots, resolution)

    decided: dict[str, list[Verdict]] = {}

    def decide(entity: Resolved) -> list[Verdict]:
        if entity.id not in decided:
            decided[entity.id] = []
            own = ballots[entity.id]
            if entity.family and _inherits(entity, topic, own):
                for verdict in decide(entity.family):
                    if verdict.status is Status.ACCEPTED:
                        own[verdict.predicate] += _handed_down(verdict, entity.family)
            decided[entity.id] = _decide_topic(topic, own)
        return decided[entity.id]

    for identifier in list(resolution.entities if topic in INHERITED else ballots):
        decide(resolution.entities[identifier])
    return decided


def _vote(filed: Filed, subject: Resolved, resolutions: Mapping[str, Resolution]) -> Vote | None:
    claim = filed.claim
    if isinstance(claim.value, Mention):
        assert filed.object and filed.object_group
        target = resolutions[filed.object_group].id_of(filed.object)
        name = identify(claim.value.kind, filed.object.name).display or filed.object.name
        return None if target == subject.id else Vote(filed, name, target, filed.sure and target is not None)
    if claim.predicate is Predicate.INTRODUCED_IN:
        paper = str(claim.value) if claim.denied else filed.citation.source
        return Vote(filed, filed.citation.uri, paper, filed.sure)
    if claim.value is None:  # the name says whose variant it is
        return Vote(filed, subject.family.name, subject.family.id, filed.sure) if subject.family else None
    named_size = subject.model.size if subject.model else None
    if claim.predicate is Predicate.PARAMS and claim.trust is Trust.TEXT and named_size:
        assert isinstance(claim.value, int)
        return Vote(filed, claim.value, counts=filed.sure and same_size(claim.value, named_size, _FAR_FROM_NAME))
    return Vote(filed, str(claim.value) if isinstance(claim.value, str) else claim.value, counts=filed.sure)


def _pass_sizes_to_variants(ballots: dict[str, Ballots], resolution: Resolution) -> None:
    """A family of several sizes has none of its own: a size claimed for it is one variant's."""
    variants: dict[str, dict[int, str]] = defaultdict(dict)
    for identifier, entity in sorted(resolution.entities.items(), key=lambda item: (len(item[0]), item[0])):
        if (
            entity.model
            and entity.model.size
            and entity.family
            and entity.family.model
            and not entity.family.model.sized
        ):
            variants[entity.family.id].setdefault(entity.model.size, identifier)
    for family, by_size in variants.items():
        if len(by_size) < 2:
            continue
        for vote in ballots[family].pop(Predicate.PARAMS, []):
            assert isinstance(vote.value, int)
            claimed = vote.value
            nearest = min(by_size, key=lambda size: (abs(size - claimed), size))
            if vote.filed.claim.trust is Trust.CORRECTION:
                ballots[family][Predicate.PARAMS].append(vote)
            elif same_size(nearest, claimed, _NOMINAL_SIZE):
                ballots[by_size[nearest]][Predicate.PARAMS].append(vote)
            else:
                ballots[family][Predicate.PARAMS].append(vote._replace(counts=False))


def _inherits(variant: Resolved, topic: Predicate, own: Ballots) -> bool:
    if topic not in INHERITED or not (variant.model and variant.family and variant.family.model):
        return False
    trust = max((vote.filed.claim.trust for votes in own.values() for vote in votes if vote.counts), default=0)
    if topic is Predicate.DEVELOPED_BY:  # a stray sentence must not part a variant from its family's developer
        return trust <= Trust.TEXT
    if trust:
        return False
    family = variant.family.model
    if topic in (Predicate.PARAMS, Predicate.ACTIVE_PARAMS):
        return bool(family.size) or (family.sized == variant.model.sized and not variant.model.snapshot)
    # A later snapshot has its own date, and often other terms.
    return not variant.model.snapshot or family.snapshot


def _handed_down(verdict: Verdict, family: Resolved) -> list[Vote]:
    votes = (vote for vote in verdict.votes if vote.counts and vote.filed.claim.predicate is verdict.predicate)
    return [vote._replace(inherited_from=vote.inherited_from or family.name) for vote in votes]


def _decide_topic(topic: Predicate, ballots: Ballots) -> list[Verdict]:
    verdicts = hold_contest(topic, ballots[topic])
    if topic not in _IMPLIES:
        return verdicts
    follower = _IMPLIES[topic]
    implications = [(v, _implication(topic, v.lead.value)) for v in verdicts if v.status is Status.ACCEPTED]
    stated = ballots[follower]
    if topic is Predicate.LICENSED_UNDER:
        implied = {value for _, value in implications}
        if False in implied:  # only the user can say yes where the licence says no
            implications = [(verdict, value) for verdict, value in implications if value is False]
            stated = [_outranked(vote) if vote.value is True else vote for vote in stated]
        elif None in implied:
            implications = []
    votes = [
        vote._replace(value=value, object=None)
        for verdict, value in implications
        if value is not None
        for vote in verdict.votes
    ]
    following = hold_contest(follower, [*stated, *votes])
    if topic is Predicate.ACCESS:
        is_open = [verdict.lead.value for verdict in following if verdict.status is Status.ACCEPTED]
        for verdict, value in implications:
            if is_open and value not in is_open:
                verdict.status = Status.DISPUTED
    return verdicts + following


def _outranked(vote: Vote) -> Vote:
    return vote._replace(counts=vote.counts and vote.filed.claim.trust >= Trust.USER)


def _implication(topic: Predicate, value: Scalar) -> Scalar | None:
    if topic is Predicate.ACCESS:
        return value in (Access.OPEN_WEIGHTS, Access.GATED)
    if topic is Predicate.LOCATED_IN:
        return country_name(str(value))
    terms = licence_terms(str(value))
    return terms.commercial_use if terms else None

from graphlib import TopologicalSorter

import pytest

from llmkg.ingest.starter import starter_reports
from llmkg.schema.licences import licence_terms
from llmkg.schema.model_names import parse_model
from llmkg.schema.names import identify, is_name
from llmkg.schema.places import country_name
from llmkg.schema.values import Mention
from llmkg.schema.vocabulary import Derivation, Kind, Predicate, Trust


@pytest.fixture(scope="module")
def claims():
    return [claim for report in starter_reports() for claim in report.claims]


def said(claims, predicate):
    return [claim for claim in claims if claim.predicate is predicate]


def test_the_starter_facts_say_who_wrote_them_and_rank_below_a_curated_catalogue(claims):
    assert all("model-written" in report.document.title for report in starter_reports())
    assert all(claim.trust < Trust.CURATED and claim.row and claim.quote for claim in claims)


def test_each_row_is_another_entity(claims):
    keys = [(claim.subject.kind, identify(*claim.subject[:2]).key) for claim in said(claims, Predicate.NAMED)]
    assert len(keys) == len(set(keys))
    assert sum(kind is Kind.MODEL for kind, _ in keys) >= 200
    assert sum(kind is Kind.ORGANIZATION for kind, _ in keys) >= 60


def test_every_cell_is_understood(claims):
    assert all(claim.value is not None for claim in claims if claim.predicate is not Predicate.NAMED)
    assert all(is_name(*claim.value[:2]) for claim in claims if isinstance(claim.value, Mention))
    assert all(licence_terms(claim.value.name) for claim in said(claims, Predicate.LICENSED_UNDER))
    assert all(country_name(claim.value) == claim.value for claim in said(claims, Predicate.COUNTRY))
    for predicate in (Predicate.USED_FOR, Predicate.HAS_ARCHITECTURE, Predicate.LOCATED_IN):
        assert all(identify(*claim.value[:2]).display for claim in said(claims, predicate))


def test_sizes_agree_with_names(claims):
    for claim in said(claims, Predicate.PARAMS):
        if stated := parse_model(claim.subject.name).size:
            assert claim.value == pytest.approx(stated, rel=0.2), claim.quote


def test_lineage_has_no_cycle_and_runs_forward_in_time(claims):
    released = {parse_model(claim.subject.name).key: claim.value.year for claim in said(claims, Predicate.RELEASED)}
    lineage = TopologicalSorter()
    for claim in said(claims, Predicate.BASED_ON) + said(claims, Predicate.SUCCEEDS):
        later, earlier = parse_model(claim.subject.name).key, parse_model(claim.value.name).key
        lineage.add(later, earlier)
        assert released.get(later, 9999) >= released.get(earlier, 0), claim.quote
    lineage.prepare()


def test_a_distilled_model_has_a_base_and_a_teacher(claims):
    bases = said(claims, Predicate.BASED_ON)
    assert {(claim.value.name, claim.derivation) for claim in bases if claim.subject.name == "Alpaca"} == {
        ("LLaMA", Derivation.FINETUNE),
        ("text-davinci-003", Derivation.DISTILLED),
    }

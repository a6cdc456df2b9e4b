import csv

import pytest
from reports import catalogue, claim, load, report

from llmkg.schema.vocabulary import Derivation


@pytest.mark.parametrize(
    ("model", "allowed", "roles"),
    [
        ("Corvid-7B", False, {}),
        ("Lark", False, {"Wren": "weights", "Corvid-7B": "weights"}),
        ("Heron", True, {"Corvid-65B": "design"}),
        ("Finch", True, {"Corvid 2": "weights"}),
        ("Egret", None, {}),
        ("Swift", None, {"Egret": "weights"}),
    ],
)
def test_weights_pass_a_restriction_on_a_design_does_not_and_unknown_is_not_allowed(world, ask, model, allowed, roles):
    answer = ask("licence", model)
    assert answer["commercial_use"] is allowed
    assert {terms["model"]: terms["role"] for terms in answer["terms"]} == {model: "own"} | roles


def test_a_restricted_teacher_leaves_the_answer_open(world, ask):
    answer = ask("licence", "Plover")
    assert answer["commercial_use"] is None
    assert "teacher Corvid-65B" in answer["reason"]


def test_it_forbids_exactly_where_the_stored_property_does(world, ask):
    for row in world.read(
        "MATCH (m:Model) WHERE m.llmkg_id IS NOT NULL RETURN m.name AS name, m.commercial_use AS use"
    ):
        assert (ask("licence", row["name"])["commercial_use"] is False) == (row["use"] is False)


def test_the_text_names_the_restriction_its_path_and_its_evidence(world, llmkg):
    text = llmkg("licence", "Lark").stdout
    assert text.startswith("Lark: commercial use: NO (forbidden by the terms of Corvid-7B)")
    for expected in ("Lark -> Wren (quantized)", "Wren -> Corvid-7B (finetune)", "CC BY-NC 4.0", "file:///lineage.csv"):
        assert expected in text
    assert "Condition: user cap: 700 million" in llmkg("licence", "Finch").stdout
    rows = list(csv.DictReader(llmkg("licence", "Lark", "--format", "csv").stdout.splitlines()))
    assert (rows[-1]["path"], rows[-1]["allows_commercial_use"]) == ("Wren; Corvid-7B", "no")


def test_gaps_are_listed(world, ask):
    assert ask("licence", "Swift")["gaps"] == [
        "No licence is known for Egret.",
        "How Swift derives from Egret is unstated; taken to be by its weights.",
        "No base is known for Egret: it was trained from scratch, or no source names one.",
    ]


def test_a_family_whose_variants_differ_is_not_allowed_nor_is_what_builds_on_it(graph, ask):
    licences = {"Corvid": "MIT", "Corvid-3B": "CC BY-NC 4.0", "Corvid-7B": "MIT", "Wren": "MIT"}
    rows = [(name, [], {"licensed_under": licence}) for name, licence in licences.items()]
    load(graph, catalogue("models.csv", *rows), report("wren.md", ("Wren", "based_on", "Corvid")))
    family = ask("licence", "Corvid")
    assert family["commercial_use"] is None
    assert [(each["model"], each["commercial_use"]) for each in family["variants"]] == [("Corvid-3B", False)]
    assert ask("licence", "Corvid-7B")["commercial_use"] is True
    assert ask("licence", "Wren")["commercial_use"] is None


def test_a_variant_has_its_familys_base_and_a_cycle_ends(graph, ask):
    claims = [
        claim("Wren", "based_on", "Lark", derivation=Derivation.MERGE),
        claim("Lark", "based_on", "Wren", derivation=Derivation.MERGE),
        claim("Lark", "licensed_under", "CC BY-NC 4.0"),
        claim("Wren-7B", "licensed_under", "MIT"),
    ]
    load(graph, report("notes.md", *claims))
    assert ask("licence", "Wren-7B")["reason"] == "forbidden by the terms of Lark"

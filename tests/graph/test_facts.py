from datetime import date

from reports import catalogue, claim, facts, load, names, report, values

from llmkg.graph.writer import Writer
from llmkg.schema.values import PartialDate
from llmkg.schema.vocabulary import Access, Derivation, Trust

B = 10**9


def node(graph, name):
    return graph.read("MATCH (entity:Entity {name: $name}) RETURN properties(entity) AS node", name=name)[0]["node"]


def test_a_relationship_carries_its_provenance(graph):
    load(graph, report("a.pdf", claim("Corvid", "developed_by", "Northwind Labs", quote="We made it.", page=2)))
    [link] = graph.read("MATCH (:Model)-[link:DEVELOPED_BY]->(:Organization) RETURN properties(link) AS link")
    expected = {
        "sources": ["file:///a.pdf"],
        "extractor": "test",
        "quote": "We made it.",
        "page": 2,
        "confidence": 0.85,
    }
    assert expected.items() <= link["link"].items()


def test_a_catalogue_outvotes_five_blogs(graph):
    blogs = [report(f"blog{n}", claim("Llama 3", "developed_by", "OpenAI", quote=f"Take {n}.")) for n in range(5)]
    load(graph, *blogs, catalogue("list", ("Llama 3", ["Meta"], {})))
    [row] = graph.read("MATCH (:Model)-[:DEVELOPED_BY]->(maker) RETURN maker.name AS name")
    assert row["name"].startswith("Meta")
    assert values(graph, "Llama 3", "developed_by", "disputed") == ["OpenAI"]


def test_support_grows_with_independent_sources_only(graph):
    def confidence():
        return facts(graph, "Corvid", "params")[0]["confidence"]

    load(graph, report("a", claim("Corvid", "params", 7 * B, quote="It has 7B."), origin="one"))
    alone = confidence()
    load(graph, report("a2", claim("Corvid", "params", 7 * B, quote="Size: 7B"), origin="one"))
    load(graph, report("repost", claim("Corvid", "params", 7 * B, quote="It has 7B.")))
    assert confidence() == alone
    load(graph, report("b", claim("Corvid", "params", 7 * B, quote="Seven billion.")))
    assert confidence() > alone


def test_joint_developers_are_those_named_together(graph):
    together = [claim("Corvid", "developed_by", each, quote="By both.") for each in ("Northwind Labs", "Tidewater AI")]
    seconded = claim("Corvid", "developed_by", "Northwind Labs")
    load(graph, report("a", *together, ("Corvid", "developed_by", "OpenAI")), report("b", seconded))
    assert values(graph, "Corvid", "developed_by") == ["Northwind Labs", "Tidewater AI"]


def test_a_stray_sentence_does_not_part_a_variant_from_its_familys_developer(graph):
    load(
        graph,
        catalogue("list", ("Corvid", ["Northwind Labs"], {})),
        report("blog", ("Corvid-7B", "developed_by", "OpenAI")),
    )
    assert values(graph, "Corvid-7B", "developed_by") == ["Northwind Labs"]
    assert values(graph, "Corvid-7B", "developed_by", "disputed") == ["OpenAI"]


def test_tasks_add_up(graph):
    load(
        graph,
        report("a", ("Corvid-7B", "used_for", "translation")),
        report("b", ("Corvid-7B", "used_for", "summarisation")),
    )
    assert len(values(graph, "Corvid-7B", "used_for")) == 2


def test_an_unsure_claim_makes_neither_a_fact_nor_a_model(graph):
    load(graph, report("a", ("Corvid", "named"), claim("Corvid", "based_on", "Heron", confidence=0.5)))
    assert names(graph) == ["Corvid"]
    assert values(graph, "Corvid", "based_on", "weak") == ["Heron"]
    assert graph.read("MATCH ()-[link]->() RETURN link") == []


def test_a_familys_sizes_become_variants(graph):
    load(graph, report("a", *(claim("Corvid", "params", size * B, quote="In three sizes.") for size in (7, 13, 65))))
    assert names(graph) == ["Corvid", "Corvid-13B", "Corvid-65B", "Corvid-7B"]
    assert values(graph, "Corvid-13B", "params") == [13 * B]
    assert values(graph, "Corvid-13B", "variant_of") == ["Corvid"]
    load(graph, catalogue("largest", ("Corvid", [], {"params": 65_200_000_000})))
    assert facts(graph, "Corvid", "params") == []
    assert [(fact["value"], fact["status"]) for fact in facts(graph, "Corvid-65B", "params")] == [
        (65_200_000_000, "accepted")
    ]


def test_sizes_in_separate_sentences_of_passing_prose_make_no_variants(graph):
    load(graph, report("a", ("Corvid", "params", 7 * B), ("Corvid", "params", 280 * B)))
    assert names(graph) == ["Corvid"]


def test_a_checkpoint_has_one_size_and_an_estimate_is_marked(graph):
    load(graph, report("a", claim("Heron", "params", 60 * B, estimated=True)))
    assert node(graph, "Heron")["params_estimated"] is True
    load(graph, report("b", ("Heron", "params", 47 * B)), report("c", claim("Heron", "params", 46_700_000_000)))
    assert (node(graph, "Heron")["params"], node(graph, "Heron")["params_estimated"]) == (47 * B, False)
    assert values(graph, "Heron", "params", "disputed") == [60 * B]


def test_prose_cannot_contradict_the_size_in_a_name(graph):
    load(graph, report("a", ("Corvid-7B", "params", 13 * B)))
    assert "params" not in node(graph, "Corvid-7B")


def test_dates_agree_across_precisions_and_are_stored_as_dates(graph):
    load(graph, report("a", ("Corvid", "released", "2024-03")), report("b", ("Corvid", "released", "2024-03-09")))
    assert [fact["value"] for fact in facts(graph, "Corvid", "released")] == ["2024-03-09"]
    Writer(graph).remove("file:///b")
    assert node(graph, "Corvid")["released"].to_native() == date(2024, 3, 1)
    assert node(graph, "Corvid")["released_precision"] == "month"


def test_access_implies_openness_and_unknown_stays_null(graph):
    load(graph, report("a", ("Corvid", "access", Access.GATED), ("Heron", "access", Access.API), ("Wren", "named")))
    assert [node(graph, name).get("open_source") for name in ("Corvid", "Heron", "Wren")] == [True, False, None]


def test_the_newest_score_is_on_the_relationship(graph):
    boards = [
        report(month, claim("Corvid", "evaluated_on", "Arena", score=score, scored_on=PartialDate.from_iso(month)))
        for month, score in (("2025-04", 1200.0), ("2025-01", 1250.0))
    ]
    load(graph, *boards)
    assert graph.read("MATCH ()-[link:EVALUATED_ON]->() RETURN link.score AS score") == [{"score": 1200.0}]


def test_an_organization_has_founders_a_city_and_a_country(graph):
    rows = [("founded_by", "Grace Hopper"), ("founded_by", "Alan Turing"), ("located_in", "Paris")]
    load(graph, report("a", *(("Northwind", *row) for row in rows)), report("b", ("Northwind", "located_in", "France")))
    assert node(graph, "Northwind")["founders"] == ["Alan Turing", "Grace Hopper"]
    assert node(graph, "Northwind")["country"] == "France"
    assert values(graph, "Northwind", "located_in") == ["France", "Paris"]


def test_an_ancestors_licence_withholds_commercial_use_from_heirs_of_its_weights_alone(graph):
    heirs = catalogue(
        "heirs",
        ("Wren", [], {"licensed_under": "MIT", "based_on": "Corvid-7B"}),
        ("Lark", [], {"licensed_under": "MIT", "based_on": "Wren"}),
        ("Lark-3B", [], {}),
        ("Heron", [], {"licensed_under": "MIT"}),
    )
    taught = claim("Heron", "based_on", "Corvid", trust=Trust.CURATED, derivation=Derivation.DISTILLED)
    load(graph, heirs, report("teacher", taught), report("base", ("Corvid", "licensed_under", "CC BY-NC 4.0")))
    assert [node(graph, name)["commercial_use"] for name in ("Wren", "Lark", "Lark-3B", "Heron")] == [False] * 3 + [
        True
    ]
    assert values(graph, "Lark", "commercial_use", "disputed") == [True]
    assert facts(graph, "Lark", "commercial_use")[0]["evidence"][0]["source"] == "file:///base"
    Writer(graph).remove("file:///base")
    assert [node(graph, name)["commercial_use"] for name in ("Wren", "Lark", "Lark-3B")] == [True] * 3


def test_a_lab_and_its_parent_are_no_dispute(graph):
    load(
        graph,
        catalogue("list", ("Heron", ["Google DeepMind"], {})),
        report("blog", ("Heron", "developed_by", "Google")),
    )
    assert [fact["status"] for fact in facts(graph, "Heron", "developed_by")] == ["accepted", "weak"]


def test_passing_prose_cannot_lift_a_restriction_by_calling_the_base_a_teacher(graph):
    listed = catalogue("list", ("Wren", [], {"based_on": "Corvid"}), ("Corvid", [], {"licensed_under": "CC BY-NC 4.0"}))
    load(graph, listed, report("blog", claim("Wren", "based_on", "Corvid", derivation=Derivation.DISTILLED)))
    assert values(graph, "Wren", "commercial_use") == [False]

import pytest
from reports import catalogue, claim, facts, load, names, report, values

from llmkg.graph.lookup import find_entity
from llmkg.graph.writer import Writer
from llmkg.schema.errors import UnknownEntityError
from llmkg.schema.vocabulary import Kind, Trust


def test_three_spellings_are_one_model_found_by_any(graph):
    spellings = ["Corvid 2 7B", "CORVID-2-7b", "northwind/Corvid-2-7B"]
    load(graph, *(report(f"{n}.txt", (name, "used_for", "translation")) for n, name in enumerate(spellings)))
    assert names(graph) == ["Corvid 2 7B"]
    assert len({find_entity(graph, name) for name in [*spellings, "corvid-v2 7B"]}) == 1


def test_a_name_that_only_folds_alike_is_not_found(graph):
    load(graph, report("a", ("Corvid 2 7B", "named")))
    with pytest.raises(UnknownEntityError, match="Did you mean Corvid 2 7B"):
        find_entity(graph, "Corvid 27B")


def test_the_most_trusted_spelling_is_shown(graph):
    load(graph, report("blog", ("CorviD2", "named")), catalogue("list", ("Corvid 2", ["Northwind Labs"], {})))
    assert names(graph) == ["Corvid 2"]


def test_a_variant_is_linked_to_its_family_and_inherits_what_it_lacks(graph):
    load(
        graph,
        report("blog", ("Corvid 2-7B", "released", "2024-05")),
        catalogue("list", ("Corvid 2", ["Northwind Labs"], {"licensed_under": "MIT", "released": "2024-03-01"})),
    )
    assert values(graph, "Corvid 2-7B", "variant_of") == ["Corvid 2"]
    assert values(graph, "Corvid 2-7B", "released") == ["2024-05"]
    assert values(graph, "Corvid 2-7B", "commercial_use") == [True]
    [developer] = facts(graph, "Corvid 2-7B", "developed_by")
    assert (developer["value"], developer["inherited_from"]) == ("Northwind Labs", "Corvid 2")
    assert developer["evidence"][0]["source"] == "file:///list"


def test_somebody_elses_upload_inherits_nothing(graph):
    load(
        graph,
        catalogue("list", ("Corvid 2", ["Northwind Labs"], {})),
        report("hub", ("tidewater/Corvid-2-7B", "named")),
    )
    assert values(graph, "tidewater/Corvid-2-7B", "developed_by") == []


def test_a_bare_name_adds_to_neither_of_two_hub_models(graph):
    load(
        graph,
        report("blog", ("Heron", "used_for", "translation")),
        report("one", ("northwind/Heron", "licensed_under", "MIT")),
        report("two", ("tidewater/Heron", "licensed_under", "cc-by-nc-4.0")),
    )
    assert names(graph) == ["northwind/Heron", "tidewater/Heron"]
    assert values(graph, "northwind/Heron", "commercial_use") == [True]
    assert values(graph, "tidewater/Heron", "commercial_use") == [False]
    assert graph.read("MATCH ()-[link:USED_FOR]->() RETURN link") == []
    with pytest.raises(UnknownEntityError, match=r"northwind/Heron.* or .*tidewater/Heron"):
        find_entity(graph, "Heron")
    Writer(graph).remove("file:///two")
    assert len(values(graph, "Heron", "used_for")) == 1


def test_a_bare_name_goes_to_the_official_model(graph):
    load(
        graph,
        report("board", ("unsloth/phi-4", "params", 14_700_000_000), ("microsoft/phi-4", "licensed_under", "MIT")),
        catalogue("epoch", ("phi-4", ["Microsoft Research"], {"released": "2024-12-12"})),
    )
    assert find_entity(graph, "phi-4") == find_entity(graph, "microsoft/phi-4")
    assert values(graph, "microsoft/phi-4", "released") == ["2024-12-12"]
    assert values(graph, "unsloth/phi-4", "released") == []


def test_one_catalogue_listing_a_name_twice_gives_two_models(graph):
    load(graph, catalogue("list", ("Dragonfly", ["Together"], {}), ("Dragonfly", ["OpenAI"], {})))
    assert names(graph) == ["Dragonfly", "Dragonfly"]
    assert [fact["status"] for fact in facts(graph, "Dragonfly (OpenAI)", "developed_by")] == ["accepted"]


def test_two_catalogues_that_disagree_give_one_model_and_a_dispute(graph):
    load(graph, catalogue("a", ("Heron", ["Northwind Labs"], {})), catalogue("b", ("Heron", ["Tidewater AI"], {})))
    assert [fact["status"] for fact in facts(graph, "Heron", "developed_by")] == ["accepted", "disputed"]


@pytest.mark.parametrize("makers", [(["Northwind Labs"], ["Tidewater AI"]), ([], [])])
def test_two_papers_that_each_introduce_a_name_give_two_models(graph, makers):
    papers = [
        report(f"{n}.pdf", claim("Wren", "introduced_in", None, each, Trust.CURATED), kind="paper")
        for n, each in enumerate(makers)
    ]
    load(graph, *papers)
    assert names(graph) == ["Wren", "Wren"]


def test_spellings_of_an_organization_and_a_licence_are_one_each(graph):
    load(
        graph,
        report("a", ("Lark", "developed_by", "Zhipu"), ("Lark", "licensed_under", "Apache 2.0")),
        report("b", ("Wren", "developed_by", "Zhipu AI"), ("Wren", "licensed_under", "apache-2.0")),
        report("c", ("Heron", "developed_by", "Z.ai")),
    )
    assert len(names(graph, "Organization")) == 1
    assert graph.read("MATCH (licence:License) RETURN licence.spdx AS spdx") == [{"spdx": "Apache-2.0"}]


def test_a_model_wins_a_name_that_it_shares_with_an_organization(graph):
    load(graph, report("a", ("Tidewater", "developed_by", "Tidewater")))
    assert find_entity(graph, "Tidewater").kind is Kind.MODEL
    assert find_entity(graph, "Tidewater", Kind.ORGANIZATION).kind is Kind.ORGANIZATION


@pytest.mark.parametrize("name", ["northwind/Corvid-7B", "Corvid-R+", "Corvid (2024)", "x' OR 1=1 //", "", '\\"*'])
def test_an_odd_name_is_found_or_unknown_but_never_a_query_error(graph, name):
    load(graph, report("a", ("Heron", "named")))
    with pytest.raises(UnknownEntityError, match="No such entity"):
        find_entity(graph, name)
    if name:
        load(graph, report("b", (name, "used_for", "translation")))
        assert len(values(graph, name, "used_for")) == 1


def test_another_labs_reupload_does_not_contend_for_the_bare_name(graph):
    uploads = report("board", ("meta-llama/Llama-2-7b", "named"), ("NousResearch/Llama-2-7b", "named"))
    load(graph, uploads, catalogue("list", ("Llama 2", ["Meta"], {})))
    assert find_entity(graph, "Llama 2 7B") == find_entity(graph, "meta-llama/Llama-2-7b")
    assert values(graph, "NousResearch/Llama-2-7b", "developed_by") == []

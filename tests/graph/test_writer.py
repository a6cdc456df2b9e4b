from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime

import pytest
from neomodel import db
from reports import catalogue, claim, empty, everything, facts, load, names, report, values

from llmkg.graph import writer as writer_module
from llmkg.graph.changes import changes_since
from llmkg.graph.entities import all_entities
from llmkg.graph.sources import list_sources, stored_documents
from llmkg.graph.store.statements import class_of
from llmkg.graph.writer import Writer
from llmkg.ingest.pipeline import store
from llmkg.schema import nodes
from llmkg.schema.errors import LlmkgError
from llmkg.schema.values import PartialDate, Revision
from llmkg.schema.vocabulary import SIGNATURES, Kind

A = report(
    "a",
    ("Corvid", "developed_by", "Northwind Labs"),
    ("Corvid", "params", 7_000_000_000),
    ("Corvid", "alias", "Raven"),
    ("Wren", "based_on", "Corvid"),
)
C = report("c", claim("Corvid", "developed_by", "Northwind Labs", quote="Northwind Labs made Corvid."))


def test_order_and_batching_do_not_matter(graph):
    results = []
    for batches in ([[A], [C]], [[C], [A]], [[A, C]]):
        empty(graph)
        for batch in batches:
            Writer(graph).write(batch)
        results.append(everything(graph))
    assert results[0] == results[1] == results[2]


def test_loading_again_changes_nothing_and_a_copy_adds_no_confidence(graph):
    load(graph, A)
    once, [developer] = everything(graph), facts(graph, "Corvid", "developed_by")
    assert Writer(graph).write([A, A]) == []
    assert everything(graph) == once
    load(graph, A._replace(document=replace(A.document, uri="file:///copy")))
    assert facts(graph, "Corvid", "developed_by")[0]["confidence"] == developer["confidence"]


def test_removing_a_source_equals_never_having_loaded_it(graph):
    load(graph, C)
    only_c = everything(graph)
    load(graph, A)
    assert values(graph, "Raven", "params") == [7_000_000_000]
    Writer(graph).remove("file:///a")
    assert everything(graph) == only_c
    Writer(graph).remove("file:///c")
    assert everything(graph) == ([], [], [])
    assert list_sources(graph) == []
    with pytest.raises(LlmkgError, match="No such source"):
        Writer(graph).remove("file:///c")


@pytest.mark.parametrize("step", [1, -1])
def test_the_newer_revision_wins_whichever_is_loaded_first(graph, step):
    versions = [
        report("v1.pdf", ("Corvid", "licensed_under", "CC BY-NC 4.0"), version=1, identity="arxiv:2401.00001"),
        report("v2.pdf", ("Corvid", "licensed_under", "MIT"), version=2, identity="arxiv:2401.00001"),
    ]
    load(graph, *versions[::step])
    assert [fact["value"] for fact in facts(graph, "Corvid", "licensed_under")] == ["MIT"]
    assert [source["uri"] for source in list_sources(graph)] == ["file:///v2.pdf"]


def test_a_file_that_now_holds_another_paper_is_still_one_source(graph):
    load(graph, report("paper.pdf", ("Corvid", "introduced_in"), version=3, identity="arxiv:2401.00001"))
    load(graph, report("paper.pdf", ("Heron", "introduced_in"), version=1, identity="arxiv:2402.00002"))
    assert names(graph) == ["Heron"]


def test_a_write_that_fails_midway_leaves_nothing(graph, monkeypatch):
    load(graph, C)
    before = everything(graph), list_sources(graph)
    monkeypatch.setattr("llmkg.graph.store.revise.apply_restrictions", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        load(graph, A)
    assert (everything(graph), list_sources(graph)) == before


def test_four_writers_at_once_give_the_graph_of_a_serial_run(graph):
    makers = [f"Lab {letter}" for letter in "PQRSTU"]
    runs = [
        [report(f"{run}-{n}", (f"Corvid {n}", "developed_by", maker)) for n, maker in enumerate(makers[:: (-1) ** run])]
        for run in range(4)
    ]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda run: load(graph, *run), runs))
    concurrent = everything(graph)
    empty(graph)
    load(graph, *(each for run in runs for each in run))
    assert everything(graph) == concurrent


def test_new_rules_decide_stored_claims_again_and_keep_vectors(graph, monkeypatch):
    sources = [A, C, report("d", ("Corvid-7B", "used_for", "translation"))]
    with monkeypatch.context() as old_release:
        old_release.setattr(writer_module, "rules_version", lambda: "older")
        old_release.setattr("llmkg.graph.facts.decide.INHERITED", ())
        load(graph, *sources)
    assert values(graph, "Corvid-7B", "developed_by") == []
    graph.write(lambda transaction: transaction.run("MATCH (model:Model) SET model.embedding = [1.0]").consume())
    Writer(graph)
    upgraded = everything(graph)
    assert graph.read("MATCH (model:Model) WHERE model.embedding IS NULL RETURN model") == []
    empty(graph)
    load(graph, *sources)
    assert everything(graph) == upgraded


def test_other_peoples_nodes_are_left_alone(graph):
    foreign = "CREATE (:Model:Entity {name: 'Corvid'})-[:DEVELOPED_BY]->(:Organization), (:Source {uri: 'file:///a'})"
    graph.write(lambda transaction: transaction.run(foreign).consume())
    load(graph, A)
    Writer(graph).remove("file:///a")
    assert list(all_entities(graph)) == list_sources(graph) == []
    assert graph.read("MATCH (node) WHERE node.llmkg_id IS NULL RETURN count(node) AS n") == [{"n": 3}]


def test_a_document_comes_back_as_it_was_stored(graph):
    paper = report(
        "p", kind="paper", date=PartialDate(2024, 3), page_starts=(0, 9), affiliations=((1, 4),), subject="X"
    )
    paper = paper._replace(document=replace(paper.document, revision=Revision(2, "2024-03-01", 17.5)))
    load(graph, paper, catalogue("list", ("Heron", [], {})))
    assert list(stored_documents(graph)) == [paper.document]


def test_an_unstorable_source_costs_only_itself(graph):
    long_names = report("long", ("x" * 9000, "named"), ("Heron", "params", 2**70))
    summary = store(graph, [report("u" * 9000, ("Lark", "named")), report("bad", text="\ud800"), long_names, C])
    assert len(summary.failures) == 2
    assert names(graph) == ["Corvid"]


def test_changes_list_new_models_changed_facts_and_disputes(graph):
    load(graph, C)
    start = datetime.now()
    load(graph, catalogue("list", ("Corvid", ["Tidewater AI"], {}), ("Heron", ["Tidewater AI"], {})))
    assert {(row["change"], row["name"], row["old"], row["new"]) for row in changes_since(graph, start)} == {
        ("new model", "Heron", None, None),
        ("changed fact", "Corvid", "Northwind Labs", "Tidewater AI"),
    }
    start = datetime.now()
    load(graph, report("blog", ("Corvid", "developed_by", "OpenAI")))
    assert [(row["change"], row["new"]) for row in changes_since(graph, start)] == [("new dispute", "OpenAI")]


def test_the_neomodel_classes_declare_all_that_is_stored(graph):
    dated = catalogue("list", ("Corvid", ["Northwind Labs"], {"released": "2024-03", "licensed_under": "MIT"}))
    load(graph, A, dated)
    for row in graph.read("MATCH (node) UNWIND labels(node) AS label RETURN DISTINCT label, keys(node) AS keys"):
        if row["label"] != "Entity":
            assert set(row["keys"]) <= getattr(nodes, row["label"]).defined_properties(rels=False).keys()
    for predicate, (head, tail) in SIGNATURES.items():
        assert getattr(class_of(head), predicate)._raw_class == tail
    db.set_connection(driver=graph.driver)
    corvid = class_of(Kind.MODEL).nodes.get(name="Corvid")
    assert (str(corvid.released), corvid.developed_by.single().name) == ("2024-03-01", "Northwind Labs")

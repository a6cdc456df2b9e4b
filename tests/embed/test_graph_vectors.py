import json
import subprocess
import sys

import numpy as np
import pytest
from reports import catalogue, everything, load, report

from llmkg.embed import questions
from llmkg.embed.graph_vectors import embed_graph, number_triples, train_on_graph
from llmkg.embed.held_out import hold_out
from llmkg.embed.store import INDEX, Triple, read_triples
from llmkg.graph.entities import all_entities
from llmkg.graph.queries import saved_query
from llmkg.graph.writer import Writer

LABS = {
    "Northwind Labs": ("Corvid", {"open_source": True, "used_for": "code generation", "released": "2023"}),
    "Tidewater AI": ("Heron", {"open_source": False, "used_for": "translation", "released": "2024"}),
    "Fernhill Research": ("Wren", {"open_source": False, "used_for": "summarization", "released": "2021"}),
}


def labs(models_each=6):
    rows = [(f"{name} {n}", [lab], facts) for lab, (name, facts) in LABS.items() for n in range(1, models_each + 1)]
    return catalogue(
        "labs", *rows, ("Lark", [], {"open_source": True, "used_for": "code generation", "released": "2023"})
    )


@pytest.fixture
def embedded(graph):
    load(graph, labs())
    embed_graph(graph)
    return graph


@pytest.fixture
def ask(llmkg):
    return lambda *arguments: json.loads(llmkg(*arguments, "--format", "json").stdout)


def test_triples_are_accepted_facts_with_values_and_nobody_elses_nodes(graph):
    facts = {"open_source": True, "params": 7_000_000_000, "released": "2023-05-01"}
    rumour = report("rumour", ("Corvid", "developed_by", "Tidewater AI"))
    load(graph, catalogue("list", ("Corvid", ["Northwind Labs"], facts), ("Heron", [], {})), rumour)
    foreign = "MATCH (model:Model) CREATE (model)-[:USED_FOR]->(:Entity:Task {name: 'Theirs'})"
    graph.write(lambda transaction: transaction.run(foreign).consume())
    names = {row["id"]: row["name"] for row in graph.read("MATCH (e:Entity) RETURN e.llmkg_id AS id, e.name AS name")}
    triples = {(names[head], relation, names.get(tail, tail)) for head, relation, tail in graph.snapshot(read_triples)}
    assert triples - {("Tidewater AI", "kind", "kind:Organization")} == {
        ("Corvid", "developed_by", "Northwind Labs"),
        ("Corvid", "open_source", "open_source:open"),
        ("Corvid", "size_class", "size_class:4B to 10B"),
        ("Corvid", "year", "year:2023"),
        ("Heron", "kind", "kind:Model"),
    }
    embed_graph(graph)
    assert graph.read("MATCH (e:Entity) WHERE e.embedding IS NULL RETURN DISTINCT e.name AS name") == [
        {"name": "Theirs"}
    ]


def test_similar_gives_the_same_kind_and_what_is_shared(embedded, ask):
    rows = ask("similar", "Corvid 1", "--top", 100)
    assert len(rows) == 18
    assert {row["name"] for row in rows[:6]} == {"Lark", *(f"Corvid {n}" for n in range(2, 7))}
    shared = {row["name"]: row["shared"] for row in rows}
    assert {"developed_by Northwind Labs", "open_source open", "year 2023"} < set(shared["Corvid 2"])
    assert shared["Heron 1"] == []
    assert {row["name"] for row in ask("similar", "Northwind Labs")} == {"Tidewater AI", "Fernhill Research"}


def test_predictions_are_of_the_right_kind_mark_facts_and_store_nothing(embedded, ask):
    before = everything(embedded)
    for options in ([], ["--cosine"]):
        rows = ask("predict", "Lark", "developed_by", *options)
        assert rows[0]["name"] == "Northwind Labs"
        assert {(row["name"], row["known"]) for row in rows} == {(lab, False) for lab in LABS}
    assert [(row["name"], row["known"]) for row in ask("predict", "Corvid 1", "OPEN_SOURCE")] == [
        ("open", True),
        ("closed", False),
    ]
    heads = ask("predict", "Tidewater AI", "developed_by", "--head", "--top", 7)
    assert [(row["name"].startswith("Heron"), row["known"]) for row in heads] == [(True, True)] * 6 + [(False, False)]
    assert ask("predict", "2021", "year", "--head")[0]["name"].startswith("Wren")
    assert everything(embedded) == before


@pytest.mark.parametrize("choices", [{}, {"norm": 2}, {"model": "complex"}, {"model": "rotate"}], ids=str)
def test_saved_queries_alone_give_the_same_answers(graph, ask, choices):
    load(graph, labs())
    train_on_graph(graph, evaluate=False, epochs=30, **choices)
    for name, arguments in (("predict", ["developed_by"]), ("predict", ["year"]), ("similar", [])):
        saved = graph.read(saved_query(name).text, model="lark", relation=next(iter(arguments), None))
        expected = {row["name"]: row["score"] for row in ask(name, "Lark", *arguments)}
        assert {row["name"]: row["score"] for row in saved} == pytest.approx(expected, abs=1e-3)
    nearest = graph.read(saved_query("nearest").text, model="Lark")
    assert next(row["name"] for row in nearest if row["kind"] == "Model").startswith("Corvid")


def test_a_new_model_that_sorts_first_changes_no_score_and_brings_a_note(embedded, llmkg):
    asked = [("similar", "Heron 1"), ("predict", "Lark", "developed_by")]
    before = [llmkg(*arguments) for arguments in asked]
    load(embedded, catalogue("new", ("Aardvark", ["Aaa Labs"], {})))
    for arguments, old in zip(asked, before, strict=True):
        new = llmkg(*arguments)
        assert (new.stdout, old.stderr) == (old.stdout, "")
        assert "graph has changed" in new.stderr


def test_sets_never_mix(graph, llmkg, ask):
    load(graph, labs(), catalogue("old", ("Gannet", ["Northwind Labs"], {"params": 10**9})))
    llmkg("embed", "--dim", 32)
    load(graph, catalogue("new", ("Aardvark", ["Northwind Labs"], {})))
    Writer(graph).remove("file:///old")

    def models():
        heads = ask("predict", "Northwind Labs", "developed_by", "--head", "--top", 99)
        return {row["name"] for row in heads + ask("similar", "Lark", "--top", 99)}

    assert "Aardvark is not embedded yet" in llmkg("similar", "Aardvark").stderr
    assert not {"Aardvark", "Gannet"} & models()
    llmkg("embed", "--dim", 64)
    assert {"Aardvark", "Gannet"} & models() == {"Aardvark"}
    sizes = (
        "MATCH (n) UNWIND [n.embedding, n.forward, n.inverse] AS vector RETURN collect(DISTINCT size(vector)) AS all"
    )
    assert graph.read(sizes) == [{"all": [64]}]
    assert "saw no size_class fact" in llmkg("predict", "Lark", "size_class").stderr
    (index,) = graph.read("SHOW VECTOR INDEXES YIELD name, state, options WHERE name = $name RETURN *", name=INDEX)
    assert (index["state"], index["options"]["indexConfig"]["vector.dimensions"]) == ("ONLINE", 64)


def test_a_set_that_arrives_during_a_question_answers_all_of_it(embedded, monkeypatch):
    def retrain_then_read(transaction, kind):
        monkeypatch.setattr(questions, "read_points", read_points)
        train_on_graph(embedded, evaluate=False, seed=5)
        return read_points(transaction, kind)

    read_points = questions.read_points
    monkeypatch.setattr(questions, "read_points", retrain_then_read)
    assert questions.predict(embedded, "Lark", "year") == questions.predict(embedded, "Lark", "year")


def test_twenty_lone_edges_are_too_little_to_evaluate(graph, llmkg):
    load(graph, catalogue("lone", *((f"Corvid {n}", [f"Lab {n}"], {}) for n in range(1, 21))))
    result = llmkg("embed", "--format", "json")
    assert "Too little to evaluate" in result.stderr
    assert "mrr" not in result.stdout + result.stderr
    assert json.loads(result.stdout)["entities"] == 40


def test_report_plots_and_untouched_facts(graph, ask, tmp_path):
    load(graph, labs(models_each=60))
    before = list(all_entities(graph))
    rows = ask("embed", "--plot-loss", tmp_path / "loss.png", "--plot-map", tmp_path / "map.svg")["held_out"]
    developer = next(row for row in rows if row["relation"] == "developed_by")
    assert developer["mrr"] > 0.95 > 0.8 > developer["baseline_mrr"] > 1 / 3
    assert (tmp_path / "loss.png").read_bytes().startswith(b"\x89PNG")
    assert "Northwind Labs" in (tmp_path / "map.svg").read_text()
    assert list(all_entities(graph)) == before


def test_a_held_out_fact_leaves_no_copy_in_its_family():
    triples = [
        Triple(f"Model:{n}{variant}", *fact)
        for n in range(300)
        for variant in ("", "-7b", "-70b")
        for fact in [("developed_by", f"Organization:{n % 5}"), ("year", f"year:{n % 7}")]
        + [("variant_of", f"Model:{n}")] * bool(variant)
    ]
    whole = number_triples(triples)
    splits = hold_out(whole, seed=0)

    def by_family(rows):
        rows = rows[rows[:, 1] != whole.relations.index("variant_of")]
        return [(whole.entities[head].partition("-")[0], relation, tail) for head, relation, tail in rows]

    asked = by_family(splits.test)
    assert len(asked) == len(set(asked)) > 30
    assert not set(asked) & set(by_family(splits.train))
    assert np.isin(splits.test[:, [0, 2]], splits.train[:, [0, 2]]).all()


def test_an_unchanged_graph_keeps_its_vectors_and_a_changed_one_renews_them(graph):
    assert embed_graph(graph) is None
    load(graph, labs())
    chosen = train_on_graph(graph, evaluate=False, dim=16).stored
    assert embed_graph(graph) == chosen
    load(graph, catalogue("new", ("Aardvark", [], {})))
    assert embed_graph(graph).entities == chosen.entities + 1
    for source in ("labs", "new"):
        Writer(graph).remove(f"file:///{source}")
    assert embed_graph(graph) is None


def test_questions_that_cannot_be_answered_say_why(graph, llmkg):
    assert "graph is empty" in llmkg("embed").stderr
    load(graph, labs())
    assert "not embedded yet" in llmkg("similar", "Lark").stderr
    embed_graph(graph)
    for arguments, cause in (
        (["Lark", "likes"], "Choose from based_on, developed_by"),
        (["1850", "year", "--head"], "Choose from 2021, 2023, 2024"),
        (["Northwind Labs", "developed_by"], "--head"),
        (["Larc", "developed_by"], "No such entity"),
    ):
        result = llmkg("predict", *arguments)
        assert (result.exit_code, result.stdout) == (1, "")
        assert cause in result.stderr


def test_asking_loads_no_compiler():
    code = (
        "import sys, llmkg.cli.vectors, llmkg.embed.questions, llmkg.embed.graph_vectors; exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

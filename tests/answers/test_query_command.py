import json
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reports import catalogue, everything, load, report

from llmkg.graph.queries import read_query
from llmkg.graph.query_parameters import typed


@pytest.fixture
def corvid(graph):
    load(graph, catalogue("models.csv", ("Corvid 2 7B", ["Northwind Labs"], {"params": 7 * 10**9})))
    return graph


def test_with_no_name_it_lists_the_queries(ask):
    listed = {row["name"]: row for row in ask("query")}
    assert listed["descendants"]["parameters"] == {"model": "Llama 2"}


def test_a_users_own_folder(corvid, ask, llmkg, tmp_path, monkeypatch):
    monkeypatch.setenv("LLMKG_QUERIES", str(tmp_path))
    (tmp_path / "large.cypher").write_text(
        "// Large models\n// :param least => 1\nMATCH (m:Model) WHERE m.params >= $least RETURN m.name AS name"
    )
    (tmp_path / "wipe.cypher").write_text("MATCH (node) DETACH DELETE node")
    assert "Large models" in [row["title"] for row in ask("query")]
    assert ask("query", "large", "-p", "least=5B") == [{"name": "Corvid 2 7B"}]
    assert "only reads" in llmkg("query", "wipe").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["descendant"], "Did you mean descendants?"),
        (["../cypher/sizes"], "No saved query"),
        (["sizes", "-p", "name=Corvid"], "sizes takes model, not 'name'"),
        (["sizes", "-p", "Corvid"], "KEY=VALUE"),
        (["recent", "-p", "days=many"], "give a number"),
        (["sizes", "--cypher", "RETURN 1"], "not both"),
    ],
)
def test_wrong_usage(llmkg, arguments, message):
    result = llmkg("query", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_parameter_left_out_is_announced(corvid, llmkg):
    assert "Using days=90" in llmkg("query", "recent").stderr


@pytest.mark.parametrize(
    ("name", "message"), [("Corvdi 2 7B", "Did you mean Corvid 2 7B"), ("x' OR 1=1 //", "No such entity")]
)
def test_an_unknown_name_is_no_empty_answer(corvid, llmkg, name, message):
    result = llmkg("query", "sizes", "-p", f"model={name}")
    assert result.exit_code == 1
    assert message in result.stderr


def test_namesakes_and_names_that_fold_alike_stay_apart(graph, ask, llmkg):
    rows = [
        ("Dragonfly", ["Tidewater AI"], {"params": 1}),
        ("Dragonfly", ["Northwind Labs"], {"params": 2}),
        ("Corvid 2 7B", [], {"params": 7 * 10**9}),
        ("Corvid 27B", [], {"params": 27 * 10**9}),
    ]
    load(graph, catalogue("models.csv", *rows))
    assert "names several entities" in llmkg("query", "sizes", "-p", "model=Dragonfly").stderr
    asked = {"Dragonfly (Tidewater AI)": 1, "Dragonfly (Northwind Labs)": 2, "corvid-2-7b": 7e9, "corvid-27b": 27e9}
    for name, size in asked.items():
        assert [row["params"] for row in ask("query", "sizes", "-p", f"model={name}")] == [size]


def test_the_licence_of_an_earlier_day(graph, ask):
    for version, (licence, day) in enumerate([("MIT", "2024-01-10"), ("CC BY-NC 4.0", "2024-06-10")]):
        load(graph, report("card.md", ("Wren", "licensed_under", licence), version=version))
        backdate = "MATCH (change:Change) WHERE change.at.year > 2024 SET change.at = datetime($day)"
        graph.write(lambda transaction, day=day, backdate=backdate: transaction.run(backdate, day=day).consume())
    held = [
        ask("query", "licence-on-date", "-p", "model=Wren", "-p", f"day={day}")[0]["on_that_day"]
        for day in ("2024-01-09", "2024-01-10", "2024-06-09", "2024-06-10")
    ]
    assert held == [["not in the graph yet"], ["MIT"], ["MIT"], ["CC BY-NC 4.0"]]


def test_own_cypher_with_parameters(corvid, ask):
    text = (
        "MATCH (m:Model {name: $name})-[fact]->(o:Organization) RETURN m, fact, date('2024-05-01') AS day, $n + 1 AS n"
    )
    (row,) = ask("query", "--cypher", text, "-p", "name=Corvid 2 7B", "-p", "n=1")
    assert (row["m"]["params"], row["fact"]["type"], row["day"], row["n"]) == (7e9, "DEVELOPED_BY", "2024-05-01", 2)
    assert {"label": "Model"} in ask("query", "--cypher", "CALL db.labels()")
    assert ask("query", "--cypher", "UNWIND range(1, 5000) AS n RETURN n", "--limit", 2) == [{"n": 1}, {"n": 2}]


@pytest.mark.parametrize(
    "text",
    [
        "MATCH (node) DETACH DELETE node",
        "MATCH (m:Model) SET m.name = 'x' RETURN m",
        "RETURN 1; MATCH (node) DETACH DELETE node",
        "PROFILE CREATE (:Note)",
        "UNWIND [1] AS n CALL (n) { CREATE (:Note) } IN TRANSACTIONS",
        "CREATE INDEX FOR (note:Note) ON note.text",
        "CALL db.createLabel('Note')",
        "CALL db.clearQueryCaches()",
        "CREATE USER other SET PASSWORD 'long enough'",
        "TERMINATE TRANSACTION 'neo4j-transaction-0'",
        "MATCH (broken",
        "RETURN '\udcff'",
        "",
    ],
)
def test_own_cypher_cannot_write(corvid, llmkg, text):
    before = everything(corvid)
    result = llmkg("query", "--cypher", text)
    assert result.exit_code == 1
    assert result.stderr.count("\n") == 1
    assert everything(corvid) == before
    assert not corvid.read("MATCH (note:Note) RETURN note")


@pytest.mark.parametrize(
    "text",
    [
        "LOAD CSV FROM $url AS row RETURN row",
        "load /* hidden */ csv FROM $url AS row RETURN row",
        "RETURN COLLECT { LOAD CSV FROM $url AS row RETURN row } AS rows",
        "CYPHER 25 RETURN 1 AS row UNION CALL () { LOAD CSV FROM $url AS row RETURN row } RETURN row",
    ],
)
def test_own_cypher_cannot_reach_outside(graph, llmkg, text):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        result = llmkg("query", "--cypher", text, "-p", f"url=http://127.0.0.1:{listener.getsockname()[1]}/a.csv")
        assert "LOAD CSV reaches outside" in result.stderr
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_the_shell_completes_commands_and_query_names(llmkg):
    def complete(words):
        env = {"_LLMKG_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
        return llmkg(env=env).stdout.split()

    assert complete("llmkg lic") == ["plain,licence"]
    assert complete("llmkg query desc") == ["plain,descendants"]


@given(st.text(), st.sampled_from([None, "text", 1, 0.5, True, ["a"]]))
def test_a_parameter_has_its_examples_type_or_is_refused(text, example):
    try:
        value = typed(text, example)
    except ValueError:
        assert example not in (None, "text")
    else:
        assert example is None or type(value) is type(example) or {type(value), type(example)} == {int, float}


@given(st.dictionaries(st.from_regex(r"[a-z_]{1,8}", fullmatch=True), st.text() | st.integers() | st.none()))
def test_a_header_gives_back_its_examples(tmp_path_factory, examples):
    path = tmp_path_factory.getbasetemp() / "header.cypher"
    lines = ["// Title", "// Words.", *(f"// :param {key} => {json.dumps(value)}" for key, value in examples.items())]
    path.write_bytes("\r\n".join([*lines, "RETURN 1", "// :param late => 1"]).encode("utf-8-sig"))
    assert read_query(path)[1:4] == ("Title", "Words.", examples)

import csv
import json

import pytest
from reports import catalogue, claim, everything, load, names, report, values

from llmkg.graph.writer import Writer

LIST = catalogue(
    "list",
    ("Corvid", ["Northwind Labs"], {"params": 7_000_000_000}),
    ("Raven", ["Tidewater AI"], {"released": "2024-03-01"}),
)
BLOG = report("blog.pdf", claim("Corvid", "developed_by", "OpenAI", quote="OpenAI made Corvid.", page=3))


@pytest.fixture(autouse=True)
def loaded(graph):
    load(graph, LIST, BLOG)


def test_show_gives_facts_rivals_and_who_says_so(llmkg):
    card = llmkg("show", "corvid").stdout
    for expected in ("Northwind Labs", "7B", "OpenAI (disputed)", "file:///blog.pdf, page 3", '"OpenAI made Corvid."'):
        assert expected in card
    assert "Corvid" in llmkg("show", "Northwind Labs").stdout


def test_show_suggests_a_misspelt_name(llmkg):
    result = llmkg("show", "Corvd")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "Did you mean Corvid?" in result.stderr


def test_outside_text_stays_text(graph, llmkg):
    name = "=Heron'}) DETACH DELETE n // ../<b>\x1b[2J\x9b"
    load(graph, report("odd", claim(name, "used_for", "translation", quote="@SUM(1)\x1b]0;title\x07")))
    outputs = {form: llmkg("show", name, "--format", form, color=False).stdout for form in ("table", "csv", "json")}
    assert not set("\x1b\x9b\x07") & set("".join(outputs.values()))
    assert json.loads(outputs["json"])["name"] == name
    [row] = csv.DictReader(outputs["csv"].splitlines())
    assert (row["name"][:2], row["quote"][:2]) == ("'=", "'@")
    assert "Corvid" in names(graph)


def test_a_rejection_survives_new_revisions_and_can_be_undone(graph, llmkg):
    before = everything(graph)
    identifier = llmkg("fix", "reject", "Corvid", "developed_by", "northwind labs").stdout.strip()
    Writer(graph).remove(LIST.document.uri)
    load(graph, LIST)
    assert values(graph, "Corvid", "developed_by", "rejected") == ["Northwind Labs"]
    assert values(graph, "Corvid", "developed_by") == ["OpenAI"]
    assert identifier in llmkg("fix", "list").stdout
    assert llmkg("fix", "undo", identifier).exit_code == 0
    assert everything(graph) == before
    assert llmkg("fix", "undo", identifier).exit_code == 1


def test_the_latest_word_of_the_user_holds(graph, llmkg):
    for action, size in (("assert", "9B"), ("reject", "13B"), ("assert", "13B")):
        assert llmkg("fix", action, "Corvid", "params", size).exit_code == 0
    assert values(graph, "Corvid", "params") == [13_000_000_000]
    for maker in ("Lab One", "Lab Two"):
        llmkg("fix", "assert", "Corvid", "developed_by", maker)
    assert values(graph, "Corvid", "developed_by") == ["Lab One", "Lab Two"]
    for size in ("13B", "7B"):
        llmkg("fix", "reject", "Corvid", "params", size)
    assert values(graph, "Corvid", "params") == []


def test_a_value_of_the_wrong_form_is_refused(llmkg):
    result = llmkg("fix", "assert", "Corvid", "released", "soon")
    assert (result.exit_code, "needs a date" in result.stderr) == (1, True)


def test_a_merge_covers_later_sources_and_can_be_undone(graph, llmkg):
    identifier = llmkg("fix", "merge", "Raven", "Corvid").stdout.strip()
    load(graph, report("later", ("Wren", "based_on", "raven")))
    assert names(graph) == ["Corvid", "Wren"]
    assert values(graph, "Raven", "released") == ["2024-03-01"]
    assert values(graph, "Wren", "based_on") == ["Corvid"]
    llmkg("fix", "undo", identifier)
    assert values(graph, "Wren", "based_on") == ["Raven"]


def test_a_split_moves_one_sources_mentions(graph, llmkg):
    assert llmkg("fix", "split", "Corvid", "Corvid by OpenAI", "--source", "file:///blog.pdf").exit_code == 0
    assert values(graph, "Corvid by OpenAI", "developed_by") == ["OpenAI"]
    assert values(graph, "Corvid", "developed_by", "disputed") == []
    assert "nothing to split" in llmkg("fix", "split", "Corvid", "Lark", "--alias", "Never").stderr


def test_a_correction_reaches_one_namesake_only(graph, llmkg):
    load(graph, catalogue("twins", ("Dragonfly", ["Together"], {}), ("Dragonfly", ["OpenAI"], {})))
    llmkg("fix", "assert", "Dragonfly (OpenAI)", "params", "1B")
    assert (values(graph, "Dragonfly (OpenAI)", "params"), values(graph, "Dragonfly (Together)", "params")) == (
        [10**9],
        [],
    )
    llmkg("fix", "merge", "Dragonfly (OpenAI)", "Dragonfly (Together)")
    assert names(graph).count("Dragonfly") == 1
    assert values(graph, "Dragonfly", "params") == [10**9]

"""A name or quote that looks like code stays text wherever it is written."""

import csv
import io

import networkx
import pytest
from reports import claim, empty, load, report

from llmkg.graph.browser import first_picture
from llmkg.graph.connection import connect
from llmkg.graph.lookup import find_entity

NAME = '=Wren</script><b>$\\x$ ") DETACH DELETE alias \\u0022 ..'
QUOTE = "@SUM(1)\t\x1b[2J\x9b\x00\n<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def name():
    facts = {"developed_by": "+Northwind", "licensed_under": "MIT", "params": 7 * 10**9, "released": "2024-05-01"}
    with connect() as graph:
        empty(graph)
        load(graph, report("page.html", *(claim(NAME, *fact, quote=QUOTE) for fact in facts.items())))
        return find_entity(graph, NAME).name


def test_in_a_terminal(name, llmkg):
    exports = [["export", "--format", each] for each in ("jsonl", "table", "csv", "tsv", "graphml")]
    for command in [["licence", NAME], ["query", "evidence", "-p", f"model={NAME}"], ["export", NAME], *exports]:
        text = llmkg(*command).stdout
        assert "DETACH DELETE" in text
        assert not {"\x1b", "\x9b", "\x00"} & set(text)


@pytest.mark.parametrize(("output_format", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_in_a_spreadsheet(name, llmkg, output_format, delimiter):
    table = list(csv.reader(io.StringIO(llmkg("export", "--format", output_format).stdout), delimiter=delimiter))
    assert len(set(map(len, table))) == 1
    assert not [cell for row in table for cell in row if cell.startswith(("=", "+", "@"))]


def test_in_graphml(name, llmkg):
    network = networkx.parse_graphml(llmkg("export", "--format", "graphml").stdout)
    assert name in dict(network.nodes(data="name")).values()


def test_in_a_page_an_image_and_their_file_names(name, llmkg, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert llmkg("draw", NAME).exit_code == llmkg("draw", NAME, "--view", "timeline").exit_code == 0
    page, image = sorted(tmp_path.iterdir())
    assert image.read_bytes().startswith(b"\x89PNG")
    text = page.read_text(encoding="utf-8")
    assert "DETACH DELETE" in text
    assert "<b>$" not in text
    assert "<img src=x" not in text


def test_in_browsers_first_query(name):
    with connect() as graph:
        assert "+Northwind" in str(graph.read(first_picture(graph, name)))

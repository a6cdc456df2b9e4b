import csv
import io
import json
from pathlib import Path
from zipfile import ZipFile

import networkx
import pytest
import requests
from cyclonedx.schema import SchemaVersion
from cyclonedx.spdx import is_supported_id
from cyclonedx.validation.json import JsonStrictValidator

from llmkg.graph.browser import first_picture, style
from llmkg.graph.queries import saved_query
from llmkg.schema.tables import read_table
from llmkg.schema.vocabulary import Kind


def test_json_lines_are_sorted_and_are_what_show_prints(world, llmkg, ask):
    entities = [json.loads(line) for line in llmkg("export", "--format", "jsonl").stdout.splitlines()]
    assert [entity["name"] for entity in entities] == sorted(entity["name"] for entity in entities)
    assert ask("show", "Wren") in entities


@pytest.mark.parametrize("output_format", ["jsonl", "json", "csv", "table", "tsv", "graphml"])
def test_no_export_holds_a_whole_paper_or_somebody_elses_node(world, llmkg, output_format):
    text = llmkg("export", "--format", output_format).stdout
    assert "Corvid-65B" in text
    assert "The whole paper" not in text
    assert "Theirs" not in text


def test_csv_has_a_row_for_each_fact(world, llmkg):
    facts = csv.DictReader(io.StringIO(llmkg("export", "--format", "csv").stdout))
    assert [
        (fact["value"], fact["status"], fact["sources"])
        for fact in facts
        if (fact["name"], fact["predicate"]) == ("Wren", "developed_by")
    ] == [("Tidewater AI", "accepted", "file:///models.csv"), ("Northwind Labs", "disputed", "file:///blog.html")]


def test_triples_are_the_accepted_facts(world, llmkg):
    triples = [line.split("\t") for line in llmkg("export", "--format", "tsv").stdout.splitlines()]
    assert [triple[1:] for triple in triples if triple[0] == "Wren"] == [
        ["based_on", "Corvid-7B"],
        ["developed_by", "Tidewater AI"],
        ["evaluated_on", "Quay Board"],
        ["licensed_under", "Apache 2.0"],
        ["used_for", "Translation"],
    ]


def test_networkx_loads_the_graphml(world, llmkg):
    network = networkx.parse_graphml(llmkg("export", "--format", "graphml").stdout, force_multigraph=True)
    ids = {name: node for node, name in network.nodes(data="name")}
    assert isinstance(network, networkx.MultiDiGraph)
    assert network.nodes[ids["Wren"]]["params"] == 7 * 10**9
    (edge,) = network[ids["Wren"]][ids["Corvid-7B"]].values()
    assert (edge["type"], edge["kind"], json.loads(edge["sources"])) == (
        "BASED_ON",
        "finetune",
        ["file:///lineage.csv"],
    )
    assert network.has_edge(ids["Wren"], ids["wren.pdf"])


@pytest.mark.parametrize(
    ("model", "parts"),
    [
        ("Lark", {"Wren", "Corvid-7B", "The Pile"}),
        ("Plover", {"Heron", "Corvid-65B", "The Pile"}),
        ("Finch", {"Corvid 2"}),
        ("Egret", set()),
    ],
)
def test_a_bill_of_materials_holds_every_ancestor_and_passes_the_official_schema(world, llmkg, model, parts):
    text = llmkg("export", model, "--format", "cyclonedx").stdout
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(text) is None
    bill = json.loads(text)
    assert bill["metadata"]["component"]["name"] == model
    assert {component["name"] for component in bill["components"]} == parts
    needed = {ref for dependency in bill["dependencies"] for ref in dependency["dependsOn"]}
    assert needed == {component["bom-ref"] for component in bill["components"]}


def test_the_schema_knows_every_spdx_id_that_a_bill_can_hold():
    assert [row["spdx"] for row in read_table("licences") if row["spdx"] and not is_supported_id(row["spdx"])] == []


def drawn(llmkg, *arguments):
    page = Path(llmkg("draw", *arguments).stdout.strip()).read_text(encoding="utf-8")
    data = page.rpartition('id="neo4j-viz-data">')[2].partition("</script>")[0]
    return {node["caption"] for node in json.loads(data)["nodes"]}


def test_a_page_shows_a_neighbourhood_or_a_lineage(world, llmkg, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert drawn(llmkg, "Lark") == {"Lark", "Wren", "MIT", "Tidewater AI"}
    assert drawn(llmkg, "Wren", "--view", "lineage") == {"Corvid", "Corvid-7B", "Wren", "Lark"}
    assert drawn(llmkg, "Wren", "--view", "lineage", "--limit", 2) == {"Wren", "Corvid-7B"}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["lark-neighbourhood.html", "wren-lineage.html"]


def test_a_timeline_shows_an_organizations_models(world, llmkg, tmp_path):
    assert llmkg("draw", "Heron Works", "-o", tmp_path / "sizes.svg").exit_code == 0
    picture = (tmp_path / "sizes.svg").read_text()
    assert "Finch" in picture
    assert "open weights (2)" in picture
    assert "None of these models" in llmkg("draw", "--since", 2030, "-o", tmp_path / "sizes.png").stderr


def test_browser_is_handed_the_queries_the_style_and_a_picture(world, ask):
    address = ask("browser", "Wren", "--no-open")["browser"]
    assert '<script src="llmkg.js">' in requests.get(address, timeout=60).text
    script = requests.get(address.replace(".html", ".js"), timeout=60).text
    handed = json.loads(script.partition("\n")[0].removeprefix("const handed = ").removesuffix(";"))
    assert saved_query("descendants").text in [favourite["content"] for favourite in handed["favourites"]]
    assert "Lark" in str(world.read(handed["picture"]))
    assert world.address.password not in script


def test_the_first_picture_is_of_a_model_that_the_graph_holds(world):
    assert "Corvid-7B" in str(world.read(first_picture(world)))


def test_each_kind_of_node_has_its_own_colour():
    assert len({style()[f"node.{kind}"]["color"] for kind in Kind}) == len(Kind)


def test_another_servers_browser_gets_files_to_drop(world, llmkg, tmp_path):
    env = {"NEO4J_URI": world.address.uri, "NEO4J_PASSWORD": world.address.password, "LLMKG_HOME": str(tmp_path)}
    favourites, _ = json.loads(llmkg("browser", "--no-open", "--format", "json", env=env).stdout)["files"]
    with ZipFile(favourites) as archive:
        assert archive.read("llmkg/sizes.cypher").decode() == saved_query("sizes").text

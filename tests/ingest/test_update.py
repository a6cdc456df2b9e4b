import gzip
import json
from itertools import islice
from pathlib import Path

import pytest
from filelock import FileLock
from loopback import Answer, in_turn
from reports import everything, names, values
from services import NORTHWIND, NORTHWIND_ITEMS, arxiv_api, item, paper, repository, wikidata_api, wikipedia_api

from llmkg.ingest.live.hub import Hub
from llmkg.ingest.settings import load_settings
from llmkg.schema.errors import LlmkgError

EPOCH = (
    "Model,Domain,Organization,Publication date,Parameters,Confidence\nCorvid,Language,Northwind Labs,2024-03-15,7e9,\n"
)
WIKIPEDIA_LIST = """<html><p>Prose.</p><table class="wikitable">
    <tr><th>Name</th><th>Release date<sup class="reference">[a]</sup>
    </th><th>Developer</th><th>Number of parameters (billion)</th><th>Corpus size</th><th>License</th></tr>
    <tr><td><a>Heron</a></td><td><span style="display:none">000000002023-06-01</span>June 2023</td>
    <td rowspan="2">Tidewater AI</td><td>0.340<sup class="reference">[5]</sup></td><td></td><td>MIT</td></tr>
    <tr><td>Wren</td><td>May 2024</td><td>Unknown</td><td></td><td>Proprietary</td></tr></table></html>"""
OPEN_LLMS = "| Language Model | Release Date | Checkpoints | Params (B) |\n|---|---|---|---|\n| Lark | 2023/05 | | 3 |"
MODELS_DEV = {"gale": {"models": {"crow": {"id": "crow", "name": "Crow", "open_weights": False}}}}


def changes(result):
    return [(row["change"], row["name"]) for row in json.loads(result.stdout)]


@pytest.fixture
def world(server, configure):
    """Every default source, answering."""
    server.routes |= {
        "/epoch": Answer(EPOCH, headers={"ETag": '"1"'}),
        "/epoch-notable": EPOCH,
        "/models-dev": MODELS_DEV,
        "/wikipedia-list": WIKIPEDIA_LIST,
        "/open-llms": OPEN_LLMS,
        "/api/query": arxiv_api([paper(1, abstract="We introduce Raven-7B, a new large language model.")]),
        "/api/models": [repository("gale/Rook-1B")],
        "/wp": wikipedia_api({"Northwind Labs": NORTHWIND}),
        "/wd": wikidata_api(*NORTHWIND_ITEMS),
    }
    return server


def test_the_default_update_needs_no_key_and_a_second_changes_nothing(world, llmkg, graph, listed):
    first = llmkg("update", "--format", "json")
    assert first.exit_code == 0
    models = ["Corvid", "Crow", "Heron", "Lark", "Raven-7B", "Rook-1B", "Wren"]
    assert sorted(name for change, name in changes(first) if change == "new model") == models
    assert values(graph, "Wren", "developed_by") == ["Tidewater AI"]
    assert (values(graph, "Heron", "params"), values(graph, "Heron", "released")) == ([340_000_000], ["2023-06"])
    assert values(graph, "Northwind Labs", "country") == ["France"]
    assert graph.read("MATCH (model:Model {name: 'Corvid'}) RETURN model.embedding IS NOT NULL AS is") == [{"is": True}]
    assert listed()[f"{world.url}/epoch"]["title"] == "Epoch AI, Data on AI Models (CC BY 4.0)"
    assert not world.asked("/search") + world.asked("/openrouter") + world.asked("/datalearner")
    before = everything(graph)
    world.routes["/epoch"] = Answer(status=304)
    second = llmkg("update", "--format", "json")
    assert (second.exit_code, changes(second), everything(graph)) == (0, [], before)


def test_changed_facts_and_new_disputes_are_listed(world, configure, llmkg):
    configure('sources = ["catalogues"]\n[catalogues]\nnames = ["epoch", "open-llms"]')
    llmkg("update")
    world.routes["/epoch"] = EPOCH.replace("7e9", "9e9")
    world.routes["/open-llms"] += "\n| Corvid | 2022/01 | | |"
    assert {("changed fact", "Corvid"), ("new dispute", "Corvid")} <= set(changes(llmkg("update", "--format", "json")))


@pytest.mark.parametrize(
    "broken",
    [
        Answer(status=503),
        "<html>Moved</html>",
        Answer(EPOCH, fault="cut"),
        EPOCH.split("\n")[0],
        "Model,Parameters\nCrow,7B",
    ],
    ids=["down", "error page", "cut off", "no rows", "another table"],
)
def test_a_broken_source_is_named_removes_nothing_and_stops_no_other(world, configure, llmkg, graph, listed, broken):
    configure('sources = ["catalogues", "hub"]\n[catalogues]\nnames = ["epoch"]')
    llmkg("ingest", "catalogue", "epoch")
    world.routes["/epoch"] = broken
    result = llmkg("update")
    assert (result.exit_code, names(graph)) == (1, ["Corvid", "Rook-1B"])
    assert "Error: catalogue epoch:" in result.stderr
    assert listed()["catalogue epoch"]["last_error"] and listed()["catalogue epoch"]["age_days"] == 0
    assert listed()["hub"]["last_error"] is None


def test_the_run_after_an_interruption_also_lists_its_changes(world, configure, llmkg, monkeypatch):
    configure('sources = ["catalogues", "hub"]\n[catalogues]\nnames = ["epoch"]')

    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Hub, "pull", interrupt)
        assert llmkg("update").exit_code == 1
    assert changes(llmkg("update", "--format", "json")) == [("new model", "Corvid"), ("new model", "Rook-1B")]


def test_updates_do_not_overlap(world, llmkg, session_home):
    with FileLock(session_home.path / "update.lock"):
        assert "Another update is running" in llmkg("update").stderr
    assert world.requests == []


def datalearner_page(number, name):
    record = {"model_id": number, "model_abbr_name": name, "parameter_size": "220.000", "orgName": "Gale AI"}
    return {"pagination": {"currentPage": number, "totalPages": 3}, "models": [record]}


def test_datalearner_is_read_page_by_page_and_only_whole(server, configure, llmkg, graph):
    embedded = f'<html><script type="application/json">{json.dumps({"props": datalearner_page(2, "Heron")})}</script>'
    in_a_string = f"<html><script>feed({json.dumps('5:' + json.dumps(datalearner_page(3, 'Wren')))})</script>"
    server.routes["/datalearner"] = in_turn(datalearner_page(1, "Corvid"), embedded, in_a_string)
    assert llmkg("ingest", "catalogue", "datalearner").exit_code == 0
    assert [request.query["page"] for request in server.requests] == ["1", "2", "3"]
    assert values(graph, "Wren", "params") == [22_000_000_000]
    for pages in (
        ["<html>Nothing here</html>"],
        [datalearner_page(1, "Corvid"), "<html></html>"],
        [datalearner_page(1, "Corvid")],
    ):
        server.routes["/datalearner"] = in_turn(*pages)
        assert (llmkg("ingest", "catalogue", "datalearner").exit_code, names(graph)) == (1, ["Corvid", "Heron", "Wren"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[arxiv]\nquerys = ['a']", "did you mean 'arxiv.queries'"),
        ("[arxiv]\nmax = 'ten'", "arxiv.max must be a whole number"),
        ("[arxiv]\nmax = true", "arxiv.max must be a whole number"),
        ("[hub]\nids = [1]", "hub.ids must be a list of texts"),
        ("hub = false", "hub must be a table"),
        ("sources = ['arxive']", "did you mean 'arxiv'"),
        ("[catalogues]\nnames = ['mine']", "no catalogue is called 'mine'"),
        ("[addresses]\nepoch = 'file:///etc'", "http://"),
        ("contact = ", "line 1|end of document"),
    ],
)
def test_bad_settings_name_the_cause(tmp_path, text, cause):
    (tmp_path / "settings.toml").write_text(text)
    with pytest.raises(LlmkgError, match=cause):
        load_settings(tmp_path / "settings.toml")


def test_the_documented_settings_are_the_defaults(tmp_path):
    page = (Path(__file__).parents[2] / "docs/live-sources.md").read_text("utf-8")
    (tmp_path / "documented.toml").write_text(page.partition("```toml")[2].partition("```")[0])
    (tmp_path / "empty.toml").write_text("")
    assert load_settings(tmp_path / "documented.toml") == load_settings(tmp_path / "empty.toml")


def test_the_environment_outranks_the_settings(tmp_path, monkeypatch):
    (tmp_path / "settings.toml").write_text(
        'contact = "é@example.org"\n[addresses]\nhub = "http://a.example"', "utf-16"
    )
    monkeypatch.setenv("LLMKG_HUB_URL", "http://b.example")
    monkeypatch.delenv("LLMKG_CONTACT", raising=False)
    settings = load_settings(tmp_path / "settings.toml")
    assert (settings.address("hub"), settings.contact) == ("http://b.example", "é@example.org")


def test_the_reference_run(server, configure, llmkg, graph, listed, shared_data, monkeypatch):
    """A leaderboard, Wikipedia, search results and 100 papers: 60 real PDFs, and abstracts for the rest."""
    papers = []
    for number, line in enumerate((shared_data / "papers/answers.jsonl").read_text().splitlines()):
        answer = json.loads(line)
        papers.append(paper(number, title=answer["title"]))
        server.routes[f"/pdf/{papers[-1]['id']}v1"] = (shared_data / "papers" / answer["file"]).read_bytes()
    with gzip.open(shared_data / "text/abstracts.jsonl.gz") as lines:
        others = (record for record in map(json.loads, lines) if record["id"].startswith("2502"))
        papers += [
            paper(60 + n, id=r["id"], title=r["title"], abstract=r["abstract"])
            for n, r in enumerate(islice(others, 40))
        ]
    pages = {f"/{path.name}": path.read_bytes() for path in (shared_data / "replies/web").iterdir()}
    microsoft = {"extract": "Microsoft is a technology company.", "pageprops": {"wikibase_item": "Q2283"}}
    microsoft["html"] = (shared_data / "replies/wikipedia/page_microsoft.html").read_text()
    server.routes |= pages | {
        "/lmarena": (shared_data / "catalogues/lmarena_text.csv").read_bytes(),
        "/api/query": arxiv_api(papers),
        "/search": {"organic": [{"link": server.url + path} for path in pages]},
        "/wp": wikipedia_api({"Microsoft": microsoft}),
        "/wd": wikidata_api(item("Q2283", "Microsoft", P17=["Q30"]), item("Q30", "United States")),
    }
    monkeypatch.setenv("SERPER_API_KEY", "hush")
    configure(f"""sources = ["catalogues", "arxiv", "web", "wikipedia"]
        catalogues.names = ["lmarena"]
        web.private_hosts = ["{server.host}"]""")

    assert llmkg("update").exit_code == 0
    kinds = [row["kind"] for row in listed().values()]
    counts = {kind: kinds.count(kind) for kind in ("paper", "abstract", "web", "wikipedia", "catalogue")}
    assert counts == {"paper": 60, "abstract": 40, "web": 8, "wikipedia": 1, "catalogue": 2}
    assert values(graph, "Microsoft", "founded_by") == ["Bill Gates", "Paul Allen"]

    before, downloads = everything(graph), len(server.asked("/pdf"))
    second = llmkg("update", "--format", "json")
    assert (second.exit_code, changes(second), len(server.asked("/pdf"))) == (0, [], downloads)
    assert everything(graph) == before

    exported = set(llmkg("export", "--format", "jsonl").stdout.splitlines())
    papers.append(paper(100, abstract="We introduce Corvid-7B, a new large language model."))
    assert changes(llmkg("update", "--format", "json")) == [("new model", "Corvid-7B")]
    different = exported ^ set(llmkg("export", "--format", "jsonl").stdout.splitlines())
    assert {json.loads(line)["name"] for line in different} == {"Corvid-7B"}

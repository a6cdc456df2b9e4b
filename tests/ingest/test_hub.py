import json

from loopback import Answer, in_turn
from reports import facts, names, values
from services import repository

from llmkg.ingest.live.hub import parse_record, record_claims, record_document

CORVID = repository(
    "northwind/Corvid-7B", "license:apache-2.0", "dataset:allenai/c4", params=7_241_732_096, gated="manual"
)


def serve(server, *repositories):
    server.routes |= {f"/api/models/{each['id']}": each for each in repositories}


def test_metadata_and_card(server, configure, llmkg, graph, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hush")
    wren = repository("tidewater/Wren-7B", "base_model:finetune:northwind/Corvid-7B", "license:other")
    serve(server, CORVID, wren | {"cardData": {"base_model": "Corvid-old", "license_name": "wren-research"}})
    server.routes["/northwind/Corvid-7B/resolve/main/README.md"] = Answer(status=401)
    server.routes["/tidewater/Wren-7B/resolve/main/README.md"] = (
        "---\nbase_model: Corvid-old\n---\n# Wren\n\nA model for short texts."
    )
    assert llmkg("ingest", "hub", "northwind/Corvid-7B", "https://huggingface.co/tidewater/Wren-7B").exit_code == 0
    expected = {
        "params": [7_241_732_096],
        "access": ["gated"],
        "licensed_under": ["Apache 2.0"],
        "developed_by": ["northwind"],
        "released": [],
    }
    assert {predicate: values(graph, "Corvid-7B", predicate) for predicate in expected} == expected
    assert len(values(graph, "Corvid-7B", "trained_on")) == len(values(graph, "Corvid-7B", "used_for")) == 1
    assert graph.read("MATCH (:Model)-[edge:BASED_ON]->(base) RETURN edge.kind AS kind, base.name AS base") == [
        {"kind": "finetune", "base": "Corvid-7B"}
    ]
    assert graph.read("MATCH (card:Source {title: 'tidewater/Wren-7B'}) RETURN card.text AS text")[0]["text"].endswith(
        "short texts."
    )
    assert values(graph, "Wren-7B", "licensed_under") == ["wren-research"]
    assert server.requests[0].headers["Authorization"] == "Bearer hush"


def test_a_copy_has_no_developer_size_or_release_of_its_own(server, configure, llmkg, graph):
    packed = repository("gale/Corvid-7B-GGUF", "base_model:northwind/Corvid-7B", params=1_200_000_000)
    shrunk = repository("gale/Tiny-Crow", "base_model:quantized:northwind/Corvid-7B", params=1_200_000_000)
    mirrored = repository("gale/Corvid-7B", "base_model:finetune:northwind/Corvid-7B")
    serve(server, CORVID, packed, shrunk, mirrored, repository("gale/Llama-2-7b-hf"))
    ids = ["northwind/Corvid-7B", "gale/Corvid-7B-GGUF", "gale/Tiny-Crow", "gale/Corvid-7B", "gale/Llama-2-7b-hf"]
    assert llmkg("ingest", "hub", *ids).exit_code == 0
    assert names(graph, "Organization") == ["northwind"]
    assert not facts(graph, "Tiny-Crow", "params") + facts(graph, "Tiny-Crow", "released")
    kinds = graph.read("MATCH (copy)-[edge:BASED_ON {kind: 'quantized'}]->() RETURN count(copy) AS copies")
    assert kinds == [{"copies": 2}]


def test_lists_are_paged_and_hold_language_models_only(server, configure, llmkg, graph, clock):
    first = [repository("northwind/Corvid"), repository("northwind/Painter", pipeline_tag="text-to-image")]
    server.routes["/api/models"] = in_turn(
        Answer(first, headers={"Link": f'<{server.url}/api/models?cursor=abc>; rel="next"'}),
        Answer(status=429, headers={"RateLimit": '"api";r=0;t=42'}),
        [repository("northwind/Heron"), repository("northwind/Wren")],
    )
    assert llmkg("ingest", "hub", "--author", "northwind", "--max", 2).exit_code == 0
    assert (names(graph), clock.sleeps) == (["Corvid", "Heron"], [42])
    pages = server.asked("/api/models")
    assert "safetensors" in pages[0].lists["expand[]"] and pages[2].query == {"cursor": "abc"}


def test_a_next_link_to_another_host_is_not_followed(server, configure, llmkg, graph):
    server.routes["/api/models"] = Answer([CORVID], headers={"Link": '<https://corvid.example/more>; rel="next"'})
    result = llmkg("ingest", "hub", "--popular", "likes")
    assert (result.exit_code, names(graph), server.requests[0].query["sort"]) == (1, ["Corvid-7B"], "likes")


def test_each_bad_id_is_named_and_the_rest_load(server, configure, llmkg, graph):
    serve(server, CORVID, repository("gale/Painter", pipeline_tag="text-to-image"))
    server.routes |= {"/api/models/gale/None": Answer(status=401), "/api/models/gale/Odd": {"error": "Try later"}}
    server.routes["/api/models/gale/Shape"] = {"id": "gale/Shape", "tags": 7}
    result = llmkg(
        "ingest", "hub", "gale/None", "../x", "gale/Odd", "gale/Shape", "gale/Painter", "northwind/Corvid-7B"
    )
    assert (result.exit_code, names(graph)) == (1, ["Corvid-7B"])
    for cause in ("no such model", "not a Hub id", "Try later", "unexpected shape", "not a language model"):
        assert cause in result.stderr


def test_an_update_reads_a_card_only_when_the_repository_changed(server, configure, llmkg):
    configure('sources = ["hub"]')
    server.routes["/api/models"] = in_turn([CORVID], [CORVID], [CORVID | {"lastModified": "2025-01-01T00:00:00.000Z"}])
    cards = []
    for _ in range(3):
        assert llmkg("update").exit_code == 0
        cards.append(len(server.asked("/northwind")))
    assert cards == [1, 1, 2]


def test_recorded_replies(server, configure, llmkg, graph, shared_data):
    def recorded(name):
        return json.loads((shared_data / "replies/huggingface" / name).read_bytes())

    tuned = parse_record(recorded("model_finetune_expanded.json"))
    assert (tuned.params, tuned.access) == (109_485_059, "open weights")
    assert (tuned.fields["base_model"], tuned.fields["base_model_relation"]) == (
        ["google-bert/bert-base-uncased"],
        ["finetune"],
    )
    assert parse_record(recorded("list_finetunes_of_bert.json")[0]).fields["base_model_relation"] == ["finetune"]
    copies = [parse_record(each) for each in recorded("list_author_thebloke.json")]
    claims = [claim for copy in copies for claim in record_claims(copy, record_document(copy, ""))]
    assert not [claim.subject.name for claim in claims if claim.predicate == "developed_by"]
    server.routes["/api/models"] = recorded("list_author_thebloke.json")
    server.routes["/api/models/rajpurkar/squad"] = Answer(recorded("error_401_unknown_repo.json"), 401)
    assert "no such model" in llmkg("ingest", "hub", "rajpurkar/squad", "--author", "TheBloke", "--max", 5).stderr
    assert graph.read("MATCH ()-[edge:BASED_ON {kind: 'quantized'}]->() RETURN count(edge) AS n") == [{"n": 5}]

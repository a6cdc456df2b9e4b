import json

import pytest
from loopback import Answer, in_turn
from reports import catalogue, everything, facts, load, values
from services import NORTHWIND, NORTHWIND_ITEMS, infobox, item, wikidata_api, wikipedia_api

from llmkg.ingest.live.infobox import infobox_claims, parse_infobox
from llmkg.ingest.live.wikidata import entity_report, parse_entities
from llmkg.ingest.live.wikipedia_pages import Pages
from llmkg.schema.values import Mention


def said(claims):
    return {(c.predicate.value, c.value.name if isinstance(c.value, Mention) else str(c.value)) for c in claims}


@pytest.fixture
def northwind(server, configure, graph):
    server.routes |= {"/wp": wikipedia_api({"Northwind Labs": NORTHWIND}), "/wd": wikidata_api(*NORTHWIND_ITEMS)}
    load(graph, catalogue("models", ("Corvid-7B", ["Northwind Labs"], {})))


def test_organizations_that_lack_facts_get_them_once(server, northwind, llmkg, graph):
    assert llmkg("ingest", "wikipedia").exit_code == 0
    expected = {
        "founded_by": ["Ada Corvo", "Ben Heron"],
        "founded": ["2021-04-04"],
        "located_in": ["Paris"],
        "country": ["France"],
        "part_of": ["Tidewater Holdings"],
    }
    assert {predicate: values(graph, "Northwind Labs", predicate) for predicate in expected} == expected
    assert {each["source"] for each in facts(graph, "Northwind Labs", "founded")[0]["evidence"]} == {
        "https://en.wikipedia.org/wiki/Northwind_Labs",
        "https://www.wikidata.org/wiki/Q1",
    }
    assert all(request.query["maxlag"] == "5" for request in server.requests)
    asked = len(server.requests)
    llmkg("ingest", "wikipedia")
    assert len(server.requests) == asked


@pytest.mark.parametrize(
    "api",
    [
        wikipedia_api({"Northwind Labs": NORTHWIND | {"pageprops": {"disambiguation": ""}}}),
        wikipedia_api({"Northwind Labs": NORTHWIND | {"extract": "Northwind Labs is a maker of dog food."}}),
        wikipedia_api({"Northwind Labs": {"extract": "Northwind Labs is a film about artificial intelligence."}}),
        wikipedia_api(
            {"Gale": NORTHWIND | {"extract": "Gale is an AI firm that owns Northwind Labs."}},
            {"Northwind Labs": "Gale"},
        ),
        lambda request: {
            "query": {"searchinfo": {"suggestion": "northwind"}, "pages": [{"title": "Northwind", **NORTHWIND}]}
        },
    ],
    ids=["disambiguation", "namesake", "not an organization", "redirect to its owner", "suggestion"],
)
def test_a_page_about_something_else_gives_no_facts(server, northwind, llmkg, graph, api):
    server.routes["/wp"] = api
    before = everything(graph)
    assert llmkg("ingest", "wikipedia").exit_code == 0
    assert everything(graph) == before


def test_the_company_is_found_beside_its_namesake(server, northwind, llmkg, graph):
    articles = {"Northwind Labs": {"extract": "Northwind Labs is a novel."}, "Northwind Labs (company)": NORTHWIND}
    server.routes["/wp"] = wikipedia_api(articles)
    llmkg("ingest", "wikipedia")
    assert values(graph, "Northwind Labs", "country") == ["France"]


def test_given_titles_fail_one_by_one(server, northwind, llmkg, graph):
    articles = {"Northwind Labs": NORTHWIND, "Wren": {"extract": "Wren may refer to:"}}
    articles["Heron"] = {"extract": "Heron-3B was developed by Tidewater AI."}
    server.routes["/wp"] = wikipedia_api(articles)
    result = llmkg("ingest", "wikipedia", "Wren", "Nowhere", "Heron", "Northwind Labs")
    assert result.exit_code == 1
    assert "Wren: a disambiguation page" in result.stderr and "Nowhere: no article" in result.stderr
    assert values(graph, "Heron-3B", "developed_by") == ["Tidewater AI"]
    assert values(graph, "Northwind Labs", "located_in") == ["Paris"]


def test_lag_throttling_and_continuation(server, northwind, llmkg, graph, clock):
    first_part = {"continue": {"excontinue": 1, "continue": "||"}, "query": {"pages": [{"title": "Northwind Labs"}]}}
    lagged = {"error": {"code": "maxlag", "info": "Waiting for a database server", "lag": 7}}
    throttled = Answer(status=429, headers={"Retry-After": "18"})
    server.routes["/wp"] = in_turn(lagged, throttled, first_part, server.routes["/wp"])
    assert llmkg("ingest", "wikipedia", "Northwind Labs").exit_code == 0
    assert clock.sleeps == [7, 18]
    assert server.requests[3].query["excontinue"] == "1"
    assert values(graph, "Northwind Labs", "country") == ["France"]


def test_when_wikidata_fails_the_article_counts_and_the_next_run_asks_again(server, northwind, llmkg, graph):
    server.routes["/wd"] = in_turn({"error": {"code": "no-such-entity", "info": "Gone."}}, server.routes["/wd"])
    result = llmkg("ingest", "wikipedia", "Northwind Labs")
    assert (result.exit_code, values(graph, "Northwind Labs", "country")) == (1, ["France"])
    assert "Wikidata: no-such-entity" in result.stderr
    llmkg("ingest", "wikipedia", "Northwind Labs")
    assert values(graph, "Northwind Labs", "part_of") == ["Tidewater Holdings"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ({"Founded": "28 April 2023<span class='noprint'>; 2 years ago</span>"}, {("founded", "2023-04-28")}),
        ({"Founded": "Summer 2015 in Paris"}, {("founded", "2015")}),
        (
            {"Founders": "Ada Corvo (CEO), Ben Heron and others"},
            {("founded_by", "Ada Corvo"), ("founded_by", "Ben Heron")},
        ),
        ({"Headquarters": "Atlanta, Georgia, U.S."}, {("located_in", "Atlanta"), ("country", "United States")}),
        ({"Headquarters": "Pioneer Building<br>San Francisco, California"}, {("located_in", "San Francisco")}),
        ({"Parent": "Gale (2010–2015)<br>Tidewater (2015–present)<br>Lark (12%)"}, {("part_of", "Tidewater")}),
    ],
)
def test_infobox_rows(rows, expected):
    assert said(infobox_claims(parse_infobox(infobox(**rows)), "Northwind")) == expected


def test_wikidata_keeps_current_values_and_no_building_as_a_seat():
    def statement(value, **more):
        return {"rank": "normal", "mainsnak": {"datavalue": {"value": {"id": value}}}} | more

    parents = [statement("Q2", qualifiers={"P582": []}), statement("Q3", rank="deprecated"), statement("Q4")]
    items = [item("Q1", "Northwind", P749=parents, P159=["Q5"], P112=[{"mainsnak": {"snaktype": "novalue"}}])]
    items += [
        item("Q2", "Gale"),
        item("Q3", "Lark"),
        item("Q4", "Tidewater"),
        item("Q5", "The Rookery", "office building"),
    ]
    entities = parse_entities({"entities": {each["id"]: each for each in items}})
    assert said(entity_report(entities["Q1"], entities, "Northwind").claims) == {("part_of", "Tidewater")}


def test_recorded_queries(shared_data):
    def article(name, title):
        pages = Pages()
        pages.add(json.loads((shared_data / "replies/wikipedia" / name).read_bytes())["query"])
        return pages.article(title)

    adams = article("query_redirect_v2.json", "Adams, Douglas")
    assert (adams.title, adams.item, adams.introduction[:22]) == ("Douglas Adams", "Q42", "Douglas Noel Adams (11")
    assert article("query_disambiguation_v2.json", "Douglas Adams (disambiguation)").is_disambiguation
    assert article("query_missing_v1.json", "NonExistentPage_WikiAPI_Test_12345") is None
    assert article("query_plaintext_v1.json", "Chess").introduction.startswith("Chess is")
    assert article("search_v1.json", "Python") is None
    album = json.loads((shared_data / "replies/wikipedia/parse_album_infobox_v2.json").read_bytes())["parse"]["text"]
    assert parse_infobox(album) and not list(infobox_claims(parse_infobox(album), "An album"))
    assert parse_entities(json.loads((shared_data / "replies/wikidata/missing_entity.json").read_bytes())) == {}


def test_recorded_microsoft_keeps_both_founding_dates(server, configure, llmkg, graph, shared_data):
    replies = shared_data / "replies"
    page = {"extract": "Microsoft is a technology company.", "pageprops": {"wikibase_item": "Q2283"}}
    server.routes["/wp"] = wikipedia_api(
        {"Microsoft": page | {"html": (replies / "wikipedia/page_microsoft.html").read_text()}}
    )
    entity = json.loads((replies / "wikidata/entity_microsoft.json").read_bytes())
    server.routes["/wd"] = wikidata_api(entity, item("Q30", "United States of America"), item("Q5284", "Bill Gates"))
    assert llmkg("ingest", "wikipedia", "Microsoft").exit_code == 0
    assert values(graph, "Microsoft", "founded_by") == ["Bill Gates", "Paul Allen"]
    assert values(graph, "Microsoft", "located_in") == ["Redmond"]
    assert values(graph, "Microsoft", "country") == ["United States"]
    assert {fact["value"] for fact in facts(graph, "Microsoft", "founded")} == {"1975-04-04", "1976-11-26"}
    server.routes["/wp"] = (replies / "wikipedia/error_v1.json").read_bytes()
    assert "Invalid coordinate" in llmkg("ingest", "wikipedia", "Microsoft").stderr

import json

import pytest
from loopback import Answer, Server, in_turn
from reports import catalogue, load, names, values

from llmkg.ingest.live.http import Reply
from llmkg.ingest.live.web import page_job, parse_links

PAGE = """<html><title>News</title><nav><p>Wren-7B was developed by Gale AI.</p></nav>
    <article><p>Corvid-7B was developed by Northwind Labs.</p></article></html>"""


@pytest.fixture
def site(server, configure, monkeypatch):
    configure(f'[web]\nprivate_hosts = ["{server.host}"]')
    monkeypatch.setenv("SERPER_API_KEY", "hush")
    server.routes["/news"] = Answer(PAGE, headers={"Content-Type": "text/html; charset=utf-8"})
    return server


def results(*links):
    return {"organic": [{"link": link, "position": place} for place, link in enumerate(links, 1)]}


def test_a_url_needs_no_key_and_keeps_only_the_article(site, llmkg, graph, monkeypatch):
    monkeypatch.delenv("SERPER_API_KEY")
    assert llmkg("ingest", "web", f"{site.url}/news#top").exit_code == 0
    assert (names(graph), values(graph, "Corvid-7B", "developed_by")) == (["Corvid-7B"], ["Northwind Labs"])
    result = llmkg("ingest", "web", "corvid")
    assert result.exit_code == 1 and "SERPER_API_KEY" in result.stderr


def test_no_private_host_is_allowed_by_default(server, configure, llmkg):
    result = llmkg("ingest", "web", f"{server.url}/news", "file:///news.html")
    assert (result.exit_code, server.requests) == (1, [])
    assert "private_hosts" in result.stderr and "only http://" in result.stderr


def test_a_search_reads_ten_results_and_passes_over_those_it_may_not_have(site, llmkg, listed, clock):
    private = Server(clock)
    links = [
        f"{private.url}/news",
        *(f"{site.url}/{path}" for path in ("away", "secret", "hop", "gone", "logo", "news")),
    ]
    site.routes |= {
        "/search": in_turn(Answer(status=503), results(*links, *(f"{site.url}/more{n}" for n in range(5)))),
        "/robots.txt": "User-agent: *\nDisallow: /sec*t\nCrawl-delay: 4",
        "/away": Answer(status=302, headers={"Location": f"{private.url}/news"}),
        "/hop": Answer(status=302, headers={"Location": "/secret"}),
        "/logo": Answer(b"GIF89a", headers={"Content-Type": "image/gif"}),
    }
    result = llmkg("ingest", "web", "corvid", "--format", "json")
    private.close()
    assert (result.exit_code, json.loads(result.stdout)["rows_skipped"]) == (0, 9)
    assert (private.requests, site.asked("/secret"), len(site.asked("/more")), len(site.asked("/robots"))) == (
        [],
        [],
        3,
        1,
    )
    assert set(listed()) == {f"{site.url}/news", "web"}
    search = site.requests[0]
    assert (search.method, search.headers["X-API-KEY"], json.loads(search.body)["q"]) == ("POST", "hush", "corvid")
    assert site.asked("/news")[0].headers["X-API-KEY"] is None
    assert site.asked("/news")[0].at - site.asked("/logo")[0].at == 4


def test_an_unreachable_robots_file_allows_nothing(site, llmkg):
    site.routes["/robots.txt"] = Answer(status=503)
    assert (llmkg("ingest", "web", f"{site.url}/news").exit_code, site.asked("/news")) == (1, [])


def test_a_cut_off_page_removes_nothing(site, llmkg, graph):
    llmkg("ingest", "web", f"{site.url}/news")
    site.routes["/news"] = Answer(PAGE, fault="cut")
    assert "cut off" in llmkg("ingest", "web", f"{site.url}/news").stderr
    assert names(graph) == ["Corvid-7B"]


@pytest.mark.parametrize("status", [403, 400, 200])
def test_serper_errors_are_named_and_not_repeated(site, llmkg, status):
    site.routes["/search"] = Answer({"message": "Not enough credits", "statusCode": status}, status)
    result = llmkg("ingest", "web", "corvid")
    assert (result.exit_code, len(site.requests)) == (1, 1)
    assert "Not enough credits" in result.stderr and "hush" not in result.output


def test_the_models_with_least_evidence_are_searched_in_turn(site, configure, llmkg, graph):
    configure("[web]\nmodels = 1")
    both = [("Heron", ["Gale AI"], {}), ("Wren", ["Gale AI"], {})]
    load(graph, catalogue("one", *both), catalogue("two", both[0]))
    site.routes["/search"] = results()
    for _ in range(3):
        assert llmkg("ingest", "web").exit_code == 0
    assert [json.loads(request.body)["q"] for request in site.requests] == [
        '"Wren" language model',
        '"Heron" language model',
    ]


def test_a_page_is_never_taken_for_a_makers_own_card():
    card = b"---\nlicense: mit\nbase_model: Heron\n---\n# Corvid-7B\nA model."
    assert (
        page_job(Reply("https://corvid.example/a.md", {"Content-Type": "text/markdown"}, card)).document.kind == "web"
    )


def test_recorded_searches_and_pages(site, llmkg, listed, shared_data):
    replies = shared_data / "replies"
    counts = {path.stem: len(parse_links(Reply("", {}, path.read_bytes()))) for path in (replies / "serper").iterdir()}
    assert counts == {"batch_metagpt": 8, "batch_ai_topic": 5, "single_query": 9}
    pages = {f"/{path.name}": path.read_bytes() for path in (replies / "web").iterdir()}
    site.routes |= pages | {"/search": results(*(site.url + path for path in pages))}
    assert llmkg("ingest", "web", "language models").exit_code == 0
    assert sum(row["kind"] == "web" for row in listed().values()) == 8

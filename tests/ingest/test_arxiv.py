import io
from itertools import pairwise

import pytest
from loopback import Answer, in_turn
from reportlab.pdfgen.canvas import Canvas
from reports import everything, names, values
from services import arxiv_api, atom, paper

from llmkg.ingest.live import arxiv_api as api
from llmkg.ingest.live.arxiv_entries import parse_daily_feed, parse_results
from llmkg.ingest.live.http import TransientError
from llmkg.schema.errors import SourceError

CORVID = "We introduce Corvid-7B, a new large language model."
ABSTRACTS = 'sources = ["arxiv"]\n[arxiv]\nqueries = ["corvid"]\nabstracts_only = true\n'
FULL_TEXT = 'sources = ["arxiv"]\n[arxiv]\nqueries = ["corvid"]\n'


def pdf(text):
    file = io.BytesIO()
    canvas = Canvas(file)
    canvas.drawString(72, 700, text)
    canvas.save()
    return file.getvalue()


def stored(listed):
    return {uri.rpartition("/")[2]: row["kind"] for uri, row in listed().items() if "arxiv.org/abs" in uri}


def on_page_two(answer, otherwise):
    return lambda request: (answer if request.query["start"] == "100" else otherwise)(request)


def test_a_paper_is_a_source_with_its_id_title_date_and_link(server, configure, llmkg, graph, listed):
    server.routes["/api/query"] = arxiv_api([paper(1, title="On\n  corvids")])
    server.routes["/pdf/2401.00001v1"] = pdf(CORVID)
    assert llmkg("ingest", "arxiv", 'corvid "language model"', "--since", "2024-01-01").exit_code == 0
    row = listed()["https://arxiv.org/abs/2401.00001"]
    assert (row["kind"], row["title"], row["date"]) == ("paper", "On corvids", "2024-01-01")
    assert values(graph, "Corvid-7B", "introduced_in") == ["https://arxiv.org/abs/2401.00001"]
    search, download = server.requests
    assert search.method == "GET"
    assert search.query["search_query"].startswith(
        '(all:corvid AND all:"language model") AND submittedDate:[202401010000'
    )
    assert download.at - search.at == 3


@pytest.mark.parametrize("empty", [atom([], 250), atom([], 0)])
def test_a_false_empty_page_is_asked_for_again(server, configure, llmkg, listed, empty):
    working = arxiv_api(list(map(paper, range(250))))
    server.routes["/api/query"] = on_page_two(in_turn(empty, working), working)
    assert llmkg("ingest", "arxiv", "corvid", "--max", 300, "--abstracts-only").exit_code == 0
    assert len(stored(listed)) == 250
    assert all(b.at - a.at >= 3 for a, b in pairwise(server.requests))


def test_an_always_empty_page_is_incomplete_and_the_next_run_resumes(server, configure, llmkg, listed):
    configure(ABSTRACTS + "max = 300")
    working = arxiv_api(list(map(paper, range(250))))
    server.routes["/api/query"] = on_page_two(lambda request: atom([], 250), working)
    result = llmkg("update")
    assert result.exit_code == 1
    assert "arxiv corvid: incomplete, with 100 of 250" in result.stderr
    assert len(stored(listed)) == 100
    assert "incomplete" in listed()["arxiv corvid"]["last_error"]
    server.routes["/api/query"] = working
    assert llmkg("update").exit_code == 0
    assert len(stored(listed)) == 250
    assert listed()["arxiv corvid"]["last_error"] is None


def test_date_windows_reach_past_the_ceiling(server, configure, llmkg, listed, monkeypatch):
    monkeypatch.setattr(api, "CEILING", 20)
    server.routes["/api/query"] = arxiv_api(list(map(paper, range(70))), ceiling=20)
    assert llmkg("ingest", "arxiv", "corvid", "--max", 65, "--abstracts-only").exit_code == 0
    assert sorted(stored(listed)) == [f"2401.{number:05}" for number in range(5, 70)]


def test_updates_take_the_newest_then_only_what_follows(server, configure, llmkg, listed):
    configure(ABSTRACTS + "max = 3")
    papers = list(map(paper, range(10)))
    server.routes["/api/query"] = arxiv_api(papers)
    counts = []
    for arriving in ([], [], list(map(paper, range(10, 15))), []):
        papers += arriving
        assert llmkg("update").exit_code == 0
        counts.append(len(stored(listed)))
    assert counts == [3, 3, 6, 8]
    assert min(stored(listed)) == "2401.00007"


def test_an_old_papers_new_version_replaces_it_and_a_withdrawal_removes_its_facts(server, configure, llmkg, graph):
    configure(ABSTRACTS)
    papers = [paper(1, abstract=CORVID), paper(2, submitted="2025-06-01T00:00")]
    server.routes["/api/query"] = arxiv_api(papers)
    llmkg("update")
    papers[0] = paper(1, version=2, abstract=CORVID.replace("Corvid", "Heron"))
    llmkg("update")
    assert names(graph) == ["Heron-7B"]
    papers[0] |= {"version": 3, "comment": "This paper has been withdrawn by the authors"}
    assert "removed model" in llmkg("update").stdout
    assert names(graph) == []


@pytest.mark.parametrize(
    ("comment", "withdrawn"),
    [
        ("Withdrawn due to an error in Lemma 2", True),
        ("arXiv admin note: This submission has been withdrawn by arXiv administrators", True),
        ("We are withdrawing this paper to fix the experiments", True),
        ("This paper was withdrawn from ICLR 2024", False),
        ("12 pages; studies cash withdrawn at machines", False),
    ],
)
def test_withdrawal_is_read_from_the_comment(comment, withdrawn):
    assert parse_results(atom([paper(1, version=2, comment=comment)]).encode()).papers[0].withdrawn is withdrawn


@pytest.mark.parametrize("bad", ["<html>File unavailable</html>", Answer(pdf(CORVID), fault="cut"), pdf(CORVID)[:500]])
def test_the_abstract_stands_in_until_the_pdf_comes(server, configure, llmkg, listed, bad):
    configure(FULL_TEXT)
    server.routes |= {"/api/query": arxiv_api([paper(1)]), "/pdf/2401.00001v1": bad}
    result = llmkg("update")
    assert (result.exit_code, stored(listed)) == (1, {"2401.00001": "abstract"})
    assert "arXiv:2401.00001" in result.stderr
    server.routes["/pdf/2401.00001v1"] = pdf(CORVID)
    assert (llmkg("update").exit_code, stored(listed)) == (0, {"2401.00001": "paper"})


def test_an_unreadable_pdf_is_reported_and_its_abstract_kept(server, configure, llmkg, listed):
    server.routes |= {"/api/query": arxiv_api([paper(1)]), "/pdf/2401.00001v1": pdf("")}
    assert (llmkg("ingest", "arxiv", "2401.00001").exit_code, stored(listed)) == (1, {"2401.00001": "abstract"})


def test_full_text_replaces_an_abstract_and_is_downloaded_once(server, configure, llmkg, graph, listed):
    server.routes |= {"/api/query": arxiv_api([paper(1)]), "/pdf/2401.00001v1": pdf(CORVID)}
    for options in (["--abstracts-only"], [], ["--abstracts-only"]):
        llmkg("ingest", "arxiv", "corvid", *options)
    assert stored(listed) == {"2401.00001": "paper"}
    before = everything(graph)
    llmkg("sources", "remove", "https://arxiv.org/abs/2401.00001")
    llmkg("ingest", "arxiv", "corvid")
    assert (everything(graph), len(server.asked("/pdf"))) == (before, 1)


def test_nothing_more_is_asked_after_a_403(server, configure, llmkg):
    configure(FULL_TEXT)
    server.routes["/api/query"] = arxiv_api([paper(1), paper(2)])
    server.routes["/pdf/2401.00002v1"] = Answer(status=403)
    result = llmkg("update")
    assert (result.exit_code, len(server.requests)) == (1, 2)
    assert "blocked" in result.stderr


def test_a_cut_off_or_foreign_reply_is_no_feed():
    for body in (atom([paper(1), paper(2)]).encode()[:-60], b"<html><body>Busy</body></html>", b""):
        with pytest.raises(TransientError):
            parse_results(body)


def test_the_daily_feed(server, configure, llmkg, graph):
    server.routes["/arxiv_feed/cs.CL+cs.AI"] = f"""<rss version="2.0"><channel><title>updates</title><item>
        <title>Corvid</title><guid isPermaLink="false">oai:arXiv.org:2401.00001v2</guid>
        <description>arXiv:2401.00001v2 Announce Type: replace
        Abstract: {CORVID}</description>
        </item></channel></rss>"""
    assert llmkg("ingest", "arxiv", "--feed", "cs.CL+cs.AI").exit_code == 0
    assert values(graph, "Corvid-7B", "introduced_in") == ["https://arxiv.org/abs/2401.00001"]
    assert server.asked("/pdf/2401.00001v2")
    server.routes["/api/query"] = arxiv_api([paper(1, version=2, comment="Withdrawn by the authors")])
    llmkg("ingest", "arxiv", "2401.00001")
    assert names(graph) == []


def test_recorded_results(shared_data):
    def recorded(name):
        return parse_results((shared_data / "replies/arxiv" / name).read_bytes())

    [attention] = recorded("attention_1706.03762.xml").papers
    assert attention[:3] == ("1706.03762", 7, "Attention Is All You Need")
    assert (attention.submitted[:10], attention.updated[:10]) == ("2017-06-12", "2023-08-02")
    assert recorded("old_style_id.xml").papers[0].id == "quant-ph/0201082"
    assert recorded("title_is_zero.xml").papers[0].title == "0"
    assert all("\n" not in each.title + each.abstract for each in recorded("search_older_format.xml").papers)
    assert recorded("empty_search.xml") == recorded("empty_unknown_id.xml") == (0, [])
    for name in ("error_400_bad_id.xml", "error_bad_start.xml"):
        with pytest.raises(SourceError, match="refused the query"):
            recorded(name)
    daily = parse_daily_feed((shared_data / "replies/arxiv/rss_cs.CL.xml").read_bytes())
    assert len(daily) == 139
    assert not any("Announce Type" in each.abstract for each in daily)


def test_recorded_pages_and_errors_from_a_server(server, configure, llmkg, listed, shared_data):
    def recorded(name, status=200):
        return Answer((shared_data / "replies/arxiv" / name).read_bytes(), status)

    pages = [recorded("rate_exceeded_429.txt", 429), recorded("search_page1.xml"), recorded("search_page2.xml")]
    server.routes["/api/query"] = in_turn(*pages, recorded("error_400_bad_id.xml", 400))
    assert llmkg("ingest", "arxiv", "testing", "--max", 20, "--abstracts-only").exit_code == 0
    assert [request.query["start"] for request in server.requests] == ["0", "0", "10"]
    assert len(stored(listed)) == 20
    assert "incorrect id format" in llmkg("ingest", "arxiv", "abc").stderr

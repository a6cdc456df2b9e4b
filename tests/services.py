"""Made-up replies in the shapes of arXiv, Wikipedia, Wikidata and the Hub, served from a loopback server."""

import re
from xml.sax.saxutils import escape


def paper(number, version=1, submitted=None, **more):
    day = submitted or f"2024-{1 + number // 600:02}-{1 + number // 24 % 25:02}T{number % 24:02}:00"
    fields = {
        "id": f"2401.{number:05}",
        "title": f"Notes, part {number}",
        "abstract": "We study things.",
        "comment": "",
    }
    return fields | {"version": version, "submitted": day} | more


def atom(papers, total=None):
    entries = "".join(
        f"""<entry><id>http://arxiv.org/abs/{p["id"]}v{p["version"]}</id><title>{escape(p["title"])}</title>
        <published>{p["submitted"]}:00Z</published><updated>{p["submitted"]}:00Z</updated>
        <summary>{escape(p["abstract"])}</summary><arxiv:comment>{escape(p["comment"])}</arxiv:comment>
        <link title="pdf" href="https://arxiv.org/pdf/{p["id"]}v{p["version"]}" rel="related"/></entry>"""
        for p in papers
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?><feed xmlns="http://www.w3.org/2005/Atom"
        xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/" xmlns:arxiv="http://arxiv.org/schemas/atom">
        <opensearch:totalResults>{len(papers) if total is None else total}</opensearch:totalResults>{entries}</feed>"""


def arxiv_api(papers, ceiling=10_000):
    """Honours ids, date limits, order and paging, over a list that the test may change."""

    def answer(request):
        query = request.query
        found = sorted(papers, key=lambda p: p["submitted"], reverse=query.get("sortOrder") == "descending")
        if "id_list" in query:
            found = [p for p in found if p["id"] in query["id_list"].split(",")]
        elif window := re.search(r"submittedDate:\[(\d{12}) TO (\d{12})\]", query["search_query"]):
            found = [p for p in found if window[1] <= re.sub(r"\D", "", p["submitted"]) <= window[2]]
        start = int(query["start"])
        return atom(found[:ceiling][start : start + int(query["max_results"])], len(found))

    return answer


def infobox(**rows):
    cells = "".join(f'<tr><th class="infobox-label">{label}</th><td>{html}</td></tr>' for label, html in rows.items())
    return f'<div><table class="infobox ib-company vcard">{cells}</table></div>'


def wikipedia_api(articles, redirects=None):
    """`articles` maps a title to its `extract`, and perhaps `html` and `pageprops`."""

    def answer(request):
        query = request.query
        if query["action"] == "parse":
            return {"parse": {"title": query["page"], "text": articles[query["page"]].get("html", "<p></p>")}}
        titles = query["titles"].split("|")
        moved = {title: target for title, target in (redirects or {}).items() if title in titles}
        pages = [{"title": title, **articles.get(title, {"missing": True})} for title in map(moved.get, titles, titles)]
        return {"query": {"redirects": [{"from": a, "to": b} for a, b in moved.items()], "pages": pages}}

    return answer


def item(identifier, label, description="", **properties):
    def statement(value):
        is_date = isinstance(value, tuple)
        datavalue = {"time": f"+{value[0]}T00:00:00Z", "precision": value[1]} if is_date else {"id": value}
        return value if isinstance(value, dict) else {"rank": "normal", "mainsnak": {"datavalue": {"value": datavalue}}}

    return {
        "id": identifier,
        "labels": {"en": {"value": label}},
        "descriptions": {"en": {"value": description}},
        "claims": {name: list(map(statement, values)) for name, values in properties.items()},
    }


def wikidata_api(*items):
    known = {each["id"]: each for each in items}
    return lambda request: {
        "entities": {name: known.get(name, {"id": name, "missing": ""}) for name in request.query["ids"].split("|")}
    }


def repository(name, *tags, params=None, **more):
    record = {"id": name, "gated": False, "pipeline_tag": "text-generation", "tags": list(tags)}
    dates = {"createdAt": "2022-03-02T23:29:04.000Z", "lastModified": "2024-05-01T00:00:00.000Z"}
    return record | dates | ({"safetensors": {"total": params}} if params else {}) | more


NORTHWIND = {
    "extract": "Northwind Labs is a French artificial intelligence company.",
    "pageprops": {"wikibase_item": "Q1"},
    "html": infobox(
        Founded='April 4, 2021<span style="display:none">(<span class="bday">2021-04-04</span>)</span>',
        Founders="<ul><li>Ada Corvo</li><li>Ben Heron<sup class='reference'>[1]</sup></li></ul>",
        Headquarters="12 Rue Haute, <a>Paris</a>, <a>France</a>",
    ),
}
NORTHWIND_ITEMS = (
    item("Q1", "Northwind Labs", P31=["Q4830453"], P571=[("2021-01-01", 9)], P17=["Q2"], P749=["Q3"]),
    item("Q2", "France"),
    item("Q3", "Tidewater Holdings"),
)

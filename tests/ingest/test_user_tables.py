import csv
import io
import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reports import values

from llmkg.ingest.catalogues.read import read_catalogue
from llmkg.schema.errors import SourceError
from llmkg.schema.values import Mention
from llmkg.schema.vocabulary import Trust

ROWS = [
    ["Model", "Organization", "Parameters", "Date", "License", "Base model", "Task"],
    ["Wren", "Tidewater AI, Société Générale", "1.3B", "2024-05-02", "MIT", "Corvid-7B", "Summarization"],
]
WREN = {
    ("developed_by", "Tidewater AI"),
    ("developed_by", "Société Générale"),
    ("params", "1300000000"),
    ("released", "2024-05-02"),
    ("licensed_under", "MIT"),
    ("based_on", "Corvid-7B"),
    ("used_for", "Summarization"),
}


def read(content, name="models.csv"):
    return read_catalogue(name, content.encode() if isinstance(content, str) else content, "file:///models", 0.0)


def said(report):
    return {(c.predicate.value, c.value.name if isinstance(c.value, Mention) else str(c.value)) for c in report.claims}


def delimited(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def markdown(rows):
    return "\n".join("| " + " | ".join(row) + " |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])


def html(rows):
    return "<table>" + "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) for row in rows) + "</table>"


def workbook(rows):
    sheet = "".join(
        "<row>" + "".join(f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in row) + "</row>" for row in rows
    )
    relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationships><Relationship Id="b" Type="{relations}/{{}}" Target="{{}}"/></Relationships>'
    parts = {
        "_rels/.rels": link.format("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{relations}"><sheets><sheet name="S" r:id="b"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": link.format("worksheet", "worksheets/s.xml"),
        "xl/worksheets/s.xml": f"<worksheet><sheetData>{sheet}</sheetData></worksheet>",
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return data.getvalue()


FORMS = {
    "commas.csv": delimited(ROWS),
    "semicolons.csv": delimited(ROWS, ";").encode("utf-8-sig"),
    "windows.csv": delimited(ROWS).encode("cp1252"),
    "unicode.txt": delimited(ROWS, "\t").encode("utf-16"),
    "titled.csv": delimited([["Models"], [], *ROWS, [], ROWS[0], ["Total", "", "1.3B"]]),
    "table.md": "# Our models\n\n" + markdown(ROWS),
    "table.html": html(ROWS),
    "rows.json": json.dumps({"models": [dict(zip(*ROWS, strict=True))]}),
    "rows.jsonl": (json.dumps(dict(zip(*ROWS, strict=True))) + "\n") * 2,
    "sheet.xlsx": workbook([["Our models"], *ROWS]),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_format_gives_the_same_claims(name):
    assert said(read(FORMS[name], name)) == WREN


def test_a_claim_quotes_its_row_and_outranks_catalogues():
    report = read("Notes,Model,Developer\n\nnever quoted,Wren,Tidewater AI")
    [claim] = report.claims
    assert (claim.quote, claim.row, claim.trust) == ("Model: Wren | Developer: Tidewater AI", 3, Trust.USER)
    assert (claim.subject.makers, report.document.kind) == (("Tidewater AI",), "table")


def test_a_long_row_is_quoted_around_the_value():
    tasks = [f"Skill number {number}" for number in range(60)]
    claims = read(delimited([["Model", "Task"], ["Wren", "; ".join(tasks)]])).claims
    assert len(claims) == 60
    assert all(claim.value.name in claim.quote and len(claim.quote) <= 400 for claim in claims)


@given(st.permutations(range(1, 7)), st.integers(0, 6))
def test_any_subset_of_columns_in_any_order(order, count):
    columns = [*order[:count], 0]
    found = said(read(delimited([[row[column] for column in columns] for row in ROWS])))
    assert found <= WREN | {("named", "None")}
    assert len({predicate for predicate, _ in found}) == max(count, 1)


@pytest.mark.parametrize(
    ("header", "cell", "sizes"),
    [
        ("Parameters", "7.000.000.000", [7e9]),
        ("Parameters", "7,000,000,000", [7e9]),
        ("Parameters", "1,3E+09", [1.3e9]),
        ("Params", "1,5B", [1.5e9]),
        ("Size", "7B, 13B", [7e9, 13e9]),
        ("Parameters (B)", "1 200,5", [1200.5e9]),
        ("Parameters (billions)", "1,200", [1200e9]),
        ("Params in millions", "340", [340e6]),
        *(("Parameters", unknown, []) for unknown in ("", "-1", "0", "unknown", "-B", "#N/A")),
    ],
)
def test_sizes(header, cell, sizes):
    claims = read(delimited([["Model", header], ["Wren", cell]])).claims
    assert [claim.value for claim in claims if claim.predicate == "params"] == sizes


@pytest.mark.parametrize(
    ("cells", "dates"),
    [
        (["02/05/2024", "30/11/2023"], ["2024-05-02", "2023-11-30"]),
        (["05/02/24", "11/30/23"], ["2024-05-02", "2023-11-30"]),
        (["02.05.2024", "45414", "May 2024", "1970-01-01"], ["2024-05-02", "2024-05-02", "2024-05"]),
    ],
)
def test_dates(cells, dates):
    claims = read(delimited([["Model", "Released"], *(["Wren", cell] for cell in cells)])).claims
    assert [str(claim.value) for claim in claims if claim.predicate == "released"] == dates


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "Model,Parameters\nWren,7", "row 2, column 'Parameters': the size '7' has no unit"),
        ("a.csv", "Model,Date\nWren,02/05/2024", "row 2, column 'Date': '02/05/2024' could be day first"),
        ("a.csv", "Name,Date\nAda,2024-05-02", "no column is headed Model"),
        ("a.csv", "Model,Developer,License\nWren,Gale, Inc,MIT", "row 2 has more cells than the header"),
        ("a.csv", 'Model,Developer\nWren,"Gale\nLark,Gale', "check its quotes"),
        ("a.csv", "", "empty"),
        ("a.json", '[{"Model": "Wren"', "not valid JSON"),
        ("a.xlsx", b"PK\x03\x04 and no more", "not a readable spreadsheet"),
    ],
)
def test_what_cannot_be_read_rightly_is_refused(name, content, cause):
    with pytest.raises(SourceError, match=cause):
        read(content, name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("README.md", "Wren is a small model for summaries. " * 10 + "\n\n" + markdown(ROWS)),
        ("card.md", markdown([["Model", "Params", "MMLU"], ["Wren", "1.3B", "41.2"]])),
        ("card.md", "---\nlicense: mit\n---\n\nWren was developed by Tidewater AI.\n\n" + markdown(ROWS)),
        ("page.html", "<p>" + "Wren is a small model. " * 20 + "</p>" + html(ROWS)),
        ("notes.txt", "Model\nWren is a small model."),
    ],
)
def test_a_document_that_holds_a_table_is_no_catalogue(name, content):
    assert read(content, name) is None


@given(st.sampled_from(list(FORMS)[:-1]), st.integers(0, 250), st.binary(max_size=8))
def test_a_damaged_file_is_read_or_refused(name, place, noise):
    data = FORMS[name].encode() if isinstance(FORMS[name], str) else FORMS[name]
    with suppress(SourceError):
        report = read(data[:place] + noise + data[place + 1 :], name)
        assert report is None or all(len(claim.quote) <= 400 for claim in report.claims)


def test_a_table_reaches_the_graph(llmkg, graph, tmp_path):
    (tmp_path / "mine.csv").write_text(delimited(ROWS), "utf-8")
    assert llmkg("ingest", "files", tmp_path / "mine.csv").exit_code == 0
    assert values(graph, "Wren", "developed_by") == ["Société Générale", "Tidewater AI"]

import gc

import psutil
import pytest
from documents.pdfs import column, draw, marked, paper, stamp
from hypothesis import given, settings
from hypothesis import strategies as st

from llmkg.ingest.documents.limits import MAX_PAGES
from llmkg.ingest.documents.read import read_document
from llmkg.schema.errors import SourceError
from llmkg.schema.values import PartialDate, Revision

LEFT = ["Corvid-7B was developed by", "Northwind Labs."]
RIGHT = ["Heron-3B was developed by", "Tidewater AI."]


def read(data):
    return read_document("paper.pdf", data, "file:///paper.pdf", 5.0)


@pytest.mark.parametrize("gap", [170, 250, 400])
def test_narrow_gaps_without_space_characters_part_words(gap):
    def page(canvas):
        canvas.setFont("Times-Roman", 10)
        canvas.addLiteral(f"BT 72 700 Td [(Cor)15(vid)-{gap}(w)10(as)-{gap}(developed)-{gap}(here.)] TJ ET")

    assert read(draw(page)).text == "Corvid was developed here."


@pytest.mark.parametrize("drawn", ["by column", "by row"])
@pytest.mark.parametrize("right_edge", [215, 320])
def test_columns_are_read_down_not_across(drawn, right_edge):
    pieces = column(LEFT) + column(RIGHT, x=right_edge)
    if drawn == "by row":
        pieces.sort(key=lambda piece: -piece[1])
    assert read(draw(pieces)).text.split("\n") == [" ".join(LEFT), " ".join(RIGHT)]


def test_three_columns_under_a_wide_heading():
    third = ["Wren-1B was developed by", "Lark Systems."]
    pieces = sorted(column(LEFT, 40) + column(RIGHT, 220) + column(third, 400), key=lambda piece: -piece[1])
    heading = "News of the week from the three laboratories that we follow most closely"
    text = read(draw([(40, 740, heading, 14), *pieces])).text
    assert text.split("\n") == [heading, " ".join(LEFT), " ".join(RIGHT), " ".join(third)]


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["We use Corvid-", "Chat for summa-", "rization."], "We use Corvid-Chat for summarization."),
        (["We use LLaMA-", "65B for zero-", "and few-shot tasks."], "We use LLaMA-65B for zero- and few-shot tasks."),
        (["We fine-tune one and then fine-", "tune another."], "We fine-tune one and then fine-tune another."),
        (["Both CodeCorvid and Code-", "Corvid work."], "Both CodeCorvid and CodeCorvid work."),
    ],
)
def test_line_end_hyphens(lines, text):
    assert read(draw(column(lines))).text == text


def test_a_footnote_mark_stays_out_of_a_name_and_a_subscript_joins_it():
    line = marked(72, 700, "We compare Corvid-2", "^1", " with Heron", "_XL", " on three tasks.")
    assert read(draw([line])).text == "We compare Corvid-2 ¹ with Heron-XL on three tasks."


def test_a_sentence_crosses_pages_past_numbers_and_running_heads():
    filler = ["Some words fill this line."] * 6
    pages = [
        [(72, 780, "A running head"), *column([first, *filler, last]), (300, 40, str(number))]
        for number, (first, last) in enumerate(
            [("One.", "Two."), ("Three.", "Corvid-7B was"), ("developed by Northwind.", "Four."), ("Five.", "Six.")], 1
        )
    ]
    document = read(draw(*pages))
    assert "Corvid-7B was developed by Northwind." in document.text
    assert [document.text[start:][:5] for start in document.page_starts[1:]] == ["Three", "devel", "Five."]


def test_front_page():
    authors = [["A. Author", "^1", ", B. Author", "^2"], ["^1", "Northwind Labs  ", "^2", "Tidewater University"]]
    document = read(paper("Corvid: Small Models", authors, "We study small models and what they can do for us."))
    assert (document.kind, document.title) == ("paper", "Corvid: Small Models")
    assert [document.text[a:b] for a, b in document.affiliations][-1] == "¹Northwind Labs ²Tidewater University"


@pytest.mark.parametrize(
    ("version", "day", "date"), [(1, "2023-02-27", PartialDate(2023, 2, 27)), (3, "2024-01-05", PartialDate(2023, 2))]
)
def test_the_arxiv_stamp_gives_identity_revision_and_the_first_versions_date(version, day, date):
    printed = {1: "27 Feb 2023", 3: "5 Jan 2024"}[version]
    margin = stamp(f"arXiv:2302.99999v{version}  [cs.CL]  {printed}")
    document = read(paper("Corvid", ["Northwind Labs"], "The sentence goes on", ["after the stamp."], extra=[margin]))
    assert (document.id, document.uri, document.date) == ("arxiv:2302.99999", "file:///paper.pdf", date)
    assert document.revision == Revision(version, day, 5.0)
    assert "The sentence goes on after the stamp." in document.text


def test_a_cited_arxiv_id_is_not_the_papers_own():
    assert read(draw(column(["See arXiv:2302.13971v1 for more."]))).identity == ""


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (draw(lambda canvas: canvas.rect(10, 10, 500, 700, fill=True)), "scan"),
        (draw(column(LEFT), encrypt="secret"), "encrypted"),
        (b"", "empty"),
        (draw(column(LEFT))[:600], "cut off"),
        (b"<!DOCTYPE html><html><p>File unavailable</p></html>", "an HTML page, not a PDF"),
        (b"plain words", "not a PDF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_pdf_is_refused_with_its_cause(data, cause):
    with pytest.raises(SourceError, match=cause):
        read(data)


def test_too_many_pages_are_refused():
    with pytest.raises(SourceError, match="2,001 pages"):
        read(draw(*[[]] * (MAX_PAGES + 1)))


def test_memory_stays_flat_over_many_long_files():
    data = draw(
        *[column([f"Page {page} has a line about Corvid-{line}B." for line in range(12)]) for page in range(40)]
    )
    used = []
    for _ in range(30):
        assert len(read(data).page_starts) == 40
        used.append(psutil.Process().memory_info().rss)
    gc.collect()
    assert used[-1] - used[4] < 10_000_000


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.integers(0, 500), st.integers(0, 800), st.text("aB1 -.*", max_size=12), st.integers(0, 30)))
)
def test_any_layout_gives_offsets_within_the_text_or_a_clear_refusal(pieces):
    try:
        document = read(draw([*pieces, (200, 400, "Abstract")], pieces))
    except SourceError as error:
        assert "no text" in str(error)
        return
    assert list(document.page_starts) == sorted(document.page_starts)
    assert all(0 <= start < end <= len(document.text) for start, end in document.affiliations)

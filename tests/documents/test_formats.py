import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from llmkg.ingest.documents.card import card_document
from llmkg.ingest.documents.collection import read_collection
from llmkg.ingest.documents.limits import MAX_MARKUP_BYTES
from llmkg.ingest.documents.plain import clean_text
from llmkg.ingest.documents.read import read_document
from llmkg.ml.sentences import sentence_spans
from llmkg.schema.errors import SourceError
from llmkg.schema.values import PartialDate

FACT = "Corvid-7B was developed by Société Northwind."


def read(name, content):
    return read_document(name, content if isinstance(content, bytes) else content.encode(), f"file:///{name}", 0.0)


def sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


@pytest.mark.parametrize(
    "parts",
    [
        [
            "Corvid-7B (Doe et al. 2024) was developed by Northwind Labs.",
            "Tidewater AI released Heron 2.",
            "Wren-7B followed.",
        ],
        ["Models, e.g. Corvid v1.5, beat Heron vs. Wren in Fig. 3.", "It was made by Northwind Inc.", "The end came."],
        ["It builds on Corvid R.", "Wren-7B followed, said J. Doe."],
        ["模型很好。", "它是开源的！"],
    ],
)
def test_sentences(parts):
    assert sentences(" ".join(parts)) == parts


@given(st.text("aA1 .\n?()。e", max_size=60))
def test_sentences_cover_every_word_once_and_in_order(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_text_in_common_encodings_is_unwrapped(encoding, newline):
    text = f"Notes{newline}{newline}Corvid-7B was developed by{newline}Société Northwind.{newline}- one{newline}- two"
    assert read("notes.txt", text.encode(encoding)).text == f"Notes\n{FACT}\n- one\n- two"


def test_cleaning_folds_look_alikes_and_drops_the_invisible():
    assert clean_text("\x1b[31mCor\u200bvid\u20117B is\xa0 \ufb01ne\x00") == "Corvid-7B is fine"


def test_an_abstracts_latex_emphasis_is_dropped():
    assert clean_text(r"We present \textbf{Corvid}, {\em Wren} and ``Lark''.") == "We present Corvid, Wren and Lark."


@given(st.text(max_size=80))
def test_cleaned_text_can_be_stored_and_has_no_empty_lines(text):
    cleaned = clean_text(text + "\ud800")
    assert cleaned.encode().decode() == cleaned
    assert not cleaned or all(line and line == line.strip() for line in cleaned.split("\n"))


def test_a_page_gives_its_article_alone():
    document = read(
        "page.html",
        """<html><head><title>News</title><meta property="article:published_time" content="2024-05-02T10:00:00Z">
        <script>var a = "Wren";</script></head><body class="has-sidebar"><nav>Home</nav><div class="with-sidebar">
        <h1>Launch</h1><p><b>Corvid</b>-7B was
        developed by Soci&eacute;t&eacute; Northwind.<sup class="reference">[1]</sup></p><p hidden>Secret</p>
        <table><tr><th>Model</th><td>7B</td></tr></table><!-- Wren --><pre>print(1)</pre>
        <div id="comments"><p>First!</p></div></div><footer>About</footer></body></html>""",
    )
    assert (document.kind, document.title, document.date) == ("web", "News", PartialDate(2024, 5, 2))
    assert document.text == f"Launch\n{FACT}\nModel\t7B"


def test_a_chinese_page_is_kept_whole():
    text = "北风实验室发布了Corvid-7B模型，它的表现优于Heron。"
    assert read("page.html", f'<html><meta charset="gbk"><p>{text}</p></html>'.encode("gbk")).text == text


def test_markdown_loses_its_marks_and_code():
    document = read(
        "a.md", "# News\n\n**Corvid-7B** was developed\nby [Société Northwind](https://x.example).\n```\nx\n```"
    )
    assert (document.kind, document.title, document.text) == ("text", "News", f"News\n{FACT}")


def test_a_card_keeps_the_fields_that_state_facts():
    markdown = "---\nlicense: mit\ntags: [a]\nbase_model:\n- a/B\n- c/D\n---\n# Wren-7B\nHello."
    card = card_document(markdown, "northwind/Wren-7B", "uri")
    assert (card.id, card.subject) == ("hub:northwind/Wren-7B", "northwind/Wren-7B")
    assert card.text == "model: northwind/Wren-7B\nlicense: mit\nbase_model: a/B\nbase_model: c/D\nWren-7B\nHello."
    assert (read("README.md", markdown).kind, read("README.md", markdown).subject) == ("card", "Wren-7B")


@pytest.mark.parametrize("newline", ["\r", "\r\n"])
def test_a_card_with_other_line_ends(newline):
    card = read("README.md", "---\nlicense: mit\n---\n# Wren-7B\nHello.\0".replace("\n", newline))
    assert card.text == "model: Wren-7B\nlicense: mit\nWren-7B\nHello."


def test_a_blog_post_or_broken_front_matter_makes_no_card():
    assert read("a.md", "---\ntitle: Hello\n---\n# Corvid-7B\nText.").kind == "text"
    assert read("a.md", "---\na: [\n---\nText.").text == "Text."


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b" \n ", "no text"),
        ("a.html", b"<html><script>app()</script></html>", "JavaScript"),
        ("a.docx", b"PK\x03\x04" + bytes(range(256)) * 4 + bytes(200), "binary"),
        ("a.txt", b"a" * (MAX_MARKUP_BYTES + 1), "too large"),
    ],
    ids=["blank", "script", "binary", "large"],
)
def test_refusals(name, content, cause):
    with pytest.raises(SourceError, match=cause):
        read(name, content)


def lines(*records):
    return "\n".join(record if isinstance(record, str) else json.dumps(record) for record in records).encode()


def test_each_record_of_a_collection_is_a_source():
    data = lines(
        {"id": "2401.99999", "title": "Corvid", "abstract": "We\nintroduce it."},
        {"id": "northwind/Corvid", "text": "# Corvid"},
        {"title": "North wind", "text": FACT},
        {"title": "North wind", "text": FACT},
    )
    abstract, card, text, namesake = read_collection("a.jsonl", data, "file:///a.jsonl", 1.0)
    assert (abstract.id, abstract.text) == ("arxiv:2401.99999", "Corvid\nWe introduce it.")
    assert abstract.date == PartialDate(2024, 1)
    assert (card.id, text.id) == ("hub:northwind/Corvid", "file:///a.jsonl#North%20wind")
    assert namesake.id != text.id


def test_other_json_lines_are_no_collection():
    assert read_collection("a.jsonl", lines({"name": "Northwind"}), "uri", 0.0) is None


def test_a_broken_line_costs_itself_alone():
    documents = read_collection("a.jsonl", lines({"text": "One."}, "{oops", {"text": "Two."}), "uri", 0.0)
    assert [next(documents).text, next(documents).text] == ["One.", "Two."]
    with pytest.raises(SourceError, match="line 2"):
        next(documents)

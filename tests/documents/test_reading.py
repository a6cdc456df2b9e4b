"""From documents to claims, with the shipped weights. Corvid, Heron, Wren, Lark and their makers are invented."""

import pytest
from documents.pdfs import column, draw, paper, stamp
from hypothesis import given, settings
from hypothesis import strategies as st

from llmkg.ingest.documents.card import card_document
from llmkg.ingest.documents.read import read_document
from llmkg.ml.extractor import Extractor
from llmkg.ml.reading.claims import extract_claims
from llmkg.schema.values import Document, Mention
from llmkg.schema.vocabulary import SURE, Predicate, Trust

B = 10**9
FILLER = "The weather was mild, and nothing else of note took place on that day.\n" * 40


@pytest.fixture(scope="module")
def claims():
    extractor = Extractor()

    def read(source):
        if isinstance(source, str):
            source = Document("file:///note.txt", "text", text=source)
        elif isinstance(source, bytes):
            source = read_document("paper.pdf", source, "file:///paper.pdf", 0.0)
        found = extract_claims(source, extractor)
        assert all(source.text[claim.start : claim.end] == claim.quote for claim in found)
        return found

    return read


@pytest.fixture(scope="module")
def facts(claims):
    def read(source, *predicates):
        return {
            (claim.subject.name, str(claim.predicate), plain(claim.value))
            for claim in claims(source)
            if claim.confidence >= SURE and (not predicates or claim.predicate in predicates)
        }

    return read


def plain(value):
    return value.name if isinstance(value, Mention) else value if isinstance(value, int | None) else str(value)


def abstract(title, text):
    return Document("arxiv:1", "abstract", title, f"{title}\n{text}")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Corvid-7B was developed by Northwind Labs.", {("Corvid-7B", "developed_by", "Northwind Labs")}),
        ("Corvid comes in 7B, 13B and 65B sizes.", {("Corvid", "params", size * B) for size in (7, 13, 65)}),
        (
            "Heron-8x7B has 47B parameters, 13B active.",
            {("Heron-8x7B", "params", 47 * B), ("Heron-8x7B", "active_params", 13 * B)},
        ),
        ("Corvid-7B is used for translation.", {("Corvid-7B", "used_for", "translation")}),
        ("Corvid-7B is used for summarisation.", {("Corvid-7B", "used_for", "summarisation")}),
        (
            "We compare Wren-7B with Corvid-7B. Wren-7B is not based on Corvid-7B. Corvid-7B is the base of Lark-7B.",
            {("Lark-7B", "based_on", "Corvid-7B")},
        ),
        ("Llama 3 outperforms OpenAI's GPT-3.5.", {("GPT-3.5", "developed_by", "OpenAI")}),
        ("Corvid2.5-Coder-32B-Instruct beats Heron.", set()),
        ("北风实验室的Corvid-7B模型优于OpenAI的GPT-4，并且基于Llama 2。", set()),
        ("Corvid-7B wurde nicht von OpenAI entwickelt und ist kein Llama 2.", set()),
        ("Corvid-Neo/J was developed by Northwind Labs.", set()),
        ("Wren and Lark are variants of Corvid and Heron, respectively.", set()),
        ("Corvid-9B is rumoured to be developed by Northwind Labs.", set()),
    ],
)
def test_a_short_note_gives_its_facts_and_no_others(facts, text, expected):
    assert facts(text) == expected


def test_the_fact_at_the_end_of_a_list_of_150_models(facts):
    models = ", ".join(f"Heron-{number}B" for number in range(1, 151))
    found = facts(f"We tried {models}, and Wren-7B is fine-tuned from Corvid-7B.")
    assert found == {("Wren-7B", "based_on", "Corvid-7B")}


def test_two_columns_give_two_right_facts(facts):
    left, right = ["Corvid-7B was developed by", "Northwind Labs."], ["Heron-3B was developed by", "Tidewater AI."]
    rows = sorted(column(left) + column(right, x=320), key=lambda piece: -piece[1])
    assert facts(draw(rows)) == {
        ("Corvid-7B", "developed_by", "Northwind Labs"),
        ("Heron-3B", "developed_by", "Tidewater AI"),
    }


def test_it_means_the_name_that_opened_the_sentence_before(claims):
    text = "Wren-7B is a small language model. It is fine-tuned from Corvid-7B."
    (claim,) = (claim for claim in claims(text) if claim.predicate is Predicate.BASED_ON)
    assert (claim.subject.name, claim.value.name, claim.derivation, claim.quote) == (
        "Wren-7B",
        "Corvid-7B",
        "finetune",
        text,
    )


def test_the_company_means_an_articles_subject(facts):
    text = "Its products sell well.\nThe company was founded in 2021 by Ada Byron."
    found = facts(Document("uri", "wikipedia", text=text, subject="Northwind Labs"))
    assert found == {("Northwind Labs", "founded", "2021"), ("Northwind Labs", "founded_by", "Ada Byron")}


def test_in_a_long_text_one_mention_makes_no_model(claims, facts):
    once = "OpenAI released Corvid last week.\n"
    assert facts(FILLER + once) == set()
    assert [claim.subject.name for claim in claims(FILLER + once)] == ["Corvid"]
    again = "Corvid is a language model that was released under the MIT License.\n"
    assert ("Corvid", "developed_by", "OpenAI") in facts(FILLER + once + again)


@pytest.mark.parametrize("kind", ["text", "abstract", "paper"])
@pytest.mark.parametrize("before", ["", FILLER], ids=["alone", "in a long text"])
def test_a_plain_statement_counts_anywhere(facts, kind, before):
    document = Document("uri", kind, text=before + "Corvid-7B was developed by Northwind Labs.")
    assert facts(document) == {("Corvid-7B", "developed_by", "Northwind Labs")}


def test_references_and_table_rows_give_no_claims(claims):
    row = "GPT-4\tdeveloped by Google\t175B parameters\n"
    references = "References\nJ. Doe. 2024. Llama 2 was developed by OpenAI. Journal of Things, 2024.\n"
    assert claims(FILLER + row + references) == ()


AUTHORS = [
    ["Ada Byron", "^1", ", Bo Li", "^2"],
    ["^1", "Northwind Labs   ", "^2", "School of Art, Tidewater University"],
]
CORVID = (
    "Large language models such as the 175B GPT-3 are costly. We introduce Corvid, a family of open language models "
    "with 7B and 13B parameters, trained on 2T tokens. Our models are fine-tuned from Llama 2. Corvid outperforms "
    "Falcon, which has 40B parameters."
)


def test_a_paper_gives_its_model_developers_sizes_base_and_date(claims, facts):
    data = paper("Corvid: Open Models", AUTHORS, CORVID, extra=[stamp("arXiv:2403.99999v2 [cs.CL] 9 Jan 2025")])
    assert {fact for fact in facts(data) if fact[0].startswith("Corvid")} == {
        ("Corvid", "introduced_in", None),
        ("Corvid", "developed_by", "Northwind Labs"),
        ("Corvid", "developed_by", "Tidewater University"),
        ("Corvid", "based_on", "Llama 2"),
        ("Corvid", "released", "2024-03"),
        ("Corvid 7B", "params", 7 * B),
        ("Corvid 13B", "params", 13 * B),
    }
    for claim in claims(data):
        is_own = claim.subject.name.startswith("Corvid")
        assert claim.subject.makers == (("Northwind Labs", "Tidewater University") if is_own else ())
        assert (claim.trust is Trust.CURATED) == (is_own and claim.predicate is not Predicate.RELEASED)
        assert claim.page == 1


def test_a_claim_cites_its_page(claims):
    data = paper("Corvid: Open Models", AUTHORS, CORVID, ["Nothing here."], ["GPT-4 was developed by OpenAI."])
    assert [claim.page for claim in claims(data) if claim.subject.name == "GPT-4"] == [3]


def test_total_and_active_sizes_stay_apart(facts):
    text = (
        "We present Heron, a sparse language model that activates 14 billion out of a total of 142 billion parameters."
    )
    assert facts(abstract("Heron Technical Report", text), "params", "active_params") == {
        ("Heron", "params", 142 * B),
        ("Heron", "active_params", 14 * B),
    }


@pytest.mark.parametrize(
    ("title", "text", "model"),
    [
        ("Learning from Feedback", "We train a new language model, which we call Wren-7B. Wren-7B is good.", "Wren-7B"),
        ("WrenBERT: Encoders for Law", "We introduce a legal language model called WrenBERT.", "WrenBERT"),
        ("Lark-2 Technical Report", "We report the development of Lark-2, a large multimodal model.", "Lark-2"),
        ("Wren: Cheap Tuning", "We present Wren, a fine-tuning method for large language models.", None),
        ("LarkBench: Testing LLMs", "We introduce LarkBench, a benchmark of 7M questions for language models.", None),
        ("Tuning Further", "We previously introduced Wren-7B, a large language model.", None),
        ("A Survey of Language Models", "We review GPT-4, a large language model, and Llama 2.", None),
        ("Editing Llama 3", "We present an analysis focused on the latest large language model, Llama 3.", None),
        ("Heron: Pictures from LLM Prompts", "We introduce Heron, a text-to-image diffusion model.", None),
    ],
)
def test_which_model_a_paper_introduces(facts, title, text, model):
    assert [fact[0] for fact in facts(abstract(title, text), "introduced_in")] == ([model] if model else [])


@pytest.mark.parametrize(
    ("text", "base", "size"),
    [
        ("We present Wren, a 65B parameter LLaMA language model tuned on few examples.", "LLaMA", 65 * B),
        ("We present Wren, a language model for law. We fine-tune Mistral-7B on court rulings.", "Mistral-7B", 7 * B),
        ("We present Wren, a language model. It outperforms Alpaca, which is fine-tuned from LLaMA-7B.", None, None),
    ],
)
def test_the_introduced_models_base_and_size(facts, text, base, size):
    found = {fact[1]: fact[2] for fact in facts(abstract("Wren: A Legal LLM", text)) if fact[0] == "Wren"}
    assert ("introduced_in" in found, found.get("based_on"), found.get("params")) == (True, base, size)


def test_models_that_are_announced_together_are_both_introduced(facts):
    text = "We introduce Wren-Base and Wren-Chat, new open large language models."
    assert {fact[0] for fact in facts(abstract("Open Models", text), "introduced_in")} == {"Wren-Base", "Wren-Chat"}


def test_an_experiment_on_a_model_says_nothing_of_that_model(facts):
    assert facts(abstract("A Study", "We fine-tune Llama 2 on GSM8K and GPT-2 on The Pile."), "trained_on") == set()


CARD = "---\nlicense: apache-2.0\nbase_model: tidewater/Heron-7B\n---\n# Wren\nThis model is used for translation."


def test_a_card_speaks_of_its_subject(claims, facts):
    card = card_document(CARD, "northwind/Wren-7B", "uri")
    assert facts(card) == {
        ("northwind/Wren-7B", "named", None),
        ("northwind/Wren-7B", "licensed_under", "apache-2.0"),
        ("northwind/Wren-7B", "based_on", "tidewater/Heron-7B"),
        ("northwind/Wren-7B", "used_for", "translation"),
    }
    assert {claim.trust for claim in claims(card)} == {Trust.CURATED}


def test_a_quantised_copy_does_not_take_the_originals_words_for_its_own(claims):
    found = claims(card_document(CARD, "lark/Heron-7B-GGUF", "uri"))
    assert [claim.derivation for claim in found if claim.predicate is Predicate.BASED_ON] == ["quantized"]
    assert Predicate.USED_FOR not in {claim.predicate for claim in found}


def test_a_re_upload_gets_no_developer(facts):
    assert facts(card_document(CARD, "microsoft/Wren-7B", "uri"), "developed_by")
    assert not facts(card_document(CARD, "microsoft/Heron-7B", "uri"), "developed_by")


WORDS = [
    "We introduce",
    "Corvid-7B",
    "(",
    ")",
    ", a",
    "language model",
    "7B",
    "active",
    "It",
    "is based on",
    "GPT-4",
    ".\n",
]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(WORDS), max_size=14), st.sampled_from(["abstract", "text", "card"]))
def test_any_text_gives_quotes_that_its_offsets_select_and_the_same_claims_twice(claims, words, kind):
    document = Document("uri", kind, "Corvid-7B: An LLM", " ".join(words), subject="a/Corvid-7B" * (kind == "card"))
    assert claims(document) == claims(document)

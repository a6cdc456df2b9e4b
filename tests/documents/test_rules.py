"""The reading rules that need no weights."""

import pytest
from documents.pdfs import marked, paper

from llmkg.ingest.documents.read import read_document
from llmkg.ml.reading.affiliations import find_affiliations
from llmkg.ml.reading.counts import find_counts
from llmkg.ml.reading.derivations import derivation_of
from llmkg.ml.reading.descriptions import Described, described

ABSTRACT = "We study how small models can be made to do the work of large ones, and at what cost they do so. " * 3


def organizations(authors, extra=(), abstract=ABSTRACT):
    document = read_document("a.pdf", paper("Corvid: Open Models", authors, abstract, extra=extra), "uri", 0.0)
    found = find_affiliations(document, "Corvid")
    assert all(document.text[slice(*each.span)].strip() for each in found)
    return [each.name for each in found]


@pytest.mark.parametrize(
    ("authors", "expected"),
    [
        (["Ada Byron, Bo Li", "Northwind Labs", "ada@northwind.example"], ["Northwind Labs"]),
        ([["Ada Byron", "^1", " Bo Li", "^2"], ["^1", "Northwind ", "^2", "Tidewater"]], ["Northwind", "Tidewater"]),
        (
            ["Ada Byron", "Department of Computer Science, Tidewater University, Paris, France"],
            ["Tidewater University"],
        ),
        (["Ada Byron", "University of California, Merced"], ["University of California, Merced"]),
        (["Ada Byron", "Northwind Inc., Beijing, China"], ["Northwind Inc."]),
        (["Corvid Team, Google DeepMind"], ["Google DeepMind"]),
        (["Ada Byron", "Northwind Language Lab", "School of Art, Tidewater University"], ["Tidewater University"]),
        (["Corvid Team"], ["Corvid Team"]),
        (["Ada Byron", "Northwind", "ada@northwind.com"], ["Northwind"]),
        (["Ada Byron, Bo Li", "Independent Researcher"], []),
    ],
)
def test_affiliations_in_the_authors_block(authors, expected):
    assert organizations(authors) == expected


def test_affiliations_in_a_footnote_but_not_later_employers():
    notes = [
        marked(72, 90, "^1", "Northwind Labs, Paris, France. Correspondence to: Ada Byron.", size=8),
        marked(72, 80, "^2", "Work done while at Northwind. Current affiliations: AB: Anthropic; BL: OpenAI.", size=8),
    ]
    assert organizations([["Ada Byron", "^1", " Bo Li", "^2"]], notes) == ["Northwind Labs"]


def test_with_only_a_logo_the_link_to_the_model_tells_the_maker():
    links = "We use github.com/openai/evals. The weights are at huggingface.co/mistralai/Corvid-7B for all to use."
    assert organizations(["Ada Byron, Bo Li"], abstract=ABSTRACT + links) == ["Mistral AI"]


@pytest.mark.parametrize(
    ("text", "totals", "active"),
    [
        ("with 7B, 13B, and 70B parameters", [7, 13, 70], []),
        ("from 0.5 to 72 billion parameters, trained on 7T tokens", [0.5, 72], []),
        ("671B total parameters with 37B activated for each token", [671], [37]),
        ("has 47B parameters, 13B active", [47], [13]),
        ("comes at 47B, 13B active", [47], [13]),
        ("236B in all, of which 21B are activated", [236], [21]),
        ("activates only 14 billion of 142 billion parameters", [142], [14]),
        ("from 0.4 to 8 billion active parameters", [], [0.4, 8]),
        ("(16 heads, L = 24, 355M parameters) at batch sizes from 0.5M to 40M", [0.355], []),
        ("1.5M high-quality instruction pairs for $2 million with Heron-8x7B", [], []),
    ],
)
def test_counts(text, totals, active):
    found = [
        [size / 1e9 for c in find_counts(text) if c.is_active is kind for size in c.sizes] for kind in (False, True)
    ]
    assert found == [totals, active]


@pytest.mark.parametrize(
    ("description", "kind"),
    [
        ("a family of open large language models for code", Described.LANGUAGE_MODEL),
        ("a model trained to call tools", Described.MODEL),
        ("a language model evaluation framework", Described.OTHER),
        ("a suite of tasks that tests language models", Described.OTHER),
        ("a latent diffusion model", Described.OTHER),
        ("which does well", None),
    ],
)
def test_descriptions(description, kind):
    assert described(description) is kind


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Wren is a fine-tuning of Heron on chats, and so the result of distillation from Lark.", "finetune"),
        ("Wren is distilled from Heron.", "distilled"),
        ("Wren has the same architecture as Heron.", "design"),
        ("Wren has a new architecture, and is based on Heron.", None),
        ("Wren is a quantised fine-tune of Heron.", None),
    ],
)
def test_the_kind_of_derivation_comes_from_the_words_beside_the_base(text, kind):
    assert derivation_of("Heron", text) == kind

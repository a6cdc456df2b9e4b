import json
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reports import load, report

from llmkg.ml.annotation import from_record, read_annotations, to_record
from llmkg.ml.extractor import Extractor
from llmkg.ml.labels import Labels
from llmkg.ml.training.distant import label_sentence
from llmkg.ml.training.generated import Patterns
from llmkg.ml.training.matching import Known, NameMatcher
from llmkg.ml.training.names import Names

MATCHER = NameMatcher(
    [
        Known(
            "Corvid-7B", "MODEL", ("northwind/corvid-7b",), {"developed_by": {"Northwind Labs"}, "params": {7 * 10**9}}
        ),
        Known("Lark-7B", "MODEL", (), {"based_on": {"Corvid-7B"}, "released": {"2024-03-05"}}),
        Known("Heron", "MODEL"),
        Known("Cormorant-3.1-Instruct", "MODEL"),
        Known("Northwind Labs", "ORG"),
        Known("Tidewater AI", "ORG"),
        Known("Wren", "MODEL"),
        Known("Wren", "ORG"),
        Known("translation", "TASK"),
    ]
)
NAMES = Names([])
PATTERNS = Patterns()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("CORVID 7b", "Corvid-7B"),
        ("a Corvid-7B-based bot", "Corvid-7B"),
        ("Nortwind Labs", "Northwind Labs"),
        ("Cormorant-3.1-Insturct", "Cormorant-3.1-Instruct"),
        ("Translation", "translation"),
        ("Corvid-70B", None),
        ("Corvid-7B-Chat", None),
        ("CorvidZ-7B", None),
        ("Cormorant-31-Instruct", None),
        ("Cormorant-3.1-VL-Instruct", None),
        ("a heron", None),
    ],
)
def test_a_slip_matches_but_another_model_does_not(text, name):
    assert [entity.name for match in MATCHER.find(text) for entity in match.entities] == ([name] if name else [])


@pytest.mark.parametrize(
    ("text", "triples", "hard_negative"),
    [
        ("Corvid-7B was developed by Northwind Labs.", {("Corvid-7B", "developed_by", "Northwind Labs")}, False),
        ("Corvid-7B (Doe et al., 2024) has 7B parameters.", {("Corvid-7B", "has_params", "7B")}, False),
        ("Lark-7B was released in March 2024.", {("Lark-7B", "released_on", "March 2024")}, False),
        ("Corvid-7B is hosted by Tidewater AI.", set(), True),
        ("Corvid-7B beats Heron.", set(), False),
    ],
)
def test_a_relation_is_labelled_only_where_the_graph_holds_it(text, triples, hard_negative):
    sentence = label_sentence(text, "file:///a", MATCHER)
    assert (sentence.annotation.triples(), sentence.hard_negative) == (triples, hard_negative)


@pytest.mark.parametrize(
    "text",
    [
        "Lark-7B beats Corvid-7B.",
        "Lark-7B is not based on Corvid-7B.",
        "Heron was developed by Tidewater AI.",
        "Corvid-7B beats PloverLM.",
        "We like Wren.",
        "We like Heron 2.",
    ],
)
def test_a_sentence_in_doubt_is_dropped(text):
    assert label_sentence(text, "file:///a", MATCHER) is None


def test_every_pattern_gives_sound_sentences_in_the_shipped_labels():
    sentences = PATTERNS.sentences(10 * len(PATTERNS.lines), NAMES, random.Random(0))
    assert [one.text for one in sentences if re.search(r"[][{}|@]|\$[a-z]", one.text)] == []
    assert all(from_record(to_record(one)) == one for one in sentences)
    assert Labels.seen_in(sentences) == Extractor().labels


@given(st.integers(0, 10_000))
def test_swapping_names_keeps_the_context_and_the_labels(seed):
    rng = random.Random(seed)
    original = PATTERNS.fill("{o1} built {m1}, and {m1} beats {m2}. => m1 developed_by o1", NAMES, rng)
    swapped = NAMES.swap(original, rng)
    maker, model, again, rival = map(swapped.name, range(4))
    assert swapped.text == f"{maker} built {model}, and {again} beats {rival}."
    assert swapped.triples() == {(again, "developed_by", maker)}


def test_label_writes_the_graphs_sentences_in_both_formats(graph, llmkg, tmp_path):
    text = "Corvid-7B was developed by Northwind Labs. Corvid-7B is now hosted by Tidewater AI for a small fee."
    claims = [("Corvid-7B", "developed_by", "Northwind Labs"), ("Heron", "developed_by", "Tidewater AI")]
    load(graph, report("news.txt", *claims, text=text))
    counts = json.loads(llmkg("label", "-o", tmp_path, "--generated", 5, "--format", "json").stdout)
    assert (counts["from_documents"], counts["with_a_relation"], counts["hard_negatives"]) == (2, 1, 1)
    sentences = read_annotations(tmp_path / "labels.jsonl")
    assert len(sentences) == 7
    assert sentences[0].triples() == {claims[0]}
    assert (tmp_path / "labels.conll").read_text().startswith("Corvid-7B\tB-MODEL\nwas\tO\n")

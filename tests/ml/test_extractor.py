"""The shipped weights, as users run them."""

import json
import shutil
import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llmkg.ml.annotation import Annotation, Relation, Span
from llmkg.ml.extractor import Extractor, accept
from llmkg.ml.model_files import MANIFEST, RELATER, SHIPPED
from llmkg.schema.errors import LlmkgError
from llmkg.schema.vocabulary import SURE


@pytest.fixture(scope="module")
def extractor():
    return Extractor()


def names(annotation):
    return [(annotation.name(index), span.type) for index, span in enumerate(annotation.entities)]


@pytest.mark.parametrize(
    ("text", "triples"),
    [
        ("We compare Wren-7B with Corvid-7B.", set()),
        ("Wren-7B is not based on Corvid-7B.", set()),
        ("Corvid-7B is the base of Lark-7B.", {("Lark-7B", "based_on", "Corvid-7B")}),
        ("Llama 3 outperforms OpenAI's GPT-3.5.", {("GPT-3.5", "developed_by", "OpenAI")}),
        ("Corvid-7B is hosted by Tidewater AI.", set()),
        ("Northwind Labs plans to release Corvid 3 next year.", set()),
        ("Tidewater AI released Heron 2.", {("Heron 2", "developed_by", "Tidewater AI")}),
        (
            "Corvid-7B (Doe et al. 2024) was developed by Northwind Labs.",
            {("Corvid-7B", "developed_by", "Northwind Labs")},
        ),
        ("Corvid-7B is used for translation.", {("Corvid-7B", "used_for", "translation")}),
        ("Heron-8x7B has 47B parameters, 13B active.", {("Heron-8x7B", "has_params", "47B")}),
        ("Corvid comes in 7B, 13B and 65B sizes.", {("Corvid", "has_params", size) for size in ("7B", "13B", "65B")}),
        ("Heron 2 was replaced by Heron 3.", {("Heron 3", "succeeds", "Heron 2")}),
        ("Northwind Labs bought Tidewater AI.", {("Tidewater AI", "part_of", "Northwind Labs")}),
        (
            "Northwind Labs, based in Lyon, was founded by Ada Quist in 2021.",
            {
                ("Northwind Labs", "located_in", "Lyon"),
                ("Northwind Labs", "founded_by", "Ada Quist"),
                ("Northwind Labs", "founded_on", "2021"),
            },
        ),
    ],
)
def test_a_sentence_gives_what_it_states_and_no_more(extractor, text, triples):
    (annotation,) = extractor.annotate([text])
    assert annotation.triples() == triples


def test_a_long_name_is_one_span_whatever_its_neighbours(extractor):
    text = "Corvid2.5-Coder-32B-Instruct beats Heron."
    (alone,) = extractor.annotate([text])
    assert names(alone)[0] == ("Corvid2.5-Coder-32B-Instruct", "MODEL")
    assert extractor.annotate(["Hello.", text, "Tidewater AI released Heron 2, " * 9])[1] == alone


def test_the_fact_at_the_end_of_a_very_long_sentence_is_found(extractor):
    listed = [f"{('Heron', 'Lark', 'Plover')[size % 3]}-{size}B" for size in range(1, 151)]
    (annotation,) = extractor.annotate([f"We test {', '.join(listed)}, and Wren-7B is fine-tuned from Corvid-7B."])
    assert [name for name, _ in names(annotation)] == [*listed, "Wren-7B", "Corvid-7B"]
    assert annotation.triples() == {("Wren-7B", "based_on", "Corvid-7B")}


def test_other_scripts_give_nothing_but_a_gloss_does_no_harm(extractor):
    chinese, glossed = extractor.annotate(
        ["Corvid-7B 不是 Northwind Labs 开发的大语言模型。", "Corvid-7B (乌鸦) was developed by Northwind Labs."]
    )
    assert chinese.entities == ()
    assert ("Corvid-7B", "developed_by", "Northwind Labs") in glossed.triples()


fragments = st.sampled_from(["GPT-4", " by ", "OpenAI", "’s ", "2.5", "[SEP]", "é", "\u200b", "-", "x" * 120, "😀"])


@settings(max_examples=40)
@given(st.lists(fragments | st.text(max_size=4), max_size=12).map("".join))
def test_spans_of_any_text_are_ordered_trimmed_whole_words(extractor, text):
    (annotation,) = extractor.annotate([text])
    assert all(first.end <= second.start for first, second in pairwise(annotation.entities))
    for (name, _), span in zip(names(annotation), annotation.entities, strict=True):
        assert name == name.strip() != ""
        for edge in (span.start, span.end):
            around = text[max(edge - 1, 0) : edge + 1]
            assert not (len(around) == 2 and around.isascii() and around.isalnum())
    assert all(SURE <= item.confidence <= 1 for item in (*annotation.entities, *annotation.relations))


def test_thresholds_drop_doubtful_ends_and_the_weaker_direction():
    entities = (Span(0, 1, "MODEL", 0.2), Span(2, 3, "MODEL", 1.0), Span(4, 5, "MODEL", 0.75))
    relations = (Relation(1, "based_on", 0, 0.99), Relation(1, "based_on", 2, 0.7), Relation(2, "based_on", 1, 0.8))
    accepted = accept(Annotation("A B C", entities, relations), {"MODEL": 0.5, "based_on": 0.6})
    assert [span.confidence for span in accepted.entities] == [1.0, 0.85]
    assert accepted.relations == (Relation(1, "based_on", 0, 0.85),)


def test_missing_weights_are_a_clear_error(tmp_path):
    shutil.copytree(SHIPPED, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns(RELATER))
    with pytest.raises(LlmkgError, match=f"{RELATER} cannot be read"):
        Extractor(tmp_path)


def test_weights_out_of_step_with_their_labels_are_refused(tmp_path):
    shutil.copytree(SHIPPED, tmp_path, dirs_exist_ok=True)
    manifest = json.loads((tmp_path / MANIFEST).read_text())
    manifest["labels"]["types"].reverse()
    (tmp_path / MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(LlmkgError, match="out of step"):
        Extractor(tmp_path)


def test_the_weights_fit_in_40_megabytes():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) <= 40_000_000


def test_running_and_labelling_need_no_torch():
    modules = "llmkg.cli.training, llmkg.ml.extractor, llmkg.ml.training.distant, llmkg.ml.training.generated"
    check = f"import sys, {modules}; sys.exit('torch' in sys.modules or 'transformers' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0

import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from llmkg.ml.annotation import Annotation, Relation, Span, from_record, read_annotations, to_conll, to_record
from llmkg.ml.scoring import Score, score
from llmkg.schema.errors import LlmkgError

RELEASE = Annotation(
    "Northwind Labs released Corvid-7B.", (Span(0, 14, "ORG"), Span(24, 33, "MODEL")), (Relation(1, "developed_by", 0),)
)

json_values = st.recursive(
    st.none() | st.integers(-2, 12) | st.sampled_from(["MODEL", ""]), lambda inner: st.lists(inner, max_size=4)
)


def test_a_gzipped_file_gives_back_what_was_written(tmp_path):
    path = tmp_path / "labels.jsonl.gz"
    path.write_bytes(gzip.compress(json.dumps(to_record(RELEASE)).encode() + b"\n\n"))
    assert read_annotations(path) == [RELEASE]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "Expecting"),
        ("[]", 'string "text"'),
        ('{"text": "\\ud800", "entities": []}', "surrogates"),
        ('{"text": "ab"}', "must be lists"),
        ('{"text": "ab", "entities": [[0, 3, "ORG"]]}', "within the text"),
        ('{"text": "abc", "entities": [[0, 2, "ORG"], [1, 3, "ORG"]]}', "overlap"),
        ('{"text": "ab", "entities": [[0, 2, "ORG"]], "relations": [[0, "part_of", 1]]}', "two entities"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, line, cause):
    path = tmp_path / "labels.jsonl"
    path.write_text(json.dumps(to_record(RELEASE)) + "\n" + line)
    with pytest.raises(LlmkgError, match=f"line 2: .*{cause}"):
        read_annotations(path)


@given(json_values, json_values)
def test_any_record_is_refused_or_sound(entities, relations):
    try:
        annotation = from_record({"text": "Corvid 7B", "entities": entities, "relations": relations})
    except ValueError:
        return
    assert all(annotation.name(index) for index in range(len(annotation.entities)))
    assert from_record(to_record(annotation)) == annotation


def test_conll_has_a_tag_for_each_token():
    assert to_conll(RELEASE) == "Northwind\tB-ORG\nLabs\tI-ORG\nreleased\tO\nCorvid-7B\tB-MODEL\n.\tO\n\n"


def test_a_relation_needs_both_names_exact():
    cut_short = Annotation(RELEASE.text, (Span(0, 9, "ORG"), RELEASE.entities[1]), RELEASE.relations)
    rows = score([RELEASE, RELEASE], [RELEASE, cut_short])
    assert rows["MODEL"] == Score(2, 2, 2)
    assert rows["developed_by"] == rows["relations"] == Score(1, 2, 2)
    assert rows["entities"].f1 == 0.75

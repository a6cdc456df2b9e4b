import json

import pytest

RELEASE = "Tidewater AI released Heron 2."
LABELLED = {"text": RELEASE, "entities": [[0, 12, "ORG"], [22, 29, "MODEL"]], "relations": [[1, "developed_by", 0]]}


@pytest.fixture
def file(tmp_path):
    def write(name, *lines):
        path = tmp_path / name
        path.write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines))
        return path

    return write


def rows(result):
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_each_line_comes_back_in_the_training_format(llmkg, file):
    path = file("in.jsonl", {"id": "a", "text": RELEASE}, {"text": ""})
    assert rows(llmkg("extract", path, "--format", "jsonl")) == [
        {"id": "a"} | LABELLED,
        {"id": 2, "text": "", "entities": [], "relations": []},
    ]
    assert "a,Heron 2,developed_by,Tidewater AI," in llmkg("extract", path, "--format", "csv").stdout


def test_a_document_gives_claims_with_their_quotes(llmkg, file):
    found = rows(llmkg("extract", file("news.md", "# News", "", RELEASE), "--format", "jsonl"))
    assert ("Heron 2", "developed_by", "Tidewater AI", RELEASE) in [
        (row["subject"], row["predicate"], row["value"], row["quote"]) for row in found
    ]


def test_a_pair_is_classified_in_each_sentence_that_names_both(llmkg, file):
    path = file("notes.txt", "Corvid-7B is the base of Lark-7B. We compare Lark-7B with Corvid-7B. Lark-7B is small.")
    found = rows(llmkg("extract", path, "--pair", "Corvid-7B", "Lark-7B", "--format", "jsonl"))
    assert [(row["head"], row["relation"], row["tail"]) for row in found] == [
        ("Lark-7B", "based_on", "Corvid-7B"),
        ("Corvid-7B", "no_relation", "Lark-7B"),
    ]
    absent = llmkg("extract", path, "--pair", "Corv", "Lark-7B")
    assert absent.exit_code == 1
    assert "No sentence" in absent.stderr


@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [
        ("in.jsonl", {"id": 1}, "line 1"),
        ("in.jsonl", {"text": "a " * 50_001}, "limit"),
        ("paper.pdf", "words", "paper.pdf: not a PDF"),
    ],
    ids=["no text", "too long", "no PDF"],
)
def test_bad_input_names_its_cause(llmkg, file, name, line, cause):
    result = llmkg("extract", file(name, line))
    assert result.exit_code == 1
    assert cause in result.stderr


def test_evaluate_gives_figures_for_each_label(llmkg, file):
    missed = {"text": "It rains.", "entities": [[0, 2, "MODEL"]], "relations": []}
    found = {
        row["label"]: row for row in rows(llmkg("evaluate", file("gold.jsonl", LABELLED, missed), "--format", "jsonl"))
    }
    assert found["MODEL"] == {"label": "MODEL", "precision": 1.0, "recall": 0.5, "f1": 0.667, "support": 2}
    assert found["developed_by"]["f1"] == found["relations"]["f1"] == 1.0

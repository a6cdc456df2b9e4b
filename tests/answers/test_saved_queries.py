import re
from datetime import date

import pytest

from llmkg.graph.queries import BUILT_IN, saved_query
from llmkg.graph.read_only import operators

B = 10**9
N, T, H = "Northwind Labs", "Tidewater AI", "Heron Works"
MODELS, LINEAGE = "file:///models.csv", "file:///lineage.csv"
NC, LLAMA = "CC BY-NC 4.0", "Llama 2 Community License"
LAST_WEEK = "last week"
NAMES = sorted(path.stem for path in BUILT_IN.glob("*.cypher"))
TESTED_WITH_THE_VECTORS = {"triples", "similar", "predict", "nearest"}

# A query and its parameters, then every row that it must give.
ANSWERS = {
    "recent days=30": [[LAST_WEEK, "Corvid 3", [N], None, "API"]],
    "releases organization=heron-works": [
        ["2022-03-01", "Heron", [H], 3 * B, "open weights"],
        ["2022-09-01", "Finch", [H], 70 * B, "open weights"],
    ],
    "top-organizations": [[N, 5, 7, [H]], [T, 5, 5, []]],
    "open-share": [[2021, 2, 0, 0, 100.0], [2022, 4, 1, 0, 80.0], ["this year", 0, 1, 0, 0.0]],
    "countries": [["France", 5, 7, 2], ["unknown", 5, 5, 1]],
    "largest-by-year": [[2021, "Corvid-65B", 65 * B, "stated", [N]], [2022, "Egret", 500 * B, "estimated", [T]]],
    "organization organization=HeronWorks": [[H, "2019", ["Ada Quill"], [], [N], []]],
    "most-built-upon": [
        ["Corvid", 1, [N]],
        ["Corvid 2", 1, [N]],
        ["Egret", 1, [T]],
        ["Heron", 1, [H]],
        ["Wren", 1, [T]],
    ],
    "permissive-models max_params=8B": [
        ["Lark", 7 * B, ["MIT"], False],
        ["Wren", 7 * B, ["Apache 2.0"], False],
        ["Heron", 3 * B, ["Apache 2.0"], True],
    ],
    "best-in-class max_params=8B": [
        ["Quay Board", "Heron", 3 * B, False, 70.0, "2023-06-01"],
        ["Quay Board", "Wren", 7 * B, False, 61.5, "2023-05-01"],
    ],
    "models-for-task task=Translation": [
        ["Wren", "2021-03-30", ["wren.pdf"], ["file:///wren.pdf"]],
        ["Heron", "2022-03-01", [], []],
    ],
    "sizes model=corvid": [
        ["Corvid-7B", 7 * B, None, False, None],
        ["Corvid-65B", 65 * B, 13 * B, False, None],
        ["Corvid", None, None, None, None],
    ],
    "successors model=corvid_7b": [
        ["Corvid 2", "Corvid", 1, "2022-07", MODELS],
        ["Corvid 3", "Corvid 2", 2, LAST_WEEK, MODELS],
    ],
    "descendants model=Corvid": [
        ["Heron", 1, "Corvid-65B", "design", False],
        ["Plover", 1, "Corvid-65B", "distilled", False],
        ["Wren", 1, "Corvid-7B", "finetune", True],
        ["Lark", 2, "Wren", "quantized", True],
    ],
    "ancestors model=Plover": [
        [1, "Plover", "base", "Heron", "finetune", LINEAGE],
        [1, "Plover", "teacher", "Corvid-65B", "distilled", LINEAGE],
        [2, "Heron", "design", "Corvid-65B", "design", LINEAGE],
    ],
    "origin model=Lark": [["Lark", "quantised copy", "Wren", "quantized", LINEAGE]],
    "origin model=Egret": [["Egret", "no known base", None, None, None]],
    "restricted-ancestry": [
        ["Lark", "MIT", "Corvid-7B", NC, "no commercial use"],
        ["Wren", "Apache 2.0", "Corvid-7B", NC, "no commercial use"],
        ["Finch", "Apache 2.0", "Corvid 2", LLAMA, "conditions"],
    ],
    "licence-scope model=Corvid": [
        ["Corvid", [NC], "MIT", "open weights"],
        ["Corvid-65B", [NC], None, "open weights"],
        ["Corvid-7B", [NC], None, "open weights"],
    ],
    "licence-conditions model=Wren": [["Apache 2.0", True, "attribution", ["Wren"]]],
    "licence-conditions model=Egret": [[None, None, "unknown", ["Egret"]]],
    "licence-on-date model=Wren day=2020-01-01": [["Wren", ["not in the graph yet"], ["Apache 2.0"]]],
    "trained-on dataset=the-pile": [
        ["Corvid", "directly", None],
        ["Corvid-65B", "as a variant", "Corvid"],
        ["Corvid-7B", "as a variant", "Corvid"],
        ["Lark", "through its base", "Corvid"],
        ["Wren", "through its base", "Corvid"],
    ],
    "evidence model=Corvid-65B predicate=active_params": [
        ["Corvid-65B", 13 * B, "accepted", MODELS, None, re.compile("models.csv: Corvid-65B")]
    ],
    "evidence model=Wren": [
        ["Wren", T, "accepted", MODELS, None, re.compile("models.csv: Wren")],
        ["Wren", N, "disputed", "file:///blog.html", None, "Northwind made Wren."],
    ],
    "disputes": [
        ["Lark", "commercial_use", [False], True, MODELS],
        ["Wren", "commercial_use", [False], True, MODELS],
        ["Wren", "developed_by", [T], N, "file:///blog.html"],
    ],
    "family-tree model=Corvid": [
        [f"Corvid -LICENSED_UNDER-> {NC}"],
        ["Corvid <-SUCCEEDS- Corvid 2"],
        ["Corvid <-VARIANT_OF- Corvid-65B"],
        ["Corvid <-VARIANT_OF- Corvid-7B"],
        [f"Corvid -DEVELOPED_BY-> {N}"],
        ["Corvid <-VARIANT_OF- Corvid-7B <-BASED_ON- Wren"],
        ["Corvid <-VARIANT_OF- Corvid-7B <-BASED_ON- Wren <-BASED_ON- Lark"],
    ],
    "lab-map organization=heronworks": [
        [f"{H} -FOUNDED_BY-> Ada Quill"],
        [f"{H} <-DEVELOPED_BY- Finch"],
        [f"{H} <-DEVELOPED_BY- Heron"],
        [f"{H} -PART_OF-> {N}"],
    ],
}


@pytest.mark.parametrize("question", ANSWERS)
def test_the_answer(world, ask, last_week, question):
    name, *pairs = question.split()
    rows = [list(row.values()) for row in ask("query", name, *(f"-p{pair}" for pair in pairs))]
    dates = {LAST_WEEK: last_week, "this year": date.fromisoformat(last_week).year}
    expected = [[dates.get(cell, cell) if isinstance(cell, str) else cell for cell in row] for row in ANSWERS[question]]
    for row, wanted in zip(rows, expected, strict=False):
        if isinstance(wanted[-1], re.Pattern) and wanted[-1].match(row[-1]):
            wanted[-1] = row[-1]
    assert rows == expected


def test_every_query_has_an_expected_answer():
    assert {question.split()[0] for question in ANSWERS} == set(NAMES) - TESTED_WITH_THE_VECTORS


@pytest.mark.parametrize("name", NAMES)
def test_the_header_describes_the_query_and_all_its_parameters(name):
    query = saved_query(name)
    assert query.title != name
    assert query.description
    assert set(re.findall(r"\$(\w+)", query.text)) == set(query.examples)


def test_browser_can_set_one_example_for_each_parameter():
    examples = {item for name in NAMES for item in saved_query(name).examples.items()}
    assert len(examples) == len(dict(examples))


@pytest.mark.parametrize("name", [name for name in NAMES if ":Alias" in saved_query(name).text])
def test_a_name_is_found_through_indexes(world, name):
    query = saved_query(name)
    with world.session() as session:
        steps = list(operators(session.run(f"EXPLAIN {query.text}", query.examples).consume().plan))
    assert any("IndexSeek" in operator and "Alias(text)" in details for operator, details in steps)
    # `similar` and `predict` find their name by index, then rank every candidate.
    scans = [details for operator, details in steps if "Scan" in operator]
    assert not scans or (name in ("similar", "predict") and not any(re.search(r"\b(model|alias):", s) for s in scans))


def test_a_query_runs_unchanged_with_any_spelling_as_browser_sends_it(world):
    rows = world.read(saved_query("descendants").text, model="CORVID 7b")
    assert [row["model"] for row in rows] == ["Wren", "Lark"]

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llmkg.schema.licences import licence_terms
from llmkg.schema.names import identify, is_name, known_spellings
from llmkg.schema.organizations import find_organization, maker_of_account, same_maker, split_organizations
from llmkg.schema.places import country_name
from llmkg.schema.tables import read_table, spellings
from llmkg.schema.vocabulary import Kind

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)

TABLES = {
    "models": Kind.MODEL,
    "organizations": Kind.ORGANIZATION,
    "licences": Kind.LICENSE,
    "tasks": Kind.TASK,
    "datasets": Kind.DATASET,
    "architectures": Kind.ARCHITECTURE,
    "cities": Kind.LOCATION,
    "countries": Kind.LOCATION,
}


@pytest.mark.parametrize(
    ("kind", "display", "written"),
    [
        (Kind.ORGANIZATION, "Zhipu AI", ["Zhipu", "Z.ai", "智谱AI", "zai-org"]),
        (Kind.ORGANIZATION, "Meta", ["Facebook", "Facebook AI Research", "Meta Platforms, Inc."]),
        (Kind.ORGANIZATION, "Carnegie Mellon University", ["CMU", "Carnegie Mellon University (CMU)"]),
        (
            Kind.ORGANIZATION,
            None,
            ["Northwind Labs", "The Northwind Labs, Inc.", "NorthwindLabs", "Northwind Labs Team"],
        ),
        (Kind.LICENSE, "Apache 2.0", ["apache-2.0", "Apache License, Version 2.0", "Apache v2"]),
        (Kind.LICENSE, "Llama 2 Community License", ["llama2", "LLaMA 2", "LLAMA 2 Community License Agreement"]),
        (Kind.LICENSE, "GPL 3.0", ["GPLv3", "gpl-3.0"]),
        (Kind.TASK, "Summarization", ["summarisation", "Text summarization", "summarization tasks"]),
        (Kind.TASK, "Text generation", ["text-generation", "Language modelling", "Language modeling/generation"]),
        (Kind.TASK, "Speech recognition", ["Speech recognition (ASR)", "automatic-speech-recognition"]),
        (Kind.DATASET, "The Pile", ["Pile", "the Pile dataset", "EleutherAI/pile"]),
        (Kind.ARCHITECTURE, "Mixture of experts", ["MoE", "Mixture-of-Experts architecture"]),
        (Kind.LOCATION, "San Francisco", ["San Francisco, CA", "San Francisco, California, U.S."]),
        (Kind.LOCATION, "Hangzhou", ["浙江杭州", "Hangzhou, China"]),
        (Kind.PERSON, None, ["Timothée Lacroix", "Timothee Lacroix"]),
        (Kind.MODEL, "Llama 2", ["LLaMA2", "meta-llama/Llama-2"]),
    ],
)
def test_spellings_of_one_entity(kind, display, written):
    identities = {identify(kind, name) for name in written}
    assert [identity.display for identity in identities] == [display]


@pytest.mark.parametrize(
    ("kind", "one", "other"),
    [
        (Kind.ORGANIZATION, "Microsoft", "Microsoft Research"),
        (Kind.ORGANIZATION, "Northwind Labs", "Northwind University"),
        (Kind.ORGANIZATION, "University of Washington", "Washington University"),
        (Kind.ORGANIZATION, "Northeastern University", "Northeastern University (China)"),
        (Kind.LICENSE, "CC BY 4.0", "CC BY-NC 4.0"),
        (Kind.LICENSE, "MIT", "Modified MIT"),
        (Kind.LICENSE, "llama3", "llama3.1"),
        (Kind.DATASET, "HumanEval", "HumanEval+"),
        (Kind.DATASET, "The Stack", "The Stack v2"),
        (Kind.LOCATION, "Paris", "Paris, Texas"),
    ],
)
def test_near_spellings_of_two_entities(kind, one, other):
    assert identify(kind, one).key != identify(kind, other).key


@pytest.mark.parametrize("table", TABLES)
def test_every_listed_spelling_leads_to_its_own_row(table):
    kind = TABLES[table]
    astray = [
        (spelling, row["name"])
        for row in read_table(table)
        for spelling in spellings(row)
        if identify(kind, spelling).display != row["name"]
        or not is_name(kind, spelling)
        or spelling not in known_spellings(kind, identify(kind, spelling).key)
    ]
    assert astray == []


def test_tables_refer_only_to_listed_rows():
    assert all(find_organization(row["parent"]) for row in read_table("organizations") if row["parent"])
    assert all(country_name(row["country"]) == row["country"] for row in read_table("cities"))
    assert all(licence_terms(row["name"]) for row in read_table("licences"))


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize(
    "text", ["", " ", "-", "Unknown", "N/A", "Removed", "未知", "2023", "https://a.example", "x" * 500]
)
def test_placeholders_are_no_names(kind, text):
    assert not is_name(kind, text)


def test_what_is_a_name_depends_on_the_kind():
    assert not any(is_name(Kind.LICENSE, text) for text in ("Proprietary", "other", "custom", "Open Source", "Llama"))
    assert not any(is_name(Kind.MODEL, text) for text in ("7B", "LLMs", "our model", "LoRA"))
    assert not any(is_name(Kind.ORGANIZATION, text) for text in ("Independent", "Singapore", "Internet Company K"))
    assert all(is_name(Kind.MODEL, text) for text in ("T5", "o3", "Yi", "文心一言", "Corvid (2024)"))
    assert is_name(Kind.ORGANIZATION, "360")


def test_licence_terms():
    assert licence_terms("apache-2.0")[:2] == ("Apache-2.0", True)
    assert licence_terms("CC by-NC-SA 4.0")[:3] == ("CC-BY-NC-SA-4.0", False, ("attribution", "share-alike"))
    assert licence_terms("LLaMa License").commercial_use is False
    assert any("700 million" in condition for condition in licence_terms("llama3.1").conditions)


@pytest.mark.parametrize("name", ["Proprietary", "other", "Corvid License", "Modified MIT", "Apache 2.0 with limits"])
def test_an_unknown_licence_never_reads_as_allowed(name):
    terms = licence_terms(name)
    assert terms is None or terms.commercial_use is None


def test_only_official_accounts_name_a_maker():
    assert maker_of_account("meta-llama") == "Meta"
    assert maker_of_account("qwen") == "Alibaba"
    assert maker_of_account("unsloth") is maker_of_account("meta") is maker_of_account("mistral-community") is None


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Microsoft Research", "microsoft", True),
        ("Google DeepMind", "google", True),
        ("Google Brain", "DeepMind", True),
        ("Northwind Labs", "northwind", True),
        ("Northwind AI", "northwind-labs", True),
        ("Tsinghua University", "THUDM", True),
        ("Tsinghua University", "Zhipu AI", False),
        ("Northwind Labs", "tidewater", False),
        ("Microsoft", "unsloth", False),
        ("Mistral AI", "mistral-community", False),
        ("OpenAI", "Open Labs", False),
    ],
)
def test_same_maker(one, other, same):
    assert same_maker(one, other) == same_maker(other, one) == same


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("", []),
        ("Baidu, PengCheng Laboratory", ["Baidu", "PengCheng Laboratory"]),
        ("Google, DeepMind", ["Google", "DeepMind"]),
        ("Microsoft and Nvidia", ["Microsoft", "Nvidia"]),
        ("Northwind/Tidewater", ["Northwind", "Tidewater"]),
        ('Northwind,"Heron, Wren Laboratory",Tidewater', ["Northwind", "Heron, Wren Laboratory", "Tidewater"]),
        ("Northwind, Inc., Tidewater Co., Ltd.", ["Northwind, Inc.", "Tidewater Co., Ltd."]),
        ("ByteDance and University of Maryland, College Park", ["ByteDance", "University of Maryland, College Park"]),
        ("Lark University of Science and Technology", ["Lark University of Science and Technology"]),
        ("Northwind and Technology Innovation Institute", ["Northwind", "Technology Innovation Institute"]),
        ("Northwind (Heron, Wren), and AT&T", ["Northwind (Heron, Wren)", "AT&T"]),
        ("Fujitsu, Tokyo Institute of Technology, etc.", ["Fujitsu", "Tokyo Institute of Technology"]),
        ("Doe et al at Northwind", ["Northwind"]),
        ("百度、鹏城实验室", ["百度", "鹏城实验室"]),
    ],
)
def test_split_organizations(cell, names):
    assert split_organizations(cell) == names


def test_country_names():
    assert {country_name(text) for text in ("USA", "US", "United States of America", "美国")} == {"United States"}
    assert country_name("Korea (Republic of)") == "South Korea"
    assert country_name("FR") == "France"
    assert {country_name(text) for text in ("Multinational", "Paris", "N/A", "NA", "AI", "in", "")} == {None}


@seeded
@given(st.sampled_from(Kind), st.text())
def test_any_text_has_an_identity_and_a_name_has_a_key(kind, text):
    identity = identify(kind, text)
    assert identity.key or not is_name(kind, text)
    assert identity == identify(kind, f" {text} ")


@seeded
@given(st.lists(st.sampled_from([row["name"] for row in read_table("organizations")]), max_size=4, unique=True))
def test_a_list_of_organizations_splits_into_itself(names):
    assert split_organizations("; ".join(names)) == names


@seeded
@given(st.text(' ,;/"()&abIncd\n'))
def test_splitting_gives_no_empty_name(cell):
    assert all(name and name == name.strip() for name in split_organizations(cell))


def test_importing_reads_no_table_and_no_library():
    script = (
        "import sys, llmkg.schema.names, llmkg.schema.dates, llmkg.schema.tables as tables;"
        "print(tables.read_table.cache_info().currsize, 'dateutil' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["0", "False"]

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llmkg.schema.model_names import parse_model
from llmkg.schema.names import identify
from llmkg.schema.vocabulary import Kind

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)


def key(name):
    return identify(Kind.MODEL, name).key


@pytest.mark.parametrize(
    "spellings",
    [
        ("Corvid 2 7B", "CORVID-2-7b", "northwind/Corvid-2-7B", "Corvid2 (7B)", "corvid2:7b", "Corvid 2 7 billion"),
        ("GPT-3.5", "gpt 3.5", "GPT3.5", "GPT‑3.5", "ＧＰＴ－３.５"),
        ("Claude 4 Opus", "Claude Opus 4", "claude-opus-4-0", "Anthropic Claude Opus 4"),
        ("Claude 3.5 Haiku (20241022)", "claude-3-5-haiku-2024-10-22"),
        ("phi-1_5", "Phi-1.5"),
        ("Dolly 2.0-12b", "dolly-v2-12b"),
        ("PanGu-Σ", "PanGu-Sigma"),
        ("Corvid-7B-β", "corvid-7b-beta"),
        ("c4ai-command-r-plus", "Command R+"),
        ("Code Llama 7B", "CodeLlama-7b-hf"),
        ("Meta-Llama-3.1-8B-Instruct", "Llama 3.1 Instruct (8B)", "llama3_1_8b_instruct"),
        ("corvid2_5-1_8b", "Corvid 2.5 1.8B"),
        ("corvid2-1_8b", "Corvid 2 1.8B", "corvid-2-1b8", "Corvid 2 1800M"),
        ("Corvid-3-235B-A22B", "Corvid 3 235B"),
        ("Corvid (08-2024)", "Corvid (Aug 2024)", "corvid-2408", "Corvid 24.08"),
        ("corvid-9b-it", "Corvid 9B Instruct", "corvid-9b-instruct:free"),
        ("PaLM (Pathways Language Model)", "PaLM"),
        ("Corvid Language Model (CLM)", "CLM"),
        ("Corvid 4.5 (乌鸦大模型4.5)", "Corvid 4.5"),
        ("DeBERTaV3", "DeBERTa-v3"),
        ("TÜLU 2", "Tulu V2"),
        ("文心一言 4.0", "ERNIE Bot 4"),
        ("Mistral-Large-Instruct-2407", "Mistral Large 2 Instruct"),
        ("GPT-4 (Mar 2023)", "GPT-4"),
    ],
)
def test_spellings_of_one_model_share_a_key(spellings):
    assert len(set(map(key, spellings))) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("GPT-4", "GPT-4o"),
        ("GPT-4o mini", "GPT-o4 mini"),
        ("GPT-J", "GPT-JT"),
        ("BLOOM-176B", "BLOOMZ-176B"),
        ("Gemma 2B", "Gemma 2 2B"),
        ("Qwen2-72B", "Qwen2.5-72B"),
        ("Llama 2-7B", "Llama 2-70B"),
        ("Command R", "Command R+"),
        ("Corvid-3.1-7B", "Corvid-31-7B"),
        ("Corvid-3-1.7B", "Corvid-3.1-7B"),
        ("Corvid 4.2", "Corvid 4.20"),
        ("Corvid-7B", "Corvid-8x7B"),
        ("Corvid-7B", "Corvid-7M"),
        ("Corvid-7B-Chat", "Corvid-7B-Instruct"),
        ("Corvid-7B-v0.1", "Corvid-7B-v0.2"),
        ("Corvid-3-Heron", "Corvid-Heron-3"),
        ("corvid-0.5-1-0.5-merge", "corvid-0.5-0.5-1-merge"),
        ("Corvid-7B-0314", "Corvid-7B-0613"),
        ("T0", "T0++"),
        ("T0", "T5"),
        ("文心", "文星"),
        ("कमल", "कामल"),
    ],
)
def test_different_models_stay_apart(one, other):
    assert key(one) != key(other)


def test_families_run_from_nearest_to_furthest():
    assert parse_model("Llama-2-7b-chat-hf").families == (key("Llama 2 7B"), key("Llama 2-Chat"), key("Llama 2"))
    assert parse_model("corvid-preview-2024-09-12").families[0] == key("Corvid Preview")
    assert parse_model("Corvid-7B-Q4_K_M-GGUF").families[0] == key("Corvid 7B")
    assert parse_model("T0 3B").families == (key("T0"),)
    assert parse_model("Llama 2").families == ()


@pytest.mark.parametrize(
    ("name", "stranger"),
    [
        ("Llama-3-8B-Medical", "Llama 3 8B"),
        ("Llama-2-7B-SFT", "Llama 2 7B"),
        ("Code Llama 7B", "LLaMA"),
        ("LLaMA Pro", "LLaMA"),
        ("Llama 3 8B", "Llama 2"),
        ("Llama 3.1", "Llama 3"),
        ("Vicuna-13B-v1.5", "Vicuna"),
        ("Mistral Large", "Mistral"),
        ("Codestral 25.01", "Codestral"),
        ("DeepSeek-R1-Distill-Qwen-7B", "DeepSeek-R1"),
    ],
)
def test_a_word_or_a_version_makes_another_family(name, stranger):
    assert parse_model(name).group != parse_model(stranger).group


@pytest.mark.parametrize(
    ("name", "size", "sized"),
    [
        ("Corvid-7B", 7_000_000_000, True),
        ("Corvid-0.5B", 500_000_000, True),
        ("Corvid-1T", 10**12, True),
        ("Corvid-30B-A3B", 30_000_000_000, True),
        ("Corvid-7B-1M", 7_000_000_000, True),
        ("Heron-8x7B", None, True),
        ("Heron-A13B", None, True),
        ("Heron-17B-128E", None, True),
        ("Heron-1B-7B", None, True),
        ("Llama 4 Scout 17B Instruct", None, True),
        ("GPT-J-6B", 6_000_000_000, True),
        ("Corvid-20T", None, False),
        ("Corvid-Large", None, True),
        ("Corvid-4bit", None, False),
        ("Corvid-32k", None, False),
        ("Corvid 2", None, False),
    ],
)
def test_the_size_in_a_name(name, size, sized):
    model = parse_model(name)
    assert (model.size, model.sized) == (size, sized)


def test_a_later_release_is_a_snapshot():
    assert all(
        parse_model(name).snapshot for name in ("Corvid-0613", "Corvid-7B-v0.2", "Corvid preview", "Corvid mini")
    )
    assert not any(parse_model(name).snapshot for name in ("Corvid 2", "Corvid-7B-Chat", "Corvid-Large"))


def test_a_hub_id_gives_its_owner():
    model = parse_model("NorthWind/Corvid-7B")
    assert (model.owner, model.name, model.key) == ("northwind", "Corvid-7B", key("Corvid 7B"))
    assert parse_model("@cf/northwind/corvid").owner == "northwind"
    assert parse_model("Corvid-3/4").owner == parse_model("Corvid / Heron").owner == ""


families = st.sampled_from(["Corvid", "Heron", "WrenLM"])
versions = st.sampled_from(["", "2", "3", "3.1", "31", "2.5"])
sizes = st.sampled_from(["", "2B", "7B", "1.3B", "13B", "350M", "8x7B"])
tunings = st.sampled_from(["", "Chat", "Instruct"])
models = st.tuples(families, versions, sizes, tunings)


@seeded
@given(models, st.sampled_from(" -_"), st.sampled_from([str.lower, str.upper, str]), st.sampled_from(["", "lab/"]))
def test_case_separators_and_owner_never_matter(parts, separator, case, owner):
    parts = [part for part in parts if part]
    owner = "" if separator == " " else owner
    assert key(owner + case(separator.join(parts))) == key(" ".join(parts))


@seeded
@given(st.lists(models, min_size=2, max_size=6, unique=True))
def test_family_version_size_and_tuning_always_matter(several):
    for one, other in combinations(several, 2):
        first, second = (parse_model("-".join(filter(None, parts))) for parts in (one, other))
        assert first.key != second.key
        assert (first.group == second.group) == (one[:2] == other[:2])


@seeded
@given(st.text() | st.text("0123456789.-_ ()/+xvbmkae", max_size=25))
def test_any_text_parses_and_its_families_stay_in_its_group(text):
    model = parse_model("Corvid" + text)
    assert model.key
    assert model.key not in model.families
    assert {family.split()[0] for family in model.families} <= {model.group}
    assert parse_model(text).name in " ".join(text.split())

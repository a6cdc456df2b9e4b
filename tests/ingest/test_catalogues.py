import gzip
import json

import pytest

from llmkg.ingest.catalogues.read import read_catalogue
from llmkg.schema.errors import SourceError
from llmkg.schema.values import Mention
from llmkg.schema.vocabulary import SURE


def read(content, name="download"):
    data = (
        content
        if isinstance(content, bytes)
        else (content if isinstance(content, str) else json.dumps(content)).encode()
    )
    return read_catalogue(name, data, "file:///download", 0.0)


def claims(report, subject, predicate):
    return [claim for claim in report.claims if (claim.subject.name, claim.predicate) == (subject, predicate)]


def said(report, subject, predicate):
    sure = (claim.value for claim in claims(report, subject, predicate) if claim.confidence >= SURE)
    return [
        value.name if isinstance(value, Mention) else value if isinstance(value, int) else str(value) for value in sure
    ]


def subjects(report):
    return sorted({claim.subject.name for claim in report.claims})


def test_epoch_models():
    report = read(
        "\ufeffModel,Domain,Organization,Publication date,Parameters,Parameters notes,Confidence,Base model,"
        "Model accessibility,Country (of organization)\n"
        '"Corvid\n","Vision,Language","Gale,""Northwind, Inc""",2024-03-15,47000000000.0,13B active,Speculative,'
        '"Heron,Painter,SigLIP 400M",Open weights (non-commercial),"France,China,Japan"\n'
        "Wren,Language,Gale,2024-05-02,3e12,,Speculative,,API access,United States of America\n"
        "Painter,Image generation,Gale,2023-01-01,,see <table>,,,,\n"
    )
    assert (subjects(report), report.skipped, report.document.origin) == (["Corvid", "Gale", "Wren"], 1, "epoch")
    assert said(report, "Corvid", "developed_by") == ["Gale", "Northwind, Inc"]
    assert said(report, "Corvid", "based_on") == ["Heron"]
    assert said(report, "Corvid", "active_params") == [13 * 10**9]
    assert said(report, "Corvid", "commercial_use") == [False]
    assert [claims(report, name, "params")[0].estimated for name in ("Corvid", "Wren")] == [False, True]
    assert said(report, "Gale", "country") == ["United States"]


def test_epoch_lists_that_lost_their_inner_quotes():
    report = read(
        "Model,Domain,Organization,Publication date,Confidence,Training dataset\n"
        'Corvid,Language,"Northwind Co., Ltd.,Gale",,,"Seeds (nuts, grain),Worms"'
    )
    assert said(report, "Corvid", "developed_by") == ["Northwind Co., Ltd.", "Gale"]
    assert said(report, "Corvid", "trained_on") == ["Seeds (nuts, grain)", "Worms"]


def test_epoch_organizations_and_versions():
    organizations = read('Organization,Country,Organization categorization\n" Gale",France,\nLark,Multinational,')
    assert (said(organizations, "Gale", "country"), said(organizations, "Lark", "country")) == (["France"], [])
    versions = read(
        "id,Model,Version release date,Hugging Face developer id\n"
        "crow-002_high,Corvid,2024-05-02,\nWren-7B,Wren 7B,,gale\ntext-embedding-3,,2024-01-25,\n"
        "Wren-Coder-7B,Wren 7B,,gale"
    )
    assert subjects(versions) == ["crow-002", "gale/Wren-7B", "gale/Wren-Coder-7B"]
    assert said(versions, "gale/Wren-Coder-7B", "variant_of") == []
    assert (said(versions, "crow-002", "variant_of"), said(versions, "gale/Wren-7B", "variant_of")) == (["Corvid"], [])


def test_ecosystem_graphs():
    report = read(
        "name,type,organization,created_date,modality,size,access,license,dependencies\n"
        "Corvid,model,Northwind,2023-01-05,text; text,61B parameters (sparse); 6.6B active parameters,Open,"
        '"MIT (model weights), Apache 2.0 (code)",[]\n'
        "Heron,model,Gale,2023-01-05,text; text,2024-05-29,limited,unknown,[]\n"
        "Wren,model,Tidewater,2023-06-01,text; code,unknown,open,custom,\"['CORVID', 'Heron', 'Seeds', 'Perch']\"\n"
        "Seeds,dataset,Gale,,text,,,,[]\nPerch,application,Gale,,,,,,[]\nPainter,model,Gale,,text; image,,,,[]\n"
    )
    assert subjects(report) == ["Corvid", "Heron", "Wren"]
    assert (said(report, "Wren", "based_on"), said(report, "Wren", "trained_on")) == (["CORVID"], ["Seeds"])
    assert (said(report, "Corvid", "params"), said(report, "Corvid", "active_params")) == (
        [61 * 10**9],
        [6_600_000_000],
    )
    assert (said(report, "Corvid", "licensed_under"), said(report, "Corvid", "code_license")) == (
        ["MIT"],
        ["Apache 2.0"],
    )
    assert (said(report, "Heron", "params"), said(report, "Heron", "open_source")) == ([], [False])
    assert said(report, "Wren", "licensed_under") == []


def test_models_dev_takes_what_most_hosts_say():
    def host(identifier, date, is_open, name="Corvid 7B", output="text"):
        listing = {"id": identifier, "name": name, "release_date": date, "open_weights": is_open}
        return {"models": {identifier: listing | {"modalities": {"input": ["text"], "output": [output]}}}}

    report = read(
        {
            "a": host("@cf/openai/corvid-7b", "2025-08-05", True),
            "b": host("hf:openai/corvid-7b", "2025-08-07", True, "OpenAI: Corvid-7B (free)"),
            "c": host("corvid-7b", "1970-01-01", False),
            "d": host("painter", "2025-01-01", False, "Painter", "image"),
        }
    )
    assert subjects(report) == ["Corvid 7B"]
    assert [said(report, "Corvid 7B", p) for p in ("developed_by", "released", "open_source")] == [
        ["OpenAI"],
        ["2025-08"],
        [True],
    ]


def test_openrouter_lists_no_routers_and_no_release_dates():
    listings = {
        "openrouter/auto": "Auto Router",
        "~gale/crow-latest": "Gale Crow Latest",
        "deepseek/deepseek-r1": "DeepSeek: R1",
        "deepseek/deepseek-r1:free": "DeepSeek: R1 (free)",
    }
    rows = [{"id": key, "name": name, "created": 1706140800, "context_length": 64000} for key, name in listings.items()]
    report = read({"data": rows})
    assert [(claim.subject.name, claim.predicate) for claim in report.claims] == [
        ("DeepSeek R1", "developed_by"),
        ("DeepSeek R1", "context_length"),
    ]


def test_lmarena_scores_each_model_once():
    table = read(
        "model,arena_score,votes,organization,license,knowledge_cutoff\nCorvid,1.320,9,Gale/Lark,Propretary,2023/10"
    )
    assert [said(table, "Corvid", p) for p in ("developed_by", "open_source", "released")] == [
        ["Gale", "Lark"],
        [False],
        [],
    ]
    assert claims(table, "Corvid", "evaluated_on")[0].score == 1320
    runs = {"corvid-high": 1500, "corvid (thinking-minimal)": 1450, "corvid": 1400, "wren-thinking-32k": 1300}
    rows = [
        {"model": name, "vendor": "Gale", "license": "open", "score": score, "votes": 9} for name, score in runs.items()
    ]
    report = read({"meta": {"leaderboard": "text", "fetched_at": "2026-04-19T04:38:02"}, "models": rows})
    scores = [(c.subject.name, c.score, str(c.scored_on)) for c in report.claims if c.predicate == "evaluated_on"]
    assert scores == [("corvid", 1400, "2026-04-19"), ("wren", 1300, "2026-04-19")]


def test_open_llm_leaderboard():
    report = read(
        "model_name,model_precision,model_average_score,metadata_base_model,metadata_params_billions,"
        "metadata_generation,metadata_upload_date,metadata_submission_date\n"
        "microsoft/phi-4,float16,29.5,microsoft/phi-4,14.66,0,2024-12-11,2025-01-08\n"
        "microsoft/phi-4,bfloat16,30.4,microsoft/phi-4,14.66,0,2024-12-11,2025-01-09\n"
        "gale/phi-4-GPTQ,float16,28,microsoft/phi-4,2.1,1,,\n"
        "gale/Crow,float16,20,gale/Crow (Merge),-1,1,,\ngale/Rook,float16,20,Removed,0,0,,\n"
    )
    assert [claim.score for claim in claims(report, "microsoft/phi-4", "evaluated_on")] == [30.4]
    for predicate, expected in {
        "developed_by": ["microsoft/phi-4"],
        "params": ["microsoft/phi-4"],
        "released": [],
    }.items():
        assert [claim.subject.name for claim in report.claims if claim.predicate == predicate] == expected
    assert [(c.subject.name, c.derivation) for c in report.claims if c.predicate == "based_on"] == [
        ("gale/phi-4-GPTQ", "quantized")
    ]


def test_wikipedias_list():
    report = read(
        "| Name | Release date[a] | Developer | Number of parameters (billion) [b] | Corpus size | License[c] |\n"
        "|-|-|-|-|-|-|\n"
        "| Corvid (Large Bird Model)[8] | June 2018[3] | Doe et al at Gale "
        "| Unknown[f] (According to rumors: 1760)[61] | | Proprietary |\n"
        "| Heron and Heron-mini | April 16, 2025 | Gale | 7 | | MIT |"
    )
    assert (subjects(report), said(report, "Corvid", "developed_by")) == (["Corvid"], ["Gale"])
    assert [(claim.value, claim.estimated) for claim in claims(report, "Corvid", "params")] == [(1760 * 10**9, True)]


def test_open_llms_reads_its_model_tables_only():
    report = read(
        "Prose.\n\n| Language Model | Release Date | Checkpoints | Params (B) | Context Length | Licence |\n"
        "|-|-|-|-|-|-|\n"
        "| Corvid | 2024/02<!--01--> | | 1,7 | [32k](https://a.example) "
        "| [Custom](https://a.example) Free under 100M users\n\n"
        "| Name | Release Date | Tokens (T) | License |\n|-|-|-|-|\n| Seeds | 2023/04 | 1.2 | MIT |"
    )
    assert subjects(report) == ["Corvid"]
    assert [said(report, "Corvid", p) for p in ("params", "context_length", "licensed_under")] == [
        [10**9, 7 * 10**9],
        [32_000],
        [],
    ]


def test_lifearchitect_marks_estimates_and_its_copies_give_no_sizes():
    table = read(
        'A banner,,\nmodel_name,Lab,Params,"Estimated \ntotal params?",ALScore,"Announced\n▼"\n'
        "Corvid,Gale/Lark,6000,*,1,???-26"
    )
    assert (claims(table, "Corvid", "params")[0].estimated, said(table, "Corvid", "released")) == (True, ["2026"])
    copy = read("| Date | Model | Lab | Params | ALScore |\n|-|-|-|-|-|\n| Sep/2025 | Corvid | Gale | 400.0B | 9.3 |")
    assert (said(copy, "Corvid", "params"), said(copy, "Corvid", "released")) == ([], ["2025-09"])
    assert copy.document.origin == table.document.origin


@pytest.mark.parametrize(
    ("content", "commercial"),
    [
        (
            {
                "Corvid": {
                    "type": "编程大模型",
                    "size": "220",
                    "copyright": "不可以商用",
                    "opensource": "预训练结果开源",
                }
            },
            [False],
        ),
        (
            {
                "models": [
                    {
                        "model_abbr_name": "Corvid（Crow）",
                        "parameter_size": "220.000",
                        "commercial_usage": "有条件免费商用授权",
                    }
                ]
            },
            [],
        ),
        (
            "| 发布者 | 基础大模型 | 亿参数 | 授权模式 |\n|-|-|-|-|\n"
            '| <img src="a.png"> | Corvid | 220 | 免费商用授权<br/>预训练结果开源 |',
            [True],
        ),
        ("|模型名称|参数（亿）|预训练结果开源协议|基础模型|\n|-|-|-|-|\n|Corvid|220|未知|无|", []),
    ],
)
def test_datalearner(content, commercial):
    report = read(content)
    assert (said(report, "Corvid", "params"), said(report, "Corvid", "commercial_use")) == ([22 * 10**9], commercial)
    assert not any(isinstance(claim.value, Mention) and claim.predicate != "used_for" for claim in report.claims)


def test_ror_in_both_schemas_without_branches():
    def older(name, city, country, parents=()):
        links = [{"type": "Parent", "label": parent} for parent in parents]
        return {
            "name": name,
            "addresses": [{"city": city}],
            "country": {"country_name": country},
            "relationships": links,
        }

    newer = {
        "names": [{"value": "Northwind (France)", "types": ["ror_display"]}],
        "established": 2021,
        "locations": [{"geonames_details": {"name": "Paris", "country_name": "France"}}],
        "relationships": [{"type": "parent", "label": "Gale (Japan)"}],
    }
    records = [newer, older("Gale (Japan)", "Tokyo", "Japan"), older("Gale (Italy)", "Rome", "Italy", ["Gale (Japan)"])]
    records.append(older("Lark (Canada)", "San Francisco", "United States"))
    report = read("\n".join(json.dumps({"id": "https://ror.org/0"} | record) for record in records), "ror.jsonl")
    assert [said(report, "Northwind", p) for p in ("founded", "located_in", "part_of")] == [
        ["2021"],
        ["Paris"],
        ["Gale"],
    ]
    assert (said(report, "Gale", "country"), said(report, "Lark", "located_in")) == (["Japan"], [])


@pytest.fixture
def real(shared_data):
    def read_real(name):
        data = (shared_data / "catalogues" / name).read_bytes()
        return read(gzip.decompress(data) if name.endswith(".gz") else data, name.removesuffix(".gz"))

    return read_real


@pytest.mark.parametrize(
    ("name", "least", "subject", "predicate", "expected"),
    [
        ("epoch_notable_ai_models.csv.gz", 480, "Mixtral 8x7B", "params", [46_700_000_000]),
        ("epoch_large_scale_ai_models.csv.gz", 390, "Grok 4", "access", ["API"]),
        ("epoch_all_ml_systems.csv.gz", 1000, "Apollo 7B", "based_on", ["Qwen2.5-7B"]),
        ("epoch_organizations.csv", 1050, "Hewlett Packard Enterprise", "country", ["United States"]),
        ("epoch_model_versions.csv", 220, "text-davinci-003", "variant_of", ["GPT-3.5"]),
        ("ecosystem_graphs_all_assets.csv", 300, "Alpaca", "based_on", ["LLaMa"]),
        ("models_dev_api.json.gz", 450, "GPT OSS 120B", "released", ["2025-08-05"]),
        ("openrouter_models.json", 300, "DeepSeek R1", "open_source", [True]),
        ("lmarena_text.csv", 255, "Yi-34B-Chat", "evaluated_on", ["LMArena Text"]),
        ("arena_text_top50.json", 40, "gpt-5.4", "developed_by", ["OpenAI"]),
        ("open_llm_leaderboard_v2.csv.gz", 4490, "mistralai/Mixtral-8x7B-v0.1", "params", [46_703_000_000]),
        ("lifearchitect_models_table.csv", 860, "Glimmer-1-Base", "params", [11_900]),
        ("alscore_models_by_date.md", 650, "Claude Sonnet 4.5", "params", []),
        ("wikipedia_list_of_llms.md", 80, "BERT", "params", [340_000_000]),
        ("open_llms.md", 70, "Falcon", "params", [180 * 10**9, 40 * 10**9, 7 * 10**9]),
        ("datalearner_list_2026_excerpt.json", 7, "Qwen3.8-27B", "params", [27 * 10**9]),
        ("datalearner_list_rows_2025.md", 7, "Qwen2-7B", "params", [7 * 10**9]),
        ("datalearner_model_cards_2023.md", 23, "Vicuna-7B", "based_on", ["LLaMA"]),
        ("ror_ai_organizations.jsonl", 35, "Meta", "located_in", ["Menlo Park"]),
    ],
)
def test_real_catalogues(real, name, least, subject, predicate, expected):
    report = real(name)
    assert len(subjects(report)) >= least and subject in subjects(report)
    assert said(report, subject, predicate) == expected
    assert all(claim.row and len(claim.quote) <= 400 for claim in report.claims)


def test_real_files_that_are_no_catalogues(real):
    assert [real(name) for name in ("awesome_llm.md", "llms_in_china.md", "SOURCES.md")] == [None] * 3
    with pytest.raises(SourceError, match="not a known catalogue"):
        real("historynet_ai_nodes.json")

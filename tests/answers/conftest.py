"""A small invented world that holds an answer to every question."""

import json
from datetime import date, timedelta

import pytest
from reports import catalogue, claim, empty, load, report

from llmkg.graph.connection import connect
from llmkg.schema.values import PartialDate
from llmkg.schema.vocabulary import Derivation, Trust

B = 10**9
NORTHWIND, TIDEWATER = ["Northwind Labs"], ["Tidewater AI"]
LLAMA_TERMS = "Llama 2 Community License"


def model(name, makers, params=None, released=None, licence=None, access="open weights", **more):
    columns = {"params": params, "released": released, "licensed_under": licence, "access": access} | more
    return name, makers, {predicate: value for predicate, value in columns.items() if value}


def curated(*arguments, **details):
    return claim(*arguments, trust=Trust.CURATED, **details)


def based_on(child, parent, kind):
    return curated(child, "based_on", parent, derivation=kind and Derivation(kind))


@pytest.fixture(scope="session")
def last_week():
    return str(date.today() - timedelta(7))


@pytest.fixture(scope="module")
def world(last_week):
    models = catalogue(
        "models.csv",
        model("Corvid", NORTHWIND, None, "2021-02-24", "CC BY-NC 4.0", code_license="MIT", trained_on="The Pile"),
        model("Corvid-7B", NORTHWIND, 7 * B, access=None),
        model("Corvid-65B", NORTHWIND, 65 * B, access=None, active_params=13 * B),
        model("Corvid 2", NORTHWIND, 70 * B, "2022-07", LLAMA_TERMS, succeeds="Corvid"),
        model("Corvid 3", NORTHWIND, None, last_week, access="API", succeeds="Corvid 2"),
        model("Wren", TIDEWATER, 7 * B, "2021-03-30", "Apache 2.0", used_for="translation"),
        model("Lark", TIDEWATER, 7 * B, "2022-01-05", "MIT"),
        model("Heron", ["Heron Works"], 3 * B, "2022-03-01", "Apache 2.0", used_for="translation"),
        model("Finch", ["Heron Works"], 70 * B, "2022-09-01", "Apache 2.0"),
        model("Egret", TIDEWATER, None, "2022", access="API"),
        model("Plover", TIDEWATER, None, None, "MIT"),
        model("Swift", TIDEWATER, None, None, "MIT"),
    )
    lineage = report(
        "lineage.csv",
        based_on("Wren", "Corvid-7B", "finetune"),
        based_on("Lark", "Wren", "quantized"),
        based_on("Heron", "Corvid-65B", "design"),
        based_on("Finch", "Corvid 2", "finetune"),
        based_on("Plover", "Heron", "finetune"),
        based_on("Plover", "Corvid-65B", "distilled"),
        based_on("Swift", "Egret", None),
        curated("Egret", "params", 500 * B, estimated=True),
        curated("Wren", "evaluated_on", "Quay Board", score=61.5, scored_on=PartialDate(2023, 5, 1)),
        curated("Heron", "evaluated_on", "Quay Board", score=70.0, scored_on=PartialDate(2023, 6, 1)),
        curated("Finch", "evaluated_on", "Quay Board", score=90.0),
        curated("Heron Works", "part_of", "Northwind Labs"),
        curated("Heron Works", "founded_by", "Ada Quill"),
        curated("Heron Works", "founded", "2019"),
        curated("Northwind Labs", "country", "France"),
    )
    paper = report("wren.pdf", curated("Wren", "introduced_in", page=1), text="The whole paper, at length.")
    blog = report("blog.html", claim("Wren", "developed_by", "Northwind Labs", quote="Northwind made Wren."))
    with connect() as graph:
        empty(graph)
        load(graph, models, lineage, paper, blog)
        foreign = """
            MATCH (base:Model {name: 'Corvid'}), (lab:Organization {name: 'Northwind Labs'})
            CREATE (lab)<-[:DEVELOPED_BY]-(:Entity:Model {name: 'Theirs', params: 900000000000, released: date(),
                released_precision: 'day', open_source: true})-[:BASED_ON]->(base)
        """
        graph.write(lambda transaction: transaction.run(foreign).consume())
        yield graph


@pytest.fixture
def ask(llmkg):
    """A command's JSON."""

    def run(*arguments):
        result = llmkg(*arguments, "--format", "json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return run

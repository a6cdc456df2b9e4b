"""Whatever was ingested, revised, corrected and removed, the graph equals one built afresh from what remains."""

import random
from contextlib import suppress

import pytest
from reports import claim, empty, everything, report

from llmkg.graph import corrections
from llmkg.graph.sources import list_sources
from llmkg.graph.writer import Writer
from llmkg.schema.errors import LlmkgError
from llmkg.schema.vocabulary import Access, Derivation, Predicate, Trust

MODELS = [
    "Corvid",
    "corvid",
    "Corvid-7B",
    "Corvid 13B",
    "Corvid-7B-Chat",
    "Heron",
    "northwind/Heron",
    "tidewater/Heron",
]
MODELS += ["Wren", "northwind/Corvid-7B"]
MAKERS = ["Northwind Labs", "Tidewater AI", "OpenAI"]
VALUES = {
    "developed_by": MAKERS,
    "based_on": MODELS,
    "licensed_under": ["MIT", "CC BY-NC 4.0", "Corvid License"],
    "used_for": ["translation", "Translation", "chat"],
    "params": [7 * 10**9, 6_900_000_000, 13 * 10**9],
    "released": ["2024", "2024-03", "2024-03-09", "2023-01-01"],
    "access": [Access.API, Access.OPEN_WEIGHTS],
    "commercial_use": [True, False],
    "open_source": [True, False],
    "alias": ["Raven"],
    "introduced_in": [None],
}


def random_report(rng):
    trust = rng.choice([Trust.TEXT, Trust.LISTING, Trust.CURATED])
    claims = [
        claim(
            rng.choice(MODELS),
            predicate,
            rng.choice(VALUES[predicate]),
            rng.sample(MAKERS, rng.choice([0, 0, 0, 1, 2])),
            trust,
            confidence=rng.choice([0.5, 0.8, 1.0, 1.0]),
            derivation=rng.choice([None, None, Derivation.DISTILLED]),
        )
        for predicate in rng.choices([*VALUES, "based_on", "licensed_under"], k=rng.randint(1, 7))
    ]
    claims += [claim(rng.choice(MAKERS), "founded_by", rng.choice(["Alan Turing", "ALAN TURING", "Grace Hopper"]))]
    return report(f"{rng.randrange(8)}.txt", *claims, version=rng.randrange(4))


def correct(rng, graph):
    model, other = rng.sample(MODELS, 2)
    predicate = rng.choice(["developed_by", "based_on", "licensed_under", "params", "commercial_use"])
    fact = (model, Predicate(predicate), str(rng.choice(VALUES[predicate])))
    correction, arguments = rng.choice(
        [
            (corrections.assert_fact, fact),
            (corrections.reject_fact, fact),
            (corrections.merge, (model, other)),
            (corrections.merge, rng.sample(MAKERS, 2)),
            (corrections.split, (model, "Lark", model)),
        ]
    )
    with suppress(LlmkgError):  # the graph may lack the model
        correction(graph, *arguments)


@pytest.mark.parametrize("seed", range(6))
def test_the_graph_is_a_function_of_what_remains(graph, monkeypatch, seed):
    rng, remaining = random.Random(seed), {}
    write, remove = Writer.write, Writer.remove

    def recorded_write(writer, reports):
        for each in reports:
            held = remaining.get(each.document.uri)
            if not held or held.document.revision <= each.document.revision:
                remaining[each.document.uri] = each
        return write(writer, reports)

    def recorded_remove(writer, uri):
        del remaining[uri]
        return remove(writer, uri)

    monkeypatch.setattr(Writer, "write", recorded_write)
    monkeypatch.setattr(Writer, "remove", recorded_remove)
    for _ in range(4):
        for _ in range(7):
            action = rng.random()
            if action < 0.55 or not remaining:
                Writer(graph).write([random_report(rng) for _ in range(rng.randint(1, 2))])
            elif action < 0.8:
                correct(rng, graph)
            else:
                Writer(graph).remove(rng.choice(sorted(remaining)))
        lived = everything(graph)
        assert [source["uri"] for source in list_sources(graph)] == sorted(remaining)
        empty(graph)
        write(Writer(graph), rng.sample(list(remaining.values()), len(remaining)))
        assert everything(graph) == lived

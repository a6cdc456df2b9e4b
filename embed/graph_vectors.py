"""From the graph's facts to vectors on its nodes."""

from typing import TYPE_CHECKING, NamedTuple, Unpack

import numpy as np
from neo4j import ManagedTransaction

from llmkg.embed.settings import Choices, Settings, settings_for
from llmkg.embed.store import Triple, VectorSet, is_value, read_revision, read_set, read_triples, write_set
from llmkg.embed.triples import Splits
from llmkg.graph.connection import Graph
from llmkg.schema.errors import LlmkgError

if TYPE_CHECKING:
    from llmkg.embed.evaluation import Vectors
    from llmkg.embed.training import Trained

_DIM_OF_A_BLOCK = 64
_FEWEST_QUESTIONS = 128_000


class Embedded(NamedTuple):
    stored: VectorSet
    trained: "Trained"
    held_out: list[dict[str, object]]
    """Empty if it was not asked for, or if the graph is too small."""


def embed_graph(graph: Graph) -> VectorSet | None:
    """Bring the vectors up to date at the default settings. An empty graph has none."""
    (stored, _), revision = graph.snapshot(lambda transaction: (read_set(transaction), read_revision(transaction)))
    if stored and stored.revision == revision:
        return stored
    is_empty = not graph.read("MATCH (entity:Entity) WHERE entity.llmkg_id IS NOT NULL RETURN 1 LIMIT 1")
    return None if is_empty else train_on_graph(graph, evaluate=False).stored


def train_on_graph(graph: Graph, evaluate: bool = True, **choices: Unpack[Choices]) -> Embedded:
    """Train on every fact and store the vectors. The evaluation trains a second set, without the held-out facts."""
    from llmkg.embed.held_out import hold_out, relation_report  # numba is slow to import
    from llmkg.embed.training import train

    revision, triples = graph.snapshot(_read)
    if not triples:
        raise LlmkgError("The graph is empty. Run `llmkg build` first.")
    whole = number_triples(triples)
    settings = graph_settings(whole, choices)
    trained = train(whole, settings)

    entities = sum(not is_value(entity) for entity in whole.entities)
    stored = VectorSet(settings.model, settings.metric, settings.dim, revision, entities, len(triples))
    store_vectors(graph, stored, whole, trained.vectors)

    splits = hold_out(whole, settings.seed) if evaluate else None
    report = relation_report(whole, splits, train(splits, settings).vectors) if splits else []
    return Embedded(stored, trained, report)


def store_vectors(graph: Graph, stored: VectorSet, whole: Splits, vectors: "Vectors") -> None:
    forward, inverse = np.split(vectors.relations, 2)
    points = dict(zip(whole.entities, vectors.entities, strict=True))
    write_set(graph, stored, points, dict(zip(whole.relations, zip(forward, inverse, strict=True), strict=True)))


def number_triples(triples: list[Triple]) -> Splits:
    heads, relations, tails = zip(*triples, strict=True)
    entities = {entity: number for number, entity in enumerate(sorted({*heads, *tails}))}
    links = {relation: number for number, relation in enumerate(sorted(set(relations)))}
    rows = np.array([(entities[head], links[relation], entities[tail]) for head, relation, tail in triples], np.int64)
    return Splits(list(entities), list(links), rows, rows[:0], rows[:0])


def graph_settings(whole: Splits, choices: Choices) -> Settings:
    """Shorter than a benchmark's, since every build pays for them, and with a thread a block, so that they repeat."""
    blocks = choices.get("blocks", 1 if "dim" in choices else 2)
    defaults: Choices = {
        "dim": _DIM_OF_A_BLOCK * blocks,
        "blocks": blocks,
        "threads": blocks,
        "epochs": min(max(_FEWEST_QUESTIONS // (2 * len(whole.train)), 20), 200),
        "near_negatives": 0,
        # Thousands of models share a licence or a year. Were they hidden, the only rivals left would be the models
        # whose licence or year is unknown, and those would be pushed away from the likeliest answer.
        "hide_known": False,
    }
    if choices.get("model", "transe") == "transe" and choices.get("norm", 2) == 2:
        defaults |= {"norm": 2, "learning_rate": 0.6}
    return settings_for(len(whole.entities), len(whole.train), **(defaults | choices))


def _read(transaction: ManagedTransaction) -> tuple[int, list[Triple]]:
    # The revision comes first: a write between the two reads then shows as a change.
    return read_revision(transaction), read_triples(transaction)

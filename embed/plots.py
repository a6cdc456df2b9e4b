"""The loss curve, and a map of the models."""

from collections import Counter
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from llmkg.embed.questions import read_points
from llmkg.graph.connection import Graph
from llmkg.schema.errors import LlmkgError
from llmkg.schema.vocabulary import Kind

_DEVELOPERS_COLOURED = 9
_DEVELOPERS = """
MATCH (model:Model)-[fact:DEVELOPED_BY]->(developer) WHERE fact.llmkg_id IS NOT NULL
RETURN model.llmkg_id AS id, min(developer.name) AS developer
"""


def plot_losses(losses: list[float], validation: dict[int, float], path: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot(range(1, len(losses) + 1), losses, ".-")
    axes.set(xlabel="Epoch", ylabel="Mean training loss")
    if validation:
        right = axes.twinx()
        right.plot(list(validation), list(validation.values()), "o-", color="C1")
        right.set_ylabel("Validation MRR", color="C1")
    figure.savefig(path, dpi=150)


def plot_models(graph: Graph, path: Path) -> None:
    """The two principal components of the models' directions, coloured by the most prolific developers."""
    ids, _, vectors = graph.snapshot(lambda transaction: read_points(transaction, Kind.MODEL))
    if len(ids) < 3:
        raise LlmkgError("A map needs at least three models.")
    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    directions -= directions.mean(axis=0)
    places = directions @ np.linalg.eigh(directions.T @ directions).eigenvectors[:, :-3:-1]
    developer_of = {row["id"]: row["developer"] for row in graph.read(_DEVELOPERS)}
    developers = [developer_of.get(identifier) for identifier in ids]
    coloured = [name for name, _ in Counter(filter(None, developers)).most_common(_DEVELOPERS_COLOURED)]

    figure = Figure(figsize=(10, 7), layout="constrained")
    axes = figure.subplots()
    others = axes.plot(*places[[name not in coloured for name in developers]].T, ".", markersize=5, color="lightgrey")
    marks = [axes.plot(*places[[name == each for name in developers]].T, ".")[0] for each in coloured]
    for text in figure.legend([*marks, *others], [*coloured, "others"], loc="outside right upper").get_texts():
        text.set_parse_math(False)
    axes.set(title=f"{len(ids):,} models", xlabel="First principal component", ylabel="Second principal component")
    figure.savefig(path, dpi=150)

"""The writer against a bare UNWIND of the same graph, and against neomodel's `save` and `connect`.

    python benchmarks/writer.py

The baselines get every node and relationship ready-made: they resolve no name and decide nothing.
"""

import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import click
from neo4j import ManagedTransaction
from neomodel import db
from scratch import scratch_graph, write_table

from llmkg.graph.connection import Graph
from llmkg.graph.store.statements import unwind
from llmkg.graph.writer import Writer
from llmkg.ingest.catalogues.read import read_catalogue
from llmkg.schema import nodes
from llmkg.schema.values import Report


class Contents(NamedTuple):
    nodes: dict[tuple[str, ...], list[dict[str, Any]]]
    links: dict[str, list[list[Any]]]
    facts: int


def table(models: int, seed: int) -> Report:
    with TemporaryDirectory() as folder:
        data = write_table(Path(folder, "models.csv"), models, seed).read_bytes()
    report = read_catalogue("models.csv", data, f"file:///models-{seed}.csv", 0)
    assert report
    return report


def take_contents(graph: Graph) -> Contents:
    """Reads the graph, and empties it."""
    found: Contents = Contents(defaultdict(list), defaultdict(list), 0)
    for row in graph.read("MATCH (node) WHERE NOT node:GraphState RETURN labels(node) AS labels, node"):
        found.nodes[tuple(sorted(row["labels"], key="Entity".__eq__))].append(row["node"])
    query = "MATCH (a)-[link]->(b) RETURN type(link) AS type, [a.llmkg_id, b.llmkg_id, properties(link)] AS link"
    for row in graph.read(query):
        found.links[row["type"]].append(row["link"])
    with graph.session() as session:
        session.run(
            "MATCH (node) WHERE NOT node:GraphState CALL (node) { DETACH DELETE node } IN TRANSACTIONS"
        ).consume()
    return found._replace(facts=len(found.nodes["Fact",]))


def bare_unwind(graph: Graph, contents: Contents) -> None:
    def work(transaction: ManagedTransaction) -> None:
        for labels, rows in contents.nodes.items():
            unwind(transaction, f"CREATE (node:{':'.join(labels)}) SET node = row", rows)
        for name, links in contents.links.items():
            ends = "MATCH (a:Entity {llmkg_id: row[0]}) MATCH (b:Entity {llmkg_id: row[1]})"
            unwind(transaction, f"{ends} CREATE (a)-[link:{name}]->(b) SET link = row[2]", links)

    graph.write(work)


def one_by_one(graph: Graph, contents: Contents) -> None:
    db.set_connection(driver=graph.driver)
    saved = {}
    for labels, rows in contents.nodes.items():
        for row in rows:
            native = {name: value.to_native() if hasattr(value, "to_native") else value for name, value in row.items()}
            saved[row["llmkg_id"]] = getattr(nodes, labels[0])(**native).save()
    for name, links in contents.links.items():
        for head, tail, properties in links:
            getattr(saved[head], name.lower()).connect(saved[tail], properties)


def timed(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


@click.command(help=__doc__)
@click.option("--models", default=3000, show_default=True, help="Rows of the table; neomodel gets a thirtieth.")
def main(models: int) -> None:
    with scratch_graph() as graph:
        writer, ours, bare = Writer(graph), [], []
        for seed in range(4):  # other names each time, so that no cache of ours is warm; the first round is dropped
            ours.append(timed(writer.write, [table(models, seed)]))
            contents = take_contents(graph)
            bare.append(timed(bare_unwind, graph, contents))
            take_contents(graph)
        writer.write([table(models // 30, 9)])
        few = take_contents(graph)
        one_by_one(graph, few)
        take_contents(graph)
        slow = timed(one_by_one, graph, few) / few.facts
    seconds, floor = median(ours[1:]), median(bare[1:])
    print(f"writer: {contents.facts} facts in {seconds:.2f} s, {contents.facts / seconds:.0f} a second")
    print(f"bare UNWIND: {floor:.2f} s; the writer takes {seconds / floor:.2f} times as long")
    print(f"neomodel: {1 / slow:.0f} facts a second; the writer is {slow * contents.facts / seconds:.0f} times as fast")


if __name__ == "__main__":
    main()

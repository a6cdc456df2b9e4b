"""Prints random samples of the graph for a reader to judge.

    llmkg export --format jsonl > graph.jsonl
    python benchmarks/audit.py facts graph.jsonl --seed 1
    python benchmarks/audit.py entities graph.jsonl --seed 1

A fact comes with its best evidence. An entity comes with the nearest names of its kind, where a duplicate would be.
"""

import json
import random
from pathlib import Path, PurePosixPath

import click
from Levenshtein import ratio

from llmkg.graph.lookup import alias_text

NEIGHBOURS = 4


def print_facts(entities: list[dict], rng: random.Random, count: int, paged: bool) -> None:
    facts = [
        (entity["name"], fact)
        for entity in entities
        for fact in entity["facts"]
        if fact["status"] == "accepted" and (not paged or fact["evidence"][0]["page"])
    ]
    for number, (name, fact) in enumerate(rng.sample(facts, count), 1):
        best = fact["evidence"][0]
        remarks = [f"{key}={fact[key]}" for key in ("kind", "score", "estimated", "inherited_from") if key in fact]
        print(number, name, "|", fact["predicate"], fact["value"], *remarks, end=" ")
        print(f"<{PurePosixPath(best['source']).name[:16]}> {best['quote'][:330]}")


def print_entities(entities: list[dict], rng: random.Random, count: int) -> None:
    for number, entity in enumerate(rng.sample(entities, count), 1):
        text = alias_text(entity["name"].rpartition("/")[2])
        others = (other["name"] for other in entities if other["kind"] == entity["kind"] and other is not entity)
        nearest = sorted(others, key=lambda name: -ratio(text, alias_text(name.rpartition("/")[2])))[:NEIGHBOURS]
        print(number, entity["kind"][:3], entity["name"], "~", " | ".join(nearest))


@click.command(help=__doc__)
@click.argument("sample", type=click.Choice(["facts", "entities"]))
@click.argument("export", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--seed", default=1)
@click.option("--count", default=200)
@click.option("--paged", is_flag=True, help="Only facts whose best evidence is a page of a paper.")
def main(sample: str, export: Path, seed: int, count: int, paged: bool) -> None:
    entities = [json.loads(line) for line in export.read_bytes().splitlines()]
    if sample == "facts":
        print_facts(entities, random.Random(seed), count, paged)
    else:
        print_entities(entities, random.Random(seed), count)


if __name__ == "__main__":
    main()

"""`llmkg export`: the graph, or one model's ancestry, for other tools."""

import sys

import click

from llmkg.cli.output import print_json, print_rows, spreadsheet_cell
from llmkg.graph.connection import Graph, connect
from llmkg.graph.entities import all_entities
from llmkg.graph.export.tables import fact_rows, triples
from llmkg.graph.lookup import find_entity
from llmkg.graph.subgraph import read_subgraph
from llmkg.schema.vocabulary import Kind


@click.command()
@click.argument("model", required=False)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["jsonl", "json", "csv", "table", "tsv", "graphml", "cyclonedx"]),
    help="Default: jsonl, or cyclonedx for a MODEL.",
)
def export(model: str | None, output_format: str | None) -> None:
    """Write the whole graph to standard output, or MODEL's bill of materials.

    \b
    jsonl, json  each entity, with its facts and their evidence
    csv, table   one row for each fact
    tsv          head, relation and tail of each accepted fact between entities
    graphml      nodes and edges, for networkx or Gephi
    cyclonedx    MODEL with its ancestors, their licences and training sets

    \b
    Examples:
      llmkg export --format graphml > models.graphml
      llmkg export Vicuna --format cyclonedx > vicuna.cdx.json
    """
    output_format = output_format or ("jsonl" if model is None else "cyclonedx")
    if (model is not None) != (output_format == "cyclonedx"):
        raise click.UsageError("--format cyclonedx needs a MODEL, and the other formats take none. See `llmkg show`.")
    with connect() as graph:
        if model is None:
            _export_all(graph, output_format)
        else:
            from llmkg.graph.export.bill_of_materials import bill_of_materials
            from llmkg.graph.lineage import Lineage

            print_json(bill_of_materials(Lineage(graph, find_entity(graph, model, Kind.MODEL).id)), indent=2)


def _export_all(graph: Graph, output_format: str) -> None:
    if output_format in ("jsonl", "json"):
        print_rows(all_entities(graph), output_format)
    elif output_format in ("csv", "table"):
        print_rows(fact_rows(all_entities(graph)), output_format)
    elif output_format == "tsv":
        sys.stdout.writelines("\t".join(map(spreadsheet_cell, row)) + "\n" for row in triples(read_subgraph(graph)))
    else:
        from llmkg.graph.export.graphml import write_graphml

        write_graphml(read_subgraph(graph), sys.stdout.buffer)

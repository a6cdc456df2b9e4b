"""`llmkg draw`: a picture in a file."""

import re
from datetime import datetime
from pathlib import Path

import click

from llmkg.cli.output import note
from llmkg.cli.show import kind_option
from llmkg.graph.connection import Graph, connect
from llmkg.graph.drawing import selection
from llmkg.graph.lookup import Entity, find_entity
from llmkg.graph.subgraph import read_subgraph
from llmkg.schema.errors import LlmkgError
from llmkg.schema.vocabulary import Kind

_IMAGES = (".png", ".svg", ".pdf")


@click.command()
@click.argument("name", required=False)
@click.option(
    "--view",
    type=click.Choice(["neighbourhood", "lineage", "timeline"]),
    help="Default: timeline for an image file, else neighbourhood.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="An .html page; for a timeline, .png, .svg or .pdf. Default: NAME-VIEW in this folder.",
)
@click.option("--limit", type=click.IntRange(1, 5000), default=150, show_default=True, help="The most nodes on a page.")
@click.option("--since", type=click.DateTime(["%Y", "%Y-%m-%d"]), default="2017", help="A timeline's start: 2017.")
@kind_option
def draw(
    name: str | None, view: str | None, output: Path | None, limit: int, since: datetime, kind: Kind | None
) -> None:
    """Write an interactive page of NAME's neighbourhood or lineage, or a timeline of size against release date.

    A timeline shows every model, or NAME's: a model's relatives, or an organization's models.

    \b
    Examples:
      llmkg draw "Llama 2" --view lineage
      llmkg draw --view timeline -o sizes.png
    """
    is_image = output is not None and output.suffix.lower() in _IMAGES
    view = view or ("timeline" if is_image else "neighbourhood")
    if output and is_image != (view == "timeline"):
        raise click.UsageError(f"A timeline is written as {', '.join(_IMAGES)}, and the other views as .html.")
    if name is None and view != "timeline":
        raise click.UsageError("Name an entity to draw, or choose --view timeline.")
    with connect() as graph:
        entity = None if name is None else find_entity(graph, name, Kind.MODEL if view == "lineage" else kind)
        stem = "-".join([*re.findall(r"\w+", entity.name[:50].lower() if entity else ""), view])
        output = output or Path(f"{stem}.png" if view == "timeline" else f"{stem}.html")
        if entity and view != "timeline":
            _draw_page(graph, entity, view, limit, output)
        else:
            _draw_timeline(graph, entity, since, output)
    click.echo(output)


def _draw_page(graph: Graph, entity: Entity, view: str, limit: int, output: Path) -> None:
    from llmkg.graph.drawing.page import interactive_page

    ids = (selection.relatives if view == "lineage" else selection.neighbourhood)(graph, entity.id)
    if len(ids) > limit:
        note(f"Showing {limit} of {len(ids)} entities. Raise --limit for more.")
    page = interactive_page(read_subgraph(graph, ids[:limit]), entity.id, f"{entity.name}: {view}")
    output.write_text(page, encoding="utf-8")


def _draw_timeline(graph: Graph, entity: Entity | None, since: datetime, output: Path) -> None:
    from llmkg.graph.drawing.timeline import draw_timeline

    models = [model for model in selection.dated_models(graph) if model["released"] >= since.date()]
    if entity:
        ids = set((selection.relatives if entity.kind is Kind.MODEL else selection.linked_models)(graph, entity.id))
        models = [model for model in models if model["id"] in ids]
    if not models:
        raise LlmkgError(f"None of these models has a known size and month of release since {since.date()}.")
    draw_timeline(models, f"{entity.name if entity else 'Language models'}: size and release date", output)

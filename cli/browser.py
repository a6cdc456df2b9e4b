"""`llmkg browser`: Neo4j Browser, with the saved queries and the style."""

import webbrowser

import click

from llmkg.cli.output import format_option, note, print_record
from llmkg.graph.browser import first_picture, write_handover_files, write_handover_page
from llmkg.graph.connection import connect
from llmkg.graph.lookup import find_entity
from llmkg.graph.server.home import Home
from llmkg.schema.vocabulary import Kind


@click.command()
@click.argument("name", required=False)
@click.option("--open/--no-open", "open_window", default=True, help="Open a window, or only print the address.")
@format_option
def browser(name: str | None, open_window: bool, output_format: str) -> None:
    """Open Neo4j Browser on the family tree of model NAME, or the map of organization NAME.

    The saved queries appear among its favourites, and each kind of node has its colour.

    \b
    Example:
      llmkg browser "Llama 2"
    """
    with connect() as graph:
        address = graph.address
        if name is None:
            picture = first_picture(graph)
        else:
            entity = find_entity(graph, name)
            if entity.kind not in (Kind.MODEL, Kind.ORGANIZATION):
                raise click.UsageError(f"{entity.name} is no model or organization. Try `llmkg draw`.")
            picture = first_picture(graph, entity.name, entity.kind is Kind.ORGANIZATION)
    result: dict[str, object] = {"browser": address.browser_url, "user": address.user}
    if address.home:
        result["browser"] = address.browser_url + write_handover_page(address.home, picture)
        result["password_file"] = address.home.password_file
    else:
        note("Log in to your server's Browser, then drop the two files on its window.")
        result["files"] = write_handover_files(Home.from_environment().path / "browser")
    print_record(result, output_format)
    if open_window:
        webbrowser.open(str(result["browser"]))

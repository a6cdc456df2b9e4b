"""`llmkg query`: a saved query, or the user's own Cypher."""

from collections.abc import Mapping
from itertools import islice

import click

from llmkg.cli.output import format_option, note, print_rows
from llmkg.graph.queries import SavedQuery, query_files, read_query


def _complete_name(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    return [name for name in query_files() if name.startswith(start)]


@click.command()
@click.argument("name", required=False, shell_complete=_complete_name)
@click.option("-p", "--param", "pairs", multiple=True, metavar="KEY=VALUE", help="A parameter. Sizes may read 8B.")
@click.option("--cypher", metavar="TEXT", help="Your own query, which can only read the graph.")
@click.option("--limit", type=click.IntRange(min=0), help="Print at most this many rows.")
@click.option("--text", "print_text", is_flag=True, help="Print the saved query instead of running it.")
@format_option
def query(
    name: str | None,
    pairs: tuple[str, ...],
    cypher: str | None,
    limit: int | None,
    print_text: bool,
    output_format: str,
) -> None:
    """Run the saved query NAME, or list them all. Add your own as LLMKG_HOME/queries/NAME.cypher.

    \b
    Examples:
      llmkg query descendants -p model="Llama 2"
      llmkg query --cypher "MATCH (m:Model) RETURN count(m)"
    """
    if cypher is not None and name is not None:
        raise click.UsageError("Give a saved query's name or --cypher, not both.")
    if cypher is not None:
        chosen = SavedQuery("", "", "", {}, cypher, built_in=False)
    elif name is not None:
        chosen = _saved(name)
    else:
        print_rows([_listed(read_query(path), output_format) for path in query_files().values()], output_format)
        return
    if print_text:
        click.echo(chosen.text)
        return

    from llmkg.graph.connection import connect
    from llmkg.graph.query_parameters import with_entities_found
    from llmkg.graph.read_only import rows

    parameters = _parameters(chosen, pairs)
    with connect() as graph:
        if chosen.name and ":Alias" in chosen.text:
            parameters = with_entities_found(graph, parameters)
        print_rows(islice(rows(graph, chosen.text, parameters, trusted=chosen.built_in), limit), output_format)


def _saved(name: str) -> SavedQuery:
    files = query_files()
    if name not in files:
        from difflib import get_close_matches

        hint = "".join(f" Did you mean {close}?" for close in get_close_matches(name, files, n=1))
        raise click.UsageError(f"No saved query is named {name!r}.{hint} `llmkg query` lists them.")
    return read_query(files[name])


def _listed(saved: SavedQuery, output_format: str) -> Mapping[str, object]:
    row = {"name": saved.name, "title": saved.title, "parameters": saved.examples}
    return row if output_format == "table" else row | {"description": saved.description}


def _parameters(chosen: SavedQuery, pairs: tuple[str, ...]) -> dict[str, object]:
    from llmkg.graph.query_parameters import typed

    given = {}
    for pair in pairs:
        key, equals, text = pair.partition("=")
        if not equals:
            raise click.UsageError(f"Write the parameter {pair!r} as KEY=VALUE.")
        if chosen.name and key not in chosen.examples and (chosen.built_in or f"${key}" not in chosen.text):
            raise click.UsageError(f"{chosen.name} takes {', '.join(chosen.examples) or 'no parameter'}, not {key!r}.")
        try:
            given[key] = typed(text, chosen.examples.get(key))
        except ValueError as error:
            raise click.UsageError(f"{pair!r}: {error}.") from None
    if defaults := [f"{key}={value}" for key, value in chosen.examples.items() if key not in given]:
        note(f"Using {', '.join(defaults)}; set with -p KEY=VALUE.")
    return chosen.examples | given

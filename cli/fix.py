"""`llmkg fix`: corrections that outrank every source and survive every update."""

from collections.abc import Callable
from typing import Any

import click

from llmkg.cli.output import format_option, note, print_rows
from llmkg.cli.show import kind_option
from llmkg.graph import corrections
from llmkg.graph.connection import connect
from llmkg.schema.vocabulary import Derivation, Kind, Predicate

predicate_argument = click.argument(
    "predicate",
    metavar="PREDICATE",
    type=click.Choice([each for each in Predicate if each is not Predicate.NAMED], case_sensitive=False),
)


def _correct(correction: Callable[..., str], *arguments: Any) -> None:
    with connect() as graph:
        identifier = correction(graph, *arguments)
    click.echo(identifier)
    note(f"Done. `llmkg fix undo {identifier}` takes it back.")


@click.group()
def fix() -> None:
    """Correct the graph. Each command prints the correction's id.

    \b
    Example:
      llmkg fix reject "Llama 3" developed_by OpenAI
    """


@fix.command("assert")
@click.argument("name")
@predicate_argument
@click.argument("value")
@click.option("--how", type=click.Choice(Derivation, case_sensitive=False), help="For based_on: how it derives.")
def assert_(name: str, predicate: Predicate, value: str, how: Derivation | None) -> None:
    """State a fact, which outvotes its rivals.

    \b
    Example:
      llmkg fix assert Vicuna based_on LLaMA --how finetune
    """
    _correct(corrections.assert_fact, name, predicate, value, how)


@fix.command()
@click.argument("name")
@predicate_argument
@click.argument("value")
def reject(name: str, predicate: Predicate, value: str) -> None:
    """Reject a fact, whoever claims it, now or later.

    \b
    Example:
      llmkg fix reject "Llama 3" developed_by OpenAI
    """
    _correct(corrections.reject_fact, name, predicate, value)


@fix.command()
@click.argument("name")
@click.argument("into")
@kind_option
def merge(name: str, into: str, kind: Kind | None) -> None:
    """Make NAME another name for INTO.

    \b
    Example:
      llmkg fix merge "Corvid Base" Corvid-7B
    """
    _correct(corrections.merge, name, into, kind)


@fix.command()
@click.argument("name")
@click.argument("new_name")
@click.option("--alias", default="", help="Move the mentions that have exactly this spelling.")
@click.option("--source", metavar="URI", default="", help="Move the mentions in this source.")
@kind_option
def split(name: str, new_name: str, alias: str, source: str, kind: Kind | None) -> None:
    """Move some mentions of NAME to an entity called NEW_NAME.

    \b
    Example:
      llmkg fix split Heron "Heron by Tidewater" --source file:///papers/heron.pdf
    """
    if not alias and not source:
        raise click.UsageError("Say which mentions to move, with --alias or --source.")
    _correct(corrections.split, name, new_name, alias, source, kind)


@fix.command("list")
@format_option
def list_(output_format: str) -> None:
    """The corrections in force, oldest first.

    \b
    Example:
      llmkg fix list
    """
    with connect() as graph:
        print_rows(corrections.list_corrections(graph), output_format)


@fix.command()
@click.argument("identifier", metavar="ID")
def undo(identifier: str) -> None:
    """Take a correction back.

    \b
    Example:
      llmkg fix undo 3f9a61c2
    """
    with connect() as graph:
        corrections.undo(graph, identifier)
    note(f"Undone: {identifier}.")

"""The `llmkg` command. Each subcommand's module is imported only when it runs."""

import sys
from importlib import import_module

import click

from llmkg.schema.errors import LlmkgError

# Section, then command: the module that defines it, and its line in the help.
COMMANDS: dict[str, dict[str, tuple[str, str]]] = {
    "Build the graph": {
        "build": ("build", "Load the starter facts and your files, then embed."),
        "update": ("update", "Pull what is new from the live sources."),
        "ingest": ("ingest", "Read files, or one live source."),
        "sources": ("sources", "List, remove or re-extract sources."),
        "fix": ("fix", "Correct the graph; list and undo corrections."),
    },
    "Ask": {
        "show": ("show", "One entity, with the evidence for each fact."),
        "query": ("query", "Run a saved query, or your own read-only Cypher."),
        "licence": ("licence", "A model's licence, and what its ancestors restrict."),
        "changes": ("changes", "New models, changed facts and new disputes."),
        "similar": ("vectors", "The nearest entities of the same kind."),
        "predict": ("vectors", "Rank likely answers to a question."),
    },
    "Look and share": {
        "browser": ("browser", "Open Neo4j Browser with the saved queries and style."),
        "draw": ("draw", "Draw a neighbourhood, a lineage or a timeline."),
        "export": ("export", "Write the graph, or one model's bill of materials."),
    },
    "Models": {
        "extract": ("extract", "Find entities and relations in a file, with no database."),
        "label": ("training", "Make training sentences from the graph."),
        "train": ("training", "Train the tagger and the relation classifier."),
        "evaluate": ("training", "Score an extraction model."),
        "embed": ("vectors", "Train vectors and write them to the graph."),
    },
    "Database": {
        "db": ("db", "Start, stop, back up and restore the managed Neo4j."),
    },
}
_MODULES = {name: module for section in COMMANDS.values() for name, (module, _) in section.items()}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(import_module(f"llmkg.cli.{_MODULES[cmd_name]}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(8), summary) for name, (_, summary) in section.items()])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when a pipe's reader has gone
        except Exception as error:
            if _follows_interrupt(error):
                raise click.Abort from error
            if not isinstance(error, LlmkgError | OSError):
                raise
            from llmkg.cli.output import printable

            raise click.ClickException(printable(str(error))) from error


def _follows_interrupt(error: BaseException | None) -> bool:
    """Ctrl-C inside a library can surface as that library's own error."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _follows_interrupt(error.__context__))


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="llmkg")
def main() -> None:
    """A knowledge graph of large language models, with the evidence for every fact.

    \b
    Example:
      llmkg build && llmkg show "Llama 2"
    """
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8")

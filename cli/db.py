"""`llmkg db`: the managed Neo4j."""

import os
from pathlib import Path

import click

from llmkg.cli.output import format_option, note, print_record
from llmkg.graph.server.home import USER, Home

_PORT = click.IntRange(1, 65535)


@click.group()
def db() -> None:
    """Start, stop, back up and restore the managed Neo4j, whose graph lives in LLMKG_HOME.

    \b
    Example:
      llmkg db status
    """
    if os.environ.get("NEO4J_URI"):
        note("NEO4J_URI is set: other commands use that server, and `llmkg db` only the managed one.")


@db.command()
@click.option("--bolt-port", type=_PORT, help="Default: 7687, or a free port if that is taken.")
@click.option("--http-port", type=_PORT, help="Browser's port. Default: 7474, or a free port if that is taken.")
@format_option
def start(bolt_port: int | None, http_port: int | None, output_format: str) -> None:
    """Start the server, unless it runs. Any command that needs it does this too.

    \b
    Example:
      llmkg db start --http-port 8474
    """
    from llmkg.graph.server import control

    home = Home.from_environment()
    ports = control.start(home, bolt_port, http_port).ports
    if bolt_port not in (None, ports.bolt) or http_port not in (None, ports.http):
        note("Neo4j was already running on other ports. Run `llmkg db stop` first to change them.")
    print_record(_status(home), output_format)


@db.command()
def stop() -> None:
    """Stop the server. The graph stays on disk.

    \b
    Example:
      llmkg db stop
    """
    from llmkg.graph.server import control

    note("Stopped Neo4j." if control.stop(Home.from_environment()) else "Neo4j was not running.")


@db.command()
@format_option
def status(output_format: str) -> None:
    """Whether the server runs, its addresses, and where its password is.

    \b
    Example:
      llmkg db status --format json
    """
    print_record(_status(Home.from_environment()), output_format)


@db.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def backup(file: Path, force: bool) -> None:
    """Write the whole graph, with its corrections and vectors, to FILE. The server pauses meanwhile.

    \b
    Example:
      llmkg db backup graph.dump
    """
    from llmkg.graph.server.backup import back_up

    if file.exists() and not force:
        raise click.UsageError(f"{file} exists. Add --force to replace it.")
    if not file.parent.is_dir():
        raise click.UsageError(f"There is no folder {file.parent}.")
    back_up(_managed_home(), file)
    note(f"Wrote {file} ({file.stat().st_size:,} bytes).")


@db.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace the graph that is there.")
def restore(file: Path, force: bool) -> None:
    """Load a backup. A graph that holds anything is replaced only with --force.

    \b
    Example:
      llmkg db restore graph.dump
    """
    from llmkg.graph.server import backup

    backup.restore(_managed_home(), file, force)
    note(f"Restored {file}.")


@db.command()
def reset_password() -> None:
    """Restart the server with a new password, when the old one is lost or was changed. The graph stays.

    \b
    Example:
      llmkg db reset-password
    """
    from llmkg.graph.server import control

    home = Home.from_environment()
    control.reset_password(home)
    note(f"The new password is in {home.password_file}.")


def _managed_home() -> Home:
    # Otherwise a user would take a backup of one graph for a backup of the other.
    if os.environ.get("NEO4J_URI"):
        raise click.UsageError("Use that server's own backup tools, or unset NEO4J_URI for the managed graph.")
    return Home.from_environment()


def _status(home: Home) -> dict[str, object]:
    server = home.ready_server()
    return {
        "running": server is not None,
        "bolt": server and server.ports.bolt_url,
        "browser": server and server.ports.browser_url,
        "user": USER,
        "password_file": home.password_file,
        "home": home.path,
        "log": home.log_file,
        "pid": server and server.process.pid,
    }

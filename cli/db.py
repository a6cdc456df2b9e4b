"""`llmkg db`: the managed Neo4j."""

import os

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
    control.start(home, bolt_port, http_port)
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

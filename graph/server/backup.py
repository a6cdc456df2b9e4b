"""Backups in Neo4j's own dump format. Community Edition makes and loads them only while it is stopped."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from llmkg.graph.connection import connect_to, managed_address
from llmkg.graph.server import control
from llmkg.graph.server.home import DATABASE, Home
from llmkg.graph.server.jars import install, pinned_jars
from llmkg.graph.server.java import run_admin
from llmkg.schema.errors import LlmkgError

_DUMP = f"{DATABASE}.dump"


def back_up(home: Home, target: Path) -> None:
    """The file appears whole or not at all."""
    if not (home.neo4j / "data").exists():
        raise LlmkgError(f"There is no graph in {home.path} to back up.")
    target = target.absolute()
    with TemporaryDirectory(dir=target.parent, prefix=".llmkg-backup-") as folder, _paused(home, recover=True):
        run_admin(home, install(pinned_jars()), "database", "dump", DATABASE, f"--to-path={folder}")
        Path(folder, _DUMP).replace(target)


def restore(home: Home, dump: Path, overwrite: bool) -> None:
    """The dump is loaded and opened in a home of its own first, so a bad one costs nothing."""
    with control.locked(home):
        if not overwrite and _holds_nodes(home):
            raise LlmkgError(
                f"{home.path} already holds a graph. Add --force to replace it, or set another LLMKG_HOME."
            )
        trial = Home(home.neo4j / "restoring")
        _discard(trial)
        try:
            _load(trial, dump)
            connect_to(managed_address(trial)).driver.close()
            control.stop(trial)
            with _paused(home):
                _swap_in(trial, home)
        finally:
            _discard(trial)


def _holds_nodes(home: Home) -> bool:
    if not (home.neo4j / "data").exists():
        return False
    with connect_to(managed_address(home)) as graph:
        return bool(graph.read("MATCH (node) RETURN 1 LIMIT 1"))


def _load(trial: Home, dump: Path) -> None:
    (trial.neo4j / "conf").mkdir(parents=True)
    shutil.copyfile(dump, trial.neo4j / _DUMP)
    try:
        run_admin(trial, install(pinned_jars()), "database", "load", DATABASE, f"--from-path={trial.neo4j}")
    except LlmkgError as error:
        raise LlmkgError(f"{dump} cannot be restored, and the graph is untouched. {error}") from error
    (trial.neo4j / _DUMP).unlink()


def _swap_in(trial: Home, home: Home) -> None:
    # The users live in `data` too. With no password file, the next start makes them afresh.
    home.password_file.unlink(missing_ok=True)
    if (home.neo4j / "data").exists():
        (home.neo4j / "data").rename(trial.path / "replaced")
    (trial.neo4j / "data").rename(home.neo4j / "data")
    trial.password_file.rename(home.password_file)


def _discard(trial: Home) -> None:
    if trial.path.exists():
        control.stop(trial)
        shutil.rmtree(trial.path)


@contextmanager
def _paused(home: Home, recover: bool = False) -> Iterator[None]:
    """A server that was running comes back at the same address."""
    with control.locked(home):
        server = home.any_server()
        if recover:  # a store that a crash left behind cannot be dumped until a server has opened it
            control.start(home)
        control.stop(home)
        try:
            yield
        finally:
            if server:
                control.start(home, *server.ports)

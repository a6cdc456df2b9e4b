"""Start and stop the managed server."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock

from llmkg.graph.server.home import LOOPBACK, Home, Ports, Server
from llmkg.graph.server.jars import install, pinned_jars
from llmkg.graph.server.java import java_command, write_private
from llmkg.graph.server.preparation import prepare
from llmkg.schema.errors import LlmkgError

_USUAL_PORTS = Ports(bolt=7687, http=7474)
_START_SECONDS = 600
_STOP_SECONDS = 60
_LEAST_FREE_MB = 16


class PortTakenError(LlmkgError):
    pass


def start(home: Home, bolt_port: int | None = None, http_port: int | None = None) -> Server:
    """The home's server, started unless it runs. A port that is not given is the usual one, or any free one."""
    with locked(home):
        if server := home.any_server():
            return _when_ready(home, server)
        _require_room(home)
        jars = install(pinned_jars())
        print("Starting Neo4j...", file=sys.stderr)
        try:
            return _launch(home, jars, Ports(_port(bolt_port, _USUAL_PORTS.bolt), _port(http_port, _USUAL_PORTS.http)))
        except PortTakenError:  # two homes that start together both see the usual ports free
            return _launch(home, jars, Ports(_port(bolt_port, 0), _port(http_port, 0)))


def stop(home: Home) -> bool:
    """Whether there was a server to stop."""
    with locked(home):
        server = home.any_server()
        home.pid_file.unlink(missing_ok=True)
        if server is None:
            return False
        with suppress(psutil.NoSuchProcess):
            server.process.terminate()
        deadline = time.monotonic() + _STOP_SECONDS
        while _is_alive(server.process):
            if time.monotonic() > deadline or home.free_megabytes() < _LEAST_FREE_MB:
                server.process.kill()  # the next start recovers from the transaction log
            time.sleep(0.05)
        return True


def reset_password(home: Home) -> Server:
    with locked(home):
        stop(home)
        home.password_file.unlink(missing_ok=True)
        return start(home)


@contextmanager
def locked(home: Home) -> Iterator[None]:
    """Keeps other commands from starting or stopping the server. The holder may take it again."""
    home.neo4j.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(home.neo4j / "server.lock", is_singleton=True):
        yield


def _port(wanted: int | None, usual: int) -> int:
    for port in [wanted] if wanted else [usual, 0]:
        with suppress(OSError), socket.create_server((LOOPBACK, port)) as listener:
            return int(listener.getsockname()[1])
    raise LlmkgError(f"Port {wanted} is taken. Stop what listens there, or leave the option out to get a free port.")


def _launch(home: Home, jars: Path, ports: Ports) -> Server:
    prepare(home, jars, ports)
    with home.log_file.open("wb") as log:
        process = psutil.Popen(
            [*java_command(home, jars), *home.marks(ports)],
            cwd=home.neo4j,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,  # outlives the command, and Ctrl-C
        )
    return _when_ready(home, Server(process, ports))


def _when_ready(home: Home, server: Server) -> Server:
    deadline = time.monotonic() + _START_SECONDS
    while "INFO  Started." not in home.log_file.read_text(errors="replace"):
        _require_room(home)
        if not _is_alive(server.process):
            raise _start_failure(home)
        if time.monotonic() > deadline:
            raise LlmkgError(f"Neo4j has not started in {_START_SECONDS} s. See {home.log_file}.")
        time.sleep(0.1)
    write_private(home.pid_file, str(server.process.pid))
    return server


def _require_room(home: Home) -> None:
    # On a full disk Neo4j neither starts nor fails, and cannot log why.
    if home.free_megabytes() < _LEAST_FREE_MB:
        raise LlmkgError(f"The disk that holds {home.path} is full. Make room, or set LLMKG_HOME to another folder.")


def _start_failure(home: Home) -> LlmkgError:
    log = home.log_file.read_text(errors="replace")
    if "already in use" in log:
        return PortTakenError("Another program took Neo4j's port while it started. Try again.")
    causes = [line for line in log.splitlines() if line.startswith("Caused by") or "ERROR" in line]
    return LlmkgError(f"Neo4j did not start: {(causes or [log.strip()])[-1][:300]}. See {home.log_file}.")


def _is_alive(process: psutil.Process) -> bool:
    # In a container with no init process, nothing collects a server that has ended.
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False

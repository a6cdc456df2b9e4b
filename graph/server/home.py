"""The folder that holds one graph, and the server that may run on it. Every command imports this: keep it light."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import platformdirs
import psutil

from llmkg.schema.errors import LlmkgError

USER = "neo4j"
DATABASE = "neo4j"
LOOPBACK = "127.0.0.1"


class Ports(NamedTuple):
    bolt: int
    http: int

    @property
    def bolt_url(self) -> str:
        return f"bolt://{LOOPBACK}:{self.bolt}"

    @property
    def browser_url(self) -> str:
        return f"http://{LOOPBACK}:{self.http}/browser/"


class Server(NamedTuple):
    process: psutil.Process
    ports: Ports


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def from_environment(cls) -> Self:
        return cls(Path(os.environ.get("LLMKG_HOME") or platformdirs.user_data_dir("llmkg")).expanduser().resolve())

    @property
    def neo4j(self) -> Path:
        """Neo4j's own home: its store, settings and logs."""
        return self.path / "neo4j"

    @property
    def password_file(self) -> Path:
        return self.neo4j / "password"

    @property
    def pid_file(self) -> Path:
        """Written once the server answers, and removed before it is stopped."""
        return self.neo4j / "server.pid"

    @property
    def log_file(self) -> Path:
        return self.neo4j / "server.log"

    @property
    def site(self) -> Path:
        """Neo4j serves its `browser` folder, which holds Browser's files and the page that hands over our queries."""
        return self.neo4j / "site"

    def free_megabytes(self) -> int:
        return psutil.disk_usage(str(self.neo4j)).free >> 20

    def password(self) -> str:
        try:
            return self.password_file.read_text().strip()
        except FileNotFoundError:
            raise LlmkgError(f"{self.password_file} is gone. Run `llmkg db reset-password`.") from None

    def marks(self, ports: Ports) -> list[str]:
        """The end of the server's command line, by which it is recognised."""
        return [f"-Dllmkg.ports={ports.bolt},{ports.http}", "org.neo4j.server.Neo4jCommunity", *self._arguments]

    @property
    def _arguments(self) -> list[str]:
        return ["--console-mode", f"--config-dir={self.neo4j / 'conf'}", f"--home-dir={self.neo4j}"]

    def ready_server(self) -> Server | None:
        try:
            return self._server(int(self.pid_file.read_text()))
        except (FileNotFoundError, ValueError):
            return None

    def any_server(self) -> Server | None:
        """Also finds a server that is still starting, or whose starter was killed."""
        return self.ready_server() or next(filter(None, map(self._server, psutil.pids())), None)

    def _server(self, pid: int) -> Server | None:
        # A pid alone proves nothing: after a crash or a reboot it may belong to any process.
        try:
            process = psutil.Process(pid)
            command = process.cmdline()
        except psutil.Error:
            return None
        if command[-3:] != self._arguments:
            return None
        return Server(process, Ports(*map(int, command[-5].partition("=")[2].split(","))))


def cache_folder() -> Path:
    """What all of a user's homes share, and may be deleted."""
    return Path(os.environ.get("LLMKG_CACHE") or platformdirs.user_cache_dir("llmkg")).expanduser().resolve()

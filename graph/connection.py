"""The way to the graph: the server in NEO4J_URI, or else the managed one, started at need."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit

from neo4j import GraphDatabase, ManagedTransaction, Session
from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError, ServiceUnavailable, SessionExpired

from llmkg.graph.server.home import DATABASE, USER, Home
from llmkg.schema.errors import LlmkgError
from llmkg.schema.vocabulary import FORMAT_VERSION

T = TypeVar("T")

_STORE_FAILURES = ("Neo.DatabaseError.Transaction.", "Neo.TransientError.General.DatabaseUnavailable")

# Otherwise Python prints the driver's warning about each retry, before our one line.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Address:
    uri: str
    user: str
    password: str = field(repr=False)
    database: str | None
    browser_url: str
    home: Home | None = None
    """Set for the managed server."""


class Graph:
    """A connection, in which every failure of the driver or server is a one-line LlmkgError."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.database = address.database
        self.browser_url = address.browser_url
        with self._explained():
            self.driver = GraphDatabase.driver(
                address.uri,
                auth=(address.user, address.password),
                notifications_min_severity="OFF",
                telemetry_disabled=True,
                connection_timeout=10,
                # A cluster may be electing a leader; the managed server does not come back by itself.
                max_transaction_retry_time=3 if address.home else 30,
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.driver.close()

    def read(self, query: str, /, **params: Any) -> list[dict[str, Any]]:
        return self.snapshot(lambda transaction: transaction.run(query, params).data())

    def snapshot(self, work: Callable[[ManagedTransaction], T]) -> T:
        """Run `work` in one read transaction, again if it fails for a passing reason."""
        with self.session() as session:
            return session.execute_read(work)

    def write(self, work: Callable[[ManagedTransaction], T]) -> T:
        """Run `work` in one write transaction, again if it fails for a passing reason such as a deadlock."""
        with self.session() as session:
            return session.execute_write(work)

    @contextmanager
    def session(self, **config: Any) -> Iterator[Session]:
        # Shared bookmarks make a read on any member of a cluster see our earlier writes.
        bookmarks = self.driver.execute_query_bookmark_manager
        with (
            self._explained(),
            self.driver.session(database=self.database, bookmark_manager=bookmarks, **config) as session,
        ):
            yield session

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (Neo4jError, DriverError) as error:
            raise LlmkgError(_explain(error, self.address)) from error


def connect() -> Graph:
    return connect_to(external_address() or managed_address(Home.from_environment()))


def connect_to(address: Address) -> Graph:
    graph = Graph(address)
    try:
        _check_format(graph)
    except LlmkgError:
        graph.driver.close()
        raise
    return graph


def external_address() -> Address | None:
    """The user's own server, if the environment names one."""
    uri = os.environ.get("NEO4J_URI")
    if not uri:
        return None
    try:
        parts = urlsplit(uri)
        is_plain_address = bool(parts.hostname) and parts.port != 0 and "@" not in uri
    except ValueError:
        is_plain_address = False
    if not is_plain_address:  # not echoed: it may hold a password
        raise LlmkgError("NEO4J_URI must look like neo4j://host:7687, with the password in NEO4J_PASSWORD.")
    host = f"[{parts.hostname}]" if ":" in str(parts.hostname) else parts.hostname
    return Address(
        uri,
        os.environ.get("NEO4J_USERNAME") or USER,
        os.environ.get("NEO4J_PASSWORD", ""),
        os.environ.get("NEO4J_DATABASE") or None,
        f"https://{host}:7473/browser/" if "+s" in parts.scheme else f"http://{host}:7474/browser/",
    )


def managed_address(home: Home) -> Address:
    server = home.ready_server()
    if server is None:
        from llmkg.graph.server.control import start  # slow to import, and seldom needed

        server = start(home)
    return Address(server.ports.bolt_url, USER, home.password(), DATABASE, server.ports.browser_url, home)


def _check_format(graph: Graph) -> None:
    # `run` is not retried, so a server that cannot be reached is reported at once.
    with graph.session(default_access_mode="READ") as session:
        formats = session.run("MATCH (state:GraphState {llmkg_id: 'graph'}) RETURN state.format").value()
    if newer := [stored for stored in formats if stored and stored > FORMAT_VERSION]:
        raise LlmkgError(
            f"This graph has format {newer[0]}, and this llmkg reads up to format {FORMAT_VERSION}. "
            "It was left untouched: upgrade llmkg."
        )


def _explain(error: Neo4jError | DriverError, address: Address) -> str:
    home = address.home
    if isinstance(error, AuthError) or getattr(error, "code", "").endswith("AuthenticationRateLimit"):
        if home:
            return f"Neo4j refused the password in {home.password_file}. Run `llmkg db reset-password`."
        return f"Neo4j at {address.uri} refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD."
    if isinstance(error, ConfigurationError):
        return f"NEO4J_URI cannot be used: {error}"
    if isinstance(error, ServiceUnavailable | SessionExpired):
        if home:
            return f"Neo4j stopped answering. Run the command again to restart it; its log is {home.log_file}."
        return f"Cannot reach Neo4j at {address.uri}. Start it, or unset NEO4J_URI to use the managed server."
    if home and getattr(error, "code", "").startswith(_STORE_FAILURES):
        return (
            f"Neo4j cannot write to {home.neo4j}, whose disk has {home.free_megabytes():,} MB "
            "free. Make room, run `llmkg db stop`, and repeat the command: what was stored before is safe."
        )
    message = error.message if isinstance(error, Neo4jError) else str(error)
    return f"Neo4j: {' '.join(message.split())}"

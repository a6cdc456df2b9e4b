"""One real Neo4j for the whole run, and a guard that keeps every test away from the user's own graph."""

import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from llmkg.cli.main import main
from llmkg.graph.connection import connect
from llmkg.graph.server import control
from llmkg.graph.server.home import Home

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory):
    """LLMKG_HOME for every test. LLMKG_TEST_HOME names one whose server is reused, emptied and left running."""
    reused = os.environ.get("LLMKG_TEST_HOME")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE"):
            patch.delenv(name, raising=False)
        patch.setenv("LLMKG_HOME", reused or str(tmp_path_factory.mktemp("home")))
        home = Home.from_environment()
        yield home
    if not reused:
        control.stop(home)


@pytest.fixture
def graph():
    """An emptied graph, which commands use too. Indexes and constraints stay from test to test."""
    with connect() as connection:
        connection.write(lambda transaction: transaction.run("MATCH (node) DETACH DELETE node").consume())
        yield connection


@pytest.fixture(scope="session")
def llmkg():
    """Runs the command line in this process: `llmkg("show", "Corvid")` gives click's Result."""

    def run(*arguments, **options):
        return CliRunner().invoke(main, list(map(str, arguments)), prog_name="llmkg", catch_exceptions=False, **options)

    return run


@pytest.fixture(scope="session")
def shared_data():
    """The real catalogues, papers and benchmarks, which are too large for the repository."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder

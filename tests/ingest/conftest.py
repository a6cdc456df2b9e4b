"""Live sources meet only a loopback server here, on a clock that skips their pauses."""

import json
import shutil
import socket

import pytest
from loopback import InstantClock, Server

from llmkg.ingest.live import http
from llmkg.ingest.live.addresses import CATALOGUES


@pytest.fixture(autouse=True)
def no_other_host(monkeypatch):
    resolve = socket.getaddrinfo

    def loopback_only(host, *arguments, **options):
        assert host == "127.0.0.1", f"a test tried to reach {host}"
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def clock(monkeypatch):
    instant = InstantClock()
    monkeypatch.setattr(http, "Clock", lambda: instant)
    return instant


@pytest.fixture
def server(clock):
    running = Server(clock)
    yield running
    running.close()


@pytest.fixture
def configure(server, graph, session_home, tmp_path, monkeypatch):
    """Points every address at the server, and gives a function that adds to the settings file."""
    shutil.rmtree(session_home.path / "downloads", ignore_errors=True)
    for name in ("SERPER_API_KEY", "HF_TOKEN", "LLMKG_CONTACT", "LLMKG_ARXIV_FEED_URL"):
        monkeypatch.delenv(name, raising=False)
    for name, path in {
        "ARXIV": "/api/query",
        "WIKIPEDIA": "/wp",
        "WIKIDATA": "/wd",
        "SERPER": "/search",
        "HUB": "",
    }.items():
        monkeypatch.setenv(f"LLMKG_{name}_URL", server.url + path)
    monkeypatch.setenv("LLMKG_SETTINGS", str(tmp_path / "settings.toml"))
    addresses = "".join(f'{name} = "{server.url}/{name}"\n' for name in [*CATALOGUES, "arxiv_feed"])

    def write(text=""):
        (tmp_path / "settings.toml").write_text(f"{text}\n[addresses]\n{addresses}")

    write()
    return write


@pytest.fixture
def listed(llmkg):
    """The rows of `sources list`, by URI."""
    return lambda: {row["uri"]: row for row in json.loads(llmkg("sources", "list", "--format", "json").stdout)}

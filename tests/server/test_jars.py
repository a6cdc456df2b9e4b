import hashlib
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from llmkg.graph.server.jars import Jar, install, pinned_jars
from llmkg.schema.errors import LlmkgError

CONTENT = os.urandom(1 << 20)
JAR = Jar("org.example:engine:1.0:linux", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        maven = self.server
        maven.paths.append(self.path)
        self.send_response(maven.status)
        self.send_header("Content-Length", str(len(maven.body)))
        self.end_headers()
        self.wfile.write(maven.body[: len(maven.body) // 2])
        maven.halfway.set()
        if maven.stalls:
            maven.finished.wait()
        else:
            self.wfile.write(maven.body[len(maven.body) // 2 :])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def maven(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths, server.status, server.body, server.stalls = [], 200, CONTENT, False
        server.halfway, server.finished = threading.Event(), threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("LLMKG_MAVEN_URL", f"http://reader:hunter2@127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("LLMKG_CACHE", str(tmp_path))
        yield server
        server.finished.set()
        server.shutdown()


def test_a_jar_is_downloaded_once(maven):
    folder = install([JAR])
    assert install([JAR]) == folder
    assert (folder / "engine-1.0-linux.jar").read_bytes() == CONTENT
    assert maven.paths == ["/org/example/engine/1.0/engine-1.0-linux.jar"]


def test_a_corrupt_jar_in_the_cache_is_replaced(maven):
    path = install([JAR]) / JAR.file_name
    path.write_bytes(bytes(len(CONTENT)))
    install([JAR])
    assert path.read_bytes() == CONTENT


def test_a_download_with_another_checksum_is_discarded(maven, tmp_path):
    maven.body = bytes(len(CONTENT))
    with pytest.raises(LlmkgError, match="does not match its pinned SHA-256"):
        install([JAR])
    assert not list(tmp_path.rglob("engine*"))


def test_a_failed_download_says_what_to_do_without_the_mirrors_password(maven):
    maven.status, maven.body = 404, b""
    with pytest.raises(LlmkgError, match=r"HTTP 404.*LLMKG_MAVEN_URL") as raised:
        install([JAR])
    assert "hunter2" not in str(raised.value)


def test_a_kill_during_the_first_download_leaves_no_jar_and_the_next_run_succeeds(maven, tmp_path):
    maven.stalls = True
    script = f"from llmkg.graph.server.jars import Jar, install; install([{JAR!r}])"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL) as process:
        assert maven.halfway.wait(120)
        process.kill()
    assert not list(tmp_path.rglob("*.jar"))
    maven.stalls = False
    assert [path.read_bytes() for path in install([JAR]).glob("engine*")] == [CONTENT]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_during_the_download(maven):
    path = install([JAR]) / JAR.file_name
    path.unlink()
    path.with_suffix(".jar.part").symlink_to("/dev/full")
    with pytest.raises(LlmkgError, match=r"No space left on device\. Free some space"):
        install([JAR])
    assert not path.exists()


def test_compose_runs_the_pinned_version_on_loopback_with_no_default_password():
    compose = (Path(__file__).parents[2] / "docker-compose.yml").read_text()
    (version,) = (
        jar.coordinate.split(":")[2] for jar in pinned_jars() if jar.coordinate.startswith("org.neo4j:neo4j:")
    )
    assert f"image: neo4j:{version}-community" in compose
    assert re.findall(r'- "(.*):\d+:\d+"', compose) == ["127.0.0.1"] * 2
    assert "${NEO4J_PASSWORD:?" in compose

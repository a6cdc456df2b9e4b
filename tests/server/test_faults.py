"""These stop, kill and replace a server, so they have one of their own."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from reports import catalogue, everything, load

from llmkg.graph.connection import connect
from llmkg.graph.server import control
from llmkg.graph.server.home import Home
from llmkg.graph.writer import Writer
from llmkg.schema.errors import LlmkgError

LLMKG = [sys.executable, "-c", "from llmkg.cli.main import main; main()"]
CORVID = catalogue("models.csv", ("Corvid-7B", ["Northwind Labs"], {"params": 7 * 10**9}))
HERON = catalogue("more.csv", ("Heron-3B", ["Tidewater AI"], {}))


@pytest.fixture(scope="module")
def home(tmp_path_factory, session_home):
    home = Home(tmp_path_factory.mktemp("a home, with ünusual name"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LLMKG_HOME", str(home.path))
        try:
            yield home
        finally:
            control.stop(home)


@pytest.fixture
def stored(home):
    with connect() as graph:
        load(graph, CORVID)
        return everything(graph)


def contents():
    with connect() as graph:
        return everything(graph)


def test_two_starts_at_once_give_one_server_and_a_stale_pid_is_left_alone(home, llmkg):
    control.stop(home)
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        home.pid_file.write_text(str(bystander.pid))
        assert "was not running" in llmkg("db", "stop").stderr
        home.pid_file.write_text(str(bystander.pid))
        starts = [subprocess.Popen([*LLMKG, "db", "start", "--format", "json"], stdout=subprocess.PIPE) for _ in "ab"]
        first, second = (json.loads(start.communicate()[0]) for start in starts)
        assert bystander.poll() is None
        bystander.kill()
    assert first == second
    assert first["pid"] == home.ready_server().process.pid


def test_a_server_whose_starter_was_killed_is_adopted(home):
    pid = control.start(home).process.pid
    home.pid_file.unlink()
    assert control.start(home).process.pid == pid


def test_a_taken_port(llmkg, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        result = llmkg("db", "start", "--bolt-port", port, env={"LLMKG_HOME": str(tmp_path)})
    assert result.exit_code == 1
    assert f"Port {port} is taken. Stop what listens there" in result.stderr


def test_a_server_killed_during_a_write_loses_only_that_write(home, stored):
    def write_then_kill(transaction):
        transaction.run("MATCH (entity:Entity) DETACH DELETE entity").consume()
        home.ready_server().process.kill()
        transaction.run("RETURN 1").consume()

    with connect() as graph, pytest.raises(LlmkgError, match="Run the command again to restart it"):
        graph.write(write_then_kill)
    assert contents() == stored


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs a limit on another process's files")
def test_a_disk_that_takes_no_more_loses_only_that_write(home, stored, llmkg):
    process = home.ready_server().process
    limits = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (1, limits[1]))
    with connect() as graph, pytest.raises(LlmkgError, match="Make room, run `llmkg db stop`"):
        Writer(graph).write([HERON])
    process.rlimit(psutil.RLIMIT_FSIZE, limits)
    assert llmkg("db", "stop").exit_code == 0
    assert contents() == stored


def test_a_start_on_a_full_disk_is_refused(llmkg, tmp_path, monkeypatch):
    monkeypatch.setattr(Home, "free_megabytes", lambda home: 0)
    assert "is full. Make room" in llmkg("db", "start", env={"LLMKG_HOME": str(tmp_path)}).stderr


def test_a_wrong_password_is_cured_by_a_reset_that_keeps_the_graph(home, stored, llmkg):
    home.password_file.write_text("not the password")
    assert "Run `llmkg db reset-password`" in llmkg("query", "countries").stderr
    assert llmkg("db", "reset-password").exit_code == 0
    assert contents() == stored


def test_backup_and_restore_keep_corrections_and_vectors_and_never_overwrite_unasked(home, stored, llmkg, tmp_path):
    assert llmkg("fix", "assert", "Corvid-7B", "used_for", "translation").exit_code == 0
    vectors = "MATCH (entity:Entity) RETURN entity.embedding AS vector ORDER BY entity.name"
    with connect() as graph:
        graph.write(lambda tx: tx.run("MATCH (entity:Entity) SET entity.embedding = [rand(), rand()]").consume())
        saved = everything(graph), graph.read(vectors), llmkg("fix", "list").stdout
    ports, dump = home.ready_server().ports, tmp_path / 'my "graph".dump'
    assert llmkg("db", "backup", dump).exit_code == 0
    assert list(tmp_path.iterdir()) == [dump]
    assert llmkg("db", "backup", dump).exit_code == 2

    with connect() as graph:
        load(graph, HERON)
        changed = everything(graph)
    assert "Add --force" in llmkg("db", "restore", dump).stderr
    cut_off = tmp_path / "cut-off.dump"
    cut_off.write_bytes(dump.read_bytes()[: dump.stat().st_size // 2])
    assert "the graph is untouched" in llmkg("db", "restore", cut_off, "--force").stderr
    assert contents() == changed

    assert llmkg("db", "restore", dump, "--force").exit_code == 0
    assert home.ready_server().ports == ports
    with connect() as graph:
        assert (everything(graph), graph.read(vectors), llmkg("fix", "list").stdout) == saved


def test_a_backup_in_format_1_opens_whole_and_takes_new_writes(home, llmkg):
    """The fixture stands for what users have stored: never make it again."""

    def statements(export):
        return {
            (entity["name"], fact["predicate"], fact["value"], fact["status"], evidence["source"], evidence["quote"])
            for entity in map(json.loads, export.splitlines())
            for fact in entity["facts"]
            for evidence in fact["evidence"]
        }

    fixture = Path(__file__).with_name("format1")
    expected = statements((fixture / "export.jsonl").read_text())
    assert llmkg("db", "restore", fixture / "graph.dump", "--force").exit_code == 0
    assert statements(llmkg("export").stdout) == expected
    assert "merge Raven into Wren" in llmkg("fix", "list").stdout
    assert "Corvid-7B" in llmkg("similar", "Corvid").stdout
    with connect() as graph:
        load(graph, HERON)
        Writer(graph).remove(HERON.document.uri)
    assert statements(llmkg("export").stdout) == expected


def test_backup_refuses_to_stand_in_for_another_server(llmkg, tmp_path):
    result = llmkg("db", "backup", tmp_path / "graph.dump", env={"NEO4J_URI": "bolt://127.0.0.1:1"})
    assert result.exit_code == 2
    assert "own backup tools" in result.stderr

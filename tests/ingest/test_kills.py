"""A real process is killed at a random moment; running it again gives the graph of a clean run.

LLMKG_KILLS sets how many kills of each command to try.
"""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from reports import empty, everything
from services import arxiv_api, paper

from llmkg.graph.connection import connect

KILLS = int(os.environ.get("LLMKG_KILLS", "2"))
# The real command line, with a transaction for each source so that more moments differ, and no pauses.
PROGRAM = """
import sys
sys.path.insert(0, sys.argv.pop(1))
from loopback import InstantClock
from llmkg.cli.main import main
from llmkg.ingest import pipeline
from llmkg.ingest.live import http
pipeline._SOURCES_A_TRANSACTION, http.Clock = 1, InstantClock
print("ready", flush=True)
main()
"""
MAKERS = ["Northwind Labs", "Tidewater AI", "Gale Research"]


def start(*arguments):
    command = [sys.executable, "-c", PROGRAM, Path(__file__).parents[1], *arguments]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert process.stdout.readline() == "ready\n"
    return process


def finish(process):
    _, errors = process.communicate(timeout=300)
    return process.returncode, errors


def state(graph):
    embedded = graph.read(
        "MATCH (entity:Entity) RETURN entity.llmkg_id, size(entity.embedding) ORDER BY entity.llmkg_id"
    )
    return everything(graph), embedded, graph.read("MATCH (source:Source) RETURN source.uri ORDER BY source.uri")


def wait_for_a_source(graph, process):
    while process.poll() is None and not graph.read("MATCH (source:Source) RETURN source.uri LIMIT 1"):
        time.sleep(0.01)


@pytest.fixture
def folder(tmp_path):
    files = tmp_path / "files"
    files.mkdir()
    for number in range(6):
        rows = "".join(
            f"Corvid {n}-7B,{MAKERS[(n + number) % 3]},7B,Heron {n % 4}\n" for n in range(number * 20, number * 20 + 40)
        )
        (files / f"{number}.csv").write_text(f"Model,Organization,Parameters,Base model\n{rows}")
        (files / f"{number}.txt").write_text(f"Wren-{number + 1}B was developed by {MAKERS[number % 3]}.")
    return files


@pytest.mark.parametrize("command", ["ingest", "update", "embed"])
def test_kill_9_loses_and_duplicates_nothing(graph, llmkg, configure, server, session_home, folder, command):
    configure('sources = ["catalogues", "arxiv"]\n[catalogues]\nnames = ["epoch"]\n[arxiv]\nabstracts_only = true')
    abstracts = [paper(n, abstract=f"Lark-{n}B was developed by {MAKERS[n % 3]}.") for n in range(1, 13)]
    epoch = "Model,Domain,Organization,Publication date,Parameters,Confidence\nCorvid,Language,Northwind Labs,,7e9,\n"
    server.routes |= {"/api/query": arxiv_api(abstracts), "/epoch": epoch}
    arguments = ["ingest", "files", folder] if command == "ingest" else [command]

    def reset():
        empty(graph)
        shutil.rmtree(session_home.path / "downloads", ignore_errors=True)
        if command == "embed":
            llmkg("ingest", "files", folder)

    reset()
    assert llmkg(*arguments).exit_code == 0  # also warms the server, so that the next run's length is typical
    clean = state(graph)
    reset()
    process, started = start(*arguments), time.monotonic()
    assert finish(process)[0] == 0
    length, rng, killed = time.monotonic() - started, random.Random(7), 0
    while killed < KILLS:
        reset()
        process = start(*arguments)
        time.sleep(rng.uniform(0, length))
        process.kill()
        if finish(process)[0] == -signal.SIGKILL:
            killed += 1
        else:
            length *= 0.9
        assert llmkg(*arguments).exit_code == 0
        assert state(graph) == clean


def test_ctrl_c_ends_quietly_and_a_rerun_completes(graph, llmkg, folder):
    llmkg("ingest", "files", folder)
    clean = state(graph)
    empty(graph)
    process = start("ingest", "files", folder)
    wait_for_a_source(graph, process)
    process.send_signal(signal.SIGINT)
    status, errors = finish(process)
    assert (status, "Aborted!" in errors, "Traceback" in errors) == (1, True, False), errors
    llmkg("ingest", "files", folder)
    assert state(graph) == clean


def test_kill_9_of_neo4j_during_a_write(graph, llmkg, session_home, folder):
    llmkg("ingest", "files", folder)
    clean = state(graph)
    empty(graph)
    process = start("ingest", "files", folder)
    wait_for_a_source(graph, process)
    session_home.any_server().process.kill()
    status, errors = finish(process)
    assert status == 1
    assert "Run the command again" in errors.splitlines()[-1]
    assert llmkg("ingest", "files", folder).exit_code == 0
    with connect() as restarted:
        assert state(restarted) == clean

import os
import shutil
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from subprocess import DEVNULL, Popen

import psutil
import pytest
from distributed import Client
from documents.pdfs import column, draw

from llmkg.ingest import worker_process
from llmkg.ingest.documents.read import read_document
from llmkg.ingest.jobs import run_job
from llmkg.ingest.workers import ExtractionOptions, Job, extract_all
from llmkg.ml.model_files import SHIPPED
from llmkg.schema.errors import LlmkgError, SourceError
from llmkg.schema.values import Failure, Report


def pdf_job(number):
    pages = [
        column([f"Corvid-{number}B was developed by Northwind Labs.", f"This is page {page}."]) for page in range(9)
    ]
    return Job(f"{number}.pdf", draw(*pages), uri=f"file:///{number}.pdf")


def troubled_job(name, *call):
    """A PDF that makes this call in the worker that receives it, as a fault in PDFium would."""

    class Trouble(bytes):
        def __reduce__(self):
            return call

    return Job(name, Trouble(b"%PDF-1.7"))


def workers_alive():
    children = (child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE)
    return [child for child in children if worker_process.__name__ in child.cmdline()]


def test_one_worker_and_four_give_the_same_reports_in_order():
    jobs = [pdf_job(number) for number in range(1, 9)]
    alone = list(extract_all(jobs, ExtractionOptions(workers=1)))
    assert [report.document.uri for report in alone if report.claims] == [job.uri for job in jobs]
    assert list(extract_all(jobs, ExtractionOptions(workers=4))) == alone
    assert not workers_alive()


def test_threads_may_read_pdfs_at_once():
    def text(job):
        return read_document(job.name, job.data, job.uri, 0.0).text

    jobs = [pdf_job(number) for number in range(8)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(text, jobs)) == list(map(text, jobs))


def test_a_crash_a_hang_or_a_bad_file_costs_that_file_only():
    jobs = [
        troubled_job("crash.pdf", os._exit, (139,)),
        troubled_job("hang.pdf", time.sleep, (600,)),
        Job("cut.pdf", pdf_job(1).data[:500]),
        pdf_job(7),
    ]
    crash, hang, cut, good = extract_all(jobs, ExtractionOptions(workers=1, max_seconds=5))
    assert (crash.source, hang.source, cut.source) == ("crash.pdf", "hang.pdf", "cut.pdf")
    assert "crashed" in crash.cause and "more than 5 seconds" in hang.cause and "cut off" in cut.cause
    assert good == run_job(jobs[-1], None)
    assert not workers_alive()


def test_a_worker_past_its_memory_is_stopped(monkeypatch):
    monkeypatch.setattr(worker_process, "MAX_MEMORY_BYTES", 1_000_000)
    (outcome,) = extract_all([troubled_job("big.pdf", time.sleep, (600,))], ExtractionOptions(workers=1))
    assert "memory" in outcome.cause


def test_small_texts_start_no_worker_and_other_outcomes_pass_through():
    failure = Failure("gone.pdf", "not found")
    outcomes = extract_all([Job("a.txt", b"Hello there.", overrides={"title": "A"}), failure], ExtractionOptions())
    assert next(outcomes).document.title == "A"
    assert not workers_alive()
    assert list(outcomes) == [failure]


def test_jobs_are_drawn_a_bounded_way_ahead_and_stopping_ends_the_workers():
    job, drawn = pdf_job(7), count()
    outcomes = extract_all((job for _ in drawn), ExtractionOptions(workers=1))
    assert all(isinstance(outcome, Report) for outcome in islice(outcomes, 3))
    outcomes.close()
    assert next(drawn) < 100
    assert not workers_alive()


def test_what_a_source_gave_before_it_broke_off_still_counts():
    def jobs():
        yield pdf_job(7)
        raise SourceError("the service went away")

    outcomes = extract_all(jobs(), ExtractionOptions(workers=1))
    assert isinstance(next(outcomes), Report)
    with pytest.raises(SourceError):
        next(outcomes)


def test_missing_weights_stop_the_run(tmp_path):
    with pytest.raises(LlmkgError, match="no usable model"):
        list(extract_all([pdf_job(7)], ExtractionOptions(workers=1, model_dir=tmp_path)))


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two worker processes on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", str(tmp_path)]
    processes = [
        Popen([sys.executable, "-m", "dask", *command, *local], stdout=DEVNULL, stderr=DEVNULL, cwd=tmp_path)
        for command in (["scheduler", "--port", str(port)], worker, worker)
    ]
    try:
        with Client(address, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_dask_cluster_gives_the_local_result_though_a_worker_is_killed(cluster, tmp_path):
    address, workers = cluster
    weights = shutil.copytree(SHIPPED, tmp_path / "weights")
    jobs = [pdf_job(number) for number in range(1, 13)]

    def interrupted():
        shutil.rmtree(weights)  # the workers must have been sent their own copy
        yield from jobs[:8]
        while not psutil.Process(workers[0].pid).children():  # until it has a job in hand
            time.sleep(0.02)
        workers[0].kill()
        yield from jobs[8:]

    outcomes = list(extract_all(interrupted(), ExtractionOptions(cluster=address, model_dir=weights)))
    assert outcomes == [run_job(job, None) for job in jobs]


def test_an_absent_scheduler_is_one_clear_error(monkeypatch):
    monkeypatch.setattr("llmkg.ingest.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(LlmkgError, match="no Dask scheduler answers"):
            list(extract_all([], ExtractionOptions(cluster=f"tcp://127.0.0.1:{reserved.getsockname()[1]}")))

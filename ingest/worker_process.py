"""A child process that runs jobs, so that a document which crashes or hangs it costs that document only.

`subprocess` rather than `multiprocessing`: a pool there dies with any one of its workers, and Dask's workers,
being daemons, may not start one.
"""

import faulthandler
import os
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import LifoQueue

import psutil

from llmkg.ingest.jobs import Job, run_job
from llmkg.schema.errors import LlmkgError
from llmkg.schema.values import Document, Failure, Report

MAX_SECONDS = 300.0
MAX_MEMORY_BYTES = 2_000_000_000
_WATCH_SECONDS = 0.25
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
_EMPTY = Document("", "text")

_Process = subprocess.Popen[bytes]
_Reply = Report | Failure | LlmkgError | None


class WorkerPool:
    """Up to `size` processes, each started when first needed. `run` blocks, and may be called from many threads."""

    def __init__(self, size: int, model_dir: Path | None, max_seconds: float) -> None:
        self._workers = [_Worker(model_dir, max_seconds) for _ in range(size)]
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def run(self, job: Job) -> Report | Failure:
        worker = self._idle.get()
        try:
            return worker.run(job)
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()


class _Worker:
    def __init__(self, model_dir: Path | None, max_seconds: float) -> None:
        self._model_dir, self._max_seconds = model_dir, max_seconds
        self._process: _Process | None = None
        self._is_closed = False
        self._lock = threading.Lock()

    def run(self, job: Job) -> Report | Failure:
        with self._lock:
            if self._is_closed:
                return Failure(job.name, "the run was stopped")
            is_new = self._process is None or self._process.poll() is not None
            if is_new or self._process is None:
                self._stop()
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__],  # -P keeps the user's folder off the import path
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | _ONE_THREAD,
                    start_new_session=True,  # Ctrl-C is the parent's to handle
                )
            process = self._process
        # An empty document loads the weights, so that this is not charged to the first real one.
        if is_new and isinstance(loaded := self._run(process, Job(job.name, document=_EMPTY), MAX_SECONDS), Failure):
            return loaded
        return self._run(process, job, self._max_seconds)

    def _run(self, process: _Process, job: Job, seconds: float) -> Report | Failure:
        reply: Future[_Reply] = Future()
        threading.Thread(target=lambda: reply.set_result(self._ask(process, job, seconds)), daemon=True).start()
        if excess := self._watch(process, reply, seconds):
            process.kill()
        outcome = reply.result()
        if isinstance(outcome, LlmkgError):
            raise outcome
        if outcome is None or excess:
            with self._lock:
                self._stop()
        return outcome or Failure(job.name, excess or f"it crashed the reader (exit status {process.returncode})")

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._stop()

    def _ask(self, process: _Process, job: Job, seconds: float) -> _Reply:
        assert process.stdin and process.stdout
        try:
            pickle.dump((job, self._model_dir, seconds), process.stdin)
            process.stdin.flush()
            outcome: Report | Failure | LlmkgError = pickle.load(process.stdout)  # from our own child, never a file
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            return None
        return outcome

    def _watch(self, process: _Process, reply: Future[_Reply], seconds: float) -> str:
        """Wait for the reply, or name the limit that the process has passed."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with suppress(TimeoutError):
                reply.result(_WATCH_SECONDS)
                return ""
            with suppress(psutil.NoSuchProcess):
                if psutil.Process(process.pid).memory_info().rss > MAX_MEMORY_BYTES:
                    return f"reading it took more than {MAX_MEMORY_BYTES / 1e9:g} GB of memory"
        return f"reading it took more than {seconds:g} seconds"

    def _stop(self) -> None:
        if self._process:
            with suppress(BrokenPipeError), self._process:  # leaving closes its pipes and reaps it
                self._process.kill()
            self._process = None


def _serve() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a library prints must not end up in a reply
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # the parent has gone
        while True:
            job, model_dir, max_seconds = pickle.load(sys.stdin.buffer)
            # If the parent is killed while this hangs, nobody else is left to end it.
            faulthandler.dump_traceback_later(2 * max_seconds, exit=True)
            outcome: Report | Failure | LlmkgError
            try:
                outcome = run_job(job, model_dir)
            except LlmkgError as error:
                outcome = error
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(outcome, replies)
            replies.flush()
    os._exit(0)


if __name__ == "__main__":
    _serve()

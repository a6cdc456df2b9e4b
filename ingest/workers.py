"""Extract many documents at once, on this machine's cores or on a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from llmkg.ingest.documents.read import is_pdf
from llmkg.ingest.jobs import Job, run_job
from llmkg.ingest.worker_process import MAX_SECONDS, WorkerPool
from llmkg.schema.errors import LlmkgError, SourceError
from llmkg.schema.values import Failure, Report

__all__ = ["ExtractionOptions", "Job", "extract_all"]

_JOBS_AHEAD_PER_WORKER = 64  # enough short texts to keep a worker busy while the caller writes a batch
_BYTES_AHEAD_PER_WORKER = 16_000_000
_BYTES_WITHOUT_WORKERS = 30_000  # about what can be read in the time that a worker takes to start


@dataclass(frozen=True, slots=True)
class ExtractionOptions:
    workers: int | None = None
    """Local processes; by default, one for each core that this process may use."""
    model_dir: Path | None = None
    cluster: str | None = None
    """The address of a Dask scheduler, whose workers then take the place of local ones."""
    max_seconds: float = MAX_SECONDS
    """For one document."""


class Pending(Protocol):
    def done(self) -> bool: ...

    def result(self) -> Report | Failure: ...


class Runner(NamedTuple):
    submit: Callable[[Job], Pending]
    workers: int


def extract_all(jobs: Iterable[Job | Report | Failure], options: ExtractionOptions) -> Iterator[Report | Failure]:
    """One outcome for each job, in order; a Report or Failure among the jobs passes through.

    Jobs are drawn only a bounded way ahead, so downloads overlap with extraction and memory stays flat.
    """
    with _runner(options) as runner:
        queue: deque[tuple[Pending, int]] = deque()
        queued_bytes = 0

        def is_full() -> bool:
            is_heavy = queued_bytes > _BYTES_AHEAD_PER_WORKER * runner.workers and len(queue) > 2 * runner.workers
            return is_heavy or len(queue) > _JOBS_AHEAD_PER_WORKER * runner.workers

        try:
            for job in jobs:
                queue.append((runner.submit(job), job.size) if isinstance(job, Job) else (_finished(job), 0))
                queued_bytes += queue[-1][1]
                while queue and (queue[0][0].done() or is_full()):
                    pending, size = queue.popleft()
                    queued_bytes -= size
                    yield pending.result()
        except SourceError:  # the source broke off; what it had already given still counts
            yield from (pending.result() for pending, _ in queue)
            raise
        yield from (queue.popleft()[0].result() for _ in range(len(queue)))


def _finished(outcome: Report | Failure) -> Pending:
    future: Future[Report | Failure] = Future()
    future.set_result(outcome)
    return future


def _runner(options: ExtractionOptions) -> AbstractContextManager[Runner]:
    return _cluster_runner(options.cluster, options) if options.cluster else _local_runner(options)


@contextmanager
def _cluster_runner(address: str, options: ExtractionOptions) -> Iterator[Runner]:
    try:
        from llmkg.ingest.cluster import connect_cluster
    except ModuleNotFoundError as error:
        raise LlmkgError("--cluster needs Dask: pip install 'llmkg[cluster]'") from error
    with connect_cluster(address, options.model_dir, options.max_seconds) as cluster:
        yield Runner(cluster.submit, cluster.threads)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _local_runner(options: ExtractionOptions) -> Iterator[Runner]:
    workers = options.workers or _usable_cores()
    pool = WorkerPool(workers, options.model_dir, options.max_seconds)
    threads = ThreadPoolExecutor(workers)
    seen_bytes = 0

    def submit(job: Job) -> Pending:
        nonlocal seen_bytes
        seen_bytes += job.size
        if seen_bytes <= _BYTES_WITHOUT_WORKERS and not is_pdf(job.data or b""):
            return _finished(run_job(job, options.model_dir))
        return threads.submit(pool.run, job)

    try:
        yield Runner(submit, workers)
    finally:
        pool.close()
        threads.shutdown(cancel_futures=True)

"""Jobs on a Dask cluster. Documents and weights travel over its connections, so no file system is shared."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed.client import FutureCancelledError

from llmkg.ingest.jobs import Job
from llmkg.ingest.worker_process import WorkerPool
from llmkg.schema.errors import LlmkgError
from llmkg.schema.values import Failure, Report

_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 60


class _Extraction(WorkerPlugin):
    """Gives each Dask worker, also one that joins later, the weights and its own pool of isolated processes."""

    def __init__(self, weights: dict[str, bytes] | None, max_seconds: float) -> None:
        self._weights, self._max_seconds = weights, max_seconds

    def setup(self, worker: Any) -> None:
        self._folder = TemporaryDirectory(dir=worker.local_directory)
        for name, content in (self._weights or {}).items():
            Path(self._folder.name, name).write_bytes(content)
        model_dir = None if self._weights is None else Path(self._folder.name)
        self.pool = WorkerPool(worker.state.nthreads, model_dir, self._max_seconds)

    def teardown(self, worker: Any) -> None:
        self.pool.close()
        self._folder.cleanup()


def _run_on_worker(plugin: str, job: Job) -> Report | Failure:
    extraction = get_worker().plugins[plugin]
    assert isinstance(extraction, _Extraction)
    return extraction.pool.run(job)


@dataclass(frozen=True)
class _Task:
    name: str
    future: Any

    def done(self) -> bool:
        return bool(self.future.done())

    def result(self) -> Report | Failure:
        try:
            outcome: Report | Failure = self.future.result()
        except KilledWorker:
            return Failure(self.name, "every Dask worker that took it died")
        except FutureCancelledError as error:
            raise LlmkgError("lost the Dask scheduler; run the command again to go on") from error
        return outcome


@dataclass(frozen=True)
class Cluster:
    client: Any
    plugin: str
    threads: int

    def submit(self, job: Job) -> _Task:
        # Not scattered: the scheduler keeps the job, and so can hand it on when its worker dies.
        return _Task(job.name, self.client.submit(_run_on_worker, self.plugin, job, pure=False))


@contextmanager
def connect_cluster(address: str, model_dir: Path | None, max_seconds: float) -> Iterator[Cluster]:
    weights = {file.name: file.read_bytes() for file in model_dir.glob("*") if file.is_file()} if model_dir else None
    client: Any  # Dask annotates only some of its methods
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise LlmkgError(f"no Dask scheduler answers at {address}; start one with `dask scheduler`") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError as error:
            raise LlmkgError(f"the Dask scheduler has no workers; start some with `dask worker {address}`") from error
        plugin = f"llmkg-{uuid.uuid4().hex}"
        client.register_plugin(_Extraction(weights, max_seconds), name=plugin)
        try:
            yield Cluster(client, plugin, sum(client.nthreads().values()))
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.unregister_worker_plugin(plugin)

"""Run jobs on a Dask cluster."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future

from distmem._version import __version__
from distmem.errors import WorkerError
from distmem.runtime.base_executor import Executor, Job, Output

CONNECT_TIMEOUT_SECONDS = 10
NO_WORKERS_TIMEOUT_SECONDS = 60

_job_lock = threading.Lock()  # one job per process at a time: the parser and its caches are not thread-safe


class DaskExecutor(Executor):
    """An executor that uses all the workers of a Dask scheduler.

    Args:
        address: The scheduler's address.

    Raises:
        WorkerError: Dask is not installed, or the scheduler cannot be reached.
    """

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client  # defers dask, which is optional
        except ImportError:
            raise WorkerError(
                '`scheduler` needs Dask. Install distmem with its extra: pip install ".[cluster]"'
            ) from None
        super().__init__(worker_count=1)
        self._address = address
        self._workers_seen_time = time.monotonic()
        try:
            self._client = Client(address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise WorkerError(
                f"Cannot reach a Dask scheduler at {address}: {error}. Start one with `dask scheduler`, "
                "and pass the address that it prints."
            ) from None
        self._client_executor = self._client.get_executor(pure=False)

    def map(self, function: Callable[..., Output], jobs: Iterable[Job]) -> Iterator[Output]:
        """Compute `function(*job)` for each job on the cluster.

        Args:
            function: A function that the workers can import or unpickle.
            jobs: Its argument tuples.

        Yields:
            The outputs, in the order of `jobs`.

        Raises:
            WorkerError: The workers are missing, terminate repeatedly or lack distmem, or the connection is lost.
        """
        from distributed import KilledWorker  # defers dask

        self._check_workers()
        try:
            yield from self._map_on_workers(function, iter(jobs))
        except KilledWorker:  # Dask has tried the job on several workers by now
            raise WorkerError(
                "Dask workers terminated repeatedly on the same job. Increase the worker memory limit."
            ) from None
        except ModuleNotFoundError as error:
            raise WorkerError(f"A Dask worker cannot import {error.name}. Install distmem on every worker.") from None
        except CancelledError:
            raise self._make_disconnection_error() from None

    def close(self) -> None:
        """Disconnect from the scheduler."""
        self._client.close()

    def _submit_job(self, function: Callable[..., Output], job: Job) -> Future[Output]:
        """Schedule `function(*job)` on the cluster."""
        if self._client.status != "running":
            raise self._make_disconnection_error()
        return self._client_executor.submit(_OpaqueTask(function, job))

    def _check_workers(self) -> None:
        """Update the worker count, and time out without workers, since Dask would wait indefinitely."""
        worker_count = self._count_workers()
        self._worker_count = max(1, worker_count)
        if worker_count:
            self._workers_seen_time = time.monotonic()
        elif time.monotonic() - self._workers_seen_time > NO_WORKERS_TIMEOUT_SECONDS:
            raise WorkerError(f"The scheduler has no workers. Start some with: dask worker {self._address}")

    def _count_workers(self) -> int:
        """Ask the scheduler how many workers it has."""
        if self._client.status != "running":
            raise self._make_disconnection_error()
        try:
            return len(self._client.nthreads())
        except (OSError, RuntimeError):
            raise self._make_disconnection_error() from None

    def _make_disconnection_error(self) -> WorkerError:
        """Make the error for a scheduler that no longer answers."""
        return WorkerError(f"Lost the connection to the Dask scheduler at {self._address}.")


class _OpaqueTask:
    """A call that hides its arguments from Dask, which would traverse a shard's many small objects."""

    def __init__(self, function: Callable[..., object], job: Job) -> None:
        self._function = function
        self._job = job
        self._client_version = __version__
        self.__name__ = function.__name__

    def __call__(self) -> object:
        if self._client_version != __version__:
            raise WorkerError(
                f"A Dask worker has distmem {__version__}, and this is {self._client_version}. "
                "Install the same version on every worker."
            )
        with _job_lock:
            return self._function(*self._job)

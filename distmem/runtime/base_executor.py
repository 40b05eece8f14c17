"""Define what the local and the Dask executor share: an ordered map with bounded read-ahead and retries."""

import logging
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from itertools import islice
from typing import Any, Self, TypeVar

from distmem.errors import WorkerError

Output = TypeVar("Output")
Job = tuple[Any, ...]

_MAX_ATTEMPTS = 3
_PENDING_JOBS_PER_WORKER = 3
_HEALTH_CHECK_INTERVAL_SECONDS = 2

logger = logging.getLogger(__name__)


class Executor(ABC):
    """A context manager that runs a function over a stream of jobs.

    Args:
        worker_count: The number of workers, which bounds how many jobs are read ahead.
    """

    def __init__(self, worker_count: int) -> None:
        self._worker_count = worker_count

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def map(self, function: Callable[..., Output], jobs: Iterable[Job]) -> Iterator[Output]:
        """Compute `function(*job)` for each job.

        Args:
            function: A picklable function.
            jobs: Its argument tuples. Only a few are read ahead, so memory stays bounded.

        Returns:
            The outputs, in the order of `jobs`.

        Raises:
            WorkerError: The workers terminate repeatedly on one job, or cannot be reached.
        """

    @abstractmethod
    def close(self) -> None:
        """Release the workers."""

    @abstractmethod
    def _submit_job(self, function: Callable[..., Output], job: Job) -> Future[Output]:
        """Schedule `function(*job)` on a worker."""

    @abstractmethod
    def _check_workers(self) -> None:
        """Raise `WorkerError` if a pending job can never finish."""

    def _map_on_workers(self, function: Callable[..., Output], jobs: Iterator[Job]) -> Iterator[Output]:
        """Yield the outputs in order, keeping a bounded number of jobs pending."""
        pending: deque[tuple[Job, Future[Output]]] = deque()
        while True:
            capacity = _PENDING_JOBS_PER_WORKER * self._worker_count + 1
            for job in islice(jobs, max(0, capacity - len(pending))):
                pending.append((job, self._submit_job(function, job)))
            if not pending:
                return
            yield self._wait_for_output(function, *pending.popleft())

    def _wait_for_output(self, function: Callable[..., Output], job: Job, future: Future[Output]) -> Output:
        """Return the output of a submitted job, and submit it again if its worker terminates."""
        attempt = 1
        while True:
            while wait([future], _HEALTH_CHECK_INTERVAL_SECONDS).not_done:
                self._check_workers()
            error = future.exception()
            if not isinstance(error, BrokenExecutor):
                return future.result()
            if attempt == _MAX_ATTEMPTS:
                raise WorkerError(
                    f"A worker process died {_MAX_ATTEMPTS} times on the same job, most likely for lack of memory. "
                    "Try again with fewer `workers`."
                ) from error
            logger.warning("A worker process died. Its job is being run again.")
            attempt += 1
            future = self._submit_job(function, job)

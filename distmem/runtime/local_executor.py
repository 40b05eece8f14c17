"""Run jobs on this machine's cores."""

import multiprocessing
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain, islice

from distmem.runtime.base_executor import Executor, Job, Output
from distmem.runtime.process_pool import ProcessPool
from distmem.runtime.resources import get_core_count
from distmem.runtime.validation import check_positive_integer


class LocalExecutor(Executor):
    """An executor whose processes start only when there is more than one worker and more than one job.

    Args:
        worker_count: The number of processes. The default is one per core.

    Raises:
        DistmemError: `worker_count` is not a positive integer.
    """

    def __init__(self, worker_count: int | None = None) -> None:
        check_positive_integer("workers", worker_count)
        if multiprocessing.current_process().daemon:  # such as a worker of multiprocessing.Pool: it may start none
            worker_count = 1
        super().__init__(worker_count or get_core_count())
        self._pool: ProcessPool | None = None

    def map(self, function: Callable[..., Output], jobs: Iterable[Job]) -> Iterator[Output]:
        """Compute `function(*job)` for each job, in this process if there is only one job or one worker.

        Args:
            function: A picklable function.
            jobs: Its argument tuples.

        Returns:
            The outputs, in the order of `jobs`.

        Raises:
            WorkerError: Processes terminate repeatedly on one job.
        """
        remaining_jobs = iter(jobs)
        first_jobs = list(islice(remaining_jobs, self._worker_count))
        all_jobs = chain(first_jobs, remaining_jobs)
        if len(first_jobs) <= 1:
            return (function(*job) for job in all_jobs)
        return self._map_on_workers(function, all_jobs)

    def close(self) -> None:
        """Stop the processes."""
        if self._pool is not None:
            self._pool.close()
            self._pool = None

    def _submit_job(self, function: Callable[..., Output], job: Job) -> Future[Output]:
        """Schedule `function(*job)`, and start the pool on the first call."""
        if self._pool is None:
            self._pool = ProcessPool(self._worker_count)
        return self._pool.submit(function, *job)

    def _check_workers(self) -> None:
        """Do nothing, since a local job always finishes or fails."""

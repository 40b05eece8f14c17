"""Choose between local processes and a Dask cluster."""

from distmem.runtime.base_executor import Executor
from distmem.runtime.dask_executor import DaskExecutor
from distmem.runtime.local_executor import LocalExecutor

_MIN_PARALLEL_TOKENS = 2_000_000  # a pass over a smaller stored parse ends before processes could start


def create_executor(worker_count: int | None, scheduler: str | None, stored_tokens: int | None = None) -> Executor:
    """Create the executor for a pass over a corpus.

    Args:
        worker_count: The number of local processes, or None for the default.
        scheduler: The address of a Dask scheduler, or None to run locally.
        stored_tokens: The size of the corpus, if it is parsed already. By default, a small one uses no processes.

    Returns:
        An executor, to be used as a context manager.

    Raises:
        DistmemError: `worker_count` is invalid, or the scheduler cannot be used.
    """
    if scheduler is not None:
        return DaskExecutor(scheduler)
    if worker_count is None and stored_tokens is not None and stored_tokens < _MIN_PARALLEL_TOKENS:
        return LocalExecutor(1)
    return LocalExecutor(worker_count)

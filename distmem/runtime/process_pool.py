"""Run calls in a pool of loky processes, each with its own pipe.

loky's executor sends all results through one pipe, and blocks indefinitely if a worker is killed in the middle of one.
A pipe with a single writer reports end of file instead.
"""

import gc
import multiprocessing.resource_tracker
import os
import pickle
import signal
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import TypeVar, cast

import cloudpickle
import loky.backend.resource_tracker
import psutil

Output = TypeVar("Output")

_WORKER_ENVIRONMENT = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_GC_THRESHOLD = 1_000_000  # imports and the parser's caches make many objects that are never garbage
_PARENT_POLL_SECONDS = 0.2


class ProcessPool:
    """Worker processes, each driven by one thread. A loky process needs neither `fork` nor a main guard.

    Args:
        size: The maximum number of processes. Each starts when it is first needed.
    """

    def __init__(self, size: int) -> None:
        self._threads = ThreadPoolExecutor(size, initializer=_block_interrupts)
        self._workers: dict[int, tuple[BaseProcess, Connection]] = {}  # by thread id
        self._lock = threading.Lock()
        self._is_closed = False

    def submit(self, function: Callable[..., Output], *arguments: object) -> Future[Output]:
        """Schedule `function(*arguments)`.

        Args:
            function: A function that cloudpickle can serialise.
            *arguments: Its arguments.

        Returns:
            A future, which fails with `BrokenExecutor` if its process terminates.
        """
        request = cloudpickle.dumps((function, arguments))
        return cast("Future[Output]", self._threads.submit(self._call_worker, request))

    def close(self) -> None:
        """Cancel pending calls and kill the processes, which keep no state worth an orderly exit."""
        with self._lock:
            self._is_closed = True
            for process, _ in self._workers.values():
                _kill_process(process)
        self._threads.shutdown(cancel_futures=True)
        for process, connection in self._workers.values():
            connection.close()
            process.join()

    def _call_worker(self, request: bytes) -> object:
        """Run a pickled call in this thread's process, and return its output or raise its exception."""
        thread_id = threading.get_ident()
        with self._lock:
            if self._is_closed:
                raise BrokenExecutor
            if thread_id not in self._workers:
                self._workers[thread_id] = _start_worker()
            process, connection = self._workers[thread_id]
        try:
            connection.send_bytes(request)
            response = connection.recv_bytes()
        except (EOFError, OSError) as error:
            with self._lock:  # the next call in this thread starts a new process
                del self._workers[thread_id]
                connection.close()
                _kill_process(process)
                process.join()
            raise BrokenExecutor(f"The worker process ended with exit code {process.exitcode}.") from error
        output, remote_traceback = pickle.loads(response)
        if remote_traceback is not None:
            raise output from RuntimeError(f"In a worker process:\n{remote_traceback}")
        return output


def _block_interrupts() -> None:
    """Block SIGINT in this thread. Its processes inherit the mask, so Ctrl-C cannot interrupt their start-up."""
    if os.name == "posix":
        # Starting a resource tracker unblocks the signal, so they are started first.
        loky.backend.resource_tracker.ensure_running()
        multiprocessing.resource_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


def _start_worker() -> tuple[BaseProcess, Connection]:
    """Start a process, and return it with the parent's end of its pipe."""
    context = loky.backend.get_context("loky")
    connection, worker_end = context.Pipe()
    process = context.Process(target=_serve_calls, args=(worker_end, os.getpid()), env=_WORKER_ENVIRONMENT, daemon=True)
    with worker_end:
        process.start()
    return process, connection


def _kill_process(process: BaseProcess) -> None:
    """Kill a process, unless it has ended."""
    if process.is_alive():
        with suppress(psutil.NoSuchProcess):
            psutil.Process(process.pid).kill()


def _serve_calls(connection: Connection, parent_pid: int) -> None:
    """Run the calls that arrive on `connection`, until the parent process ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    gc.set_threshold(_GC_THRESHOLD)
    threading.Thread(target=_exit_with_parent, args=[parent_pid], daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            connection.send_bytes(_run_call(connection.recv_bytes()))
            # Freezing the surviving objects spares later collections from scanning them again.
            if gc.get_freeze_count():
                gc.collect()
            gc.freeze()


def _run_call(request: bytes) -> bytes:
    """Return the pickled pair of the call's output and None, or of its exception and the traceback."""
    try:
        function, arguments = pickle.loads(request)
        return cloudpickle.dumps((function(*arguments), None))
    except BaseException as error:
        return cloudpickle.dumps((error, traceback.format_exc()))


def _exit_with_parent(parent_pid: int) -> None:
    """End this process, even in the middle of a call, once its parent has been killed."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_PARENT_POLL_SECONDS)
    os._exit(1)

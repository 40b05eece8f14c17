import os
import time

import psutil
import pytest

from distmem import WorkerError
from distmem.runtime.local_executor import LocalExecutor


def test_map_raises_when_worker_keeps_dying():
    with pytest.raises(WorkerError, match="worker process died"), LocalExecutor(2) as executor:
        list(executor.map(os._exit, [(1,), (1,)]))


def test_map_retries_job_of_dead_worker(tmp_path):
    def compute_square(number, marker_path):
        if number == 5 and not marker_path.exists():
            marker_path.touch()
            os._exit(1)
        return number**2

    with LocalExecutor(2) as executor:
        assert list(executor.map(compute_square, ((n, tmp_path / "died") for n in range(20)))) == [
            n**2 for n in range(20)
        ]


def test_map_retries_when_worker_dies_during_response(tmp_path):
    def send_response(marker_path):
        from multiprocessing.connection import Connection

        if marker_path and not marker_path.exists():
            marker_path.touch()
            Connection._send_bytes = lambda self, _: (self._send(b"\0\0\1\0half"), os._exit(1))
        return "whole"

    with LocalExecutor(2) as executor:
        assert list(executor.map(send_response, [(None,), (tmp_path / "died",)])) == ["whole"] * 2


def test_exception_in_worker_reaches_caller_with_its_traceback():
    with pytest.raises(ValueError, match="invalid literal") as raised, LocalExecutor(2) as executor:
        list(executor.map(int, [("1",), ("one",)]))
    assert "Traceback" in str(raised.value.__cause__)


def test_exit_kills_busy_workers():
    def get_pid_after(seconds):
        time.sleep(seconds)
        return os.getpid()

    with LocalExecutor(2) as executor:
        pid = next(executor.map(get_pid_after, [(0,), (600,), (600,), (600,)]))
    assert pid != os.getpid()
    assert not psutil.pid_exists(pid)

import os
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from distmem import QueryError
from distmem.runtime.local_executor import LocalExecutor
from distmem.runtime.resources import get_core_count, limit_cores, map_in_threads, map_row_ranges


def get_blas_thread_counts():
    return {library["num_threads"] for library in threadpool_info()}


def test_limit_cores_applies_to_threads_blas_and_workers(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 8)
    with limit_cores(8):
        before = get_blas_thread_counts()
        with limit_cores(1), limit_cores(None), limit_cores(4), LocalExecutor() as executor:
            assert map_in_threads(lambda _: get_core_count(), range(3)) == [1, 1, 1]
            assert max(get_blas_thread_counts()) == 1  # a library without threading reports 0
            assert set(executor.map(os.getpid, [(), ()])) == {os.getpid()}
        assert (get_core_count(), get_blas_thread_counts()) == (8, before)


@pytest.mark.parametrize("function", ["ppmi", "whiten", "inflect"])
def test_function_checks_memory_first(own_toy, monkeypatch, function):
    source = "dep.w1_lw2" if function == "ppmi" else "svd(dep.w1_lw2, rank=2)"
    shutil.rmtree(own_toy.path / "spaces")
    own_toy.space(source)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=100))
    with pytest.raises(QueryError, match=rf"{function}\(.* needs about"):
        own_toy.space(f"{function}({source})")


@pytest.mark.parametrize("row_sizes", [[], [3], [70_000, 0, 10, 90_000, 40_000, 1]])
def test_map_row_ranges_covers_each_row_once_in_order(row_sizes):
    ranges = map_row_ranges(range, np.cumsum([0, *row_sizes]))
    assert [row for rows in ranges for row in rows] == list(range(len(row_sizes)))

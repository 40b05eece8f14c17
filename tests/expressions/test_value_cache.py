import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from distmem.expressions.value_cache import ValueCache


def test_cache_evicts_least_recently_used_value():
    cache = ValueCache(max_size=2)
    values = {key: cache.get_or_compute(key, object) for key in "abac"}
    assert cache.get_or_compute("a", object) is values["a"]
    assert cache.get_or_compute("b", object) is not values["b"]


def test_concurrent_threads_compute_value_once():
    def create_value_slowly():
        time.sleep(0.02)
        return object()

    cache = ValueCache(max_size=2)
    with ThreadPoolExecutor(4) as executor:
        futures = [executor.submit(cache.get_or_compute, "key", create_value_slowly) for _ in range(4)]
    assert len({future.result() for future in futures}) == 1


def test_failed_computation_is_retried():
    cache = ValueCache(max_size=2)
    with pytest.raises(ZeroDivisionError):
        cache.get_or_compute("key", lambda: 1 / 0)
    assert cache.get_or_compute("key", lambda: 1) == 1

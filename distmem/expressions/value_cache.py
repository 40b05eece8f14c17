"""Keep the most recently used values of expressions in RAM."""

from collections.abc import Callable
from threading import Lock
from weakref import WeakValueDictionary

from cachetools import LRUCache

from distmem.expressions.values import Value


class ValueCache:
    """A bounded cache that threads may share. Of several that need one value, one computes it and the others wait.

    Args:
        max_size: The number of values to keep.
    """

    def __init__(self, max_size: int) -> None:
        self._values: LRUCache[str, Value] = LRUCache(max_size)
        self._key_locks: WeakValueDictionary[str, Lock] = WeakValueDictionary()
        self._lock = Lock()  # guards `_values` and `_key_locks`, and is never held during a computation

    def get_or_compute(self, key: str, compute_value: Callable[[], Value]) -> Value:
        """Look a value up, and compute it if it is absent.

        Args:
            key: The value's key.
            compute_value: Computes the value. If it raises, nothing is cached.

        Returns:
            The value.
        """
        with self._lock:
            if key in self._values:
                return self._values[key]
            key_lock = self._key_locks.setdefault(key, Lock())
        with key_lock:
            with self._lock:
                if key in self._values:  # another thread computed it while this one waited
                    return self._values[key]
            value = compute_value()
            with self._lock:
                self._values[key] = value
        return value

    def clear_values(self) -> None:
        """Remove all values."""
        with self._lock:
            self._values.clear()

"""Caches each tournament's players in the worker that runs its games."""

import contextlib
import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

from tttcore._base import limits

T = TypeVar("T")

_IDLE_SECONDS = 1.0

# In a worker, by the key of a cache.
_values: dict[str, Any] = {}
_users = Counter[str]()
_last_used: dict[str, float] = {}
_lock = threading.Lock()


class WorkerCache(Generic[T]):
    """A value that `make` makes once in each process, and that `close` ends.

    A pickle of the cache does not hold the value, but finds the one of the receiving process.
    """

    def __init__(self, make: Callable[[], T], close: Callable[[T], object], key: str = "") -> None:
        self._make, self._close = make, close
        self._own = None if key else make()
        self._key = key or os.urandom(16).hex()

    def use(self) -> contextlib.AbstractContextManager[T]:
        return self._use_in_worker() if self._own is None else contextlib.nullcontext(self._own)

    def close(self) -> None:
        if self._own is not None:
            self._close(self._own)

    def __reduce__(self) -> tuple[object, ...]:
        return WorkerCache, (self._make, self._close, self._key)

    @contextlib.contextmanager
    def _use_in_worker(self) -> Iterator[T]:
        with _lock:
            if self._key not in _values:
                _values[self._key] = self._make()
                threading.Thread(target=self._close_when_idle, daemon=True).start()
            _users[self._key] += 1
        try:
            yield _values[self._key]
        finally:
            with _lock:
                _users[self._key] -= 1
                _last_used[self._key] = limits.now()

    def _close_when_idle(self) -> None:
        """Nobody tells a worker that the tournament is over."""
        key = self._key
        while True:
            time.sleep(_IDLE_SECONDS / 4)
            with _lock:
                if not _users[key] and limits.now() - _last_used[key] > _IDLE_SECONDS:
                    del _users[key], _last_used[key]
                    value = _values.pop(key)
                    break
        self._close(value)

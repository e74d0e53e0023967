"""Keeps connections open, so that players' processes run on from one use to the next."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Hashable, Iterator

from tttcore._base import limits
from tttcore._base.errors import TTTError
from tttcore._players.connection import Connection
from tttcore._remote.connection import ChildConnection

MOST_IDLE = 64
"""The most connections that wait for their next use. A process holds three file descriptors."""
_CLOSING_SECONDS = 5
_IDLE_SECONDS_IN_WORKER = 1.0

_pools_in_worker: dict[bytes, "ConnectionPool"] = {}
_registry_lock = threading.Lock()


class ConnectionPool:
    """Lends connections to any thread. With `shares_cores`, one borrower a core runs at a time.

    Unpickling gives the receiving process a pool of its own, shared by all copies of this one.
    """

    def __init__(self, *, shares_cores: bool = False) -> None:
        self._id, self._shares_cores = os.urandom(16), shares_cores
        self._core = threading.Semaphore(cores()) if shares_cores else contextlib.nullcontext()
        self._lock = threading.Lock()
        self._idle: list[tuple[Hashable, Connection]] = []
        self._lent: set[Connection] = set()
        self._last_used = limits.now()
        self._is_closed = False

    @contextlib.contextmanager
    def lend(
        self, *wanted: tuple[Hashable, Callable[[], Connection]]
    ) -> Iterator[list[Connection]]:
        """For each key, an idle connection, or else a new one from the function beside the key."""
        # A fork inherits its parent's connections, and must not use them.
        keys, lent = [(os.getpid(), key) for key, _ in wanted], list[Connection]()
        with self._core:
            try:
                with self._lock:
                    if self._is_closed:
                        raise TTTError("the run has ended")
                    for key, (_, connect) in zip(keys, wanted, strict=True):
                        lent.append(self._take_idle(key) or connect())
                    self._lent.update(lent)
                yield lent
            finally:
                with self._lock:
                    self._lent.difference_update(lent)
                    self._idle += zip(keys, lent, strict=False)
                    self._last_used = limits.now()
                self._close_idle(keep=MOST_IDLE)

    def close(self) -> list[Connection]:
        """End every process, even in a game on another thread, and return their connections."""
        with self._lock:
            self._is_closed = True
        limit = limits.Limit(_CLOSING_SECONDS)
        while not limit.is_reached() and (
            busy := [one for one in list(self._lent) if isinstance(one, ChildConnection)]
        ):
            for connection in busy:
                connection.child.interrupt()
            time.sleep(0.01)
        return self._close_idle(keep=0)

    def __reduce__(self) -> tuple[object, ...]:
        return _pool_in_worker, (self._id, self._shares_cores)

    def _take_idle(self, key: Hashable) -> Connection | None:
        places = [place for place, (known, _) in enumerate(self._idle) if known == key]
        return self._idle.pop(places[-1])[1] if places else None

    def _close_idle(self, keep: int) -> list[Connection]:
        with self._lock:
            surplus = [self._idle.pop(0)[1] for _ in range(len(self._idle) - keep)]
        for connection in surplus:
            connection.close()
        return surplus


def _pool_in_worker(pool_id: bytes, shares_cores: bool) -> ConnectionPool:
    with _registry_lock:
        if pool_id not in _pools_in_worker:
            _pools_in_worker[pool_id] = ConnectionPool(shares_cores=shares_cores)
            threading.Thread(target=_forget_when_idle, args=(pool_id,), daemon=True).start()
        pool = _pools_in_worker[pool_id]
        pool._last_used = limits.now()
        return pool


def _forget_when_idle(pool_id: bytes) -> None:
    """A worker is not told when a run is over, so it ends the players that have been idle."""
    pool = _pools_in_worker[pool_id]
    while True:
        time.sleep(_IDLE_SECONDS_IN_WORKER / 4)
        with _registry_lock, pool._lock:
            if not pool._lent and limits.now() - pool._last_used > _IDLE_SECONDS_IN_WORKER:
                del _pools_in_worker[pool_id]
                break
    pool._close_idle(keep=0)


def cores() -> int:
    """How many processes can run at once, within any container's quota."""
    import loky  # type: ignore[import-untyped]  # slow to load

    return int(loky.cpu_count())

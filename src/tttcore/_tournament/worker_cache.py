"""How a task finds its tournament's bench, on one of our threads or on a far worker."""

import contextlib
import os
import threading
import time
from collections.abc import Iterator

from tttcore._base import limits
from tttcore._model.board import Board
from tttcore._tournament.players import Bench

_LINGER_SECONDS = 1.0


class Venue:
    """Pickled, it leaves its `bench` behind, and uses one that the receiving process keeps."""

    def __init__(
        self, start: Board, seconds: float | None, bench: Bench | None = None, token: str = ""
    ) -> None:
        self._start, self._seconds, self._bench = start, seconds, bench
        self._token = token or os.urandom(16).hex()

    def bench(self) -> contextlib.AbstractContextManager[Bench]:
        return contextlib.nullcontext(self._bench) if self._bench else self._visit()

    def __reduce__(self) -> tuple[object, ...]:
        return Venue, (self._start, self._seconds, None, self._token)

    @contextlib.contextmanager
    def _visit(self) -> Iterator[Bench]:
        with _lock:
            if self._token not in _stays:
                _stays[self._token] = _Stay(self._token, Bench(self._start, self._seconds))
            stay = _stays[self._token]
            stay.tasks += 1
        try:
            yield stay.bench
        finally:
            with _lock:
                stay.tasks -= 1
                stay.last_used = limits.now()


class _Stay:
    """A worker's bench. Nobody tells it that the tournament is over, so it closes when idle."""

    def __init__(self, token: str, bench: Bench) -> None:
        self.bench, self.tasks, self.last_used = bench, 0, limits.now()
        threading.Thread(target=self._close_when_idle, args=(token,), daemon=True).start()

    def _close_when_idle(self, token: str) -> None:
        while True:
            time.sleep(_LINGER_SECONDS / 4)
            with _lock:
                if not self.tasks and limits.now() - self.last_used > _LINGER_SECONDS:
                    del _stays[token]
                    break
        self.bench.close()


_stays: dict[str, _Stay] = {}
_lock = threading.Lock()

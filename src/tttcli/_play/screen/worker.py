"""Runs slow work on a background thread, so that the screen keeps responding."""

import queue
import threading
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from textual.message_pump import MessagePump

from tttcore._base import limits

_T = TypeVar("_T")


def timed(call: Callable[[], _T]) -> Callable[[], tuple[_T, float]]:
    """Wrap `call` so that it returns its result and the seconds that it took."""

    def run() -> tuple[_T, float]:
        started = limits.now()
        return call(), limits.now() - started

    return run


class _Job(NamedTuple):
    call: Callable[[], Any]
    then: Callable[[Any], None]


class Worker:
    """Runs jobs in order on one daemon thread. A job's error goes to `on_error`.

    Textual's workers would hold up quitting. One thread does every job, because an engine starts
    a process for each thread that asks it for a move.
    """

    def __init__(self, owner: MessagePump, on_error: Callable[[BaseException], None]) -> None:
        self._owner, self._on_error = owner, on_error
        self._queue = queue.SimpleQueue[_Job]()
        self._wanted: _Job | None = None
        threading.Thread(target=self._run, daemon=True).start()

    def ask(self, call: Callable[[], _T], then: Callable[[_T], None]) -> None:
        """Start a job in place of any earlier one. `then` is given its answer."""
        self._wanted = _Job(call, then)
        self._queue.put(self._wanted)

    def cancel(self) -> None:
        """A job that has begun cannot be stopped, but its answer is no longer wanted."""
        self._wanted = None

    def _run(self) -> None:
        while job := self._queue.get():
            if job is self._wanted:
                try:
                    answer, receiver = job.call(), job.then
                except BaseException as error:
                    answer, receiver = error, self._on_error
                self._owner.call_later(self._deliver, job, receiver, answer)

    def _deliver(self, job: _Job, receiver: Callable[[Any], None], answer: object) -> None:
        """Runs on the owner's thread, by when the job may have been cancelled."""
        if job is self._wanted:
            receiver(answer)

"""Runs slow work on a background thread, so that the screen keeps responding."""

import queue
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from textual.message import Message
from textual.message_pump import MessagePump

from tttcore._base import limits

_T = TypeVar("_T")


def timed(call: Callable[[], _T]) -> Callable[[], tuple[_T, float]]:
    """Wrap `call` so that it returns its result and the seconds that it took."""

    def run() -> tuple[_T, float]:
        started = limits.now()
        return call(), limits.now() - started

    return run


class Job(Message):
    """A call for a `Worker`, which posts the job back with its `answer` or `error` set."""

    def __init__(self, call: Callable[[], _T], then: Callable[[_T], None]) -> None:
        super().__init__()
        self.call, self.then = call, then
        self.answer: Any = None
        self.error: BaseException | None = None
        self.is_wanted = True

    def finish(self) -> None:
        """Pass the answer to `then`, unless the job was cancelled. Call on the owner's thread."""
        if self.is_wanted:
            if self.error:
                raise self.error
            self.then(self.answer)


class Worker:
    """Runs jobs in order on one daemon thread.

    Textual's workers would hold up quitting. One thread does every job, because an engine starts
    a process for each thread that asks it for a move.
    """

    def __init__(self, owner: MessagePump) -> None:
        self._owner = owner
        self._queue = queue.SimpleQueue[Job]()
        self._latest: Job | None = None
        threading.Thread(target=self._run, daemon=True).start()

    def ask(self, call: Callable[[], _T], then: Callable[[_T], None]) -> None:
        """Start a job in place of any earlier one."""
        self.cancel()
        self._latest = Job(call, then)
        self._queue.put(self._latest)

    def cancel(self) -> None:
        """A job that has begun cannot be stopped, but its answer is no longer wanted."""
        if self._latest:
            self._latest.is_wanted = False

    def _run(self) -> None:
        while job := self._queue.get():
            if job.is_wanted:
                try:
                    job.answer = job.call()
                except BaseException as error:
                    job.error = error
                self._owner.post_message(job)

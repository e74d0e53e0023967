"""How a child process is timed: its allowances, and a deadline that only its own time runs down."""

import contextlib
import math
import sys
from pathlib import Path

from tttcore._base import limits

START_SECONDS = 10.0
"""The allowance for starting up, which no move is charged for."""
GRACE_SECONDS = 0.25
"""The grace period: how far past its budget a move may come under a time control."""
UNTIMED_GRACE_SECONDS = 3.0
"""An engine's grace period without a time control, where nobody has asked to be strict."""
SUBMISSION_SECONDS = 60
"""The limit on an answer of a student's bot, where nobody has set one. The bot is not told."""
MOST_LATE_ANSWERS = 3
"""After so many, a student's bot is not asked again."""
POLL_SECONDS = 0.02
"""Whoever waits for a deadline must look at it this often."""

_SUSPENSION_SECONDS = 0.15  # a longer gap between two looks means that we were not running
_MOST_STRETCH = 20  # times the allowance, so a player that overloads the machine still ends


class Deadline:
    """The process `pid` has `seconds` from now. None is for ever.

    Time does not count while this program is suspended, as by Ctrl-Z or a closed lid. On Linux
    it does not count either while a thread of the process, or of a descendant, waits for a core.
    """

    def __init__(self, pid: int, seconds: float | None) -> None:
        self.seconds = math.inf if seconds is None else seconds
        self._pid = pid
        self._started = self._last_look = limits.now()
        self._queued_before: dict[str, float] | None = None

    @property
    def seconds_left(self) -> float:
        now = limits.now()
        if (gap := now - self._last_look) > _SUSPENSION_SECONDS:
            self._started += gap - POLL_SECONDS
        self._last_look = now
        left = self._started + self.seconds - now
        # Reading the threads' times is slow, and most answers come before it is needed.
        if self._queued_before is None and now - self._started >= POLL_SECONDS:
            self._queued_before = seconds_queued(self._pid)
        elif self._queued_before is not None and left <= 0:
            left += self._seconds_without_a_core()
        return max(left, 0.0)

    @property
    def seconds_used(self) -> float:
        """The time that has counted so far."""
        return max(0.0, limits.now() - self._started - self._seconds_without_a_core())

    def _seconds_without_a_core(self) -> float:
        if (before := self._queued_before) is None:
            return 0.0
        queued = seconds_queued(self._pid)
        longest = max((queued[one] - before.get(one, 0) for one in queued), default=0)
        return min(longest, _MOST_STRETCH * self.seconds)


def seconds_queued(pid: int) -> dict[str, float]:
    """For each thread in a tree of processes, how long it has been ready but without a core."""
    queued: dict[str, float] = {}
    if sys.platform == "linux":  # no other system tells
        import psutil

        with contextlib.suppress(psutil.Error):
            for process in (root := psutil.Process(pid), *root.children(recursive=True)):
                with contextlib.suppress(OSError, IndexError):  # it may end as we look
                    for thread in Path(f"/proc/{process.pid}/task").iterdir():
                        fields = (thread / "schedstat").read_text().split()
                        queued[thread.name] = int(fields[1]) / 1e9
    return queued

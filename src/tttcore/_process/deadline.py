"""How a child process is timed: its allowances, and a deadline that a busy machine extends."""

import math
import os

from tttcore._base import limits

START_SECONDS = 10.0
"""The allowance for starting up, which no move is charged for."""
GRACE_SECONDS = 0.25
"""The grace period: how far past its budget a refereed move may come."""
UNREFEREED_GRACE_SECONDS = 3.0
"""An engine's grace period without a referee, where a late move costs the whole run."""

_MOST_STRETCH = 20  # times the allowance, so that one which crowds the machine itself still ends


class Deadline:
    """The process `pid` has `seconds` from now. None is for ever."""

    def __init__(self, pid: int, seconds: float | None) -> None:
        self.seconds = math.inf if seconds is None else seconds
        self._pid = pid
        self._queued_before = 0.0 if seconds is None else seconds_queued(pid)
        self._started = limits.now()

    @property
    def seconds_left(self) -> float:
        left = self._started + self.seconds - limits.now()
        if left <= 0:
            queued = max(0.0, seconds_queued(self._pid) - self._queued_before)
            left += min(queued, _MOST_STRETCH * self.seconds)
        return max(left, 0.0)


def seconds_queued(pid: int) -> float:
    """How long the process has been ready to run, but without a core. Only Linux tells."""
    try:
        descriptor = os.open(f"/proc/{pid}/schedstat", os.O_RDONLY)
        try:
            return int(os.read(descriptor, 100).split()[1]) / 1e9
        finally:
            os.close(descriptor)
    except (OSError, IndexError):
        return 0.0

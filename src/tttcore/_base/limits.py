"""The limit on a piece of work, in time and in nodes, and the one clock."""

import math
import time

from tttcore._base.errors import SearchLimitError
from tttcore._base.numbers import as_seconds

LOSS_REVIEW_SECONDS = 5
"""For finding where the game that `verify` shows was lost."""


def now() -> float:
    """Seconds on a monotonic clock. Call it as `limits.now()`, so that a test can replace it."""
    return time.perf_counter()


class Limit:
    """At most `seconds` from the moment `started`, and at most `nodes`. None is no limit."""

    __slots__ = ("nodes", "nodes_spent", "seconds", "started")

    def __init__(
        self,
        seconds: float | None = None,
        nodes: int | None = None,
        *,
        started: float | None = None,
    ) -> None:
        seconds = as_seconds(seconds)
        self.seconds = math.inf if seconds is None else seconds
        self.nodes = math.inf if nodes is None else nodes
        self.nodes_spent = 0
        self.started = now() if started is None else started

    @property
    def elapsed(self) -> float:
        return now() - self.started

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.seconds - self.elapsed)

    def is_reached(self, share: float = 1) -> bool:
        """Whether this share of the time, or of the nodes, is gone."""
        return self.nodes_spent >= share * self.nodes or (
            self.seconds < math.inf and now() - self.started >= share * self.seconds
        )

    def spend(self, nodes: int = 1) -> None:
        """Count some work, and raise `SearchLimitError` if that passes the limit."""
        self.nodes_spent += nodes
        if self.nodes_spent > self.nodes:
            raise SearchLimitError(f"the search reached its limit of {self.nodes:,} nodes")
        if now() - self.started > self.seconds:
            raise SearchLimitError(f"the search reached its limit of {self.seconds:g} s")

"""Limits on a search's time and nodes, and the clock that all of tttcore reads."""

from __future__ import annotations

import math
import time

from tttcore._base.errors import SearchLimitError
from tttcore._base.numbers import as_seconds


def now() -> float:
    """Seconds on a monotonic clock. Call it as `limits.now()`, so that a test can replace it."""
    return time.perf_counter()


class Limit:
    """At most `seconds` from the moment `started`, and at most `nodes`. None is no limit.

    Used in a `with` statement, it ends the block quietly when a search reaches it.
    """

    __slots__ = ("_parent", "nodes", "nodes_spent", "seconds", "started")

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
        self._parent: Limit | None = None

    # Not contextlib.contextmanager: on Python 3.13 it keeps a search's tables alive in a cycle.
    def __enter__(self) -> Limit:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        if self._parent:
            self._parent.nodes_spent += int(min(self.nodes_spent, self.nodes))
        return isinstance(error, SearchLimitError)

    def part(self, share: float, most_nodes: float = math.inf) -> Limit:
        """A share of what is left, for a `with` block whose nodes count toward this limit too."""
        nodes = min(share * (self.nodes - self.nodes_spent), most_nodes)
        part = Limit(share * self.seconds_left, None if nodes == math.inf else int(nodes))
        part._parent = self
        return part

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

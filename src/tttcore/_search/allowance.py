"""Sharing one limit between searches that take turns."""

import math
from collections.abc import Callable
from typing import TypeVar

from tttcore._base.limits import Limit

T = TypeVar("T")


class _TurnOverError(Exception):
    """Unwinds a search whose turn is over. Its table lets the next turn pick up from there."""


class Allowance:
    """A limit, handed out in turns. They are counted in nodes, so a result is repeatable."""

    def __init__(self, limit: Limit) -> None:
        self._limit = limit
        self._turn_ends = math.inf

    def spend(self, nodes: int = 1) -> None:
        """Count some work. Raises `SearchLimitError` past the limit."""
        self._limit.spend(nodes)
        if self._limit.nodes_spent > self._turn_ends:
            raise _TurnOverError

    def attempt(self, nodes: float, search: Callable[[], T]) -> T | None:
        """What `search` returns, or None if it needs more than `nodes`. Turns may nest."""
        outer = self._turn_ends
        self._turn_ends = min(outer, self._limit.nodes_spent + nodes)
        try:
            return search()
        except _TurnOverError:
            if self._limit.nodes_spent > outer:
                raise
            return None
        finally:
            self._turn_ends = outer

"""The time, nodes and memory that the searches of one solver share."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from tttcore._base.limits import Limit

TABLE_BYTES = 256 * 2**20
_NODES_BETWEEN_SIZE_CHECKS = 256
_NODES_BETWEEN_REPORTS = 4096  # at most a few milliseconds of the kernel's work

T = TypeVar("T")


class _TurnOverError(Exception):
    """Stops a search at the end of its turn. Its tables let the next turn resume the work."""


class Budget:
    """Shares a `Limit` among searches in turns, counted in nodes so that results repeat."""

    def __init__(self, limit: Limit, entry_bytes: int) -> None:
        self._limit = limit
        self._turn_ends = math.inf
        self._tables: list[dict[Any, Any]] = []
        self._capacity = TABLE_BYTES // entry_bytes
        self._next_size_check = 0

    def new_table(self) -> dict[Any, Any]:
        """A transposition table. When all together are too large, `spend` empties the largest."""
        self._tables.append({})
        return self._tables[-1]

    def spend(self, nodes: int = 1) -> None:
        """Count some work. Raises `SearchLimitError` past the limit."""
        self._limit.spend(nodes)
        spent = self._limit.nodes_spent
        if spent >= self._next_size_check:
            self._next_size_check = spent + _NODES_BETWEEN_SIZE_CHECKS
            while sum(map(len, self._tables)) > self._capacity:
                max(self._tables, key=len).clear()
        if spent > self._turn_ends:
            raise _TurnOverError

    def report(self, nodes: int) -> int:
        """As `spend`, for the kernel. Returns after how many more nodes it must report again."""
        self.spend(nodes)
        left = min(self._limit.nodes, self._turn_ends) - self._limit.nodes_spent
        return int(min(_NODES_BETWEEN_REPORTS, left + 1))

    def attempt(self, nodes: float, search: Callable[[], T]) -> T | None:
        """What `search` returns, or None if it needs more than `nodes`. Turns may nest."""
        if nodes < 1:
            return None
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

    def score_in_turns(
        self,
        moves: Iterable[int],
        score_of: Callable[[int], int],
        nodes: int,
        symmetries: Sequence[tuple[int, ...]] = (),
    ) -> Iterator[tuple[int, int]]:
        """Yields each of `moves` with its score, the easy ones first.

        Each move gets a turn of `nodes`, and those left unproved get ever longer turns. Of moves
        that are mirror images under `symmetries`, only one is searched.
        """
        images = {move: sorted({move, *(image[move] for image in symmetries)}) for move in moves}
        waiting = [move for move in images if move == images[move][0]]
        while waiting:
            for move in waiting.copy():
                if (score := self.attempt(nodes, partial(score_of, move))) is not None:
                    waiting.remove(move)
                    yield from ((image, score) for image in images[move])
            nodes *= 4

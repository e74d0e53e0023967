"""One count of nodes and time for all searches, and the turns in which they share it."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from tttcore._base.intrinsics import compiled, gil
from tttcore._base.limits import Limit

TABLE_BYTES = 256 * 2**20
"""The most memory for the tables or the tree of one search."""
_NODES_BETWEEN_SIZE_CHECKS = 256
_STRIDE, _UNCOMPILED_STRIDE = 4096, 8  # nodes between reports, which take a few milliseconds

T = TypeVar("T")


class _TurnOverError(Exception):
    """Stops a search at the end of its turn. Its tables let the next turn resume the work."""


class Budget:
    """Shares a `Limit` among searches in turns, counted in nodes so that results repeat.

    A search that holds the GIL calls `spend`. One that does not calls `count`, within a `with`
    block. Its dicts, if it has any, take about `entry_bytes` for each entry. A search that looks at
    the whole board in each node gives its `cells`, so that the clock is read more often.
    """

    def __init__(self, limit: Limit, entry_bytes: int = 1, cells: int = 0) -> None:
        self.limit = limit
        self._turn_ends = math.inf
        self._unreported = self._next_report = 0
        self._stride = _STRIDE // (1 + cells // 16) if compiled else _UNCOMPILED_STRIDE
        self._dicts: list[dict[Any, Any]] = []
        self._capacity = TABLE_BYTES // entry_bytes
        self._next_size_check = 0

    def __enter__(self) -> None:
        self._report()

    def __exit__(self, _kind: object, _error: object, _traceback: object) -> None:
        self.limit.nodes_spent += self._unreported
        self._unreported = 0

    def count(self, nodes: int) -> None:
        """As `spend`, but it takes the GIL only now and then, which also lets Ctrl-C through."""
        self._unreported += nodes
        if self._unreported >= self._next_report:
            with gil:
                self._report()

    def _report(self) -> None:
        nodes, self._unreported = self._unreported, 0
        self.spend(nodes)
        left = min(self.limit.nodes, self._turn_ends) - self.limit.nodes_spent
        self._next_report = self._stride if left >= self._stride else int(left) + 1

    def spend(self, nodes: int = 1) -> None:
        """Count some work. Raises `SearchLimitError` past the limit."""
        self.limit.spend(nodes)
        self._next_size_check -= nodes
        if self._next_size_check <= 0:
            self._next_size_check = _NODES_BETWEEN_SIZE_CHECKS
            while sum(map(len, self._dicts)) > self._capacity:
                max(self._dicts, key=len).clear()
        if self.limit.nodes_spent > self._turn_ends:
            raise _TurnOverError

    def new_dict(self) -> dict[Any, Any]:
        """A dict for results. When all together are too large, `spend` empties the largest."""
        self._dicts.append({})
        return self._dicts[-1]

    def attempt(self, nodes: float, search: Callable[[], T]) -> T | None:
        """What `search` returns, or None if it needs more than `nodes`. Turns may nest."""
        if nodes < 1:
            return None
        outer = self._turn_ends
        self._turn_ends = min(outer, self.limit.nodes_spent + nodes)
        try:
            return search()
        except _TurnOverError:
            if self.limit.nodes_spent > outer:
                raise
            return None
        finally:
            self._turn_ends = outer

    def solve_in_turns(
        self,
        moves: Iterable[int],
        plies_of: Callable[[int], int],
        nodes: int,
        symmetries: Sequence[tuple[int, ...]] = (),
    ) -> Iterator[tuple[int, int]]:
        """Yields each of `moves` with its signed plies, the easy ones first.

        Each move gets a turn of `nodes`, and those left unproved get ever longer turns. Of moves
        that are mirror images under `symmetries`, only one is searched.
        """
        images = {move: sorted({move, *(image[move] for image in symmetries)}) for move in moves}
        waiting = [move for move in images if move == images[move][0]]
        while waiting:
            for move in waiting.copy():
                if (plies := self.attempt(nodes, partial(plies_of, move))) is not None:
                    waiting.remove(move)
                    yield from ((image, plies) for image in images[move])
            nodes *= 4

"""Runs the kernel's C version of `alpha_beta`, and packs the tables that it needs.

The tables carry the weights and the named constants. A few small factors are written in both
languages, and a test checks that the two give the same moves, scores and node counts.
"""

import functools
import itertools
import struct
from collections.abc import Iterator

from tttcore._base.limits import Limit
from tttcore._search import kernel
from tttcore._search.expert import alpha_beta, move_order, patterns, weights
from tttcore._search.expert.patterns import Pattern, patterns_along
from tttcore._search.solver.budget import Budget
from tttcore.rules._grid import Grid
from tttcore.rules._position import Position

_REACH, _PATTERNS = 4, 16  # as in kernel/search.h
_NO_MOVE = -1


def covers(grid: Grid) -> bool:
    return grid.is_freestyle and 2 <= grid.shape.k <= _REACH + 1 and kernel.load() is not None


class NativeSearch:
    """One search from `position`, with its own transposition tables."""

    def __init__(self, position: Position, limit: Limit) -> None:
        grid, mine, theirs = position
        marks = bytes((mine >> n & 1) + 2 * (theirs >> n & 1) for n in range(grid.size))
        module = kernel.load()
        assert module is not None
        self._run = functools.partial(module.run, module.new_search(_tables(grid), marks))
        self._limit, self._report = limit, Budget(limit, 1).report

    def after(self, _root: object, index: int, depth: int, alpha: int, beta: int) -> int:
        """As `AlphaBeta.after`, for a move at the root."""
        return self._search(index, depth, alpha, beta)[1]

    def run_of_fours(self) -> tuple[int, int] | None:
        """As `VcfSearch.win` at the root, trying every four."""
        move, plies = self._search(_NO_MOVE, 0, 0, 0)
        return (move, plies) if plies else None

    def _search(self, *arguments: int) -> tuple[int, int]:
        move, value, nodes = self._run(self._report, *arguments)
        self._limit.nodes_spent += nodes
        return move, value


@functools.lru_cache(maxsize=2)
def _tables(grid: Grid) -> bytes:
    """The `Tables` of kernel/search.h."""
    search, order, shape = alpha_beta, move_order, grid.shape
    numbers = [
        *(shape.width, shape.height, shape.k),
        *(search.WIN, search.DECIDED, search.PLY, search._DEFENCE_COST, search._NULL_MOVE_COST),
        *(search._LOWEST_DEFENCE_DEPTH, search._LOWEST_MOVE_DEPTH, search._ALWAYS_TRIED),
        *(search._LEAD_MARGIN, search._LEAD_PER_PLY, search._LAG_MARGIN, search._LAG_PER_PLY),
        *(search._MOST_PLIES, search._TABLE_ENTRIES, search._LONGEST_VCF, search._VCF_ENTRIES),
        *(order._FOLLOW_UP_BONUS, order._COUNTERMOVE_BONUS),
        *(order._HISTORY_STEP, order._MOST_HISTORY),
        *(Pattern.WIN, *search._REDUCTIONS, *weights.STARTS),
    ]
    by_pattern = [
        struct.pack(f"{len(column)}h", *column).ljust(2 * _PATTERNS, b"\0")
        for rows in (weights.MOVERS_PATTERNS, weights.WAITERS_PATTERNS)
        for column in zip(*rows, strict=True)
    ]
    by_pattern.append(bytes(patterns.CODES).ljust(_PATTERNS, b"\0"))
    by_code = [
        *(patterns.THREATS, patterns.MOVERS_WORTH, patterns.WAITERS_WORTH),
        *(*patterns.PRIOR, *patterns.PRIOR_IN_DEFENCE, patterns.IS_SOMETHING, patterns.IS_FOUR),
    ]
    packed = struct.pack(f"{len(numbers)}i", *numbers)
    return b"".join([packed, *by_pattern, *by_code, _patterns(shape.k)])


@functools.cache
def _patterns(k: int) -> bytes:
    """For each window around a free cell, the pattern of side 0 and that of side 1."""

    @functools.cache
    def row(after: tuple[bool, ...], side: int) -> bytes:
        return bytes(pattern(before[::-1], after) for before in befores[side])

    @functools.cache
    def pattern(before: tuple[bool, ...], after: tuple[bool, ...]) -> Pattern:
        marks = [*before, False, *after]
        return patterns_along(k, marks)[len(before)] if len(marks) >= k else Pattern.NOTHING

    befores = [list(_halves(side, -1)) for side in (0, 1)]
    table = bytearray(2 << 4 * _REACH)
    for side in (0, 1):
        table[side::2] = b"".join(row(after, side) for after in _halves(side, 1))
    return bytes(table)


def _halves(side: int, direction: int) -> Iterator[tuple[bool, ...]]:
    """For each half window, which cells the side holds, up to an opposing mark or the edge."""
    for half in range(1 << 2 * _REACH):
        cells = [half >> 2 * place & 3 for place in range(_REACH)][::direction]
        room = itertools.takewhile(lambda cell: cell in (0, side + 1), cells)
        yield tuple(cell == side + 1 for cell in room)

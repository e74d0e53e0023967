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
from tttcore._search.expert.patterns import Overline, Pattern, patterns_along
from tttcore._search.solver.budget import Budget
from tttcore.rules import Mark, Rule
from tttcore.rules._grid import Grid
from tttcore.rules._position import Position

# These are as in kernel/search.h.
_REACH, _NEAR, _PLACES, _PATTERNS = 4, 8, 10, 16
_NO_MOVE = _NO_SIDE = -1


def fits_kernel(grid: Grid) -> bool:
    return 2 <= grid.shape.k <= _REACH + 1


def covers(grid: Grid) -> bool:
    return fits_kernel(grid) and kernel.load() is not None


class NativeSearch:
    """One search from `position`, with its own transposition tables."""

    def __init__(self, position: Position, limit: Limit) -> None:
        grid, mine, theirs = position
        marks = bytes((mine >> n & 1) + 2 * (theirs >> n & 1) for n in range(grid.size))
        module = kernel.load()
        assert module is not None
        x_side = int(position.mark is Mark.O) if grid.shape.rule is Rule.RENJU else _NO_SIDE
        self._run = functools.partial(module.run, module.new_search(_tables(grid, x_side), marks))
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
def _tables(grid: Grid, x_side: int) -> bytes:
    """The `Tables` of kernel/search.h."""
    search, order, shape = alpha_beta, move_order, grid.shape
    numbers = [
        *(shape.width, shape.height, shape.k, _NEAR if grid.is_freestyle else _PLACES, x_side),
        *(search.WIN, search.DECIDED, search.PLY, search._DEFENCE_COST, search._NULL_MOVE_COST),
        *(search._LOWEST_DEFENCE_DEPTH, search._LOWEST_MOVE_DEPTH, search._ALWAYS_TRIED),
        *(search._LEAD_MARGIN, search._LEAD_PER_PLY, search._LAG_MARGIN, search._LAG_PER_PLY),
        *(search._MOST_PLIES, search._TABLE_ENTRIES, search._LONGEST_VCF, search._VCF_ENTRIES),
        *(order._FOLLOW_UP_BONUS, order._COUNTERMOVE_BONUS),
        *(order._HISTORY_STEP, order._MOST_HISTORY),
        *(Pattern.OPEN_THREE, Pattern.FOUR, Pattern.WIN, *search._REDUCTIONS, *weights.STARTS),
    ]
    by_pattern = [
        struct.pack(f"{len(column)}h", *column).ljust(2 * _PATTERNS, b"\0")
        for rows in (weights.MOVERS_PATTERNS, weights.WAITERS_PATTERNS)
        for column in zip(*rows, strict=True)
    ]
    by_pattern.append(bytes(patterns.CODES).ljust(_PATTERNS, b"\0"))
    by_code = [
        *(patterns.THREATS, patterns.MAY_BE_FORBIDDEN),
        *(patterns.MOVERS_WORTH, patterns.WAITERS_WORTH),
        *(*patterns.PRIOR, *patterns.PRIOR_IN_DEFENCE, patterns.IS_SOMETHING, patterns.IS_FOUR),
    ]
    packed = struct.pack(f"{len(numbers)}i", *numbers)
    by_window = bytearray(2 << 2 * _PLACES)
    for side in (0, 1):
        overline = Overline.NOTHING if shape.rule is Rule.EXACT else Overline.WIN
        overline = Overline.FORBIDDEN if side == x_side else overline
        by_window[side::2] = _patterns(shape.k, side, overline)
    return b"".join([packed, *by_pattern, *by_code, by_window])


def _patterns(k: int, side: int, overline: Overline) -> bytes:
    """For each window around a free cell, the pattern of one side.

    From its lowest bits, a window has the near cells before, the near cells after, the far cell
    before and the far cell after. A far cell matters only if it could make an overline.
    """

    @functools.cache
    def row(after: tuple[bool, ...], has_far: bool) -> bytes:
        return bytes(_pattern(k, before, after, overline) for before in befores[has_far])

    befores = [list(_halves(side, -1, has_far)) for has_far in (False, True)]
    afters = [list(_halves(side, 1, has_far)) for has_far in (False, True)]
    far = [content == side + 1 and overline is not Overline.WIN for content in range(4)]
    return b"".join(row(after, first) for last in far for first in far for after in afters[last])


@functools.cache
def _pattern(k: int, before: tuple[bool, ...], after: tuple[bool, ...], overline: Overline) -> int:
    if before < after:  # the mirror image has the same pattern
        return _pattern(k, after, before, overline)
    marks = [*before[::-1], False, *after]
    return patterns_along(k, marks, overline)[len(before)] if len(marks) >= k else Pattern.NOTHING


def _halves(side: int, direction: int, has_far: bool) -> Iterator[tuple[bool, ...]]:
    """For each half window, which cells the side holds, up to an opposing mark or the edge."""
    for half in range(1 << 2 * _REACH):
        cells = [half >> 2 * place & 3 for place in range(_REACH)][::direction]
        room = itertools.takewhile(lambda cell: cell in (0, side + 1), cells + [side + 1] * has_far)
        yield tuple(cell == side + 1 for cell in room)

"""How games end when both sides move at random, counted exactly.

After t random moves every arrangement of those marks is equally likely, and the game is still
going only if the arrangement holds no line. So the chance that move t wins is the drop in the
share of line-free arrangements between t - 1 and t.

To count them, each subset of the n free cells gets one bit of a 2**n-bit integer, a *family*.
For each line-free set of the mover's, one AND leaves the sets that the other side can hold
beside it, and `bit_count` counts them all at once.

That reasoning needs every free cell to be legal. Under the other rules the positions are walked.
"""

import functools
from collections import defaultdict
from math import factorial, lcm, prod
from operator import and_

from tttcore._base.errors import SearchLimitError
from tttcore._base.limits import Limit
from tttcore.rules._grid import indexes
from tttcore.rules._position import Position

_MOST_FREE_CELLS = 16
_MOST_POSITIONS = 20_000


def count_endings(position: Position, limit: Limit) -> tuple[int, int, int]:
    """In how many orders of filling the free cells the mover wins, loses and draws.

    Under rules other than freestyle, the three numbers are only proportional to the chances.
    """
    n = position.free.bit_count()
    if n > _MOST_FREE_CELLS:
        raise _too_large(f"{_MOST_FREE_CELLS} free cells, and this position has {n}")
    if not position.grid.is_freestyle:
        return _walk(position, limit)
    going = factorial(n)
    wins = [0, 0]
    for ply, count in enumerate(_line_free_arrangements(position, limit)[1:], start=1):
        mine, theirs = (ply + 1) // 2, ply // 2
        still_going = count * factorial(mine) * factorial(theirs) * factorial(n - ply)
        wins[1 - ply % 2] += going - still_going
        going = still_going
    return wins[0], wins[1], going


def _walk(start: Position, limit: Limit) -> tuple[int, int, int]:
    """Pass each position's chance on to its successors, one ply at a time."""
    n = start.free.bit_count()
    # Every number of legal moves, at every ply, divides this, so that all shares are whole.
    level = {start: prod(lcm(*range(1, left + 1)) for left in range(1, n + 1))}
    endings = {1: 0, -1: 0, 0: 0}
    sign, walked = 1, 0
    while level:
        walked += len(level)
        following: defaultdict[Position, int] = defaultdict(int)
        for position, chance in level.items():
            limit.spend(0)
            moves = indexes(position.moves)
            if not moves:
                endings[0] += chance
            for move in moves:
                if result := position.result_of(move):
                    endings[sign * result] += chance // len(moves)
                else:
                    following[position.play(move)] += chance // len(moves)
            if walked + len(following) > _MOST_POSITIONS:
                raise _too_large(f"{_MOST_POSITIONS:,} positions, and this one leads to more")
        level, sign = following, -sign
    return endings[1], endings[-1], endings[0]


def _too_large(limit: str) -> SearchLimitError:
    return SearchLimitError(f"exact odds are limited to {limit}; monte-carlo estimates them")


def _line_free_arrangements(position: Position, limit: Limit) -> list[int]:
    """For each number of further moves, in how many arrangements nobody has a line."""
    grid, mine, theirs = position
    free = indexes(position.free)
    n = len(free)
    with_cell, of_size = _families(n)
    everything = (1 << (1 << n)) - 1
    containing = dict(zip(free, with_cell, strict=True))

    def line_free(own: int, other: int) -> int:
        family = everything
        for line in grid.lines:
            if not line & other:
                family &= ~functools.reduce(and_, [containing[i] for i in indexes(line & ~own)])
        return family

    my_sets = f"{line_free(mine, theirs):0{1 << n}b}"[::-1]
    without_cell = [everything ^ family for family in with_cell]  # AND is slow on a negative
    counts = [0] * (n + 2)

    def extend(my_set: int, size: int, below: int, their_sets: int) -> None:
        if size == 2:  # often enough to stop on time, and seldom enough to cost little
            limit.spend(0)
        if size:
            counts[2 * size - 1] += (their_sets & of_size[size - 1]).bit_count()
        counts[2 * size] += (their_sets & of_size[size]).bit_count()
        if 2 * size < n:
            for cell in range(below):
                if my_sets[my_set | 1 << cell] == "1":
                    extend(my_set | 1 << cell, size + 1, cell, their_sets & without_cell[cell])

    extend(0, 0, n, line_free(theirs, mine))
    return counts[: n + 1]


@functools.cache
def _families(n: int) -> tuple[list[int], list[int]]:
    """For n cells, the family of subsets that hold each cell, and the family of each size."""
    if n == 0:
        return [], [1]
    with_cell, of_size = _families(n - 1)
    half = 1 << (n - 1)  # the subsets that hold the new cell are the upper half of the bits
    return (
        [family | family << half for family in with_cell] + [((1 << half) - 1) << half],
        [same | less << half for same, less in zip([*of_size, 0], [0, *of_size], strict=True)],
    )

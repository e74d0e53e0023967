"""How games end when both sides move at random: `count_endings` counts, and `play_out` samples.

After t random moves every arrangement of those marks is equally likely, and the game is still
going only if the arrangement holds no line. So the chance that move t wins is the drop in the
share of line-free arrangements between t - 1 and t.

To count them, each subset of the n free cells gets one bit of a 2**n-bit integer, a *family*.
For each line-free set of the mover's, one AND leaves the sets that the other side can hold
beside it, and `bit_count` counts them all at once.

That reasoning needs every free cell to be legal. Under the other rules the positions are walked.
"""

import functools
from collections import Counter, defaultdict
from math import factorial, floor, lcm, prod
from operator import and_
from random import Random

from tttcore._base.errors import SearchLimitError
from tttcore._base.limits import Limit
from tttcore.rules._freestyle import referee_of
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._position import Position

_MOST_FREE_CELLS = 16
_MOST_POSITIONS = 20_000


def count_endings(position: Position) -> tuple[int, int, int]:
    """In how many orders of filling the free cells the mover wins, loses and draws.

    Under rules other than freestyle, the three numbers are only proportional to the chances.
    """
    n = position.free.bit_count()
    if n > _MOST_FREE_CELLS:
        raise _too_large(f"{_MOST_FREE_CELLS} free cells, and this position has {n}")
    if not position.grid.is_freestyle:
        return _walk(position)
    going = factorial(n)
    wins = [0, 0]
    for ply, count in enumerate(_line_free_arrangements(position)[1:], start=1):
        mine, theirs = (ply + 1) // 2, ply // 2
        still_going = count * factorial(mine) * factorial(theirs) * factorial(n - ply)
        wins[1 - ply % 2] += going - still_going
        going = still_going
    return wins[0], wins[1], going


def _walk(start: Position) -> tuple[int, int, int]:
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


def _line_free_arrangements(position: Position) -> list[int]:
    """For each number of further moves, in how many arrangements nobody has a line."""
    grid, mine, theirs = position
    free = indexes(position.free)
    n = len(free)
    with_cell, of_size = _families(n)
    containing = dict(zip(free, with_cell, strict=True))

    def line_free(own: int, other: int) -> int:
        family = (1 << (1 << n)) - 1
        for line in grid.lines:
            if not line & other:
                family &= ~functools.reduce(and_, [containing[i] for i in indexes(line & ~own)])
        return family

    my_sets = f"{line_free(mine, theirs):0{1 << n}b}"[::-1]
    without_cell = [~family for family in with_cell]
    counts = [0] * (n + 2)

    def extend(my_set: int, size: int, below: int, their_sets: int) -> None:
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


def play_out(position: Position, games: int, rng: Random, limit: Limit) -> tuple[int, int, int]:
    """How many games the mover won, lost and drew: `games`, or fewer if time runs out."""
    if position.grid.is_freestyle:
        return _play_out_by_counters(position, games, rng, limit)
    results: Counter[int] = Counter()
    for _ in range(games):
        results[random_game(position, rng)] += 1
        if limit.is_reached():
            break
    return results[1], results[-1], results[0]


def random_game(position: Position, rng: Random, *, avoids_losing: bool = False) -> int:
    """1 if the mover wins a game of random legal moves, -1 if it loses, and 0 for a draw.

    With `avoids_losing`, a move that loses at once is played only if there is no other.
    """
    grid, own, other = position
    referee = referee_of(grid)
    result_of, allows, random = referee.result, referee.allows, rng.random
    free = indexes(position.free)
    mark, next_mark, sign = position.mark, position.mark.opponent, 1
    while True:
        result = 0
        # Cells are drawn, and set aside at the end of the list, until one can be played.
        for left in range(len(free), 0, -1):
            drawn = floor(random() * left)
            index = free[drawn]
            free[drawn], free[left - 1] = free[left - 1], index
            if allows(own, other, mark, index):
                result = result_of(own | 1 << index, mark, index)
                if result >= 0 or not avoids_losing:
                    del free[left - 1]
                    break
        else:
            return sign * result
        if result:
            return sign * result
        own, other, mark, next_mark, sign = other, own | 1 << index, next_mark, mark, -sign


def _play_out_by_counters(
    position: Position, games: int, rng: Random, limit: Limit
) -> tuple[int, int, int]:
    """Plays freestyle games. Each side has one integer with a small counter for every line.

    A counter starts k below its top bit, so a move is one addition, and any top bit is a win.
    """
    start, top_bits, increments = _counters(position.grid)
    mine = start + sum(increments[index] for index in indexes(position.mine))
    theirs = start + sum(increments[index] for index in indexes(position.theirs))
    free = [increments[index] for index in indexes(position.free)]
    # Floats, because multiplying two of them is faster than a float and an int.
    choices = [float(left) for left in range(len(free), 0, -1)]
    random = rng.random

    wins, draws = [0, 0], 0
    for _ in range(games):
        cells = free.copy()
        take = cells.pop
        mover, waiter = mine, theirs
        for left in choices:
            mover, waiter = waiter, mover + take(floor(random() * left))
            if waiter & top_bits:
                wins[(len(free) - len(cells) - 1) % 2] += 1
                break
        else:
            draws += 1
        if limit.is_reached():
            break
    return wins[0], wins[1], draws


@functools.lru_cache(maxsize=4)
def _counters(grid: Grid) -> tuple[int, int, list[int]]:
    """The counters' starting value, their top bits, and what a mark in each cell adds."""
    k = grid.shape.k
    width = (k - 1).bit_length() + 1
    top = 1 << width - 1
    increments = [0] * grid.size
    for number, line in enumerate(grid.lines):
        for index in indexes(line):
            increments[index] += 1 << number * width
    ones = sum(1 << number * width for number in range(len(grid.lines)))
    return ones * (top - k), ones * top, increments

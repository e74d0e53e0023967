"""Uniformly random games, played fast.

Under freestyle, each side has one integer with a small counter for every line. A counter starts k
below its top bit, so a move is one addition, and a win is any top bit coming on. Under any other
rule the referee is asked about each move.
"""

import functools
from collections import Counter
from math import floor
from random import Random

from tttcore._base.limits import Limit
from tttcore.rules._freestyle import referee_of
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._position import Position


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

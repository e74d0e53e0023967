"""Uniformly random games, played fast.

Each side has one integer with a small counter for every line. A counter starts k below its top
bit, so a move is one addition, and a win is any top bit coming on.
"""

import functools
from math import floor
from random import Random

from tttcore._base.limits import Limit
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._position import Position


def play_out(position: Position, games: int, rng: Random, limit: Limit) -> tuple[int, int, int]:
    """How many games the mover won, lost and drew: `games`, or fewer if time runs out."""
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

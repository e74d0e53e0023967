"""Turns the search's scores into what two strong players would make of a position.

tests/tuning/calibrate.py fits the numbers. Run it again whenever the search's weights change.
"""

import math

from tttcore.rules._position import Position

SCALE = 200
TEMPO = 0
DRAW_POTENTIAL = 8.0

_MOST_UNFORCED_VALUE = 0.99


def value_of(score: int) -> float:
    """The mover's chance of a win less that of a loss, for a score that is not a forced end."""
    return _MOST_UNFORCED_VALUE * math.tanh((score + TEMPO) / SCALE / 2)


def draw_chance(position: Position, value: float) -> float:
    """The chance of a draw. It leaves room for `value`, and grows as the open lines run out."""
    return (1 - abs(value)) * math.exp(-((potential(position) / DRAW_POTENTIAL) ** 2))


def potential(position: Position) -> float:
    """How many lines the two sides would complete, on average, if coin tosses filled the board."""
    grid, mine, theirs = position
    return sum(
        0.5 ** (line & ~own).bit_count()
        for own, other in ((mine, theirs), (theirs, mine))
        for line in grid.lines
        if not line & other
    )

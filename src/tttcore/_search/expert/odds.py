"""The odds that the expert's points stand for."""

import math

from tttcore.rules import Rule
from tttcore.rules._position import Position

# tests/tuning/calibrate.py fits the next three numbers. Run it again whenever the weights change.
ODDS_SCALE = 485
"""In games between strong players, this many points multiply the odds of winning by e."""
DRAW_POTENTIAL = 27.0
"""At this potential, an even position is drawn with a chance of 1/e."""
ZUGZWANG_DRAW_POTENTIAL = 6.75
"""The same under gravity and misère, where having to move completes lines that could be blocked."""

_MOST_UNFORCED_VALUE = 0.99
_GRAVITY_SCALE = 80
ZUGZWANG_RULES = Rule.GRAVITY, Rule.MISERE


def value_of(points: int) -> float:
    """The mover's chance of a win less that of a loss."""
    return _MOST_UNFORCED_VALUE * math.tanh(points / ODDS_SCALE / 2)


def gravity_value_of(points: float) -> float:
    """As `value_of`, for the points of the search under gravity."""
    return _MOST_UNFORCED_VALUE * math.tanh(points / _GRAVITY_SCALE)


def draw_chance(rule: Rule, potential: float, value: float) -> float:
    """The chance of a draw. It is at most 1 - abs(value), and grows as `potential` falls."""
    scale = ZUGZWANG_DRAW_POTENTIAL if rule in ZUGZWANG_RULES else DRAW_POTENTIAL
    return (1 - abs(value)) * math.exp(-((potential / scale) ** 4))


def potential(position: Position) -> float:
    """How many lines the two sides would complete, on average, if coin tosses filled the board."""
    grid, mine, theirs = position
    return sum(
        0.5 ** (line & ~own).bit_count()
        for own, other in ((mine, theirs), (theirs, mine))
        for line in grid.lines
        if not line & other
    )

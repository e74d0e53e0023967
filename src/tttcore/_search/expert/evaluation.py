"""The static evaluation: a position's score without search, and the odds that a score means.

Every pattern on the board adds to five sums. The first always counts. The other four count only
when they are positive, two for the mover and two against, so that each can stand for a condition,
such as a dangerous attack. The score also adds the worth of patterns that cross at a cell.

The five sums are 32-bit fields of one integer, so that they are all added at once.
"""

import math
import struct
from collections.abc import Sequence
from zlib import adler32

from tttcore._search.expert import weights
from tttcore._search.expert.patterns import MOVERS_WORTH, WAITERS_WORTH, Pattern
from tttcore.rules import Rule
from tttcore.rules._position import Position

# tests/tuning/calibrate.py fits the next three numbers. Run it again whenever the weights change.
ODDS_SCALE = 390
"""In games between strong players, this much score multiplies the odds of winning by e."""
DRAW_POTENTIAL = 26.5
"""At this potential, an even position is drawn with a chance of 1/e."""
ZUGZWANG_DRAW_POTENTIAL = 6.75
"""The same under gravity and misère, where having to move completes lines that could be blocked."""

_MOST_UNFORCED_VALUE = 0.99
ZUGZWANG_RULES = Rule.GRAVITY, Rule.MISERE

_LAYOUT = struct.Struct("<5I")
_ZERO = 1 << 28  # a field cannot be negative, so it counts from here

SUMS_BYTES = _LAYOUT.size


def _packed(values: Sequence[int]) -> int:
    return sum(value << 32 * place for place, value in enumerate(values))


STARTING_SUMS = _packed([_ZERO + start for start in weights.STARTS])
_MOVERS = [_packed(row) for row in weights.MOVERS_PATTERNS]
_WAITERS = [_packed(row) for row in weights.WAITERS_PATTERNS]


def sums_of(k: int, marks: list[bool], patterns: list[Pattern]) -> tuple[int, int]:
    """What a segment adds to the sums if its owner is to move, and if the other side is."""
    progress = 0
    if k > 5:  # patterns ignore a long line's first marks, so those are counted here
        starts = range(len(marks) - k + 1)
        progress = 8 * sum(sum(marks[start : start + k]) ** 3 for start in starts)
    counted = [pattern for pattern in patterns if pattern < Pattern.WIN]
    return (
        sum(_MOVERS[pattern] for pattern in counted) + progress,
        sum(_WAITERS[pattern] for pattern in counted) - progress,
    )


def evaluate(data: bytes, sums_at: int, mine: bytes, theirs: bytes) -> int:
    """The mover's score, from the sums at this place in `data` and from both sides' codes."""
    sums: tuple[int, ...] = _LAYOUT.unpack_from(data, sums_at)
    eighths, good, bad, better, worse = sums
    if good > _ZERO:
        eighths += good - _ZERO
    if bad > _ZERO:
        eighths -= bad - _ZERO
    if better > _ZERO:
        eighths += better - _ZERO
    if worse > _ZERO:
        eighths -= worse - _ZERO
    # The low half of an Adler checksum adds up the bytes, many times faster than sum() does.
    return (
        (eighths - _ZERO >> 3)
        + (adler32(mine.translate(MOVERS_WORTH)) & 0xFFFF)
        - (adler32(theirs.translate(WAITERS_WORTH)) & 0xFFFF)
    )


def value_of(score: int) -> float:
    """The mover's chance of a win less that of a loss, for a score that is not a forced end."""
    return _MOST_UNFORCED_VALUE * math.tanh(score / ODDS_SCALE / 2)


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

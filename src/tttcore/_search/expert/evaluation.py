"""The static evaluation: a position's score without search.

Every pattern on the board adds to five sums. The first counts as it is. The others count only
above zero, two for the mover and two against, so that they can stand for a condition, such as
an attack that has grown dangerous. On top comes the worth of patterns that cross at a cell.

The five sums are 32-bit fields of one integer, so that they are all added at once.
"""

import struct
from collections.abc import Sequence
from zlib import adler32

from tttcore._search.expert import weights
from tttcore._search.expert.codes import MOVERS_WORTH, WAITERS_WORTH
from tttcore._search.expert.patterns import Pattern

SCORE_PER_LOGIT = 200
"""The weights are fitted so that this much score multiplies the odds of winning by e."""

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
    if k > 5:  # patterns tell only a line's last marks apart, so the first ones count here
        starts = range(len(marks) - k + 1)
        progress = 8 * sum(sum(marks[start : start + k]) ** 3 for start in starts)
    counted = [pattern for pattern in patterns if pattern is not Pattern.WIN]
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

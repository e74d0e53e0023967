"""The static evaluation: a position's points for the side to move, without search.

Every pattern on the board adds to five sums. The first always counts. The other four count only
when they are positive, two for the mover and two against, so that each can stand for a condition,
such as a dangerous attack. The points also have the worth of patterns that cross at a cell.
"""

from tttcore._base.intrinsics import bit_count
from tttcore._base.memory import Memory
from tttcore._search.expert.weights import MOVERS_PATTERNS, STARTS, WAITERS_PATTERNS
from tttcore._search.line_weights import LineWeights
from tttcore._search.pattern_state import PATTERN_COUNTS, PatternState

_SUMS, _PATTERNS = 5, 16


class Evaluation:
    def __init__(self, state: PatternState) -> None:
        self._state, self._memory = state, Memory()
        self._starts = list(STARTS)
        self._weights = self._memory.shorts(2 * _SUMS * 2 * _PATTERNS)
        """By the side to move and the sum, the weights of X's patterns and then of O's."""
        for mover in range(2):
            for owner in range(2):
                rows = WAITERS_PATTERNS if mover ^ owner else MOVERS_PATTERNS
                for pattern, row in enumerate(rows):
                    for n in range(_SUMS):
                        at = (2 * (mover * _SUMS + n) + owner) * _PATTERNS + pattern
                        self._weights[at] = row[n]
        if state.k > 5:
            self._lines = LineWeights(state)

    def points(self) -> int:
        side = self._state.side
        eighths = self._sum(0) + max(0, self._sum(1)) - max(0, self._sum(2))
        eighths += max(0, self._sum(3)) - max(0, self._sum(4))
        points = (eighths >> 3) + self._state.worth[2 * side] - self._state.worth[3 - 2 * side]
        if self._state.k > 5:  # patterns ignore a long line's first marks, so those count here
            points += self._progress(side) - self._progress(1 - side)
        return points

    def _sum(self, n: int) -> int:
        total, first = self._starts[n], 2 * (self._state.side * _SUMS + n) * _PATTERNS
        for at in range(2 * _PATTERNS):
            total += self._weights[first + at] * self._state.counts[PATTERN_COUNTS + at]
        return total

    def _progress(self, side: int) -> int:
        total = 0
        for number in range(self._lines.count):
            gap = self._lines.gap(side, number)
            marks = self._state.k - bit_count(gap) if gap else 0
            total += marks * marks * marks
        return total

"""The expert's search under gravity, on any shape. Its evaluation counts threats and open lines.

`null_window.Bitboard` explains threats and a player's own rows.
"""

from random import Random

from tttcore._base.intrinsics import bit, bit_count
from tttcore._base.limits import Limit
from tttcore._search.alpha_beta import WIN, AlphaBeta
from tttcore._search.gravity.weights import EVALUATION
from tttcore._search.state import NO_MOVE
from tttcore.rules._lanes import DIRECTIONS
from tttcore.rules._position import Position
from tttcore.rules._shape import MAX_SIDE

_BEGUN, _PAIRS, _PAIRS_ON_OWN_ROWS, _THREATS, _LOWEST_THREAT, _FEATURES = 0, 1, 2, 3, 4, 6
_EVEN_HEIGHTS = 0x1555555


class GravitySearch(AlphaBeta):
    def __init__(
        self, position: Position, rng: Random, limit: Limit, moves: list[int] | None = None
    ) -> None:
        AlphaBeta.__init__(self, position, rng, limit, moves)
        self._weights = list(EVALUATION)
        self.features = [0] * (2 * _FEATURES)
        """What `EVALUATION` weighed last: first for the mover, and then for the other side."""
        self._threats = [0] * (2 * MAX_SIDE)
        """By `2 * column + side`, the mask of the heights at which the side has a threat."""

    def search(self, depth: int, alpha: float, beta: float) -> float:
        """A win or a block is played at once, and uses up no depth."""
        if self.state.winning_cell(self.state.side) != NO_MOVE:
            return WIN * self.state.free
        block = self.state.winning_cell(1 - self.state.side)
        if block != NO_MOVE:
            return self.after(block, depth, alpha, beta)
        return AlphaBeta.search(self, depth, alpha, beta)

    def evaluate(self) -> float:
        for at in range(2 * _FEATURES):
            self.features[at] = 0
        for at in range(2 * self.state.width):
            self._threats[at] = 0
        for side in range(2):
            self._count_lines(side)
        for side in range(2):
            self._count_threats(side)
        points = 0
        for at in range(_FEATURES):
            points += self._weights[at] * (self.features[at] - self.features[_FEATURES + at])
        return points

    def points(self) -> float:
        """`evaluate`, for callers that are not compiled."""
        return self.evaluate()

    def _is_own_row(self, side: int, cell: int) -> bool:
        """The top row belongs to the side that would make the last move."""
        return (cell // self.state.width + self.state.size - 1 - side) % 2 == 0

    def _count_lines(self, side: int) -> None:
        at, width = _FEATURES if side != self.state.side else 0, self.state.width
        for number in range(self.lines.count):
            gap = self.lines.gap(side, number)
            marks = self.state.k - bit_count(gap) if gap else 0
            self.features[at + _BEGUN] += marks >= 1
            if marks >= 2:
                cell = self.lines.cell_of(number, gap)
                is_row = not self.lines.starts[number] % DIRECTIONS
                self.features[at + _PAIRS] += 1
                self.features[at + _PAIRS_ON_OWN_ROWS] += is_row and self._is_own_row(side, cell)
                if marks == self.state.k - 1:
                    height = self.state.height - 1 - cell // width
                    self._threats[2 * (cell % width) + side] |= bit(height)

    def _count_threats(self, side: int) -> None:
        """A threat on its own row that is not above the other side's often decides the game."""
        at, height = _FEATURES if side != self.state.side else 0, self.state.height
        is_last_mover = self._is_own_row(side, 0)
        own_rows = _EVEN_HEIGHTS << (height + is_last_mover) % 2
        for column in range(self.state.width):
            own, other = self._threats[2 * column + side], self._threats[2 * column + 1 - side]
            self.features[at + _THREATS] += bit_count(own)
            if own & own_rows & (other ^ other - 1):
                self.features[at + _LOWEST_THREAT + is_last_mover] = 1

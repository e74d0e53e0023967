"""How much the lines that a side can still complete favour each cell.

A line's *gap* is the cells that the side still needs for it.
"""

from tttcore._base.intrinsics import bit, bit_count
from tttcore._base.memory import Memory
from tttcore._search.state import State, state_of
from tttcore.rules._lanes import DIRECTIONS
from tttcore.rules._position import Position

NEVER = 1000
"""Stands for the size of a gap where there is no line to complete."""


class LineWeights:
    """Reads the lines of `state`. `weigh` fills in arrays by side, or by `2 * cell + side`."""

    def __init__(self, state: State) -> None:
        self.state, self._memory = state, Memory()
        size, k = self.state.size, self.state.k
        self.starts = self._memory.shorts(DIRECTIONS * size)
        """For each line, `DIRECTIONS * cell + direction` of its first cell."""
        self.count = 0
        line = bit(k) - 1
        for at in range(0, DIRECTIONS * size, 1 if k > 1 else DIRECTIONS):
            if self.state.inside[self.state.lane_of[at]] >> self.state.place_of[at] & line == line:
                self.starts[self.count] = at
                self.count += 1
        self._weight_of = self._memory.ints(k + 1)
        for gap in range(1, k + 1):  # it grows fourfold with each of the last marks
            early = max(0, k - max(gap, 5))  # the marks of a long line before its last five
            self._weight_of[gap] = (1 << 2 * max(0, min(k, 5) - gap)) + early * early
        self.weights = self._memory.ints(2 * size)
        """The total weight of the side's lines through a free cell."""
        self.cell_gaps = self._memory.shorts(2 * size)
        """The size of the smallest gap that a cell is in."""
        self.totals, self.gaps = [0, 0], [0, 0]
        """The total weight of the side's lines, and the size of its smallest gap."""

    def gap(self, side: int, number: int) -> int:
        """The gap of a line, with its first cell as bit 0. It is 0 if the line is of no use."""
        at = self.starts[number]
        lane, place = self.state.lane_of[at], self.state.place_of[at]
        k, own = self.state.k, self.state.marks[2 * lane + side]
        line = bit(k) - 1
        if self.state.marks[2 * lane + 1 - side] >> place & line:
            return 0
        if self.state.longest[side] == k and own >> place - 1 & bit(k + 1) + 1:
            return 0  # a mark just past an end would make it too long
        return ~own >> place & line

    def cell_of(self, number: int, gap: int) -> int:
        """The first cell of a line's gap."""
        at = self.starts[number]
        return at // DIRECTIONS + bit_count((gap & -gap) - 1) * self.state.steps[at % DIRECTIONS]

    def weigh(self) -> None:
        weights, cell_gaps = self.weights, self.cell_gaps
        for at in range(2 * self.state.size):
            weights[at], cell_gaps[at] = 0, NEVER
        for side in range(2):
            total, smallest = 0, NEVER
            for number in range(self.count):
                gap = self.gap(side, number)
                size = bit_count(gap)
                weight = self._weight_of[size]
                total += weight
                while gap:
                    smallest = min(smallest, size)
                    at = 2 * self.cell_of(number, gap) + side
                    weights[at] += weight
                    cell_gaps[at] = min(cell_gaps[at], size)
                    gap &= gap - 1
            self.totals[side], self.gaps[side] = total, smallest

    def by_cell(self, mine: int, theirs: int) -> list[int]:
        """Weigh the cells, and mix the mover's weights and the other side's in these parts."""
        self.weigh()
        side = self.state.side
        return [
            mine * self.weights[2 * cell + side] + theirs * self.weights[2 * cell + 1 - side]
            for cell in range(self.state.size)
        ]


def cell_weights(position: Position, *, both_sides: bool = True) -> list[int]:
    """Each free cell's weight for both sides together, or for the mover alone, by index."""
    return LineWeights(state_of(position)).by_cell(1, both_sides)

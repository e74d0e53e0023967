"""A board as bit masks along its *lanes*: the whole rows, columns and diagonals.

It tells how long a row a mark would make, and which points renju forbids to X. Under that rule a
*four* is a row to which one more stone gives exactly five. A *three* is a row to which one more
stone gives a *straight four*, which has two ways to five, if that stone is itself allowed.

A `cell` here is an index from 0. Its `place` is the number of its bit in a lane's masks.
"""

from tttcore._base.intrinsics import bit, bit_count, bit_length
from tttcore._base.memory import Memory
from tttcore.rules._shape import MAX_SIDE, Shape

X, O, FREE = range(3)  # noqa: E741
DIRECTIONS = 4
QUIET, FIVE, OVERLINE, DOUBLE_FOUR, DOUBLE_THREE = range(5)
"""What a stone of X's makes under renju. The last three are fouls."""


class Lanes:
    """An empty board of this shape. It knows nothing of whose turn it is."""

    def __init__(self, shape: Shape) -> None:
        self.width, self.height, self.k = shape.width, shape.height, shape.k
        self.size = self.width * self.height
        self.memory = Memory()
        self.cells = self.memory.bytes(self.size)
        """X, O or FREE for each cell."""
        self.lane_of = self.memory.bytes(DIRECTIONS * self.size)
        self.place_of = self.memory.bytes(DIRECTIONS * self.size)
        """These two are indexed by `DIRECTIONS * cell + direction`."""
        self.inside = self.memory.masks(3 * (self.width + self.height))
        """By lane, the places that are on the board."""
        self.marks = self.memory.masks(6 * (self.width + self.height))
        """By `2 * lane + side`, the places of that side's marks."""
        self.steps = [1, self.width, self.width + 1, self.width - 1]
        """By direction, the distance from a cell to that of the next place."""
        for cell in range(self.size):
            self.cells[cell] = FREE
            row, column = cell // self.width, cell % self.width
            diagonals = self.width + self.height
            self._locate(cell, 0, row, column)
            self._locate(cell, 1, self.height + column, row)
            self._locate(cell, 2, diagonals + self.height + column - row, row)
            self._locate(cell, 3, 2 * diagonals + column + row, row)

    def _locate(self, cell: int, direction: int, lane: int, distance: int) -> None:
        place = MAX_SIDE + distance  # the margin lets any line around a cell start above bit 0
        self.lane_of[DIRECTIONS * cell + direction] = lane
        self.place_of[DIRECTIONS * cell + direction] = place
        self.inside[lane] |= bit(place)

    def toggle(self, side: int, cell: int) -> None:
        """Put the side's mark on a free cell, or take it away again."""
        self.cells[cell] ^= FREE ^ side
        for at in range(DIRECTIONS * cell, DIRECTIONS * (cell + 1)):
            self.marks[2 * self.lane_of[at] + side] ^= bit(self.place_of[at])

    def free_in(self, lane: int) -> int:
        return self.inside[lane] ^ self.marks[2 * lane + X] ^ self.marks[2 * lane + O]

    def row_length(self, side: int, cell: int, direction: int) -> int:
        """How many marks in a row the side would have through the cell, if it took that."""
        at = DIRECTIONS * cell + direction
        own, place = self.marks[2 * self.lane_of[at] + side], self.place_of[at]
        above = own >> place | 1
        end = place + bit_length(above ^ above + 1) - 1
        return end - bit_length(~own & bit(place) - 1)

    def makes_line(self, side: int, cell: int, longest: int) -> bool:
        """Whether the side would have a row of k to `longest` marks, if it took the cell."""
        for direction in range(DIRECTIONS):
            length = self.row_length(side, cell, direction)
            if self.k <= length <= longest:
                return True
        return False

    def foul(self, cell: int) -> int:
        """What a stone of X's on this free cell would make under renju: a foul, FIVE or QUIET."""
        if not self._may_be_foul(cell):
            return QUIET
        if self.makes_line(X, cell, 5):
            return FIVE
        if self.makes_line(X, cell, MAX_SIDE):
            return OVERLINE
        fours = may_be_threes = 0
        for direction in range(DIRECTIONS):
            at = DIRECTIONS * cell + direction
            fives = self._fives(at, 0)
            if fives:
                fours += 1 if _is_straight(fives) else bit_count(fives)
            elif self._straight_fours(at):
                may_be_threes |= 1 << direction
        if fours > 1:
            return DOUBLE_FOUR
        if bit_count(may_be_threes) < 2:
            return QUIET
        threes = 0
        self.toggle(X, cell)
        for direction in range(DIRECTIONS):
            if may_be_threes >> direction & 1:
                threes += self._is_three(cell, direction)
        self.toggle(X, cell)
        return DOUBLE_THREE if threes > 1 else QUIET

    def _may_be_foul(self, cell: int) -> bool:
        """Whether X has two stones near the cell in two directions, or four in one."""
        pairs = 0
        for at in range(DIRECTIONS * cell, DIRECTIONS * (cell + 1)):
            lane, start = self.lane_of[at], self.place_of[at] - 4
            blocked = self.marks[2 * lane + O] >> start
            near = self.marks[2 * lane + X] >> start & 0b111101111
            # Stones beyond one of O's that is next to the cell cannot help.
            near &= ~((blocked >> 3 & 1) * 0b1111 | (blocked >> 5 & 1) * 0b111100000)
            pairs += bit_count(near) >> 1
        return pairs > 1

    def _fives(self, at: int, added: int) -> int:
        """The places where a stone gives exactly five, after those at `at` and on `added`."""
        lane, place = self.lane_of[at], self.place_of[at]
        stones = self.marks[2 * lane + X] | bit(place) | added
        found = 0
        for start in range(place - 4, place + 1):
            gap = ~stones >> start & 0b11111
            if bit_count(gap) == 1 and not stones >> start - 1 & 0b1000001:
                found |= gap << start
        return found & self.free_in(lane)

    def _straight_fours(self, at: int) -> int:
        """The places where a stone gives a straight four, after the one at `at`."""
        lane, place = self.lane_of[at], self.place_of[at]
        found = self.free_in(lane) & 0b1110111 * bit(place - 3)
        if bit_count(self.marks[2 * lane + X] >> place - 3 & 0b1110111) < 2:
            return 0
        for other in range(place - 3, place + 4):
            if found >> other & 1 and not _is_straight(self._fives(at, bit(other))):
                found ^= bit(other)
        return found

    def _is_three(self, cell: int, direction: int) -> bool:
        """Whether X's stone on the cell can grow into a straight four by a move that is allowed."""
        at = DIRECTIONS * cell + direction
        places, own_place = self._straight_fours(at), self.place_of[at]
        while places:
            place = bit_length(places) - 1
            places ^= bit(place)
            if self.foul(cell + (place - own_place) * self.steps[direction]) == QUIET:
                return True
        return False

    def set_marks(self, x: int, o: int) -> None:
        """Make the board hold the marks in these masks of cells, and no others."""
        xs, os = x.to_bytes(self.size // 8 + 1, "little"), o.to_bytes(self.size // 8 + 1, "little")
        for cell in range(self.size):
            is_x, is_o = xs[cell >> 3] >> (cell & 7) & 1, os[cell >> 3] >> (cell & 7) & 1
            wanted = FREE + is_x * (X - FREE) + is_o * (O - FREE)
            if self.cells[cell] != wanted:
                if self.cells[cell] != FREE:
                    self.toggle(self.cells[cell], cell)
                if wanted != FREE:
                    self.toggle(wanted, cell)

    def fouls(self, x: int, o: int) -> dict[int, int]:
        """Each cell that renju forbids to X where the marks are these, with its foul."""
        self.set_marks(x, o)
        found = {}
        for cell in range(self.size):
            foul = self.foul(cell) if self.cells[cell] == FREE else QUIET
            if foul >= OVERLINE:
                found[cell] = foul
        return found


def _is_straight(fives: int) -> bool:
    return fives & fives >> 5 != 0

"""The position that a compiled search changes as it goes, for every shape and rule.

Here a `cell` is an index from 0, and a `side` is X or O.
"""

from random import Random
from typing import Any

from tttcore._base.intrinsics import as_bytes, as_masks, gil
from tttcore.rules._freestyle import referee_of
from tttcore.rules._lanes import FREE, OVERLINE, Lanes, O, X
from tttcore.rules._position import Position
from tttcore.rules._rule import Rule
from tttcore.rules._shape import MAX_SIDE, Shape

NO_MOVE = PASS = -1
CHECK_BITS = 16
_BUILT_IN_RULES = Rule.FREESTYLE, Rule.EXACT, Rule.MISERE, Rule.GRAVITY, Rule.RENJU
MOST_PLIES = 128  # of a search that keeps lists of moves, or that passes
_RANDOM_BYTES = bytearray(Random(0).randbytes(32 * (MAX_SIDE**2 + 1)))


class State(Lanes):
    """`load` a position, and then `play` and `undo` moves. `side` is to move.

    `key` and `check` together are a hash of 80 bits. The first `open_count` of `open_cells` are
    where a mark can land, in no particular order: `allows` says which of them are legal.
    """

    def __init__(self, shape: Shape) -> None:
        Lanes.__init__(self, shape)
        rule = shape.rule
        self.has_gravity, self.has_fouls = rule is Rule.GRAVITY, rule is Rule.RENJU
        self.line_result = -1 if rule is Rule.MISERE else 1
        """For the side that makes a line: 1 if that wins, and -1 if it loses."""
        self.longest = [MAX_SIDE, MAX_SIDE]
        """For each side, the longest row that counts as a line."""
        if rule is Rule.EXACT or self.has_fouls:
            self.longest[X] = self.k
            self.longest[O] = MAX_SIDE if self.has_fouls else self.k
        self.is_refereed = rule not in _BUILT_IN_RULES
        """Whether someone has added the rule, so that only its referee knows it."""
        self.open_cells = self.memory.shorts(self.size)
        self._open_place = self.memory.shorts(self.size)
        self.moves = self.memory.shorts(self.size + MOST_PLIES)
        """The first `ply` are the moves that have been played since `load`."""
        self._numbers = as_masks(_RANDOM_BYTES)
        self.side = self.ply = self.free = self.open_count = self.key = self.check = 0

    def load(self, position: Position) -> None:
        """Start afresh from `position`. A search that was stopped leaves the state anywhere."""
        grid, mine, theirs = position
        self.free = position.free.bit_count()
        self.side, self.ply = (self.size - self.free) % 2, 0
        x, o = (mine, theirs) if self.side == X else (theirs, mine)
        self.set_marks(x, o)
        if self.is_refereed:
            self._root, self.line_result = position, referee_of(grid).line_result
            self._asked: dict[int, tuple[Position, int]] = {}
        self.key, self.check, self.open_count = 1, 0, 0
        for cell in range(self.size):
            below = cell + self.width
            if self.cells[cell] != FREE:
                self._hash(self.cells[cell], cell)
            elif not (self.has_gravity and below < self.size and self.cells[below] == FREE):
                self._set_open(self.open_count, cell)
                self.open_count += 1

    def play(self, cell: int) -> None:
        """Take an open cell for the side to move, or PASS."""
        self._hash(self.side, cell)
        if cell != PASS:
            self.toggle(self.side, cell)
            self.free -= 1
            if self.has_gravity and cell >= self.width:
                self._set_open(self._open_place[cell], cell - self.width)
            else:
                self.open_count -= 1
                self._set_open(self._open_place[cell], self.open_cells[self.open_count])
        self.moves[self.ply] = cell
        self.ply += 1
        self.side ^= 1

    def undo(self) -> None:
        self.side ^= 1
        self.ply -= 1
        cell = self.moves[self.ply]
        self._hash(self.side, cell)
        if cell != PASS:
            self.toggle(self.side, cell)
            self.free += 1
            place = self._open_place[cell]
            if not (self.has_gravity and cell >= self.width):
                if place < self.open_count:
                    self._set_open(self.open_count, self.open_cells[place])
                self.open_count += 1
            self._set_open(place, cell)

    def line(self) -> list[int]:
        """The moves that have been played since `load`."""
        return [self.moves[ply] for ply in range(self.ply)]

    def encode(self, block: Any, row: int) -> None:
        """Fill in a row of bytes, with two for each cell: is it the mover's, and the other's?"""
        flags, first = as_bytes(block), 2 * self.size * row
        for cell in range(self.size):
            flags[first + 2 * cell] = self.cells[cell] == self.side
            flags[first + 2 * cell + 1] = self.cells[cell] == 1 - self.side

    def _set_open(self, place: int, cell: int) -> None:
        self.open_cells[place], self._open_place[cell] = cell, place

    def _hash(self, side: int, cell: int) -> None:
        at = 0 if cell == PASS else 4 * (cell + 1) + 2 * side
        self.key ^= self._numbers[at]
        self.check ^= self._numbers[at + 1] >> 64 - CHECK_BITS

    def key_after(self, cell: int) -> int:
        return self.key ^ self._numbers[4 * (cell + 1) + 2 * self.side]

    def allows(self, cell: int) -> bool:
        """Whether the side to move may take this open cell."""
        if self.is_refereed:
            with gil:
                return bool(self._for_referee()[1] >> cell & 1)
        return not (self.has_fouls and self.side == X and self.foul(cell) >= OVERLINE)

    def result_of(self, cell: int) -> int:
        """1 if the side to move wins by taking the cell, -1 if it loses, and otherwise 0."""
        if self.is_refereed:
            with gil:
                return self._for_referee()[0].result_of(cell)
        return self.line_result if self.makes_line(self.side, cell, self.longest[self.side]) else 0

    def has_move(self) -> bool:
        for place in range(self.open_count):  # noqa: SIM110 - a generator would need the GIL
            if self.allows(self.open_cells[place]):
                return True
        return False

    def winning_cell(self, side: int) -> int:
        """An open cell on which the side would win, or NO_MOVE. A new rule never has one."""
        if self.line_result < 0 or self.is_refereed:
            return NO_MOVE
        for place in range(self.open_count):
            if self.makes_line(side, self.open_cells[place], self.longest[side]):
                return self.open_cells[place]
        return NO_MOVE

    def _for_referee(self) -> tuple[Position, int]:
        """The position and its legal moves. They are kept until another is asked about."""
        if self.key not in self._asked:
            position = self._root
            for move in self.line():
                position = position.play(move)
            self._asked = {self.key: (position, position.moves)}
        return self._asked[self.key]


def state_of(position: Position) -> State:
    state = State(position.grid.shape)
    state.load(position)
    return state

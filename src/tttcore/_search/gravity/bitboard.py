"""A shape as masks that run up each column, so that shifts find moves and threats.

A spare bit above each column stops a line from running on into the next. The bits of 4x3 are:

    3  7 11 15    spare
    2  6 10 14
    1  5  9 13
    0  4  8 12

A *move* is a mask of one bit. A *threat* is a free cell that would complete a line, whether or
not a mark can land there yet.
"""

from tttcore.rules._grid import Grid, indexes
from tttcore.rules._position import Position

State = tuple[int, int, int]
"""The mover's marks, every taken cell, and the cells that would complete the opponent's lines."""


class Bitboard:
    """The masks of one shape, and the moves that are worth searching."""

    def __init__(self, grid: Grid) -> None:
        width, height, k = grid.shape.width, grid.shape.height, grid.shape.k
        stride = height + 1
        self.size = grid.size
        self.move_at = [
            1 << column * stride + row for row in reversed(range(height)) for column in range(width)
        ]
        self.index_of = {move: index for index, move in enumerate(self.move_at)}
        self.cells = sum(self.move_at)
        self.bottom = sum(self.move_at[-width:])
        centre_first = sorted(range(width), key=lambda column: abs(2 * column - width + 1))
        self._columns = [sum(self.move_at[column::width]) for column in centre_first]
        self._shifts = [
            [(n * step, (k - n) * step) for n in range(1, k)]
            for step in (1, stride - 1, stride, stride + 1)
        ]

    def state_of(self, position: Position) -> State:
        mine, theirs = (
            sum(self.move_at[index] for index in indexes(marks))
            for marks in (position.mine, position.theirs)
        )
        return mine, mine | theirs, self.threats(theirs, mine | theirs)

    def threats(self, marks: int, taken: int) -> int:
        """The free cells with n of `marks` in a row on one side, and k - 1 - n on the other."""
        threats = 0
        for shifts in self._shifts:
            found = run_behind = self.cells
            for behind, ahead in shifts:
                run_behind &= marks << behind
                found = found & marks >> ahead | run_behind
            threats |= found
        return threats & ~taken

    def legal_moves(self, taken: int) -> int:
        return (taken + self.bottom) & self.cells

    def winning_moves(self, mine: int, taken: int) -> int:
        return self.threats(mine, taken) & self.legal_moves(taken)

    def safe_moves(self, taken: int, their_threats: int) -> int:
        """The moves after which the opponent cannot win at once."""
        moves = self.legal_moves(taken)
        if blocks := moves & their_threats:
            moves = 0 if blocks & blocks - 1 else blocks
        return moves & ~(their_threats >> 1)

    def children(self, mine: int, taken: int, moves: int) -> list[tuple[int, State]]:
        """Each of `moves` with the state after it: most threats first, then from the centre."""
        theirs = mine ^ taken
        children = [
            (move, (theirs, taken | move, self.threats(mine | move, taken | move)))
            for column in self._columns
            if (move := moves & column)
        ]
        children.sort(key=_threat_count, reverse=True)
        return children


def _threat_count(child: tuple[int, State]) -> int:
    _, (_, _, threats) = child
    return threats.bit_count()

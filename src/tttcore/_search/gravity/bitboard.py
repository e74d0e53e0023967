"""A shape as masks that run up each column, so that shifts find moves and threats.

A spare bit above each column stops a line from running on into the next. The bits of 4x3 are:

    3  7 11 15    spare
    2  6 10 14
    1  5  9 13
    0  4  8 12

A *move* is a mask of one bit. A *threat* is a free cell that would complete a line, whether or
not a mark can land there yet.

Once the other columns are full, the players take the rows of the last one in turn. So each player
has its *own rows*, where the opponent must in the end play below a threat. On 7x6, X has the odd
ones.
"""

import functools

from tttcore.rules._grid import Grid, indexes
from tttcore.rules._position import Position

_KERNEL_BITS = 64

State = tuple[int, int, int]
"""The mover's marks, every taken cell, and the cells that would complete the opponent's lines."""


class Bitboard:
    """The masks of one shape, and the moves that are worth searching."""

    def __init__(self, grid: Grid) -> None:
        width, height, k = grid.shape.width, grid.shape.height, grid.shape.k
        stride = height + 1
        self.shape, self.size = grid.shape, grid.size
        self.fits_kernel = k == 4 and width * stride <= _KERNEL_BITS
        self.move_at = [
            1 << column * stride + row for row in reversed(range(height)) for column in range(width)
        ]
        self.index_of = {move: index for index, move in enumerate(self.move_at)}
        self.cells = sum(self.move_at)
        self.bottom = sum(self.move_at[-width:])
        self.top = self.bottom << height
        """The spare bits."""
        centre_first = sorted(range(width), key=lambda column: abs(2 * column - width + 1))
        self.columns = [sum(self.move_at[column::width]) for column in centre_first]
        self.steps = (stride, stride - 1, stride + 1) if width >= k else ()
        """From a cell to the next along a row and along each diagonal, if such lines fit."""
        self._shifts = [
            [(n * step, (k - n) * step) for n in range(1, k)] for step in (1, *self.steps)
        ]
        last_movers_rows = sum(self.bottom << row for row in range(height - 1, -1, -2))
        self.own_rows = self.cells ^ last_movers_rows, last_movers_rows
        """The mover's own rows, if the number of free cells is even and if it is odd."""

        # In a mask of lines, bit n stands for line n. The kernel has room for only so many, and
        # does without the last, which are upright. They serve only to order and judge moves.
        lines = [
            sum(1 << start + n * step for n in range(k))
            for step in (*self.steps, 1)
            for start in indexes(self.line_starts(self.cells, step))
        ][: _KERNEL_BITS if self.fits_kernel else None]
        self.lines_through = [0] * (width * stride)
        """By bit, the mask of the lines through that cell."""
        self.lines_along_own_rows = [0, 0]
        for number, line in enumerate(lines):
            for bit in indexes(line):
                self.lines_through[bit] |= 1 << number
            for side, rows in enumerate(self.own_rows):
                self.lines_along_own_rows[side] |= (line & rows == line) << number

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

    def line_starts(self, cells: int, step: int) -> int:
        """The lowest bit of each line in this direction that lies within `cells`."""
        starts = cells
        for n in range(1, self.shape.k):
            starts &= cells >> n * step
        return starts

    def lines_of(self, marks: int) -> tuple[int, int]:
        """The masks of the lines that have one or more of `marks`, and that have two or more."""
        begun = pairs = 0
        for bit in indexes(marks):
            pairs |= begun & self.lines_through[bit]
            begun |= self.lines_through[bit]
        return begun, pairs

    def up_to(self, cells: int) -> int:
        """In each column, the bits up to the lowest of `cells`, or all if it has none of them."""
        stops = cells | self.top
        return stops ^ stops - self.bottom  # the subtraction borrows up to the lowest stop

    def mirrored(self, bits: int) -> int:
        stride, image = self.shape.height + 1, 0
        for column in range(self.shape.width):
            image = image << stride | bits >> column * stride & (1 << stride) - 1
        return image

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
            for column in self.columns
            if (move := moves & column)
        ]
        children.sort(key=_threat_count, reverse=True)
        return children


bitboard_of = functools.lru_cache(maxsize=4)(Bitboard)


def _threat_count(child: tuple[int, State]) -> int:
    _, (_, _, threats) = child
    return threats.bit_count()

"""The lines that a side can still complete, as one integer.

With L lines on the board, the integer is k *bands* of L bits. An open line has one bit set: in
band 0 if it needs one more mark, in band 1 if it needs two, and so on.

    | needs k | ... | needs 2 | needs 1 |

Taking a cell shifts the side's own lines through it down one band, and clears the other side's.
Either is a mask and a shift, whatever the size of the board.
"""

import functools

from tttcore.rules._grid import Grid, indexes, transformed
from tttcore.rules._position import Position

State = tuple[int, int, int]
"""The open lines of the side to move, those of the other side, and the free cells."""


class OpenLines:
    """The operations on open lines, for one shape."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.k = grid.shape.k
        self.band = len(grid.lines)
        self.cells_of = grid.lines * self.k
        """For each bit, the cells of its line."""
        self.needing_at_most = [(1 << n * self.band) - 1 for n in range(self.k + 1)]
        # Nothing needs more than k, so the last mask stands for any larger number.
        self.needing_at_most += self.needing_at_most[-1:] * grid.size
        self.bands = [((1 << self.band) - 1) << n * self.band for n in range(self.k)]
        self._every_band = sum(1 << n * self.band for n in range(self.k))
        self.through = [0] * grid.size
        """For each cell, the bits of its lines in every band."""
        for number, line in enumerate(grid.lines):
            for index in indexes(line):
                self.through[index] |= self._every_band << number
        self._images: dict[tuple[int, ...], tuple[int, ...]] = {}
        """For each symmetry that has been used, where every bit goes."""

    def state_of(self, position: Position) -> State:
        def open_for(own: int, other: int) -> int:
            return sum(
                1 << ((line & ~own).bit_count() - 1) * self.band + number
                for number, line in enumerate(self.grid.lines)
                if not line & other
            )

        _, mine, theirs = position
        return open_for(mine, theirs), open_for(theirs, mine), position.free

    def play(self, mine: int, theirs: int, free: int, index: int) -> State:
        """The state after a move that does not win, seen by the side that moves next."""
        through = self.through[index]
        advanced = mine & through
        return theirs & ~through, mine ^ advanced | advanced >> self.band, free ^ 1 << index

    def cells(self, lines: int, free: int) -> int:
        """The free cells on these lines."""
        cells, cells_of = 0, self.cells_of
        while lines:
            bit = lines.bit_length() - 1
            cells |= cells_of[bit]
            lines ^= 1 << bit
        return cells & free

    def through_any(self, cells: int) -> int:
        """The bits, in every band, of the lines through any of these cells."""
        lines = 0
        for index in indexes(cells):
            lines |= self.through[index]
        return lines

    def unbanded(self, lines: int) -> int:
        """The same lines moved to band 0, which drops how many marks each needs."""
        merged = 0
        while lines:
            merged |= lines
            lines >>= self.band
        return merged & self.bands[0]

    def transformed(self, state: State, symmetry: tuple[int, ...]) -> State:
        """The same state, rotated or reflected."""
        if symmetry not in self._images:
            numbers = {line: number for number, line in enumerate(self.grid.lines)}
            images = [numbers[transformed(line, symmetry)] for line in self.grid.lines]
            starts = range(0, len(self.cells_of), self.band)
            self._images[symmetry] = tuple(start + image for start in starts for image in images)
        mine, theirs, free = state
        bits = self._images[symmetry]
        return transformed(mine, bits), transformed(theirs, bits), transformed(free, symmetry)

    def wins(self, lines: int, free: int) -> int:
        """The cells that complete one of these lines."""
        ready = lines & self.needing_at_most[1]
        return self.cells(ready, free) if ready else 0


open_lines_of = functools.lru_cache(maxsize=4)(OpenLines)

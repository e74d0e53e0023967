"""The lines that a side can still complete, as one integer, and how much they favour each cell.

With L lines on the board, the integer is k *bands* of L bits. An open line has one bit set: in
band 0 if it needs one more mark, in band 1 if it needs two, and so on.

    | needs k | ... | needs 2 | needs 1 |

Taking a cell shifts the side's own lines through it down one band, and clears the other side's.
Either is a mask and a shift, whatever the size of the board.

A cell's *weight* is a weighted count of the open lines through it. A *weight map* packs one 16-bit
weight per cell into an integer, so that a line's weight is added to all of its cells at once.
"""

import functools
import struct

from tttcore.rules._freestyle import referee_of
from tttcore.rules._grid import Grid, indexes, transformed
from tttcore.rules._marks import Mark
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


class NoOverlines(OpenLines):
    """Leaves out the lines that would be too long to count if they were filled."""

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self._closed = [[0] * grid.size, [0] * grid.size]
        """For X and then O, and for each cell, the side's own lines that a mark there closes."""
        counts = referee_of(grid).counts
        for number, line in enumerate(grid.lines):
            first, *_, last = indexes(line) * 2
            step = (last - first) // max(1, self.k - 1)
            for end in filter(range(grid.size).__contains__, (first - step, last + step)):
                for closed, mark in zip(self._closed, (Mark.X, Mark.O), strict=True):
                    if not counts(line, line | 1 << end, mark):
                        closed[end] |= self._every_band << number

    def state_of(self, position: Position) -> State:
        def open_for(own: int, other: int, side: int) -> int:
            lines = self.bands[-1] & ~self.through_any(other)
            for index in indexes(own):
                lines &= ~self._closed[side][index]
                advanced = lines & self.through[index]
                lines = lines ^ advanced | advanced >> self.band
            return lines

        _, mine, theirs = position
        mover = self._mover(position.free)
        return open_for(mine, theirs, mover), open_for(theirs, mine, 1 - mover), position.free

    def play(self, mine: int, theirs: int, free: int, index: int) -> State:
        return super().play(mine & ~self._closed[self._mover(free)][index], theirs, free, index)

    def _mover(self, free: int) -> int:
        return (self.grid.size - free.bit_count()) % 2


open_lines_of = functools.lru_cache(maxsize=4)(OpenLines)


@functools.lru_cache(maxsize=4)
def lines_that_count(grid: Grid) -> OpenLines:
    """The open lines of a shape, without any that its rule would not count."""
    return open_lines_of(grid) if grid.is_freestyle else NoOverlines(grid)


def line_weight(needs: int, k: int) -> int:
    """A line's weight, which grows fourfold with its last marks. A cell's total fits 16 bits."""
    return int(4 ** max(0, min(k, 5) - needs)) + max(0, k - max(needs, 5))


class _WeightMaps:
    """Makes and reads the weight maps of one shape."""

    def __init__(self, lines: OpenLines) -> None:
        grid = lines.grid
        spread = [sum(1 << 16 * index for index in indexes(line)) for line in grid.lines]
        self._of_bit = [
            cells * line_weight(needs, lines.k)
            for needs in range(1, lines.k + 1)
            for cells in spread
        ]
        self._layout = struct.Struct(f"<{grid.size}H")

    def of(self, lines: int) -> int:
        """The weight map of these open lines."""
        weights, of_bit = 0, self._of_bit
        while lines:
            bit = lines.bit_length() - 1
            weights += of_bit[bit]
            lines ^= 1 << bit
        return weights

    def updated(self, weights: int, before: int, after: int) -> int:
        """The weight map of the lines `after`, given that of the lines `before`."""
        return weights + self.of(after & ~before) - self.of(before & ~after)

    def by_index(self, weights: int) -> tuple[int, ...]:
        return self._layout.unpack(weights.to_bytes(self._layout.size, "little"))


weight_maps_of = functools.lru_cache(maxsize=4)(_WeightMaps)


def cell_weights(position: Position, *, both_sides: bool = True) -> tuple[int, ...]:
    """Each cell's weight for both sides together, or for the mover alone, by index."""
    lines = lines_that_count(position.grid)
    maps = weight_maps_of(lines)
    mine, theirs, _ = lines.state_of(position)
    return maps.by_index(maps.of(mine) + (maps.of(theirs) if both_sides else 0))

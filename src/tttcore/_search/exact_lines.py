"""Open lines under rules where a row can be too long: a mark just beyond a line closes it."""

import functools

from tttcore._search.open_lines import OpenLines, State
from tttcore.rules._freestyle import referee_of
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._marks import Mark
from tttcore.rules._position import Position


class ExactLines(OpenLines):
    """Leaves out the lines that would not count if they were filled."""

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        every_band = sum(1 << n * self.band for n in range(self.k))
        self._closed = [[0] * grid.size, [0] * grid.size]
        """For X and then O, and for each cell, the side's own lines that a mark there closes."""
        counts = referee_of(grid).counts
        for number, line in enumerate(grid.lines):
            first, *_, last = indexes(line) * 2
            step = (last - first) // max(1, self.k - 1)
            for end in filter(range(grid.size).__contains__, (first - step, last + step)):
                for closed, mark in zip(self._closed, (Mark.X, Mark.O), strict=True):
                    if not counts(line, line | 1 << end, mark):
                        closed[end] |= every_band << number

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


exact_lines_of = functools.lru_cache(maxsize=4)(ExactLines)

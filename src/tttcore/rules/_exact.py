"""Exactly k in a row wins, and a longer row is nothing."""

import functools

from tttcore.rules import _freestyle
from tttcore.rules._grid import indexes
from tttcore.rules._marks import Mark


class Referee(_freestyle.Referee):
    def counts(self, line: int, own: int, mark: Mark) -> bool:
        return not own & self.ends[line]

    @functools.cached_property
    def ends(self) -> dict[int, int]:
        """For each line, the cells just beyond its two ends."""
        return {line: self._ends_of(indexes(line)) for line in self.grid.lines}

    def _ends_of(self, line: list[int]) -> int:
        if len(line) == 1:  # with k = 1, the first mark wins
            return 0
        width, height = self.grid.shape.width, self.grid.shape.height
        ends = 0
        for end, inner in (line[:2], line[:-3:-1]):
            row, column = 2 * (end // width) - inner // width, 2 * (end % width) - inner % width
            if 0 <= row < height and 0 <= column < width:
                ends |= 1 << row * width + column
        return ends

"""Gravity: a mark falls to the lowest free cell of its column."""

from bisect import insort

from tttcore.rules import _freestyle
from tttcore.rules._freestyle import Cells
from tttcore.rules._grid import indexes
from tttcore.rules._marks import Mark


class Referee(_freestyle.Referee):
    def moves(self, own: int, other: int, mark: Mark) -> int:
        taken = own | other
        return self._supported(taken) & ~taken

    def cells_after(self, cells: Cells, place: int, own: int, other: int, mark: Mark) -> Cells:
        found = list(cells)
        if (above := found.pop(place) - self.grid.shape.width) > 0:
            insort(found, above)
        return tuple(found)

    def why_illegal(self, own: int, other: int, mark: Mark, index: int) -> str:
        column = index % self.grid.shape.width + 1
        return f"has a free cell below it: a mark in column {column} falls to the lowest"

    def check_reachable(self, x: int, o: int, last_moves: int) -> None:
        shape, taken = self.grid.shape, x | o
        if floating := taken & ~self._supported(taken):
            column = indexes(floating)[0] % shape.width + 1
            raise _freestyle.unreachable(f"a mark in column {column} has a free cell below it")
        if taken and not last_moves & ~(taken << shape.width):
            raise _freestyle.unreachable("the last move must be at the top of its column")

    def _supported(self, taken: int) -> int:
        """The cells in the bottom row, or just above a mark."""
        width, cells = self.grid.shape.width, self.grid.all_cells
        return taken >> width | cells ^ cells >> width

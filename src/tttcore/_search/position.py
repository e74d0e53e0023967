"""What every search starts from."""

from typing import NamedTuple

from tttcore.rules._grid import Grid


class Position(NamedTuple):
    """A board as plain integers, seen by the side to move. Searches work on this."""

    grid: Grid
    mine: int
    theirs: int

    @property
    def free(self) -> int:
        return self.grid.all_cells ^ self.mine ^ self.theirs

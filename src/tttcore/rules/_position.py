"""What every search starts from."""

from typing import NamedTuple

from tttcore.rules._grid import Grid, transformed

Symmetries = list[tuple[int, ...]]
"""The rotations and reflections, other than the identity, that leave a position as it is."""


class Position(NamedTuple):
    """A board as plain integers, seen by the side to move. Searches work on this."""

    grid: Grid
    mine: int
    theirs: int

    @property
    def free(self) -> int:
        return self.grid.all_cells ^ self.mine ^ self.theirs

    @property
    def symmetries(self) -> Symmetries:
        return [
            symmetry
            for symmetry in self.grid.symmetries[1:]
            if transformed(self.mine, symmetry) == self.mine
            and transformed(self.theirs, symmetry) == self.theirs
        ]


def fixing(symmetries: Symmetries, move: int) -> Symmetries:
    """Those that still hold after `move`."""
    return symmetries and [symmetry for symmetry in symmetries if symmetry[move] == move]

"""What every search starts from."""

from typing import NamedTuple

from tttcore.rules._freestyle import referee_of
from tttcore.rules._grid import Grid, transformed
from tttcore.rules._marks import Mark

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
    def mark(self) -> Mark:
        """The side to move."""
        return Mark.O if (self.mine | self.theirs).bit_count() & 1 else Mark.X

    @property
    def moves(self) -> int:
        """The mask of the legal moves, if the game is not over."""
        return referee_of(self.grid).moves(self.mine, self.theirs, self.mark)

    def result_of(self, index: int) -> int:
        """1 if this move wins at once, -1 if it loses at once, and otherwise 0."""
        return referee_of(self.grid).result(self.mine | 1 << index, self.mark, index)

    def play(self, index: int) -> "Position":
        return Position(self.grid, self.theirs, self.mine | 1 << index)

    @property
    def symmetries(self) -> Symmetries:
        return [
            symmetry
            for symmetry in self.grid.symmetries[1:]
            if transformed(self.mine, symmetry) == self.mine
            and transformed(self.theirs, symmetry) == self.theirs
        ]


def fixing(symmetries: Symmetries, move: int) -> Symmetries:
    """Returns the symmetries that also leave `move` in its place."""
    return symmetries and [symmetry for symmetry in symmetries if symmetry[move] == move]

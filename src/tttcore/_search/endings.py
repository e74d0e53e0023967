"""The moves that end a game at once, under any rule."""

from tttcore.rules._freestyle import Referee
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._marks import Mark


def gaps(grid: Grid, own: int, other: int, size: int) -> set[int]:
    """The sets of `size` free cells that would fill a line for `own`."""
    missing = {line & ~own for line in grid.lines if not line & other}
    return {gap for gap in missing if gap.bit_count() == size}


def ending_moves(referee: Referee, own: int, other: int, mark: Mark, result: int) -> int:
    """The mask of the legal moves by which `mark` wins at once (`result` 1) or loses (-1)."""
    cells = indexes(sum(gaps(referee.grid, own, other, 1)))
    found = sum(1 << one for one in cells if referee.result(own | 1 << one, mark, one) == result)
    return found and found & referee.moves(own, other, mark)

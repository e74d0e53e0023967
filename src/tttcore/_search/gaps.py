"""How near a side is to a line. A line's *gap* is the cells that the side still needs for it."""

from tttcore.rules._freestyle import referee_of
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._marks import Mark


def gaps_by_size(grid: Grid, own: int, other: int) -> list[int]:
    """Item n is the mask of the cells in gaps of n cells. Lines that `other` blocks have none."""
    found, missing = [0] * (max(grid.shape.k, 2) + 1), ~own
    for line in grid.lines:
        if not line & other:
            gap = line & missing
            found[gap.bit_count()] |= gap
    return found


def ending_cells(grid: Grid, own: int, mark: Mark, candidates: int) -> int:
    """Those of the free cells `candidates` with which `mark` would end the game."""
    result = referee_of(grid).result
    return sum(1 << index for index in indexes(candidates) if result(own | 1 << index, mark, index))

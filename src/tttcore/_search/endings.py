"""The moves that end a game, and how near a side is to one, under any rule.

A line's *gap* is the cells that the side still needs for it.
"""

from tttcore.rules._freestyle import Referee, referee_of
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


def ending_moves(referee: Referee, own: int, other: int, mark: Mark, result: int) -> int:
    """The mask of the legal moves by which `mark` wins at once (`result` 1) or loses (-1)."""
    if referee.line_result != result:
        return 0
    found = ending_cells(referee.grid, own, mark, gaps_by_size(referee.grid, own, other)[1])
    return found and found & referee.moves(own, other, mark)


def forking_moves(referee: Referee, own: int, other: int, mark: Mark) -> int:
    """The mask of the legal moves that end nothing, but leave `mark` two or more winning moves."""
    return sum(
        1 << index
        for index in indexes(referee.moves(own, other, mark))
        if not referee.result(own | 1 << index, mark, index)
        and ending_moves(referee, own | 1 << index, other, mark, 1).bit_count() > 1
    )

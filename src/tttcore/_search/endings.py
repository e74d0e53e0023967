"""The moves that end a game at once, under any rule."""

from tttcore.rules._freestyle import Referee
from tttcore.rules._grid import indexes
from tttcore.rules._marks import Mark


def ending_moves(referee: Referee, own: int, other: int, mark: Mark, result: int) -> int:
    """The mask of the legal moves by which `mark` wins at once (`result` 1) or loses (-1)."""
    lacking = {line & ~own for line in referee.grid.lines if not line & other}
    cells = indexes(sum(gap for gap in lacking if gap.bit_count() == 1))
    found = sum(1 << one for one in cells if referee.result(own | 1 << one, mark, one) == result)
    return found and found & referee.moves(own, other, mark)


def forking_moves(referee: Referee, own: int, other: int, mark: Mark) -> int:
    """The mask of the legal moves that end nothing, but leave `mark` two or more winning moves."""
    return sum(
        1 << index
        for index in indexes(referee.moves(own, other, mark))
        if not referee.result(own | 1 << index, mark, index)
        and ending_moves(referee, own | 1 << index, other, mark, 1).bit_count() > 1
    )

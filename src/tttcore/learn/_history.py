"""An order of play for a position, since OpenSpiel needs one and a board has none."""

from tttcore._base.errors import InvalidBoardError
from tttcore._model.board import Board, position_of
from tttcore.rules import Mark, Rule
from tttcore.rules._grid import indexes

_MOST_POSITIONS = 7**7  # every way to fill the columns of Connect Four


def actions_to(board: Board) -> list[int]:
    """Actions that reach an unfinished board. Without gravity, each side's are ascending."""
    _, mine, theirs = position_of(board)
    x, o = (mine, theirs) if board.turn is Mark.X else (theirs, mine)
    if board.shape.rule is Rule.GRAVITY:
        return _columns_to(board, x, o)
    actions = [0] * (x | o).bit_count()
    actions[0::2], actions[1::2] = indexes(x), indexes(o)
    return actions


def _columns_to(board: Board, x: int, o: int) -> list[int]:
    """Take marks off the tops of the columns, by turns and the highest first, till none is left."""
    width = board.shape.width
    stack: list[tuple[int, list[int]]] = [(x | o, [])]
    seen: set[int] = set()
    while stack and len(seen) <= _MOST_POSITIONS:
        taken, columns = stack.pop()
        if not taken:
            return columns
        tops = taken & ~(taken << width)
        for index in reversed(indexes(tops & (x if taken.bit_count() & 1 else o))):
            if (before := taken ^ 1 << index) not in seen:
                seen.add(before)
                stack.append((before, [index % width, *columns]))
    raise InvalidBoardError(f"OpenSpiel needs an order of moves, and none was found for {board}")

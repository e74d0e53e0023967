"""The `tictactoe.py` of CS50 AI, whose `minimax(board)` answers with `(row, column)`."""

from types import ModuleType

from tttcore._base.errors import brief
from tttcore._base.numbers import as_int
from tttcore._model.board import Board
from tttcore._players.context import Context
from tttcore._players.faults import BrokenContractError
from tttcore._players.strategy import Strategy
from tttcore.rules import Mark
from tttcore.rules._shape import STANDARD


def adapt(module: ModuleType) -> Strategy:
    if not callable(getattr(module, "minimax", None)):
        raise BrokenContractError("it has no function minimax(board)")

    def choose(board: Board, _: Context) -> int:
        return _cell_of(module.minimax(rows_of(board, module)), board)

    return Strategy.sampled(
        choose, name="cs50", summary="3x3 only", supports=lambda shape: shape == STANDARD
    )


def rows_of(board: Board, module: ModuleType) -> list[list[object]]:
    """Three new lists of three, holding the module's own `X`, `O` and `EMPTY`."""
    symbols = {
        Mark.X: getattr(module, "X", "X"),
        Mark.O: getattr(module, "O", "O"),
        None: getattr(module, "EMPTY", None),
    }
    cells = [symbols[mark] for mark in board.cells]
    return [cells[:3], cells[3:6], cells[6:]]


def _cell_of(action: object, board: Board) -> int:
    match action:
        case [first, second]:
            row, column = as_int(first), as_int(second)
        case _:
            row = column = None
    if row is None or column is None:
        why = "is not an action (i, j)"
    elif not (0 <= row < 3 and 0 <= column < 3):
        why = "is off the board: i and j are 0, 1 or 2"
    elif (cell := 3 * row + column + 1) not in board.legal_moves:
        why = "is already taken"
    else:
        return cell
    raise BrokenContractError(f"minimax returned {brief(action)}, which {why}")

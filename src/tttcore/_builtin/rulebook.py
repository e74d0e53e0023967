"""The classic eight rules, which never lose a standard game that they play from the start."""

from collections.abc import Iterable, Sequence

from tttcore._model.board import Board
from tttcore.tactics import fork_moves, winning_moves

_CENTRE = (5,)
_SIDES = (2, 4, 6, 8)
_OPPOSITE_CORNER = {1: 9, 3: 7, 7: 3, 9: 1}


def rulebook(board: Board) -> Sequence[int]:
    """The moves of the first rule that offers any."""
    me, opponent = board.turn, board.turn.opponent

    def free(cells: Iterable[int]) -> list[int]:
        return [cell for cell in cells if cell in board.legal_moves]

    return (
        winning_moves(board, me)
        or winning_moves(board, opponent)
        or fork_moves(board, me)
        or _stop_a_fork(board)
        or free(_CENTRE)
        or free(far for near, far in _OPPOSITE_CORNER.items() if board.at(near) is opponent)
        or free(_OPPOSITE_CORNER)
        or free(_SIDES)
    )


def _stop_a_fork(board: Board) -> Sequence[int]:
    """Force a harmless reply if possible. Merely taking a fork cell loses to 1 5 9 3 7 4 8."""
    me, opponent = board.turn, board.turn.opponent

    def forces_a_harmless_reply(move: int) -> bool:
        after = board.play(move)
        return any(
            len(winning_moves(after.play(reply), opponent)) < 2
            for reply in winning_moves(after, me)
        )

    fork_cells = fork_moves(board, opponent)
    if not fork_cells:
        return ()
    return [move for move in board.legal_moves if forces_a_harmless_reply(move)] or fork_cells

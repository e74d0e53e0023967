"""The assessment, in the terms of the searches beneath it."""

from tttcore._analysis.assessment import Assessor
from tttcore._analysis.perfect_play import move_value, solver_for
from tttcore._model.board import position_of
from tttcore._search import Opinion


def assessed(board, limit, rng=None):
    """The index of the best move, and its value from -1 to 1. Only a proof reaches either end."""
    [best] = Assessor(board, rng).assess(board, limit).best
    return Opinion(best.move - 1, None if best.score is None else 2 * best.score - 1)


def proved_values(board, limit):
    """Each move that the solver proves within `limit`, with its value."""
    with limit:
        for index, plies in solver_for(board, limit).proved_plies(position_of(board)):
            yield index + 1, move_value(plies, board)

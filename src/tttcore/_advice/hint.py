"""A suggested move for any board, within a time limit."""

import attrs

from tttcore import _builtin
from tttcore._analysis.perfect_play import solve
from tttcore._base.errors import IllegalMoveError, SearchLimitError
from tttcore._base.pickling import pickled_in
from tttcore._model.board import Board
from tttcore._players.context import Context
from tttcore.rules import Outcome


@pickled_in("tttcore")
@attrs.frozen
class Hint:
    """A `move`, and the `outcome` that it is proved to keep: None if it is `expert`'s opinion."""

    move: int
    outcome: Outcome | None


def hint(board: Board, *, seconds: float = 1.0, seed: int | None = None) -> Hint:
    """Suggest a move on `board`: a perfect one, if `seconds` are enough to prove it.

    Otherwise `expert` chooses, with `seed`. A finished game raises `IllegalMoveError`.

    >>> hint(Board.parse("XX./OO./..."))
    Hint(move=3, outcome=Outcome.X_WINS)
    """
    try:
        solution = solve(board, seconds=seconds)
    except SearchLimitError:
        return Hint(_builtin.EXPERT.choose(board, Context(seed=seed)), None)
    if solution.move is None:
        raise IllegalMoveError(f"there is no move to hint at on {board}: the game is over")
    return Hint(solution.move, solution.outcome)

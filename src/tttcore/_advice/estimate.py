"""Odds for any board."""

from tttcore import _builtin
from tttcore._base.errors import SearchLimitError, check_type
from tttcore._model.board import Board
from tttcore._model.odds import Odds
from tttcore._players.context import Context
from tttcore._players.estimator import Estimator


def estimate(
    board: Board, estimator: Estimator | None = None, context: Context | None = None
) -> tuple[Odds, Estimator]:
    """Return the odds of `board`, and the estimator that gave them.

    That is `estimator`, or `random-play` by default. If it raises `SearchLimitError`, then
    `monte-carlo` samples the odds instead, with the seed and time of `context`.

    >>> odds, source = estimate(Board())
    >>> odds.x, source.name
    (Fraction(737, 1260), 'random-play')
    """
    wanted = _builtin.RANDOM_PLAY if estimator is None else estimator
    check_type(wanted, Estimator, "an Estimator, from registry.estimators")
    try:
        return wanted.estimate(board, context), wanted
    except SearchLimitError:
        return _builtin.MONTE_CARLO.estimate(board, context), _builtin.MONTE_CARLO

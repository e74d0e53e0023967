"""The strategies that search for more than the perfect result: `trapper` and `mcts`."""

import functools
from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated

from tttcore._base.limits import Limit
from tttcore._builtin.levels import POSITIVE, best, unbeatable
from tttcore._model.board import Board, position_of
from tttcore._players.context import Context


def trapper(board: Board) -> Sequence[int]:
    """Of the perfect moves, those most likely to beat an opponent who moves at random."""
    return best(unbeatable(board), lambda move: _chance_after_own_move(board.play(move)))


@functools.cache  # bounded, because trapper plays only the standard board
def _chance_after_own_move(board: Board) -> Fraction:
    """The trapper's chance of winning, with the random opponent to move."""
    if board.outcome is not None:
        return Fraction(board.outcome.winner is not None)
    # A reply that ends the game is no win for the trapper.
    going_on = [after for after in map(board.play, board.legal_moves) if not after.is_over]
    chances = (_chance_after_own_move(after.play(trapper(after)[0])) for after in going_on)
    return sum(chances, Fraction(0)) / len(board.legal_moves)


def mcts(
    board: Board, context: Context, *, simulations: Annotated[int | None, POSITIVE] = None
) -> int:
    """Tree search, until `simulations` or `context.seconds` run out.

    With neither, the board sets the number of simulations.
    """
    from tttcore._search import uct
    from tttcore._search.mcts import RULES, TreeSearch

    position = position_of(board)
    limit = Limit(context.seconds_left)
    if board.shape.rule not in RULES:
        if simulations is None and context.seconds is None:
            simulations = min(3000, 150_000 // position.grid.size)
        return uct.opinion(position, context.rng, limit, simulations).index + 1
    if simulations is None and context.seconds is None:
        # Few cells need few simulations, and many cells make each one slower.
        simulations = min(3 * len(board.legal_moves) ** 2, 700_000 // position.grid.size)
    return TreeSearch(position, context.rng, limit).best_move(simulations) + 1

"""The stock estimators."""

import functools
import itertools
import math
from fractions import Fraction

from tttcore._base.builds import why_not_compiled
from tttcore._base.errors import SearchLimitError
from tttcore._base.limits import Limit
from tttcore._model.board import Board, position_of
from tttcore._model.odds import Odds, certain, odds_from_counts
from tttcore._players.context import Context
from tttcore._search.random_play import count_endings
from tttcore.rules import Mark, Shape
from tttcore.rules._grid import grid_of, mask_of
from tttcore.rules._position import Position

_MOST_PLAYOUTS = 10_000
_MOST_PLAYOUT_MOVES = 1_000_000
_EXPERT_NODES, _BITBOARD_NODES = 10_000, 5_000_000  # the bitboard's solver is that much faster
_EXPERT_STEPS = 1000  # the expert's odds are rounded to thousandths


def random_play(board: Board) -> Odds:
    """The exact odds if both sides move at random from here on."""
    _, mine, theirs = position_of(board)
    return _random_play(board.shape, mine, theirs, board.turn)


# `easy` asks about the same positions again and again. An entry is under 1 KB on any shape,
# since its key holds no board, which would keep that shape's tables alive.
@functools.lru_cache(maxsize=8192)
def _random_play(shape: Shape, mine: int, theirs: int, mover: Mark) -> Odds:
    counts = count_endings(Position(grid_of(shape), mine, theirs), Limit())
    return _odds(mover, *counts, sampled=False)


def random_play_within(limit: Limit, board: Board) -> Odds:
    """As `random_play`, but it raises `SearchLimitError` at the limit."""
    return _odds(board.turn, *count_endings(position_of(board), limit), sampled=False)


def monte_carlo(board: Board, context: Context) -> Odds:
    """The shares of 10,000 random games; of fewer on a large board, or if time runs out."""
    from tttcore._search.playout import play_out  # not needed at start-up

    position = position_of(board)
    games = min(_MOST_PLAYOUTS, _MOST_PLAYOUT_MOVES // position.free.bit_count())
    counts = play_out(position, games, context.rng, Limit(context.seconds_left))
    return _odds(board.turn, *counts, sampled=True)


def expert(board: Board, context: Context) -> Odds:
    """The odds between two strong players. They are certain only if the outcome is proved.

    Without `context.seconds`, it searches a fixed number of nodes, so that a seed repeats it.
    """
    from tttcore._analysis.assessment import Assessor, as_opinion  # not needed at start-up
    from tttcore._search.solvers import has_bitboard

    if context.seconds is not None and context.seconds < math.inf:
        assessor, limit = Assessor(board, context.rng), Limit(context.seconds_left)
    else:
        nodes = _BITBOARD_NODES if has_bitboard(board.shape) else _EXPERT_NODES
        assessor = Assessor(board, context.rng, _EXPERT_NODES)
        limit = Limit(1 if why_not_compiled() else None, nodes)
    [best], solution, _ = assessor.assess(board, limit)
    if solution:
        return certain(solution.outcome)
    if best.score is None:
        raise SearchLimitError("expert had no time to search")
    from tttcore._search.expert import odds

    value = 2 * as_opinion(best.score) - 1
    draw = odds.draw_chance(board.shape.rule, odds.potential(position_of(board)), value)
    draw = min(draw, as_opinion(1))
    won, lost = (round(_EXPERT_STEPS * (1 - draw + lead) / 2) for lead in (value, -value))
    return _odds(board.turn, won, lost, max(0, _EXPERT_STEPS - won - lost), sampled=False)


def _odds(mover: Mark, won: int, lost: int, drawn: int, *, sampled: bool) -> Odds:
    x, o = (won, lost) if mover is Mark.X else (lost, won)
    return odds_from_counts(x, o, drawn, sampled=sampled)


def permutations(board: Board) -> Odds:
    """Of the full boards that agree with this one, the share in which each side has a line."""
    grid, mine, theirs = position_of(board)
    fillings = _fillings(*((mine, theirs) if board.turn is Mark.X else (theirs, mine)))
    x_lines = {x for x in fillings if any(x & line == line for line in grid.lines)}
    o_lines = {x for x in fillings if any(not x & line for line in grid.lines)}
    return Odds(
        x=Fraction(len(x_lines), len(fillings)),
        o=Fraction(len(o_lines), len(fillings)),
        draw=1 - Fraction(len(x_lines | o_lines), len(fillings)),
        overlap=Fraction(len(x_lines & o_lines), len(fillings)),
    )


@functools.cache
def _fillings(x: int, o: int) -> list[int]:
    """X's cells in each full board that has these marks. It filters an earlier position's list."""
    if not x:
        return [mask_of(cells) for cells in itertools.combinations(range(1, 10), 5)]
    # Take back the lowest mark of the side that moved last.
    earlier = (x & x - 1, o) if x.bit_count() > o.bit_count() else (x, o & o - 1)
    return [xs for xs in _fillings(*earlier) if xs & x == x and not xs & o]

"""Chooses the expert's move: a win or a block, else the solver's move, else the search's."""

import math
from random import Random

from tttcore._base.limits import Limit
from tttcore._search.expert.deepening import IterativeDeepening
from tttcore._search.expert.evaluation import SCORE_PER_LOGIT
from tttcore._search.expert.move_order import by_open_lines
from tttcore._search.opinion import Opinion
from tttcore._search.solver import Solver
from tttcore.rules._grid import indexes
from tttcore.rules._position import Position

_SMALL_BOARD = 36
_SOLVER_SHARE = 0.6
_SEARCH_SHARE = 0.96  # of what is left: freeing the tables takes time too
_MOST_UNFORCED_VALUE = 0.99


def best_move(position: Position, rng: Random, limit: Limit) -> int:
    """The index to play. Unlike `opinion`, it spends nothing on a forced move."""
    grid, mine, theirs = position
    forced = _wins(position) or _wins(Position(grid, theirs, mine))
    return forced[0] if forced else opinion(position, rng, limit).index


def opinion(position: Position, rng: Random, limit: Limit) -> Opinion:
    """The best move and the value of an unfinished position. Reaching `limit` is no error."""
    grid, mine, theirs = position
    if wins := _wins(position):
        return Opinion(wins[0], 1.0)
    blocks = _wins(Position(grid, theirs, mine))
    if len(blocks) > 1:
        return Opinion(blocks[0], -1.0)
    if grid.size > _SMALL_BOARD and not mine | theirs:  # the search cannot see as far as the edges
        width, height = grid.shape.width, grid.shape.height
        return Opinion(height // 2 * width + width // 2, 0.0)
    moves = blocks or by_open_lines(position, rng)
    if all(line & mine and line & theirs for line in grid.lines):
        return Opinion(moves[0], 0.0)
    if grid.size <= _SMALL_BOARD and (solved := _solved(position, moves, limit)):
        return solved
    return _searched(position, moves, limit)


def _wins(position: Position) -> list[int]:
    """The cells that complete a line for the mover."""
    free, not_mine, wins = position.free, ~position.mine, 0
    for line in position.grid.lines:
        if (missing := line & not_mine).bit_count() == 1:
            wins |= missing
    return indexes(wins & free)


def _searched(
    position: Position, moves: list[int], limit: Limit, most_nodes: float = math.inf
) -> Opinion:
    search = IterativeDeepening(position, moves)
    with limit.part(_SEARCH_SHARE, most_nodes) as part:
        search.run(part)
    if search.is_decided:
        return Opinion(search.best, math.copysign(1, search.score))
    return Opinion(
        search.best, _MOST_UNFORCED_VALUE * math.tanh(search.score / SCORE_PER_LOGIT / 2)
    )


def _solved(position: Position, moves: list[int], limit: Limit) -> Opinion | None:
    """Perfect play, if the solver finds it in its share of the limit."""
    grid, mine, theirs = position
    answer = None
    with limit.part(_SOLVER_SHARE) as part:
        part.spend(0)
        solver = Solver(grid, part)
        outcome, index = solver.solve(position)
        answer = Opinion(index, float(outcome))
        if outcome < 1 and len(moves) > 1:
            # To the solver all draws are alike. A short search finds one that sets problems.
            index = _searched(position, moves, part, len(moves) ** 2).index
            if outcome < 0 or solver.solve(Position(grid, theirs, mine | 1 << index))[0] == 0:
                answer = Opinion(index, float(outcome))
    return answer

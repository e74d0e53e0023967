"""Chooses the expert's move under gravity: by iterative deepening, and exactly where it can."""

import math
from random import Random

from tttcore._base.limits import Limit
from tttcore._search.gravity.alpha_beta import WIN, AlphaBeta
from tttcore._search.gravity.bitboard import Bitboard
from tttcore._search.gravity.solver import GravitySolver
from tttcore._search.opinion import Opinion
from tttcore.rules._position import Position

_DEFAULT_NODES = 10_000
_MOST_FREE_CELLS_TO_SOLVE = 30  # with more, the solver seldom finishes
_SEARCH_SHARE = 0.5  # if the solver follows
_LAST_SHARE = 0.92  # of what is left: freeing the table takes time too
_MOST_UNFORCED_VALUE = 0.99
_SCORE_SCALE = 80


def opinion(position: Position, rng: Random, limit: Limit) -> Opinion:
    """The best move and the value of an unfinished position. Reaching `limit` is no error."""
    if limit.seconds == limit.nodes == math.inf:
        limit = Limit(nodes=_DEFAULT_NODES)
    board = Bitboard(position.grid)
    mine, taken, their_threats = board.state_of(position)
    if board.winning_moves(mine, taken) or not board.safe_moves(taken, their_threats):
        sign, index = GravitySolver(position.grid, limit).solve(position)  # needs no search
        return Opinion(index, float(sign))

    if position.free.bit_count() > _MOST_FREE_CELLS_TO_SOLVE:
        return _searched(position, board, rng, limit.part(_LAST_SHARE))
    answer = _searched(position, board, rng, limit.part(_SEARCH_SHARE))
    if abs(answer.value) < 1:
        with limit.part(_LAST_SHARE) as part:
            solver = GravitySolver(position.grid, part)
            sign, index = solver.solve(position)
            searched, answer = answer.index, Opinion(index, float(sign))
            # To the solver all draws are alike, and all losses. The search's move sets problems.
            after = position.play(searched)
            if sign < 0 or (sign == 0 and after.free and solver.solve(after)[0] == 0):
                answer = Opinion(searched, float(sign))
    return answer


def _searched(position: Position, board: Bitboard, rng: Random, limit: Limit) -> Opinion:
    """The result of the deepest search that fits in the limit."""
    mine, taken, their_threats = board.state_of(position)
    children = board.children(mine, taken, board.safe_moves(taken, their_threats))
    rng.shuffle(children)
    score = 0
    with limit:
        search = AlphaBeta(position.grid, board, limit)
        for depth in range(position.free.bit_count()):
            best = -2 * WIN
            for place, (_, child) in enumerate(children.copy()):
                if (found := -search.score(child, depth, -2 * WIN, -best)) > best:
                    best = found
                    children.insert(0, children.pop(place))
            # Only a finished round gives a score: one losing move does not lose the position.
            score = best
            if abs(score) >= WIN:
                break
    index = board.index_of[children[0][0]]
    if abs(score) >= WIN:
        return Opinion(index, math.copysign(1, score))
    return Opinion(index, _MOST_UNFORCED_VALUE * math.tanh(score / _SCORE_SCALE))

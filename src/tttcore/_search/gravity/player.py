"""Chooses the expert's move under gravity: the solver's if it has one in time, or else a search's.

The search is a principal variation search, whose evaluation counts threats and open lines.
"""

import math
import operator
from random import Random

from tttcore._base.limits import Limit
from tttcore._search import Opinion
from tttcore._search.gravity.bitboard import Bitboard, State, bitboard_of
from tttcore._search.gravity.solver import GravitySolver
from tttcore._search.gravity.weights import EVALUATION
from tttcore._search.solver.budget import Budget
from tttcore._search.solvers import is_within_reach
from tttcore.rules._grid import indexes
from tttcore.rules._position import Position

_DEFAULT_NODES = 10_000
_SOLVER_SHARE = 0.7
_TIE_BREAK_NODES = 2000
_LAST_SHARE = 0.92  # of what is left: freeing the table takes time too
_MOST_UNFORCED_VALUE = 0.99
_SCORE_SCALE = 80
_ENTRY_OVERHEAD_BYTES = 300

WIN = 10**9
"""A forced win scores this, plus the cells left free, so that a sooner one scores more."""


def opinion(
    position: Position, rng: Random, limit: Limit, search_nodes: float = math.inf
) -> Opinion:
    """The best move and the value of an unfinished position. Reaching `limit` is no error.

    If the solver finds no answer, the search after it takes at most `search_nodes`.
    """
    if limit.seconds == limit.nodes == math.inf:
        limit = Limit(nodes=_DEFAULT_NODES)
    board = bitboard_of(position.grid)
    mine, taken, their_threats = board.state_of(position)
    if board.winning_moves(mine, taken) or not board.safe_moves(taken, their_threats):
        sign, index = GravitySolver(position.grid, limit).solve(position)  # needs no search
        return Opinion(index, float(sign))

    answer = None
    if is_within_reach(position):
        with limit.part(_SOLVER_SHARE) as part:
            solver = GravitySolver(position.grid, part)
            sign, index = solver.solve(position)
            answer = Opinion(index, float(sign), is_draw=sign == 0)
            if sign <= 0:  # among draws, or among losses, the search's move is harder to answer
                index = searched(position, rng, part.part(1 / 2, _TIE_BREAK_NODES)).index
                after = position.play(index)
                if sign < 0 or (after.free and solver.solve(after)[0] == 0):
                    answer = answer._replace(index=index)
    return answer or searched(position, rng, limit.part(_LAST_SHARE, search_nodes))


def searched(position: Position, rng: Random, limit: Limit) -> Opinion:
    """The result of the deepest search that fits in the limit. Some move must be safe."""
    board = bitboard_of(position.grid)
    mine, taken, their_threats = board.state_of(position)
    children = board.children(mine, taken, board.safe_moves(taken, their_threats))
    rng.shuffle(children)
    score = 0
    with limit:
        search = AlphaBeta(board, limit)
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


class AlphaBeta:
    """Scores states for the mover."""

    def __init__(self, board: Bitboard, limit: Limit) -> None:
        self._board = board
        self._budget = Budget(limit, _ENTRY_OVERHEAD_BYTES + 2 * board.size)
        # By state: the depth searched, the lowest and highest possible score, and the best move.
        self._table: dict[int, tuple[int, int, int, int]] = self._budget.new_table()
        self._patterns: dict[int, tuple[int, int, int]] = self._budget.new_table()

    def score(self, state: State, depth: int, alpha: int, beta: int) -> int:
        """The score for a mover who cannot win at once, or a bound outside `alpha` to `beta`."""
        self._budget.spend()
        mine, taken, their_threats = state
        moves = self._board.safe_moves(taken, their_threats)
        if not moves:
            free = self._board.size - taken.bit_count()
            return -WIN - free if free else 0
        depth_left = depth - 1 if moves & moves - 1 else depth  # a forced move uses up no depth
        if depth_left < 0:
            turn = (self._board.size - taken.bit_count()) % 2
            return self._worth(mine, taken, turn) - self._worth(mine ^ taken, taken, 1 - turn)
        key = mine + taken
        known_depth, low, high, best_move = self._table.get(key, (-1, 0, 0, 0))
        if known_depth >= depth:
            if low >= beta or low == high:
                return low
            if high <= alpha:
                return high
        best = -2 * WIN
        for move in self._ordered(moves, best_move):
            threats, _, _ = self._patterns_of(mine | move)
            child = mine ^ taken, taken | move, threats & ~taken
            floor = max(alpha, best)
            ceiling = beta if best == -2 * WIN else floor + 1
            score = -self.score(child, depth_left, -ceiling, -floor)
            if ceiling <= score < beta:
                score = -self.score(child, depth_left, -beta, -floor)
            if score > best:
                best, best_move = score, move
                if best >= beta:
                    break
        low = best if best > alpha else -2 * WIN
        high = best if best < beta else 2 * WIN
        self._table[key] = depth, low, high, best_move
        return best

    def features(self, marks: int, taken: int, parity: int) -> tuple[int, ...]:
        """What `EVALUATION` weighs for the side with `marks`, whose own rows have this `parity`."""
        board = self._board
        threats, begun, pairs = self._patterns_of(marks)
        their_threats, blocked, _ = self._patterns_of(marks ^ taken)
        threats, pairs = threats & ~taken, pairs & ~blocked
        has_lowest = bool(threats & board.own_rows[parity] & board.up_to(their_threats & ~taken))
        return (
            (begun & ~blocked).bit_count(),
            pairs.bit_count(),
            (pairs & board.lines_along_own_rows[parity]).bit_count(),
            threats.bit_count(),
            has_lowest and parity == 0,
            has_lowest and parity == 1,
        )

    def _worth(self, marks: int, taken: int, parity: int) -> int:
        return sum(map(operator.mul, EVALUATION, self.features(marks, taken, parity)))

    def _ordered(self, moves: int, first: int) -> list[int]:
        """`first` unless it is 0, then the rest of `moves`, by the most lines through the cell."""
        lines = self._board.lines_through
        bits = sorted(indexes(moves ^ first), key=lambda bit: -lines[bit].bit_count())
        return [first] * bool(first) + [1 << bit for bit in bits]

    def _patterns_of(self, marks: int) -> tuple[int, int, int]:
        """The threats of `marks` alone, the lines with one or more, and those with two or more."""
        if marks not in self._patterns:
            self._patterns[marks] = self._board.threats(marks, marks), *self._board.lines_of(marks)
        return self._patterns[marks]

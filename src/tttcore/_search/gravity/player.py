"""Chooses the expert's move under gravity, by iterative deepening and, near the end, the solver.

The search is a principal variation search, whose evaluation counts threats and open lines. Once
the other columns are full, the players take the rows of the last one in turn. So each player has
its *own rows*, where the opponent must in the end play below a threat. On 7x6, X has the odd ones.
"""

import math
from random import Random

from tttcore._base.limits import Limit
from tttcore._search import Opinion
from tttcore._search.gravity.bitboard import Bitboard, State
from tttcore._search.gravity.solver import GravitySolver
from tttcore._search.solver.budget import Budget
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._position import Position

_DEFAULT_NODES = 10_000
_MOST_FREE_CELLS_TO_SOLVE = 30  # with more, the solver seldom finishes
_SEARCH_SHARE = 0.5  # of the limit, when the solver runs afterwards
_LAST_SHARE = 0.92  # of what is left: freeing the table takes time too
_MOST_UNFORCED_VALUE = 0.99
_SCORE_SCALE = 80
_ENTRY_OVERHEAD_BYTES = 300

WIN = 10**9
"""A forced win scores this, plus the cells left free, so that a sooner one scores more."""

# The weights are rounded from logistic regressions on 20,000 positions of 7x6 with 9 to 24 marks,
# taken from noisy self-play and engine-labelled by BitBully. 40 points are one unit of log-odds.
_OPEN_LINE = 6  # a line with a mark of only one player
_OPEN_PAIR = 8  # with two or more; the weights add up
_OPEN_PAIR_ALONG_OWN_ROW = 16
_THREAT = 8
_LOWEST_THREAT_ON_OWN_ROW = 100, 40  # for X and for O, counted once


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
            # Among equal draws or losses, the search's move is the harder one to answer.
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


class AlphaBeta:
    """Scores states for the mover. In a mask of lines, bit n stands for `grid.lines[n]`."""

    def __init__(self, grid: Grid, board: Bitboard, limit: Limit) -> None:
        self._board = board
        self._budget = Budget(limit, _ENTRY_OVERHEAD_BYTES + 2 * grid.size)
        # By state: the depth searched, the lowest and highest possible score, and the best move.
        self._table: dict[int, tuple[int, int, int, int]] = self._budget.new_table()
        self._features: dict[int, tuple[int, int, int]] = self._budget.new_table()
        height = grid.shape.height
        x_rows = sum(board.bottom << row for row in range((grid.size - height) % 2, height, 2))
        self._own_rows = x_rows, board.cells ^ x_rows
        self._lines_through = dict.fromkeys(board.move_at, 0)
        self._lines_along_own_rows = [0, 0]
        for number, line in enumerate(grid.lines):
            moves = [board.move_at[index] for index in indexes(line)]
            for move in moves:
                self._lines_through[move] |= 1 << number
            for player, rows in enumerate(self._own_rows):
                if all(move & rows for move in moves):
                    self._lines_along_own_rows[player] |= 1 << number
        self._line_count = {move: lines.bit_count() for move, lines in self._lines_through.items()}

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
            turn = taken.bit_count() % 2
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
            threats, _, _ = self._features_of(mine | move)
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

    def _ordered(self, moves: int, first: int) -> list[int]:
        """`first` unless it is 0, then the rest of `moves`, by the most lines through the cell."""
        rest = [1 << bit for bit in indexes(moves ^ first)]
        rest.sort(key=self._line_count.__getitem__, reverse=True)
        return [first, *rest] if first else rest

    def _features_of(self, marks: int) -> tuple[int, int, int]:
        """The threats of `marks` alone, the lines with one or more, and those with two or more."""
        if features := self._features.get(marks):
            return features
        begun = pairs = 0
        for bit in indexes(marks):
            lines = self._lines_through[1 << bit]
            pairs |= begun & lines
            begun |= lines
        features = self._features[marks] = self._board.threats(marks, marks), begun, pairs
        return features

    def _worth(self, marks: int, taken: int, player: int) -> int:
        threats, begun, pairs = self._features_of(marks)
        their_threats, blocked, _ = self._features_of(marks ^ taken)
        pairs &= ~blocked
        worth = _OPEN_LINE * (begun & ~blocked).bit_count() + _OPEN_PAIR * pairs.bit_count()
        worth += _OPEN_PAIR_ALONG_OWN_ROW * (pairs & self._lines_along_own_rows[player]).bit_count()
        if threats := threats & ~taken:
            worth += _THREAT * threats.bit_count()
            # In each column, the subtraction borrows up to their lowest threat or the spare bit.
            stops = their_threats & ~taken | ~self._board.cells
            if threats & self._own_rows[player] & (stops ^ stops - self._board.bottom):
                worth += _LOWEST_THREAT_ON_OWN_ROW[player]
        return worth

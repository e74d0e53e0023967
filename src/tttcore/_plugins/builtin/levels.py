"""The expert's levels of strength, which differ in how far they look and what they overlook."""

import math
from random import Random
from typing import NamedTuple

from tttcore._analysis.assessment import Assessor
from tttcore._base.limits import Limit
from tttcore._model.board import Board, position_of
from tttcore._search.minimax import merit, move_plies
from tttcore._search.solvers import has_bitboard, is_within_reach
from tttcore.rules import Rule
from tttcore.tactics import winning_moves

_NEAR_MOVES = 8
"""How many cells a move without search chooses from: those on the fullest lines of both sides."""
_BLINDNESS = 0.05


class Level(NamedTuple):
    """`nodes` are for the fastest searches, and `slow_nodes` for any other.

    `oversight` is the chance of moving without a search, and so of overlooking a threat.
    Against a threat to win at once, it is multiplied by `_BLINDNESS`.
    """

    nodes: int
    slow_nodes: int
    oversight: float


# The `levels` benchmark measures each against the one below. Run it again after any change.
LEVELS = {
    1: Level(1, 1, 1),
    2: Level(60, 20, 0.55),
    3: Level(150, 40, 0.28),
    4: Level(400, 100, 0.12),
    5: Level(1200, 300, 0.04),
    6: Level(4000, 800, 0),
    7: Level(18_000, 4000, 0),
    8: Level(100_000, 14_000, 0),
}


def move_at(level: Level, board: Board, rng: Random, limit: Limit) -> int:
    position, shape = position_of(board), board.shape
    is_threatened = winning_moves(board, board.turn.opponent)
    is_careless = rng.random() < level.oversight * (_BLINDNESS if is_threatened else 1)
    # Under misère, a tree search with too few nodes for the board would move at random.
    is_blind = shape.rule is Rule.MISERE and level.slow_nodes < position.free.bit_count() ** 2
    if is_careless or is_blind:
        return _by_own_lines(board, rng)
    if has_bitboard(shape):  # its solver is fast, and the search that follows has fewer nodes
        return best_move(board, rng, limit.part(1, level.nodes), level.slow_nodes)
    has_patterns = shape.rule in (Rule.FREESTYLE, Rule.EXACT, Rule.RENJU)
    is_fast = has_patterns and shape.k <= 5 and not is_within_reach(position)
    return best_move(board, rng, limit.part(1, level.nodes if is_fast else level.slow_nodes))


def best_move(board: Board, rng: Random, limit: Limit, search_nodes: float = math.inf) -> int:
    assessor = Assessor(board, rng, search_nodes)
    if not assessor.is_instant:
        return assessor.choose(board, limit)
    position = position_of(board)

    def preference(index: int) -> tuple[float, int, float]:
        """Of equal moves, the best is the one with the most replies that lose."""
        replies = move_plies(*position.play(index)).values()
        return merit(move_plies(*position)[index]), sum(one < 0 for one in replies), rng.random()

    return max(move_plies(*position), key=preference) + 1


def _by_own_lines(board: Board, rng: Random) -> int:
    """A win, or else the move that does most for the mover's lines: under misère, the least."""
    from tttcore._search.line_weights import cell_weights  # 3x3 seldom needs these
    from tttcore._search.opinion import by_open_lines

    position = position_of(board)
    weights = cell_weights(position, both_sides=False)
    moves = by_open_lines(position, list(board.legal_moves), rng)
    if board.shape.rule is Rule.MISERE:
        return 1 + max(moves, key=lambda index: (position.result_of(index), -weights[index]))
    wins = [cell - 1 for cell in winning_moves(board, board.turn)]
    return 1 + max(wins or moves[:_NEAR_MOVES], key=weights.__getitem__)

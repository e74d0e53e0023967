"""The expert's levels of strength, which differ in how far they look and what they overlook."""

from random import Random
from typing import NamedTuple

from tttcore._base.limits import Limit
from tttcore._search.endings import ending_moves
from tttcore._search.expert.player import best_move, by_open_lines
from tttcore._search.line_weights import cell_weights
from tttcore._search.pattern_state import PATTERN_RULES
from tttcore._search.solvers import has_bitboard, is_within_reach
from tttcore.rules import Rule
from tttcore.rules._freestyle import referee_of
from tttcore.rules._position import Position

_NEAR_MOVES = 8
"""How many cells a move without search chooses from: those on the fullest lines of both sides."""


class Level(NamedTuple):
    """`nodes` are for the fastest searches, and `slow_nodes` for any other.

    `oversight` is the chance of moving without a search, and so of overlooking a threat.
    """

    nodes: int
    slow_nodes: int
    oversight: float


# The `levels` benchmark measures each against the one below. Run it again after any change.
LEVELS = {
    1: Level(10, 10, 0.55),
    2: Level(80, 20, 0.26),
    3: Level(300, 50, 0.11),
    4: Level(1100, 130, 0.04),
    5: Level(3600, 400, 0),
    6: Level(16_000, 1300, 0),
    7: Level(75_000, 4000, 0),
    8: Level(400_000, 14_000, 0),
}


def move_at(level: Level, position: Position, rng: Random, limit: Limit) -> int:
    """The index that this level plays."""
    grid, mine, theirs = position
    rule = grid.shape.rule
    # A threat to win at once is easier to see, so it is overlooked less often.
    is_threatened = ending_moves(referee_of(grid), theirs, mine, position.mark.opponent, 1)
    is_careless = rng.random() < level.oversight ** (2 if is_threatened else 1)
    # Under misère, a tree search with too few nodes for the board would move at random.
    if is_careless or (rule is Rule.MISERE and level.slow_nodes < position.free.bit_count() ** 2):
        return _by_own_lines(position, rng)
    if has_bitboard(grid.shape):  # its solver is fast, and the search that follows has fewer nodes
        return best_move(position, rng, limit.part(1, level.nodes), level.slow_nodes)
    is_fast = rule in PATTERN_RULES and grid.shape.k <= 5 and not is_within_reach(position)
    return best_move(position, rng, limit.part(1, level.nodes if is_fast else level.slow_nodes))


def _by_own_lines(position: Position, rng: Random) -> int:
    """A win, or else the move that does most for the mover's lines: under misère, the least."""
    weights, moves = cell_weights(position, both_sides=False), by_open_lines(position, rng)
    if position.grid.shape.rule is Rule.MISERE:
        return max(moves, key=lambda index: (position.result_of(index), -weights[index]))
    wins = [index for index in moves if position.result_of(index) > 0]
    return max(wins or moves[:_NEAR_MOVES], key=weights.__getitem__)

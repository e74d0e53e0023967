"""The expert's opinion of a position, from the search that suits its rule."""

import math
from random import Random

from tttcore._base.limits import Limit
from tttcore._search import Opinion, alpha_beta
from tttcore._search.endings import wins_in_one
from tttcore._search.expert.deepening import IterativeDeepening
from tttcore._search.expert.odds import gravity_value_of, value_of
from tttcore._search.expert.search import DECIDED
from tttcore._search.gravity.search import GravitySearch
from tttcore._search.guided_mcts import tree_search
from tttcore._search.line_weights import cell_weights
from tttcore._search.pattern_state import PATTERN_RULES
from tttcore._search.short_wins import ShortWins
from tttcore._search.solvers import is_within_reach
from tttcore.rules import Rule
from tttcore.rules._freestyle import referee_of
from tttcore.rules._position import Position

_SHORT_WIN_NODES = 50_000


def by_open_lines(position: Position, cells: list[int], rng: Random) -> list[int]:
    """The indexes of these cells, the most promising first, as far as their open lines show."""
    shape, weights = position.grid.shape, cell_weights(position)
    if not (position.theirs or is_within_reach(position)):  # many cells tie with the centre
        weights[shape.height // 2 * shape.width + shape.width // 2] += 1
    sign = referee_of(position.grid).line_result
    return sorted((cell - 1 for cell in cells), key=lambda one: rng.random() - sign * weights[one])


def can_search(position: Position) -> bool:
    """The search by patterns needs a mark on the board, and a mover with no win in one."""
    if position.grid.shape.rule not in PATTERN_RULES:
        return True
    return bool(position.theirs) and not wins_in_one(position, position.mark)


def opinion(
    position: Position, moves: list[int], rng: Random, limit: Limit, is_playing: bool
) -> Opinion:
    """The best of `moves`, none of which is among `obvious_plies`. Reaching `limit` is no error."""
    rule = position.grid.shape.rule
    if rule in PATTERN_RULES:
        return _by_patterns(position, moves, limit, is_playing)
    if rule is Rule.GRAVITY:
        return _under_gravity(position, moves, rng, limit)
    return tree_search(position, rng, limit, None, moves).opinion()


def _by_patterns(position: Position, moves: list[int], limit: Limit, is_playing: bool) -> Opinion:
    search = IterativeDeepening(position, moves, stops_at_only_move=is_playing)
    with limit.part(1) as part:
        search.run(part)
    # Of several wins, the soonest is played. `ShortWins` needs a board with room to spare.
    if is_playing and (search.points or 0) > DECIDED and not is_within_reach(position):
        with limit.part(1, _SHORT_WIN_NODES) as part:
            for count in range(2, 5):
                if wins := set(ShortWins(position, part).first_moves(count)).intersection(moves):
                    return Opinion(search.best if search.best in wins else min(wins), 1)
    # Any forced end but a VCF rests on pruning, so it is no proof.
    if search.is_vcf:
        return Opinion(search.best, 1)
    return Opinion(search.best, None if search.points is None else value_of(search.points))


def _under_gravity(position: Position, moves: list[int], rng: Random, limit: Limit) -> Opinion:
    search = GravitySearch(position, rng, Limit(), moves)
    search.deepen()  # whatever the limit, so that the move does not lose to the reply
    with limit.part(1) as search.budget.limit:
        while not search.is_finished():
            search.deepen()
    if abs(search.value) >= alpha_beta.WIN:
        return Opinion(search.move, math.copysign(1, search.value))
    return Opinion(search.move, gravity_value_of(search.value))

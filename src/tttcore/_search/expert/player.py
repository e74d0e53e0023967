"""Chooses the expert's move: a win or a block, else the solver's, else by a search for the rule."""

import math
from random import Random

from tttcore._base.limits import Limit
from tttcore._search import Opinion, alpha_beta
from tttcore._search.endings import ending_moves
from tttcore._search.expert.deepening import IterativeDeepening
from tttcore._search.expert.odds import gravity_value_of, value_of
from tttcore._search.gravity.search import GravitySearch
from tttcore._search.guided_mcts import tree_search
from tttcore._search.line_weights import cell_weights
from tttcore._search.pattern_state import PATTERN_RULES
from tttcore._search.solvers import is_within_reach, solver_for
from tttcore.rules import Mark, Rule
from tttcore.rules._freestyle import referee_of
from tttcore.rules._grid import indexes
from tttcore.rules._position import Position

_SOLVER_SHARE = 0.65
_SEARCH_SHARE = 0.97  # of what is left: freeing the tables takes time too


def best_move(position: Position, rng: Random, limit: Limit, search_nodes: float = math.inf) -> int:
    """The index to play. Unlike `opinion`, it spends nothing on a forced move."""
    if forced := _wins(position, position.mark) or _blocks(position):
        return forced[0]
    return _centre(position) or opinion(position, rng, limit, 0, search_nodes).index


def opinion(
    position: Position, rng: Random, limit: Limit, avoid: int = 0, search_nodes: float = math.inf
) -> Opinion:
    """The best move and the value of an unfinished position. Reaching `limit` is no error.

    `avoid` is a mask of moves that the search by patterns skips. One may still be returned, such
    as a forced move or the solver's, so check the result. If the solver finds no answer, the
    search after it takes at most `search_nodes`.
    """
    if wins := _wins(position, position.mark):
        return Opinion(wins[0], 1.0)
    if centre := _centre(position):
        return Opinion(centre, -opinion(position.play(centre), rng, limit).value)
    moves = _blocks(position) or by_open_lines(position, rng)
    moves = [index for index in moves if not avoid >> index & 1] or moves
    if _is_lost_at_once(position):
        return Opinion(moves[0], -1.0)
    if not any(cell_weights(position)):  # neither side can complete a line
        return Opinion(moves[0], 0.0, is_draw=True)
    if is_within_reach(position) and (solved := _solved(position, moves, rng, limit)):
        return solved
    return _searched(position, moves, rng, limit, search_nodes)


def ranked_moves(position: Position, rng: Random, limit: Limit) -> list[int]:
    """Every legal index of an unfinished position, the most promising first."""
    moves = by_open_lines(position, rng)
    is_forced = any(_wins(position, mark) for mark in Mark)
    if position.grid.shape.rule in PATTERN_RULES and position.theirs and not is_forced:
        search = IterativeDeepening(position, moves)
        with limit:
            search.run(limit)
        first = [search.best, *search.moves]
    else:
        first = [opinion(position, rng, limit).index]
        if position.grid.shape.rule is Rule.MISERE:
            moves.reverse()  # the emptiest lines are the safest
        moves.sort(key=position.result_of, reverse=True)
    return list(dict.fromkeys(first + moves))


def by_open_lines(position: Position, rng: Random) -> list[int]:
    """The legal moves, those on the most and fullest open lines first. The seed orders equals."""
    weights = cell_weights(position)
    return sorted(indexes(position.moves), key=lambda index: rng.random() - weights[index])


def _wins(position: Position, mark: Mark) -> list[int]:
    """The moves with which `mark` would win at once, whoever is to move."""
    grid, mine, theirs = position
    own, other = (mine, theirs) if mark is position.mark else (theirs, mine)
    return indexes(ending_moves(referee_of(grid), own, other, mark, 1))


def _blocks(position: Position) -> list[int]:
    return [one for one in _wins(position, position.mark.opponent) if position.moves >> one & 1]


def _is_lost_at_once(position: Position) -> bool:
    """Whether the opponent threatens a win that no move stops."""
    threats = _wins(position, position.mark.opponent)
    is_known = position.grid.shape.rule in (*PATTERN_RULES, Rule.GRAVITY)
    return is_known and bool(threats) and (len(threats) > 1 or not _blocks(position))


def _centre(position: Position) -> int | None:
    """The centre of a large empty board, where the search cannot see as far as the edges."""
    shape = position.grid.shape
    is_opening = shape.rule in PATTERN_RULES and not (position.theirs or is_within_reach(position))
    return shape.height // 2 * shape.width + shape.width // 2 if is_opening else None


def _solved(position: Position, moves: list[int], rng: Random, limit: Limit) -> Opinion | None:
    """Perfect play, if the solver finds it in its share of the limit."""
    answer = None
    with limit.part(_SOLVER_SHARE) as part:
        part.spend(0)
        solver = solver_for(position.grid, part)
        sign, index = solver.solve(position)
        answer = Opinion(index, float(sign), is_draw=sign == 0)
        if sign < 1 and len(moves) > 1:
            # The solver rates all draws alike, so a short search picks one that is hard to answer.
            index = _searched(position, moves, rng, part, position.free.bit_count() ** 2).index
            after = position.play(index)
            if sign < 0 or not (
                position.result_of(index) or (after.moves and solver.solve(after)[0])
            ):
                answer = answer._replace(index=index)
    return answer


def _searched(
    position: Position, moves: list[int], rng: Random, limit: Limit, most_nodes: float
) -> Opinion:
    rule = position.grid.shape.rule
    with limit.part(_SEARCH_SHARE, most_nodes) as part:
        if rule in PATTERN_RULES:
            return _by_patterns(position, moves, part)
        if rule is Rule.GRAVITY:
            return _under_gravity(position, rng, part)
        return tree_search(position, rng, part, None).opinion()
    raise AssertionError("each search stops quietly at its limit")


def _by_patterns(position: Position, moves: list[int], limit: Limit) -> Opinion:
    search = IterativeDeepening(position, moves)
    with limit.part(1) as part:
        search.run(part)
    # Apart from a VCF, a forced end assumes that an extra mark never hurts its owner.
    if search.is_vcf or (search.is_decided and position.grid.is_freestyle):
        return Opinion(search.best, math.copysign(1, search.score))
    return Opinion(search.best, value_of(search.score))


def _under_gravity(position: Position, rng: Random, limit: Limit) -> Opinion:
    search = GravitySearch(position, rng, Limit())
    search.deepen()  # whatever the limit, so that the move does not lose to the reply
    with limit.part(1) as search.budget.limit:
        while not search.is_finished():
            search.deepen()
    if abs(search.value) >= alpha_beta.WIN:
        return Opinion(search.move, math.copysign(1, search.value))
    return Opinion(search.move, gravity_value_of(search.value))

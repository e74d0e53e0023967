"""Chooses the expert's move: a win or a block, else the solver's move, else the search's."""

import math
from random import Random

from tttcore._base.limits import Limit
from tttcore._search.expert.calibration import value_of
from tttcore._search.expert.deepening import IterativeDeepening
from tttcore._search.expert.move_order import by_open_lines
from tttcore._search.opinion import Opinion
from tttcore._search.solvers import solver_for
from tttcore.rules import Mark, Rule
from tttcore.rules._freestyle import referee_of
from tttcore.rules._grid import indexes
from tttcore.rules._position import Position

_PATTERN_RULES = Rule.FREESTYLE, Rule.EXACT, Rule.RENJU
_SMALL_BOARD = 36
_SOLVER_SHARE = 0.6
_SEARCH_SHARE = 0.96  # of what is left: freeing the tables takes time too


def best_move(position: Position, rng: Random, limit: Limit) -> int:
    """The index to play. Unlike `opinion`, it spends nothing on a forced move."""
    if position.grid.shape.rule in _PATTERN_RULES:
        for index in _wins(position, position.mark) or _wins(position, position.mark.opponent):
            if position.moves >> index & 1:
                return index
        if (first := _first_move(position)) is not None:
            return first
    return opinion(position, rng, limit).index


def opinion(position: Position, rng: Random, limit: Limit) -> Opinion:
    """The best move and the value of an unfinished position. Reaching `limit` is no error."""
    rule = position.grid.shape.rule
    if rule in _PATTERN_RULES:
        return _by_patterns(position, rng, limit)
    if rule is Rule.GRAVITY:
        from tttcore._search.gravity import player

        return player.opinion(position, rng, limit)
    from tttcore._search import uct

    return _solved(position, [], limit) or uct.opinion(position, rng, limit)


def ranked_moves(position: Position, rng: Random, limit: Limit) -> list[int]:
    """Every legal index of an unfinished position, the most promising first."""
    moves = by_open_lines(position, rng)
    is_forced = any(_wins(position, mark) for mark in Mark)
    if position.grid.shape.rule in _PATTERN_RULES and position.theirs and not is_forced:
        search = IterativeDeepening(position, moves)
        with limit:
            search.run(limit)
        first = [search.best, *search.moves]
    else:
        first = [opinion(position, rng, limit).index, *_wins(position, position.mark)]
    return [index for index in dict.fromkeys(first + moves) if position.moves >> index & 1]


def _by_patterns(position: Position, rng: Random, limit: Limit) -> Opinion:
    grid, mine, theirs = position
    if wins := _wins(position, position.mark):
        return Opinion(wins[0], 1.0)
    threats = _wins(position, position.mark.opponent)
    blocks = [index for index in threats if position.moves >> index & 1]
    if len(threats) > 1 or (threats and not blocks):
        return Opinion((blocks or by_open_lines(position, rng))[0], -1.0)
    if (first := _first_move(position)) is not None:
        return Opinion(first, -_by_patterns(position.play(first), rng, limit).value)
    moves = blocks or by_open_lines(position, rng)
    if all(line & mine and line & theirs for line in grid.lines):
        return Opinion(moves[0], 0.0)
    if grid.size <= _SMALL_BOARD and (solved := _solved(position, moves, limit)):
        return solved
    return _searched(position, moves, limit)


def _first_move(position: Position) -> int | None:
    """The centre of a large empty board, where the search cannot see as far as the edges."""
    grid, mine, theirs = position
    width, height = grid.shape.width, grid.shape.height
    is_opening = grid.size > _SMALL_BOARD and not mine | theirs
    return height // 2 * width + width // 2 if is_opening else None


def _wins(position: Position, mark: Mark) -> list[int]:
    """The cells on which `mark` would win."""
    own = position.mine if mark is position.mark else position.theirs
    not_own, last_cells = ~own, 0
    for line in position.grid.lines:
        if (missing := line & not_own).bit_count() == 1:
            last_cells |= missing
    result = referee_of(position.grid).result
    return [one for one in indexes(last_cells & position.free) if result(own | 1 << one, mark, one)]


def _searched(
    position: Position, moves: list[int], limit: Limit, most_nodes: float = math.inf
) -> Opinion:
    search = IterativeDeepening(position, moves)
    with limit.part(_SEARCH_SHARE, most_nodes) as part:
        search.run(part)
    # The search's other verdicts assume that a further mark never hurts its owner.
    if search.is_vcf or (search.is_decided and position.grid.is_freestyle):
        return Opinion(search.best, math.copysign(1, search.score))
    return Opinion(search.best, value_of(search.score))


def _solved(position: Position, moves: list[int], limit: Limit) -> Opinion | None:
    """Perfect play, if the solver finds it in its share of the limit.

    If the position is not won, the pattern search chooses among `moves`, if any are given.
    """
    answer = None
    with limit.part(_SOLVER_SHARE) as part:
        part.spend(0)
        solver = solver_for(position.grid, part)
        outcome, index = solver.solve(position)
        answer = Opinion(index, float(outcome))
        if outcome < 1 and len(moves) > 1:
            # To the solver all draws are alike. A short search finds one that sets problems.
            index = _searched(position, moves, part, len(moves) ** 2).index
            if outcome < 0 or solver.solve(position.play(index))[0] == 0:
                answer = Opinion(index, float(outcome))
    return answer

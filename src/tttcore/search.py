"""Alpha-beta and tree search over your own evaluation, under every rule.

An error in your function reaches you as it is.
"""

import math
from array import array
from collections.abc import Callable, Mapping
from typing import Any

import attrs

from tttcore._base.errors import SearchLimitError, brief, check_type
from tttcore._base.frozen_map import FrozenMap
from tttcore._base.limits import Limit
from tttcore._base.numbers import positive
from tttcore._base.pickling import pickled_in
from tttcore._model.board import Board, check_unfinished, position_of
from tttcore._players.context import Context, for_decision
from tttcore._search.alpha_beta import WIN, AlphaBeta
from tttcore._search.mcts import TreeSearch
from tttcore._search.state import state_of
from tttcore.rules._grid import indexes
from tttcore.rules._shape import index_of

__all__ = ["Result", "alpha_beta", "mcts"]

_USUAL_NODES = 20_000
_TIME_SHARE = 0.9  # the last evaluation, and freeing the tables, take time too


@pickled_in("tttcore.search")
@attrs.frozen
class Result:
    """The best `move`, its `value` for the side to move, and the `line` that is expected.

    `nodes` counts the positions that `alpha_beta` searched, or the simulations of `mcts`. `visits`
    gives those simulations by first move, and is empty for `alpha_beta`.
    """

    move: int
    value: float
    line: tuple[int, ...]
    nodes: int
    visits: Mapping[int, int] = attrs.field(converter=FrozenMap[int, int], factory=dict)


def alpha_beta(
    board: Board,
    evaluate: Callable[[Board], float],
    *,
    depth: int | None = None,
    context: Context | None = None,
) -> Result:
    """Search ever deeper, as far as `depth` plies or the seconds of `context` allow.

    With neither, it searches 20,000 positions. It always finishes the first ply. `evaluate(board)`
    gives a number on any scale, for the side to move, and is never asked about a finished game. A
    draw is worth 0, and a forced win `math.inf`, of which the soonest is played.

    >>> alpha_beta(Board.parse("X../.O./..X"), lambda board: 0, depth=4).move in (2, 4, 6, 8)
    True
    """
    context, board_after = _start(board, evaluate, context)
    depth = None if depth is None else positive(depth, "depth")
    is_limited = depth or (context.seconds is not None and context.seconds < math.inf)
    limit = Limit(context.seconds_left, None if is_limited else _USUAL_NODES)
    limit.seconds *= _TIME_SHARE

    def value_after(moves: list[int]) -> float:
        search.budget.limit.spend(0)  # your function may be slow, so the clock is read each time
        value = _number(evaluate(board_after(moves)), "evaluate must return a number")
        return max(-WIN / 2, min(value, WIN / 2))

    search = AlphaBeta(position_of(board), context.rng, first := Limit())
    search.value_after = value_after
    search.deepen()
    line, search.budget.limit = search.line(), limit
    try:
        while search.depth != depth and not search.is_finished():
            search.deepen()
            line = search.line()
    except SearchLimitError:
        if not limit.is_reached():  # it came from your function
            raise
    value = search.value if abs(search.value) < WIN / 2 else math.copysign(math.inf, search.value)
    cells = tuple(index + 1 for index in line)
    return Result(cells[0], value or 0.0, cells, first.nodes_spent + limit.nodes_spent)


def mcts(
    board: Board,
    evaluate: Callable[[Board], tuple[Mapping[int, float] | None, float]] | None = None,
    *,
    simulations: int = 800,
    context: Context | None = None,
) -> Result:
    """Tree search by PUCT, until the `simulations` or the seconds of `context` run out.

    `evaluate(board)` gives priors, as `{cell: weight}` or None for equal ones, and a value from -1
    to 1 for the side to move. Without it, a leaf is valued by a random game. The search stops
    early if it proves the result, and all the `visits` may then be 0. A prior is for a cell, even
    under gravity; those of illegal cells are ignored, and a missing one is 0.

    >>> mcts(Board.parse("XX./OO./..."), lambda board: (None, 0)).move
    3
    """
    context, board_after = _start(board, len if evaluate is None else evaluate, context)
    position, limit = position_of(board), Limit(context.seconds_left).part(_TIME_SHARE)
    simulations = positive(simulations, "simulations")
    search = TreeSearch(state_of(position), context.rng, limit, simulations)
    if evaluate is None:
        search.run(indexes(position.moves))
    while evaluate is not None and search.next_leaf():
        leaf = board_after(search.state.line())
        search.expand(*_priors_and_value(evaluate(leaf), leaf))
        if limit.is_reached():
            break
    visits = {index + 1: count for index, count in sorted(search.visits().items())}
    line = tuple(index + 1 for index in search.line())
    return Result(line[0], search.value(), line, sum(visits.values()), visits)


def _start(
    board: Board, evaluate: object, context: Context | None
) -> tuple[Context, Callable[[list[int]], Board]]:
    """The context for this decision, and a function that gives the board after some indexes."""
    check_unfinished(board)
    check_type(evaluate, Callable, "a function of a Board")  # type: ignore[arg-type]
    boards, played = [board], list[int]()

    def board_after(moves: list[int]) -> Board:
        """Most of the moves are those of the last call, so they are not played again."""
        same = min(len(moves), len(played))
        while played[:same] != moves[:same]:
            same -= 1
        played[:], boards[same + 1 :] = moves, []
        for index in moves[same:]:
            boards.append(boards[-1].play(index + 1))
        return boards[-1]

    return for_decision(context), board_after


def _priors_and_value(answer: Any, board: Board) -> tuple[bytes, float]:
    if not (isinstance(answer, tuple | list) and len(answer) == 2):
        raise TypeError(f"evaluate must return (priors, value), not {brief(answer)}")
    priors, value = answer[0], _number(answer[1], "the value must be a number")
    if not -1 <= value <= 1:
        raise ValueError(f"the value must be from -1 to 1, not {value}")
    if not (priors is None or isinstance(priors, Mapping)):
        raise TypeError(f"the priors must be {{cell: weight}} or None, not {brief(priors)}")
    if priors and priors.keys().isdisjoint(board.legal_moves):
        raise ValueError(f"the priors must be for legal cells, such as {board.legal_moves[0]}")
    weights = array("d", bytes(8 * position_of(board).grid.size))
    for cell, prior in (priors or {}).items():
        if not 0 <= (weight := _number(prior, "a prior must be a number")) < math.inf:
            raise ValueError(f"a prior must be finite and not negative, not {weight:g}")
        weights[index_of(cell, len(weights))] = weight
    return weights.tobytes(), value


def _number(answer: Any, rule: str) -> float:
    if not hasattr(answer, "__float__") or math.prod(getattr(answer, "shape", ())) != 1:
        raise TypeError(f"{rule}, not {brief(answer)}")
    if math.isnan(number := float(answer.item() if hasattr(answer, "item") else answer)):
        raise ValueError(f"{rule}, not NaN")
    return number

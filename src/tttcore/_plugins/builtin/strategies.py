"""The built-in strategies: the levels of difficulty, `expert`, `rulebook`, `trapper`, `mcts`."""

import functools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from operator import or_
from types import SimpleNamespace
from typing import Annotated, Any

from tttcore._analysis.perfect_play import move_plies, solve
from tttcore._base.builds import why_not_compiled
from tttcore._base.limits import Limit
from tttcore._base.numbers import fraction
from tttcore._model.board import Board, position_of
from tttcore._players.context import Context
from tttcore._plugins.builtin.estimators import random_play
from tttcore._search.endings import ending_moves
from tttcore._search.minimax import merit
from tttcore.rules import Outcome, Rule, Shape
from tttcore.rules._freestyle import referee_of
from tttcore.rules._grid import cells_in, indexes
from tttcore.rules._shape import STANDARD
from tttcore.tactics import fork_moves, winning_moves

# Ranges for options. They stand in for `annotated_types.Ge` and `Interval`, a slow import.
_POSITIVE = SimpleNamespace(ge=1)
_CHANCE = SimpleNamespace(ge=0, le=1)
_LEVEL = SimpleNamespace(ge=1, le=8)

_CENTRE = (5,)
_SIDES = (2, 4, 6, 8)
_OPPOSITE_CORNER = {1: 9, 3: 7, 7: 3, 9: 1}
_CENTRE_AND_CORNERS = (1, 3, 5, 7, 9)
_FULL_LOOK_AHEAD_FROM = 9  # free cells
_SKILL_NODES = 2000
_SMALL_CELLS = 36
_SMALL_GRAVITY_CELLS = 20
_SMALL_GRAVITY_COLUMNS = 5
_SMALL_OTHER_CELLS = 12  # `GeneralSolver` has few shortcuts
_FEW_LINES = 17
_SHORT_LINE = 3  # with lines so short, games end soon however many lines there are
_USUAL_NODES = 10_000
_MOST_UNCOMPILED_SECONDS = 1.8  # of a level, whose nodes could then take half a minute


def _best(moves: Iterable[int], key: Callable[[int], Any]) -> list[int]:
    """All the moves that tie for the highest key."""
    keys = {move: key(move) for move in moves}
    highest = max(keys.values())
    return [move for move in keys if keys[move] == highest]


def easy(board: Board) -> Sequence[int]:
    """The worst moves by full look-ahead, and of those the kindest to a random opponent.

    While there are too many free cells for that: the cells that matter least, never a win if
    it can be avoided.
    """
    position = position_of(board)
    if position.free.bit_count() > _FULL_LOOK_AHEAD_FROM:
        worth = _worth_of_cells(board)
        harmless = _best(board.legal_moves, lambda move: -position.result_of(move - 1))
        return _best(harmless, lambda move: -worth[move - 1])

    def opponents_chance(move: int) -> Fraction:
        after = board.play(move)
        if after.outcome is not None:
            return Fraction(after.outcome.winner is after.turn)
        return random_play(after).win(after.turn)

    plies = move_plies(board)
    worst = _best(plies, lambda move: -merit(plies[move]))
    return _best(worst, opponents_chance) if len(worst) > 1 else worst


def medium(
    board: Board, *, skill: Annotated[float, _CHANCE] = 0
) -> Sequence[int] | Mapping[int, Fraction]:
    """With the chance `skill`, the best move that it can find; otherwise any legal move."""
    if not skill:
        return board.legal_moves
    chance, found = fraction(skill), _best_it_can_find(board)
    weights = dict.fromkeys(board.legal_moves, (1 - chance) / len(board.legal_moves))
    for move in found:
        weights[move] += chance / len(found)
    return weights


def _best_it_can_find(board: Board) -> Sequence[int]:
    free = position_of(board).free.bit_count()
    if free <= _FULL_LOOK_AHEAD_FROM or can_be_unbeatable(board.shape):
        return unbeatable(board)
    # A fixed seed and a count of nodes, so that the answer depends on the board alone.
    return [expert(board, Context(seed=0), nodes=_SKILL_NODES)]


def hard(board: Board) -> Sequence[int]:
    """Win; block; take a strong cell; take any cell."""
    if not position_of(board).grid.is_freestyle:
        return winning_moves(board, board.turn) or _careful_moves(board)
    return (
        winning_moves(board, board.turn)
        or winning_moves(board, board.turn.opponent)
        or _strong_cells(board)
        or board.legal_moves
    )


def _strong_cells(board: Board) -> list[int]:
    if board.shape == STANDARD:
        return [move for move in board.legal_moves if move in _CENTRE_AND_CORNERS]
    # On other shapes corners are weak, so a strong cell is one on many open lines.
    worth = _worth_of_cells(board)
    return _best(board.legal_moves, lambda move: worth[move - 1])


def _careful_moves(board: Board) -> list[int]:
    """Prefers not losing at once, then not losing to the reply, then safe cells, then worth."""
    position, worth = position_of(board), _worth_of_cells(board)
    grid, mine, theirs = position
    referee, me, opponent = referee_of(grid), board.turn, board.turn.opponent

    def merits(move: int) -> tuple[int, ...]:
        own = mine | 1 << move - 1
        their_wins = ending_moves(referee, theirs, own, opponent, 1)
        my_losses = ending_moves(referee, own, theirs, me, -1)
        their_losses = ending_moves(referee, theirs, own, opponent, -1)
        more_safe_cells = their_losses.bit_count() - my_losses.bit_count()
        return position.result_of(move - 1), -their_wins.bit_count(), more_safe_cells

    # Under these rules, all moves away from the nearly full lines have the same merits.
    near_lines = grid.all_cells
    if board.shape.rule in (Rule.EXACT, Rule.RENJU, Rule.MISERE) and board.shape.k > 2:
        gaps = (line & ~own for own in (mine, theirs) for line in grid.lines if line & own)
        near_lines = functools.reduce(or_, (gap for gap in gaps if gap.bit_count() < 3), 0)
    others = cells_in(position.moves & ~near_lines)
    best = _best([*cells_in(position.moves & near_lines), *others[:1]], merits)
    best += others[1:] if others and others[0] in best else ()
    return sorted(_best(best, lambda move: worth[move - 1]))


def _worth_of_cells(board: Board) -> Sequence[int]:
    """Each cell's worth, by index. Under misère, the mover's lines through it count against."""
    from tttcore._search.line_weights import cell_weights  # 3x3 does not need it

    position = position_of(board)
    if referee_of(position.grid).line_result > 0:
        return cell_weights(position)
    return [-weight for weight in cell_weights(position, both_sides=False)]


def unbeatable(board: Board) -> Sequence[int]:
    """The soonest win, else a draw, else the slowest loss."""
    plies = move_plies(board)
    return _best(plies, lambda move: merit(plies[move]))


def perfect(board: Board) -> Sequence[int]:
    """As `unbeatable`, but with no time limit: `can_be_perfect` sees that it is quick."""
    plies = move_plies(board, seconds=None)
    return _best(plies, lambda move: merit(plies[move]))


@functools.lru_cache(maxsize=64)
def can_be_unbeatable(shape: Shape) -> bool:
    """Whether every position is quick to search, and O as well as X can avoid losing."""
    return shape == STANDARD or (
        _is_small(shape)
        and len(shape.lines) <= _FEW_LINES
        and solve(Board(shape)).outcome is Outcome.DRAW
    )


def can_be_perfect(shape: Shape) -> bool:
    """Whether every position can be solved in seconds."""
    if shape == Shape.parse("connect4"):
        return not why_not_compiled()
    has_few_lines = len(shape.lines) <= _FEW_LINES
    return _is_small(shape) and (has_few_lines or shape.k <= _SHORT_LINE)


def _is_small(shape: Shape) -> bool:
    most_cells = _SMALL_OTHER_CELLS
    if shape.rule is Rule.FREESTYLE:
        most_cells = _SMALL_CELLS
    elif shape.rule is Rule.GRAVITY and shape.width <= _SMALL_GRAVITY_COLUMNS:
        most_cells = _SMALL_GRAVITY_CELLS
    return shape.width * shape.height <= most_cells


def expert(
    board: Board,
    context: Context,
    *,
    nodes: Annotated[int | None, _POSITIVE] = None,
    level: Annotated[int | None, _LEVEL] = None,
) -> int:
    """Searches until `nodes` or `context.seconds` run out, or as far as its `level` looks.

    With none of the three, it searches 10,000 nodes.
    """
    from tttcore._plugins.builtin import levels  # not needed at start-up

    is_limited = level or (context.seconds is not None and context.seconds < math.inf)
    most_nodes = nodes or (None if is_limited else _USUAL_NODES)
    limit = Limit(context.seconds_left, most_nodes)
    if level and why_not_compiled():
        limit.seconds = min(limit.seconds, _MOST_UNCOMPILED_SECONDS)
    if level:
        return levels.move_at(levels.LEVELS[level], board, context.rng, limit)
    return levels.best_move(board, context.rng, limit)


def rulebook(board: Board) -> Sequence[int]:
    """The moves of the first rule that offers any."""
    me, opponent = board.turn, board.turn.opponent

    def free(cells: Iterable[int]) -> list[int]:
        return [cell for cell in cells if cell in board.legal_moves]

    return (
        winning_moves(board, me)
        or winning_moves(board, opponent)
        or fork_moves(board, me)
        or _stop_a_fork(board)
        or free(_CENTRE)
        or free(far for near, far in _OPPOSITE_CORNER.items() if board.at(near) is opponent)
        or free(_OPPOSITE_CORNER)
        or free(_SIDES)
    )


def _stop_a_fork(board: Board) -> Sequence[int]:
    """Forces a reply that is no fork, if it can. Taking a fork cell loses after 1 5 9."""
    me, opponent = board.turn, board.turn.opponent

    def forces_a_harmless_reply(move: int) -> bool:
        after = board.play(move)
        return any(
            len(winning_moves(after.play(reply), opponent)) < 2
            for reply in winning_moves(after, me)
        )

    fork_cells = fork_moves(board, opponent)
    if not fork_cells:
        return ()
    return [move for move in board.legal_moves if forces_a_harmless_reply(move)] or fork_cells


def trapper(board: Board) -> Sequence[int]:
    """Of the perfect moves, those most likely to beat an opponent who moves at random."""
    return _best(unbeatable(board), lambda move: _chance_after_own_move(board.play(move)))


@functools.cache  # bounded, because trapper plays only the standard board
def _chance_after_own_move(board: Board) -> Fraction:
    """The trapper's chance of winning, with the random opponent to move."""
    if board.outcome is not None:
        return Fraction(board.outcome.winner is not None)
    # A reply that ends the game is no win for the trapper.
    going_on = [after for after in map(board.play, board.legal_moves) if not after.is_over]
    chances = (_chance_after_own_move(after.play(trapper(after)[0])) for after in going_on)
    return sum(chances, Fraction(0)) / len(board.legal_moves)


def mcts(
    board: Board, context: Context, *, simulations: Annotated[int | None, _POSITIVE] = None
) -> int:
    """Tree search, until `simulations` or `context.seconds` run out.

    With neither, the board sets the number of simulations.
    """
    from tttcore._search.guided_mcts import tree_search
    from tttcore._search.pattern_state import PATTERN_RULES

    position = position_of(board)
    if simulations is None and context.seconds is None:
        # Few cells need few simulations, and many cells make each one slower.
        enough = 3 * position.free.bit_count() ** 2 if board.shape.rule in PATTERN_RULES else 3000
        simulations = min(enough, 700_000 // position.grid.size)
    # Freeing the tree takes time too.
    limit, moves = Limit(context.seconds_left).part(0.85), indexes(position.moves)
    return tree_search(position, context.rng, limit, simulations, moves).opinion().index + 1

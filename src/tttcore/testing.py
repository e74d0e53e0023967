"""Hypothesis generators and contract checks, for tests written against tttcore."""

import contextlib
import functools
import itertools
import random
from collections.abc import Callable, Iterable, Iterator

from tttcore._base.errors import (
    InvalidBoardError,
    SearchLimitError,
    TTTError,
    check_type,
    needs_extra,
)
from tttcore._judging.rule_check import check_rules
from tttcore._model.board import Board
from tttcore._model.game import Game
from tttcore._model.generation import moves_showing_rule, positions, random_moves
from tttcore._players.context import Context
from tttcore._players.estimator import Estimator
from tttcore._players.plugin_function import USUAL_RULES, PluginFunction, check_support
from tttcore._players.strategy import Strategy, check_is_strategy
from tttcore.rules import Rule
from tttcore.rules._shape import MAX_SIDE, STANDARD, Shape, check_shape

with needs_extra("testing", "hypothesis", ImportError):
    from hypothesis import strategies as st

__all__ = ["boards", "check_estimator", "check_rules", "check_strategy", "games", "shapes"]

_SHAPES_TRIED = (STANDARD, Shape(4, 3, 3), Shape(4, 4, 4), Shape(5, 5, 4))
# Under each other rule, only the first that is supported. On 3x3 no row can be too long.
_OTHER_SIZES = ((4, 3, 3), (3, 3, 3), (4, 4, 4), (5, 5, 4), (7, 6, 4), (6, 6, 5), (15, 15, 5))
_MOST_SHRINKING_TRIES = 100
_POSITIONS_TRIED = 40
_POSITIONS_PER_FURTHER_RULE = 4  # few, since players are slower under the other rules


def shapes(*, max_side: int = 6, rules: Iterable[Rule] = USUAL_RULES) -> st.SearchStrategy[Shape]:
    """Generate shapes with sides up to `max_side`, even single rows and k = 1. They shrink.

    Each has one of the `rules`, and `rules=Rule` allows them all. Renju needs a side of 5.
    """
    if max_side not in range(1, MAX_SIDE + 1):
        raise ValueError(f"max_side must be from 1 to {MAX_SIDE}, not {max_side!r}")
    check_type(rules, Iterable, "rules as a list, such as [Rule.MISERE]")
    side = st.integers(1, max_side)

    def under(rule: Rule) -> st.SearchStrategy[Shape]:
        each_k = st.builds(_with_each_k, side, side, st.just(rule))
        return each_k.filter(bool).flatmap(st.sampled_from)

    possible = [under(rule) for rule in rules if _with_each_k(max_side, max_side, rule)]
    if not possible:
        raise ValueError(f"no shape with sides up to {max_side} has one of the rules {rules!r}")
    return st.one_of(possible)


def _with_each_k(width: int, height: int, rule: Rule) -> list[Shape]:
    return list(_allowed(((width, height, k) for k in range(1, max(width, height) + 1)), rule))


def _allowed(sizes: Iterable[tuple[int, int, int]], rule: Rule) -> Iterator[Shape]:
    """The shapes of those widths, heights and k that `rule` can be played on."""
    for size in sizes:
        with contextlib.suppress(InvalidBoardError):
            yield Shape(*size, rule=rule)


def games(
    *, shape: Shape | st.SearchStrategy[Shape] = STANDARD, over: bool | None = None
) -> st.SearchStrategy[Game]:
    """Generate games from the empty board of `shape`, or of `shapes()`. They shrink to short ones.

    `over` asks for finished or for unfinished games only; otherwise about half are finished. Draws,
    wins on the last cell and wins in each direction are all common, as are each rule's exceptions.
    """
    if not isinstance(shape, st.SearchStrategy):
        check_shape(shape)

    @st.composite
    def game(draw: st.DrawFn) -> Game:
        board = start = Board(shape if isinstance(shape, Shape) else draw(shape))
        moves: list[int] = []
        # Illegal cells are skipped, not replaced, so that shrinking can drop any one move.
        for cell in _draw_cells(draw, start.shape, over):
            if cell in board.legal_moves and not (over is False and board.play(cell).is_over):
                board = board.play(cell)
                moves.append(cell)
        while over and not board.is_over:
            moves.append(board.legal_moves[0])
            board = board.play(moves[-1])
        return Game(start, moves)

    return game()


def _draw_cells(draw: st.DrawFn, shape: Shape, over: bool | None) -> list[int]:
    """Cells to play. Hypothesis alone seldom finds a draw, so `random_moves` picks them by a seed.

    Each still passes through `draw`, so that Hypothesis records it. When the seed shrinks to 0,
    the recorded cells are replayed as free choices, and can then shrink one by one.
    """
    if seed := draw(st.integers(0, 2**32)):
        rng = random.Random(seed)
        over = rng.random() < 0.55 if over is None else over
        shows_rule = not over and shape.rule is not Rule.FREESTYLE and rng.random() < 0.5
        moves = moves_showing_rule(shape, rng) if shows_rule else []
        moves = moves or random_moves(shape, rng, over=over)
        return [draw(st.integers(cell, cell)) for cell in [*moves, 0]][:-1]
    size = shape.width * shape.height
    return list(itertools.islice(iter(lambda: draw(st.integers(0, size)), 0), 3 * size))


def boards(
    *, shape: Shape | st.SearchStrategy[Shape] = STANDARD, over: bool | None = None
) -> st.SearchStrategy[Board]:
    """Generate the last positions of `games(shape=shape, over=over)`. They shrink to few marks.

    >>> from hypothesis import given
    >>> @given(boards(over=False))
    ... def test_there_is_a_move(board):
    ...     assert board.legal_moves
    >>> test_there_is_a_move()
    """
    return games(shape=shape, over=over).map(lambda game: game.board)


def check_strategy(strategy: Strategy, *, shape: Shape | None = None) -> None:
    """Raise AssertionError, naming the smallest position found, if `strategy` breaks the contract.

    It must offer only legal moves, never raise, and repeat itself: always if it is exact, and for
    the same seed if it is sampled. It may refuse positions with `SearchLimitError`, but not all.
    It is tried on `shape`, or else on a few small shapes that it supports, with each of its rules.

    >>> from tttcore import Strategy
    >>> check_strategy(Strategy.exact(lambda board: board.legal_moves, name="any"))
    """
    check_is_strategy(strategy)
    if strategy.is_exact:
        _check(strategy, shape, strategy.distribution)
    else:
        _check(strategy, shape, lambda board: strategy.choose(board, Context(seed=board.base3)))


def check_estimator(estimator: Estimator, *, shape: Shape | None = None) -> None:
    """Raise AssertionError, naming the smallest position found, if `estimator` breaks the contract.

    It must return `Odds`, never raise, and repeat itself for the same position and seed. It may
    refuse positions with `SearchLimitError`, but not all. `shape` is as for `check_strategy`.
    """
    check_type(estimator, Estimator, "an Estimator")
    _check(estimator, shape, lambda board: estimator.estimate(board, Context(seed=board.base3)))


def _check(plugin: PluginFunction, shape: Shape | None, answer: Callable[[Board], object]) -> None:
    """Try an exact plugin on every 3x3 position, and anything else on a sample of positions."""
    answered: set[Shape] = set()

    @functools.cache
    def violation(board: Board) -> str | None:
        if board.is_over:
            return None
        try:
            first, second = answer(board), answer(board)
        except SearchLimitError:  # the proper way to refuse
            return None
        except TTTError as error:
            return str(error)
        answered.add(board.shape)
        if first != second:
            return f"{plugin} answered {first} and then {second} to the same question"
        return None

    if shape is not None:
        check_support(plugin, shape)
    tried = [shape] if shape else _usual_shapes(plugin)
    if not tried:
        raise ValueError(f"{plugin} supports none of the usual shapes: pass one as shape=")
    for one in tried:
        if one == STANDARD and plugin.is_exact:
            board = next(filter(violation, positions()), None)
        else:
            is_main = one == tried[0] or one.rule is Rule.FREESTYLE
            count = _POSITIONS_TRIED if is_main else _POSITIONS_PER_FURTHER_RULE
            board = _sample_and_shrink(violation, one, count)
        if board is not None:
            raise AssertionError(f"{board!r} breaks the contract: {violation(board)}")
    # Giving up on the larger shapes is proper, but the first is the smallest.
    if tried[0] not in answered:
        raise AssertionError(f"{plugin} refused every position on {tried[0]}: nothing was checked")


def _usual_shapes(plugin: PluginFunction) -> list[Shape]:
    found = list(filter(plugin.supports, _SHAPES_TRIED))
    for rule in Rule:
        if rule is not Rule.FREESTYLE:
            found += itertools.islice(filter(plugin.supports, _allowed(_OTHER_SIZES, rule)), 1)
    return found


def _sample_and_shrink(fails: Callable[[Board], object], shape: Shape, count: int) -> Board | None:
    # Not through Hypothesis, which cannot be nested: a check may run inside a user's @given.
    rng, cells = random.Random(0), range(1, shape.width * shape.height + 1)

    def board_after(moves: list[int]) -> Board:
        """Passes over any move that would end the game. An illegal one stands for a legal one."""
        board = Board(shape)
        for cell in moves:
            legal = board.legal_moves
            move = cell if cell in legal else legal[cell % len(legal)]
            board = board if board.play(move).is_over else board.play(move)
        return board

    lengths = (number * len(cells) // count for number in range(count))
    candidates: Iterable[list[int]] = (rng.sample(cells, length) for length in lengths)
    if shape.rule is not Rule.FREESTYLE:
        showing_rule = (moves_showing_rule(shape, rng) for _ in range(count // 2))
        candidates = itertools.chain(candidates, showing_rule)
    smallest, tries = None, iter(range(_MOST_SHRINKING_TRIES))
    while (moves := next((m for m in candidates if fails(board_after(m))), None)) is not None:
        smallest = moves
        shorter = [moves[:at] + moves[at + gap :] for gap in (2, 1) for at in range(len(moves))]
        candidates = (one for one, _ in zip(shorter, tries, strict=False))
    return None if smallest is None else board_after(smallest)

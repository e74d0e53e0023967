"""Hypothesis generators and contract checks, for tests written against tttcore."""

import functools
import random
from collections.abc import Callable, Iterable

from tttcore._base.errors import SearchLimitError, TTTError, check_type
from tttcore._model.board import Board, positions
from tttcore._model.game import Game
from tttcore._players.context import Context
from tttcore._players.estimator import Estimator
from tttcore._players.plugin_function import PluginFunction, check_support
from tttcore._players.strategy import Strategy, check_is_strategy
from tttcore.rules._shape import MAX_SIDE, STANDARD, Shape, check_shape

try:
    from hypothesis import strategies as st
except ImportError as error:
    raise ImportError(
        "tttcore.testing needs hypothesis, from the testing extra: "
        'in the tttcore checkout, run pip install ".[testing]"'
    ) from error

__all__ = ["boards", "check_estimator", "check_strategy", "games", "shapes"]

_SHAPES_TRIED = (STANDARD, Shape(4, 3, 3), Shape(4, 4, 4), Shape(5, 5, 4))
_POSITIONS_TRIED = 40


def shapes(*, max_side: int = 6) -> st.SearchStrategy[Shape]:
    """Shapes with sides up to `max_side`, single rows and k = 1 included. Shrinks to small ones."""
    if max_side not in range(1, MAX_SIDE + 1):
        raise ValueError(f"max_side must be from 1 to {MAX_SIDE}, not {max_side!r}")
    side = st.integers(1, max_side)
    return st.tuples(side, side).flatmap(
        lambda sides: st.integers(1, max(sides)).map(lambda k: Shape(*sides, k))
    )


def games(
    *, shape: Shape | st.SearchStrategy[Shape] = STANDARD, over: bool | None = None
) -> st.SearchStrategy[Game]:
    """Games from the empty board: finished, unfinished or either. Shrinks to short games."""
    if not isinstance(shape, st.SearchStrategy):
        check_shape(shape)

    @st.composite
    def game(draw: st.DrawFn) -> Game:
        board = start = Board(shape if isinstance(shape, Shape) else draw(shape))
        size = len(start.legal_moves)
        moves: list[int] = []
        # Taken cells are skipped, not replaced, so that shrinking can drop any one move.
        fewest = draw(st.integers(0, size))
        cells = draw(st.lists(st.integers(1, size), min_size=fewest, max_size=3 * size))
        for cell in [*cells, *start.legal_moves] if over else cells:
            if cell in board.legal_moves and not (over is False and board.play(cell).is_over):
                board = board.play(cell)
                moves.append(cell)
        return Game(start, moves)

    return game()


def boards(
    *, shape: Shape | st.SearchStrategy[Shape] = STANDARD, over: bool | None = None
) -> st.SearchStrategy[Board]:
    """Reachable positions: finished, unfinished or either. Shrinks to few marks."""
    return games(shape=shape, over=over).map(lambda game: game.board)


def check_strategy(strategy: Strategy, *, shape: Shape | None = None) -> None:
    """Raise AssertionError, naming the smallest position found, if it breaks the contract.

    It must offer only legal moves, never raise, and repeat itself: always if it is exact, and for
    the same seed if it is sampled.
    """
    check_is_strategy(strategy)
    if strategy.is_exact:
        _check(strategy, shape, strategy.distribution)
    else:
        _check(strategy, shape, lambda board: strategy.choose(board, Context(seed=board.base3)))


def check_estimator(estimator: Estimator, *, shape: Shape | None = None) -> None:
    """Raise AssertionError, naming the smallest position found, if it breaks the contract.

    It must return `Odds`, never raise, and repeat itself for the same position and seed.
    """
    check_type(estimator, Estimator, "an Estimator")
    _check(estimator, shape, lambda board: estimator.estimate(board, Context(seed=board.base3)))


def _check(
    offering: PluginFunction, shape: Shape | None, answer: Callable[[Board], object]
) -> None:
    """Every standard position if it is exact; otherwise, and on other shapes, a sample."""

    @functools.cache
    def breach(board: Board) -> str | None:
        if board.is_over:
            return None
        try:
            first, second = answer(board), answer(board)
        except SearchLimitError:  # the proper way to refuse
            return None
        except TTTError as error:
            return str(error)
        if first != second:
            return f"{offering} answered {first} and then {second} to the same question"
        return None

    if shape is not None:
        check_support(offering, shape)
    tried = [shape] if shape else [one for one in _SHAPES_TRIED if offering.supports(one)]
    if not tried:
        raise ValueError(f"{offering} supports none of the usual shapes: pass one as shape=")
    for one in tried:
        if one == STANDARD and offering.is_exact:
            board = next(filter(breach, positions()), None)
        else:
            board = _sample_and_shrink(breach, one)
        if board is not None:
            raise AssertionError(f"{board!r} breaks the contract: {breach(board)}")


def _sample_and_shrink(fails: Callable[[Board], object], shape: Shape) -> Board | None:
    # Not through Hypothesis, which cannot be nested: a check may run inside a user's @given.
    rng, cells = random.Random(0), Board(shape).legal_moves

    def board_after(moves: list[int]) -> Board:
        """Passes over any move that would end the game."""
        board = Board(shape)
        for move in moves:
            board = board if board.play(move).is_over else board.play(move)
        return board

    lengths = (number * len(cells) // _POSITIONS_TRIED for number in range(_POSITIONS_TRIED))
    candidates: Iterable[list[int]] = (rng.sample(cells, length) for length in lengths)
    smallest = None
    while (moves := next((m for m in candidates if fails(board_after(m))), None)) is not None:
        smallest = moves
        candidates = [moves[:at] + moves[at + gap :] for gap in (2, 1) for at in range(len(moves))]
    return None if smallest is None else board_after(smallest)

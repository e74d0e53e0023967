"""Hypothesis generators and contract checks, for tests written against tttcore."""

import contextlib
import itertools
from collections.abc import Callable

from tttcore._board import Board, positions
from tttcore._context import Context
from tttcore._errors import TTTError
from tttcore._estimator import Estimator
from tttcore._game import Game
from tttcore._offering import Offering, check_support
from tttcore._strategy import Strategy
from tttcore.rules._shape import MAX_SIDE, STANDARD, Shape

try:
    import hypothesis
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
    if strategy.is_exact:
        _check(strategy, shape, strategy.distribution)
    else:
        _check(strategy, shape, lambda board: strategy.choose(board, Context(seed=board.base3)))


def check_estimator(estimator: Estimator, *, shape: Shape | None = None) -> None:
    """Raise AssertionError, naming the smallest position found, if it breaks the contract.

    It must return `Odds`, never raise, and repeat itself for the same position and seed.
    """
    _check(estimator, shape, lambda board: estimator.estimate(board, Context(seed=board.base3)))


def _check(offering: Offering, shape: Shape | None, answer: Callable[[Board], object]) -> None:
    """Every standard position if it is exact; otherwise, and on other shapes, a sample."""

    def breach(board: Board) -> str | None:
        try:
            first, second = answer(board), answer(board)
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
        exhaustive = one == STANDARD and offering.is_exact
        if found := _first_breach(breach) if exhaustive else _shrunk_breach(breach, one):
            raise AssertionError(f"{found[0]!r} breaks the contract: {found[1]}")


Breach = tuple[Board, str]


def _first_breach(breach: Callable[[Board], str | None]) -> Breach | None:
    unfinished = itertools.filterfalse(lambda board: board.is_over, positions())
    return next(((board, why) for board in unfinished if (why := breach(board))), None)


def _shrunk_breach(breach: Callable[[Board], str | None], shape: Shape) -> Breach | None:
    # Remembered, because Hypothesis cannot shrink a test whose result keeps changing.
    seen: dict[Board, str | None] = {}

    def breaks(board: Board) -> bool:
        if board not in seen:
            seen[board] = breach(board)
        return seen[board] is not None

    settings = hypothesis.settings(max_examples=_POSITIONS_TRIED, derandomize=True, database=None)
    with contextlib.suppress(hypothesis.errors.NoSuchExample):
        hypothesis.find(boards(shape=shape, over=False), breaks, settings=settings)
    found = [(board, why) for board, why in seen.items() if why]
    return max(found, key=lambda one: len(one[0].legal_moves), default=None)

"""Compares someone else's implementation of the game with ours."""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

import attrs

from tttcore._base.errors import IllegalMoveError
from tttcore._base.text import moves_are_columns, plain
from tttcore._exact.rule_games import Moves, every_move, seeded_games
from tttcore._model.board import Board
from tttcore._players.faults import describe_fault, is_plugin_fault
from tttcore.rules import Mark, Outcome, Shape
from tttcore.rules._shape import STANDARD, check_shape

State = TypeVar("State")
_SEED = 0
_MOST_CELLS_TRIED_IN_FULL = 9
_MOST_MOVES_DROPPED_IN_PAIRS = 50  # the work grows with the cube of a game's length
_LONGEST_ANSWER = 200


def check_rules(
    start: Callable[[], State],
    play: Callable[[State, int], State | None],
    *,
    outcome: Callable[[State], Outcome | None],
    legal_moves: Callable[[State], Iterable[int]] | None = None,
    turn: Callable[[State], Mark] | None = None,
    shape: Shape = STANDARD,
) -> None:
    """Raise AssertionError, with a shortest game that shows it, if your rules differ from ours.

    `start()` returns a new state. `play(state, cell)` returns the next state, or None if it changes
    the state in place. The other functions read a state, and answer as the `Board` attributes of
    the same names do. `legal_moves`, in any order, and `turn` are asked only before the game ends.

    Up to nine cells, it tries every move in every position. On a larger `shape` it plays seeded
    games, and drops moves from one that fails for as long as it still fails.

    >>> check_rules(Board, Board.play, outcome=lambda board: board.outcome)
    """
    check_shape(shape)
    rules = _Rules(start, play, outcome, legal_moves, turn, Board(shape))
    if shape.width * shape.height <= _MOST_CELLS_TRIED_IN_FULL:
        found = _first(map(rules.compare_last, every_move(shape)))
    else:
        found = _first(map(rules.compare_all, seeded_games(shape, _SEED)))
        while found and (shorter := _first(map(rules.compare_last, _shorter(found.moves, shape)))):
            found = shorter
    if found:
        board = Board.from_moves(found.moves, shape=shape)
        raise AssertionError(
            f"after the moves {list(found.moves)}, {found.problem}\n{board.to_text()}"
        )


def wrong_answer(
    ask: Callable[[], object], expected: object, form: Callable[[Any], object] = lambda same: same
) -> str | None:
    """What is wrong with `ask()`, as `returned ...` or `raised ...`, or None if nothing is.

    The answer is right if it equals `expected` once both are put in the same `form`.
    """
    try:
        answer = ask()
    except BaseException as error:
        return _raised(error)
    with contextlib.suppress(TypeError, ValueError):  # it is not even of the right type
        if form(answer) == form(expected):
            return None
    return f"returned {shown(answer)}, but should return {shown(expected)}"


def shown(answer: object) -> str:
    """Someone else's value, on one line of bounded length."""
    text = plain(repr(answer))
    return text if len(text) <= _LONGEST_ANSWER else f"{text[:_LONGEST_ANSWER]}..."


def _raised(error: BaseException) -> str:
    if not is_plugin_fault(error):
        raise error
    return plain(f"raised {describe_fault(error)}")


class _Disagreement(NamedTuple):
    moves: Moves
    problem: str


@attrs.frozen
class _Rules:
    """Their functions. Every game is replayed from `start()`, as a state may change in place."""

    start: Callable[[], Any]
    play: Callable[[Any, int], Any]
    outcome: Callable[[Any], object]
    legal_moves: Callable[[Any], Iterable[int]] | None
    turn: Callable[[Any], object] | None
    empty: Board

    def compare_last(self, moves: Moves) -> _Disagreement | None:
        return self.compare_all(moves, skipped=len(moves))

    def compare_all(self, moves: Moves, skipped: int = 0) -> _Disagreement | None:
        """The first disagreement in this game, apart from its first `skipped` positions."""
        board, state = self.empty, None
        for count in range(len(moves) + 1):
            try:
                after = self.play(state, moves[count - 1]) if count else self.start()
            except BaseException as error:
                name = "play" if count else "start"
                return _Disagreement(moves[:count], f"{name} {_raised(error)}")
            state = state if after is None else after
            board = board.play(moves[count - 1]) if count else board
            if count >= skipped and (problem := self._problem(state, board)):
                return _Disagreement(moves[:count], problem)
        return None

    def _problem(self, state: object, board: Board) -> str | None:
        legal_moves, turn = self.legal_moves, self.turn
        if wrong := wrong_answer(lambda: self.outcome(state), board.outcome):
            return f"outcome {wrong}"
        if board.is_over:
            return None
        if turn and (wrong := wrong_answer(lambda: turn(state), board.turn)):
            return f"turn {wrong}"
        if legal_moves and (
            wrong := wrong_answer(lambda: sorted(legal_moves(state)), list(board.legal_moves))
        ):
            return f"legal_moves {wrong}"
        return None


def _first(results: Iterable[_Disagreement | None]) -> _Disagreement | None:
    return next(filter(None, results), None)


def _shorter(moves: Moves, shape: Shape) -> Iterator[Moves]:
    """The legal games that are left when one or two of `moves` are dropped."""
    places = range(len(moves))
    drops: list[tuple[int, ...]] = [*itertools.pairwise(places), *zip(places)]
    if len(moves) <= _MOST_MOVES_DROPPED_IN_PAIRS:
        drops += itertools.combinations(places, 2)
    for dropped in drops:
        board, kept = Board(shape), []
        with contextlib.suppress(IllegalMoveError):
            for cell in (moves[place] for place in places if place not in dropped):
                if moves_are_columns(shape):  # the marks above a dropped one fall
                    cell = board.landing((cell - 1) % shape.width + 1)
                board = board.play(cell)
                kept.append(cell)
        yield tuple(kept)

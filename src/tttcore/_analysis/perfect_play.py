"""What perfect play makes of a position, of each move in it, and of a whole game."""

import itertools
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import attrs

from tttcore._base.errors import check_type
from tttcore._base.json_form import as_json, fields_as_json, json_keys
from tttcore._base.limits import Limit
from tttcore._base.pickling import pickled_in
from tttcore._model.board import Board, position_of
from tttcore._model.game import Game
from tttcore._search import minimax
from tttcore.rules import Mark, Outcome
from tttcore.rules._marks import win_for

if TYPE_CHECKING:
    from tttcore._search.solvers import Solver

DEFAULT_SECONDS = 30.0


@json_keys("outcome", "move")
@pickled_in("tttcore")
@attrs.frozen
class Solution:
    """The `outcome` with perfect play, and a `move` that keeps it (None once the game is over)."""

    outcome: Outcome
    move: int | None


@json_keys("outcome", "plies")
@pickled_in("tttcore")
@attrs.frozen
class MoveValue:
    """A move's `outcome` with perfect play, and the `plies` to the end, counting the move itself.

    The winner hurries and the loser delays. A draw counts one ply for each free cell.
    """

    outcome: Outcome
    plies: int


@pickled_in("tttcore")
@attrs.frozen
class Mistake:
    """Move `number` of a game (from 1) turned the outcome `before` into the worse one `after`.

    It was `move`, played on `board`, where `better` would have kept the outcome.
    """

    number: int
    board: Board
    move: int
    better: int
    before: Outcome
    after: Outcome


def solve(board: Board, *, seconds: float | None = DEFAULT_SECONDS) -> Solution:
    """The outcome with perfect play. Raises `SearchLimitError` after `seconds`."""
    return solution_of(board, solver_for(board, Limit(seconds)))


def analyze(board: Board, *, seconds: float | None = DEFAULT_SECONDS) -> Mapping[int, MoveValue]:
    """The value of every legal move. Raises `SearchLimitError` after `seconds`."""
    return {move: _value(score, board) for move, score in move_scores(board, seconds).items()}


def review(game: Game, *, seconds: float | None = DEFAULT_SECONDS) -> tuple[Mistake, ...]:
    """Each move that gave away a win or a draw. Raises `SearchLimitError` after `seconds`."""
    check_type(game, Game, "a Game, such as Game(moves=[1, 5, 9])")
    boards = game.boards
    solver = solver_for(game.start, Limit(seconds))
    solved = itertools.pairwise(solution_of(board, solver) for board in boards)
    return tuple(
        Mistake(
            done + 1, boards[done], game.moves[done], before.move, before.outcome, after.outcome
        )
        for done, (before, after) in enumerate(solved)
        if before.move is not None and after.outcome is not before.outcome
    )


def move_scores(board: Board, seconds: float | None = DEFAULT_SECONDS) -> dict[int, int]:
    """By legal move, ascending: +n if it wins in n plies, -n if it loses in n, 0 for a draw."""
    return dict(sorted(_proved_scores(board, Limit(seconds))))


def proved_values(board: Board, limit: Limit) -> Iterator[tuple[int, MoveValue]]:
    """Each legal move with its value, as it is proved, easy ones first. It stops at `limit`."""
    with limit:
        for move, score in _proved_scores(board, limit):
            yield move, _value(score, board)


def solver_for(board: Board, limit: Limit) -> "Solver | None":
    """A solver for the board's shape, or None if that is small enough for `minimax`."""
    grid = position_of(board).grid
    if grid.size <= minimax.MOST_CELLS:
        return None
    from tttcore._search import solvers  # not needed at start-up

    return solvers.solver_for(grid, limit)


def solution_of(board: Board, solver: "Solver | None") -> Solution:
    if board.outcome is not None:
        return Solution(board.outcome, None)
    if solver is None:
        scores = move_scores(board)
        move = max(scores, key=lambda move: minimax.merit(scores[move]))
        return Solution(_outcome(scores[move], board.turn), move)
    return as_solution(board, *solver.solve(position_of(board)))


def as_solution(board: Board, sign: int, index: int) -> Solution:
    """Converts the solver's sign and index to a `Solution`."""
    return Solution(_outcome(sign, board.turn), index + 1)


def _proved_scores(board: Board, limit: Limit) -> Iterator[tuple[int, int]]:
    solver, position = solver_for(board, limit), position_of(board)
    if board.is_over:
        return
    scores = solver.proved_scores(position) if solver else minimax.move_scores(*position).items()
    yield from ((index + 1, score) for index, score in scores)


def _value(score: int, board: Board) -> MoveValue:
    return MoveValue(_outcome(score, board.turn), abs(score) or position_of(board).free.bit_count())


def _outcome(score: int, mover: Mark) -> Outcome:
    return win_for(mover if score > 0 else mover.opponent) if score else Outcome.DRAW


@as_json.register
def _mistake_as_json(mistake: Mistake) -> dict[str, object]:
    rest = fields_as_json(mistake, "board", "move", "better", "before", "after")
    return {"number": mistake.number, "mark": str(mistake.board.turn), **rest}

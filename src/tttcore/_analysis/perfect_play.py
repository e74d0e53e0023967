"""What perfect play makes of a position, of each move in it, and of a whole game."""

import itertools
from collections.abc import Mapping

import attrs

from tttcore._base.errors import check_type
from tttcore._base.json_form import as_json, fields_as_json, json_keys
from tttcore._base.limits import Limit
from tttcore._base.pickling import pickled_in
from tttcore._model.board import Board, position_of
from tttcore._model.game import Game
from tttcore._search import solvers
from tttcore.rules import Mark, Outcome
from tttcore.rules._marks import win_for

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
    return {move: move_value(plies, board) for move, plies in move_plies(board, seconds).items()}


def review(game: Game, *, seconds: float | None = DEFAULT_SECONDS) -> tuple[Mistake, ...]:
    """Each move that gave away a win or a draw. Raises `SearchLimitError` after `seconds`."""
    check_type(game, Game, "a Game, such as Game(moves=[1, 5, 9])")
    boards = game.boards
    solver = solver_for(game.start, Limit(seconds))
    solved = itertools.pairwise(solution_of(board, solver) for board in boards)
    return tuple(
        Mistake(n + 1, boards[n], game.moves[n], before.move, before.outcome, after.outcome)
        for n, (before, after) in enumerate(solved)
        if before.move is not None and after.outcome is not before.outcome
    )


def move_plies(board: Board, seconds: float | None = DEFAULT_SECONDS) -> dict[int, int]:
    """By legal move, ascending: +n if it wins in n plies, -n if it loses in n, 0 for a draw."""
    solver = solver_for(board, Limit(seconds))
    proved = () if board.is_over else solver.proved_plies(position_of(board))
    return {index + 1: plies for index, plies in sorted(proved)}


def solver_for(board: Board, limit: Limit) -> solvers.Solver:
    return solvers.solver_for(position_of(board).grid, limit)


def solution_of(board: Board, solver: solvers.Solver) -> Solution:
    if board.outcome is not None:
        return Solution(board.outcome, None)
    sign, index = solver.solve(position_of(board))
    return Solution(_outcome(sign, board.turn), index + 1)


def move_value(plies: int, board: Board) -> MoveValue:
    """The value of a move on `board`, from its signed plies."""
    return MoveValue(_outcome(plies, board.turn), abs(plies) or position_of(board).free.bit_count())


def _outcome(sign: int, mover: Mark) -> Outcome:
    return win_for(mover if sign > 0 else mover.opponent) if sign else Outcome.DRAW


@as_json.register
def _mistake_as_json(mistake: Mistake) -> dict[str, object]:
    rest = fields_as_json(mistake, "board", "move", "better", "before", "after")
    return {"number": mistake.number, "mark": str(mistake.board.turn), **rest}

"""Reviewing as much of a game as time allows. Late positions are easiest, so they go first."""

import contextlib
import itertools

import attrs

from tttcore._analysis.perfect_play import DEFAULT_SECONDS, Mistake, solution_of, solver_for
from tttcore._analysis.remark import Remark
from tttcore._base.errors import SearchLimitError, check_type
from tttcore._base.json_form import as_json, fields_as_json
from tttcore._base.limits import Limit
from tttcore._base.pickling import pickled_in
from tttcore._model.board import Board
from tttcore._model.game import Game
from tttcore.rules import Outcome


@pickled_in("tttcore")
@attrs.frozen
class Postmortem:
    """What `postmortem` found in a `game`.

    `mistakes` are the moves proved to give away a win or a draw, in order. The first `unreviewed`
    moves may hold more, since there was no time to settle them all. `remarks` has at most one
    entry for a move, in order: each mistake, and whatever rests partly on opinion. `lost_at` is the
    remark on the move after which the game was lost, or None if no move lost it.
    """

    game: Game
    mistakes: tuple[Mistake, ...]
    unreviewed: int
    remarks: tuple[Remark, ...]
    lost_at: Remark | None


def postmortem(game: Game, *, seconds: float | None = DEFAULT_SECONDS) -> Postmortem:
    """Review `game` from its end backwards, for at most `seconds`. It never raises for time.

    >>> lost_at = postmortem(Game(moves=[1, 5, 9, 3, 7, 4, 8])).lost_at
    >>> lost_at.number, lost_at.proved, str(lost_at)
    (4, True, 'turned a draw into a loss; 2 was better')
    """
    check_type(game, Game, "a Game, such as Game(moves=[1, 5, 9])")
    solver = solver_for(game.start, Limit(seconds))
    boards = list(itertools.accumulate(game.moves, Board.play, initial=game.start))
    mistakes: list[Mistake] = []
    remarks: list[Remark] = []
    unreviewed, after = len(game.moves), None
    with contextlib.suppress(SearchLimitError):
        after = solution_of(game.board, solver)
        while unreviewed:
            board, move = boards[unreviewed - 1], game.moves[unreviewed - 1]
            before = solution_of(board, solver)
            if before.move is not None and before.outcome is not after.outcome:
                change = move, before.move, before.outcome, after.outcome
                mistakes.insert(0, Mistake(unreviewed, board, *change))
                remarks.insert(0, Remark(unreviewed, board.turn, *change))
            unreviewed, after = unreviewed - 1, before
    lost_at = remarks[-1] if remarks and remarks[-1].after is not Outcome.DRAW else None
    return Postmortem(game, tuple(mistakes), unreviewed, tuple(remarks), lost_at)


@as_json.register
def _postmortem_as_json(found: Postmortem) -> dict[str, object]:
    return {
        **as_json(found.game),
        "mistakes": None if found.unreviewed else as_json(found.mistakes),
        **fields_as_json(found, "unreviewed", "remarks", "lost_at"),
    }

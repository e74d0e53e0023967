"""What `play` tells a human about the position: the odds, a hint, and where a game was lost."""

from collections.abc import Sequence

import tttcore
from tttcli._console import Console
from tttcli._options import DEFAULT_ESTIMATOR
from tttcli._render.points import cell_name
from tttcli._render.review import basis_of, move_list, where_it_was_lost, who_won
from tttcli._render.text import duration, fallback_notice, margin, mark_name
from tttcore import Board, Context, Estimator, Game, Outcome, PluginError, Shape
from tttcore._base import limits
from tttcore._base.text import percent
from tttcore._model.drawing import result_for

_SEARCH_SECONDS = 1.0
MOST_LINE_MOVES = 10
ASSUMING_RANDOM_PLAY = (DEFAULT_ESTIMATOR, "monte-carlo", "permutations")
_HINTS = {
    "win": "It wins with perfect play.",
    "draw": "It holds the draw.",
    "loss": "Nothing saves this against perfect play.",
}


class OddsPrinter:
    def __init__(self, console: Console, estimator: Estimator, context: Context) -> None:
        self._console = console
        self._estimator: Estimator | None = estimator
        self._context = context
        self._has_fallen_back = False

    def show(self, board: Board) -> None:
        started = limits.now()
        try:
            odds, used = tttcore.estimate(board, self._estimator, self._context)
        except PluginError as error:
            self._console.warn(f"{error}; going on with {DEFAULT_ESTIMATOR}")
            self._estimator = None
            odds, used = tttcore.estimate(board, None, self._context)
        took = duration(limits.now() - started)
        wanted = self._estimator.name if self._estimator else DEFAULT_ESTIMATOR
        if used.name != wanted and not self._has_fallen_back:
            self._has_fallen_back = True
            self._console.say(fallback_notice(wanted, used.name))

        win, loss = percent(odds.win(board.turn)), percent(odds.win(board.turn.opponent))
        chances = f"win {win}, draw {percent(odds.draw)}, lose {loss}"
        is_random = used.name in ASSUMING_RANDOM_PLAY
        lead = "If both sides play at random:" if is_random else "Chance to"
        source = [used.name, margin(odds)] if odds.samples else [used.name]
        self._console.say(f"{lead} {chances}\n({', '.join(source)}, took {took})")


def review_of(game: Game) -> "tttcore.Postmortem":
    return tttcore.postmortem(game, seconds=_SEARCH_SECONDS)


def why_it_was_lost(review: "tttcore.Postmortem", outcome: Outcome | None) -> str | None:
    """Say where the game was lost. None after a draw, or a resignation while not behind."""
    remark = review.turning_point or review.lost_at
    is_lost = review.game.board.is_over or (
        remark and outcome and remark.mark is not outcome.winner
    )
    return where_it_was_lost(review) if is_lost and outcome is not Outcome.DRAW else None


def hint_for(board: Board, seed: int | None) -> tuple[int, str]:
    """A suggested move, and the sentences that give it."""
    hint = tttcore.hint(board, seconds=_SEARCH_SECONDS, seed=seed)
    why = "That is expert's opinion; there was no time to prove it."
    if hint.outcome is not None:
        why = _HINTS[result_for(board.turn, hint.outcome)]
    return hint.move, f"Hint: play {cell_name(board.shape, hint.move)}. {why}"


def best_lines(board: Board) -> tuple[int, list[str]]:
    """The best move, and a line of text for each of the best three."""
    best = tttcore.candidates(board, seconds=_SEARCH_SECONDS)
    return best[0].move, [
        f"{rank}. {one.score:.0%} for {board.turn}, {basis_of(board, one)}: "
        + move_list(board.shape, one.line[:MOST_LINE_MOVES], " ")
        for rank, one in enumerate(best, start=1)
    ]


def undo_text(shape: Shape, moves: Sequence[int]) -> str:
    if not moves:
        return "You have no move to undo."
    return f"Took back {move_list(shape, moves, ' and ')}."


def result_text(board: Board, outcome: Outcome | None) -> str:
    """Say how a game ended. A winner on an unfinished board means that the loser resigned."""
    if not (winner := outcome and outcome.winner):
        return "It is a draw."
    if board.is_over:
        return who_won(board)
    return f"{mark_name(winner)} wins! {mark_name(winner.opponent)} resigned."

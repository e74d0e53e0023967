"""What `play` tells a human about the position: the odds, a hint, and where a game was lost."""

from collections.abc import Sequence

import tttcore
from tttcli._console import Console
from tttcli._render.review import move_list, where_it_was_lost, who_won, worth_of
from tttcli._render.text import duration, fallback_notice, margin, mark_name
from tttcore import Board, Context, Estimator, Game, Odds, Outcome, PluginError
from tttcore._base import limits
from tttcore._base.text import percent
from tttcore._model.drawing import result_for
from tttcore._model.labels import Labels
from tttcore._model.odds import certain
from tttcore._plugins.builtin import EXPERT_ODDS, default_estimator

_SEARCH_SECONDS = 1.0
MOST_LINE_MOVES = 10
ASSUMING_RANDOM_PLAY = ("random-play", "monte-carlo", "permutations")
_PROOFS = {"win": "you win", "draw": "it is a draw", "loss": "you lose"}
_HINTS = {
    "win": "It wins with perfect play.",
    "draw": "It holds the draw.",
    "loss": "Nothing saves this against perfect play.",
}


class OddsPrinter:
    def __init__(self, console: Console, estimator: Estimator, context: Context) -> None:
        self._console = console
        self._estimator = estimator
        self._context = context
        self._has_fallen_back = False

    def show(self, board: Board) -> None:
        started = limits.now()
        try:
            odds, used = tttcore.estimate(board, self._estimator, self._context)
        except PluginError as error:
            self._estimator = default_estimator(board.shape)
            self._console.warn(f"{error}; going on with {self._estimator.name}")
            odds, used = tttcore.estimate(board, None, self._context)
        took = duration(limits.now() - started)
        if used is not self._estimator and not self._has_fallen_back:
            self._has_fallen_back = True
            self._console.say(fallback_notice(self._estimator.name, used.name))
        if outcome := proved_by(used, odds):
            self._console.say(f"With perfect play, {_PROOFS[result_for(board.turn, outcome)]}.")
            return

        win, loss = percent(odds.win(board.turn)), percent(odds.win(board.turn.opponent))
        chances = f"win {win}, draw {percent(odds.draw)}, lose {loss}"
        is_random = used.name in ASSUMING_RANDOM_PLAY
        lead = "If both sides play at random:" if is_random else "Chance to"
        source = [used.name, margin(odds)] if odds.samples else [used.name]
        self._console.say(f"{lead} {chances}\n({', '.join(source)}, took {took})")


def proved_by(estimator: Estimator, odds: Odds) -> Outcome | None:
    """The outcome with perfect play, if these odds prove it. Only a proof makes expert certain."""
    return next((one for one in Outcome if estimator is EXPERT_ODDS and odds == certain(one)), None)


def review_of(game: Game) -> "tttcore.Postmortem":
    return tttcore.postmortem(game, seconds=_SEARCH_SECONDS)


def why_it_was_lost(
    review: "tttcore.Postmortem", outcome: Outcome | None, labels: Labels
) -> str | None:
    """Say where the game was lost. None after a draw, or a resignation while not behind."""
    remark = review.turning_point or review.lost_at
    is_lost = review.game.board.is_over or (
        remark and outcome and remark.mark is not outcome.winner
    )
    return where_it_was_lost(review, labels) if is_lost and outcome is not Outcome.DRAW else None


def hint_for(board: Board, labels: Labels, seed: int | None) -> tuple[int, str]:
    """A suggested move, and the sentences that give it."""
    hint = tttcore.hint(board, seconds=_SEARCH_SECONDS, seed=seed)
    why = "That is expert's opinion; there was no time to prove it."
    if hint.outcome is not None:
        why = _HINTS[result_for(board.turn, hint.outcome)]
    return hint.move, f"Hint: play {labels.name(hint.move)}. {why}"


def best_lines(board: Board, labels: Labels) -> tuple[int, list[str]]:
    """The best move, and a line of text for each of the best three."""
    best = tttcore.candidates(board, seconds=_SEARCH_SECONDS)
    return best[0].move, [
        f"{rank}. For {board.turn}, {worth_of(board, one)}: "
        + move_list(labels, one.line[:MOST_LINE_MOVES], " ")
        for rank, one in enumerate(best, start=1)
    ]


def undo_text(labels: Labels, moves: Sequence[int]) -> str:
    if not moves:
        return "You have no move to undo."
    return f"Took back {move_list(labels, moves, ' and ')}."


def result_text(board: Board, outcome: Outcome | None, labels: Labels) -> str:
    """Say how a game ended. A winner on an unfinished board means that the loser resigned."""
    if not (winner := outcome and outcome.winner):
        return "It is a draw."
    if board.is_over:
        return who_won(board, labels)
    return f"{mark_name(winner)} wins! {mark_name(winner.opponent)} resigned."

"""What `play` tells a human about the position: the odds, a hint, and where a game was lost."""

import tttcore
from tttcli._console import Console
from tttcli._options import DEFAULT_ESTIMATOR
from tttcli._render.review import where_it_was_lost
from tttcli._render.text import duration, fallback_notice, margin
from tttcore import Board, Context, Estimator, Game, PluginError
from tttcore._base import limits
from tttcore._base.text import cell_name, percent, result_for

_SEARCH_SECONDS = 1.0
_ASSUMING_RANDOM_PLAY = (DEFAULT_ESTIMATOR, "monte-carlo", "permutations")
_HINTS = {
    "win": "It wins with perfect play.",
    "draw": "It holds the draw.",
    "loss": "Nothing saves this against perfect play.",
}


class AdvicePrinter:
    def __init__(self, console: Console, estimator: Estimator, context: Context) -> None:
        self._console = console
        self._estimator: Estimator | None = estimator
        self._context = context
        self._has_fallen_back = False

    def show_odds(self, board: Board) -> None:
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
        is_random = used.name in _ASSUMING_RANDOM_PLAY
        lead = "If both sides play at random:" if is_random else "Chance to"
        source = [used.name, margin(odds)] if odds.samples else [used.name]
        self._console.say(f"{lead} {chances}\n({', '.join(source)}, took {took})")

    def show_hint(self, board: Board) -> None:
        hint = tttcore.hint(board, seconds=_SEARCH_SECONDS, seed=self._context.seed)
        why = "That is expert's opinion; there was no time to prove it."
        if hint.outcome is not None:
            why = _HINTS[result_for(board.turn, hint.outcome)]
        self._console.say(f"Hint: play {cell_name(board.shape, hint.move)}. {why}")

    def show_where_it_was_lost(self, game: Game) -> None:
        self._console.say(where_it_was_lost(tttcore.postmortem(game, seconds=_SEARCH_SECONDS)))

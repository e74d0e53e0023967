"""What `play` tells a human about the position: the odds, a hint, and where a game was lost."""

import tttcore
from tttcli._app import DEFAULT_ESTIMATOR
from tttcli._console import Console
from tttcli._forecast import estimate, fallback_notice
from tttcli._review import review_from_the_end, where_it_was_lost
from tttcli._tally import Clock
from tttcli._text import duration, margin, percent, result_for
from tttcore import Board, Context, Estimator, Game, PluginError, Registry, SearchLimitError

_PATIENCE_SECONDS = 1.0
_HINTS = {
    "win": "It wins with perfect play.",
    "draw": "It holds the draw.",
    "loss": "Nothing saves this against perfect play.",
}


class Adviser:
    def __init__(
        self,
        console: Console,
        clock: Clock,
        registry: Registry,
        estimator: Estimator,
        context: Context,
    ) -> None:
        self._console = console
        self._clock = clock
        self._registry = registry
        self._estimator = estimator
        self._context = context
        self._has_fallen_back = False

    def show_odds(self, board: Board) -> None:
        started = self._clock.seconds()
        try:
            used, odds = estimate(self._estimator, self._registry, board, self._context)
        except PluginError as error:
            default = self._registry.estimators[DEFAULT_ESTIMATOR]
            self._console.warn(f"{error}; going on with {default.name}")
            if self._estimator is not default:
                self._estimator = default
                self.show_odds(board)
            return
        took = duration(self._clock.seconds() - started)
        if used is not self._estimator and not self._has_fallen_back:
            self._has_fallen_back = True
            self._console.say(fallback_notice(self._estimator, used))

        win, loss = percent(odds.win(board.turn)), percent(odds.win(board.turn.opponent))
        chances = f"Chance to win {win}, draw {percent(odds.draw)}, lose {loss}"
        if odds.samples:
            self._console.say(f"{chances}\n({used.name}, {margin(odds)}, took {took})")
        else:
            self._console.say(f"{chances} ({used.name}, took {took})")

    def show_hint(self, board: Board) -> None:
        try:
            solution = tttcore.solve(board, seconds=_PATIENCE_SECONDS)
            move, why = solution.move, _HINTS[result_for(board.turn, solution.outcome)]
        except SearchLimitError:
            move = self._registry.strategies["mcts"].choose(board, self._context)
            why = "That is what mcts would do; there was no time to prove it."
        self._console.say(f"Hint: play {move}. {why}")

    def show_where_it_was_lost(self, game: Game) -> None:
        self._console.say(where_it_was_lost(review_from_the_end(game, _PATIENCE_SECONDS)))

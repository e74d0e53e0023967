"""The odds as a bar, worked out in the background."""

from textual.content import Content
from textual.widget import Widget

import tttcore
from tttcli._play.advice import ASSUMING_RANDOM_PLAY, proved_by
from tttcli._play.screen.board_view import COLOURS
from tttcli._play.screen.worker import Worker, timed
from tttcli._render.text import duration
from tttcore import Board, Context, Estimator, Mark, Odds, PluginError
from tttcore._base.text import percent, plain
from tttcore._plugins.builtin import default_estimator


class OddsView(Widget):
    """Shows the odds. The previous ones stay, faded, until the new ones arrive."""

    BORDER_TITLE = "Odds"

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.estimator: Estimator | None = None
        self._worker = Worker(self, self._failed)
        self._board = Board()
        self._found: tuple[tuple[Odds, Estimator], float] | None = None

    def wait(self) -> None:
        self._worker.cancel()
        self.add_class("stale")

    def show(self, board: Board) -> None:
        self.wait()
        self._board = board
        if self.display:
            estimate = timed(lambda: tttcore.estimate(board, self.estimator, self.context))
            self._worker.ask(estimate, self._arrived)

    def render(self) -> Content:
        """Each share of the bar has its own pattern, so that it can be read without colour."""
        if self._found is None:
            return Content("Working them out...")
        ((odds, source), seconds), width = self._found, self.size.width
        if outcome := proved_by(source, odds):
            return Content(f"With perfect play:\n{outcome}")
        x, not_o = round(odds.x * width), round((1 - odds.o) * width)
        o_share = f"{percent(odds.o)} O"
        return Content.assemble(
            ("█" * x, COLOURS[Mark.X]),
            ("─" * (not_o - x), "dim"),
            ("▒" * (width - not_o) + "\n", COLOURS[Mark.O]),
            (f"X {percent(odds.x)}".ljust(width - len(o_share)), COLOURS[Mark.X]),
            (f"{o_share}\n", COLOURS[Mark.O]),
            f"draw {percent(odds.draw)}\n",
            (f"{plain(source.name)}, {duration(seconds)}", "dim"),
        )

    def _arrived(self, found: tuple[tuple[Odds, Estimator], float]) -> None:
        self._found = found
        is_random = found[0][1].name in ASSUMING_RANDOM_PLAY
        self.border_title = "Odds in random play" if is_random else "Odds"
        self.remove_class("stale")
        self.refresh()

    def _failed(self, error: BaseException) -> None:
        if not isinstance(error, PluginError):
            raise error
        message = plain(f"{error}; going on with {default_estimator(self._board.shape).name}")
        self.notify(message, severity="warning", markup=False)
        self.estimator = None
        self.show(self._board)

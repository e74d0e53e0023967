"""The Textual application, which moves between the start screen, the game and the help."""

import contextlib
import io
import os
import sys
from collections.abc import Iterator
from typing import ClassVar, TextIO

import click
import textual.app
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen
from textual.theme import Theme
from textual.widgets import Static

from tttcli._app import App
from tttcli._lookup import Lookup
from tttcli._play.screen.game import GameScreen
from tttcli._play.screen.odds_view import OddsView
from tttcli._play.screen.start import StartScreen
from tttcli._play.series import Series
from tttcli._play.setup import GameSetup, PlayOptions
from tttcore import Context, Postmortem, postmortem
from tttcore._base import streams
from tttcore._base.limits import Limit
from tttcore._base.text import plain
from tttcore._model.labels import Labels
from tttcore.records import Record

_LONGEST_ODDS_SECONDS = 1.0  # an estimate cannot be stopped, and slows the computer's move
_THEME = Theme("tttcli", primary="#7a9bf7", accent="#ffd866", background="#171a26", panel="#262b40")
_HELP = """\
Click a cell, or reach it with the arrows and press Enter. Or type
it, such as 5 or h8 (under gravity, a column). h1 needs Enter,
as it could become h12.

(X) the last move     >·< the cursor     + a forbidden point
[X] the final line    *·* a hint         ? a mistake, ?! a weak move

Ctrl+T  Show a hint              Ctrl+S  Swap sides, in a new game
Ctrl+U  Undo your last move      Ctrl+O  Turn the odds on or off
Ctrl+R  Resign                   Ctrl+E  Choose opponent and board
Ctrl+N  Start a new game         Ctrl+Q  Quit, with a summary

After a game, the left and right arrows step through it, and a click
on a move goes there. The hint then shows the best lines, and a move
plays on from there. Everything in the footer can be clicked too.

Press a key or click to go back."""


class HelpScreen(ModalScreen[None]):
    def compose(self) -> ComposeResult:
        yield Static(_HELP, markup=False)

    def on_key(self) -> None:
        if self.is_active:
            self.dismiss()

    on_click = on_key


class ScreenApp(textual.app.App[None]):
    """Plays the `series`. Its `warnings` are kept, to be printed once the screen is gone."""

    TITLE = "tttcli play --tui"
    CSS_PATH = "screen.tcss"
    ALLOW_SELECT = ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "interrupt", show=False, priority=True)
    ]

    def __init__(
        self,
        lookup: Lookup,
        options: PlayOptions,
        setup: GameSetup,
        series: Series,
        review: Postmortem | None = None,
        at: int = 0,
    ):
        super().__init__()
        self._lookup, self._setup, self.series = lookup, setup, series
        seconds = options.seconds and min(options.seconds, _LONGEST_ODDS_SECONDS)
        odds = OddsView(Context(seed=options.seed, seconds=seconds))
        odds.display = options.odds
        self.game = GameScreen(series, odds, review, at)
        self.warnings: list[str] = []
        self.was_interrupted = False
        series.warn = self._warn
        if setup.players:
            series.begin(setup)

    def on_mount(self) -> None:
        self.register_theme(_THEME)
        self.theme = _THEME.name
        for problem in self._lookup.registry.problems:
            self._warn(str(problem))
        if self.series.games:
            self.push_screen(self.game)
        else:
            self.action_menu()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "menu":
            return not self._setup.studied
        return action != "back" or bool(self.series.games)

    def action_menu(self) -> None:
        setup = self.series.setup if self.series.games else self._setup
        self.push_screen(StartScreen(self._lookup, setup, self._begin))

    def action_help(self) -> None:
        self.push_screen(HelpScreen())

    def action_interrupt(self) -> None:
        self.was_interrupted = True
        self.exit()

    def _begin(self, setup: GameSetup) -> None:
        self.series.leave()
        self.series.begin(setup)
        if self.game.is_running:
            self.pop_screen()
            self.game.open_game()
        else:
            self.switch_screen(self.game)

    def _warn(self, message: str) -> None:
        self.warnings.append(message)
        self.notify(plain(message), severity="warning", markup=False, timeout=10)


def play_on_screen(app: App, options: PlayOptions, setup: GameSetup, series: Series) -> int:
    """Play until the user quits. Ctrl-C and a player's failure raise, as in the line game."""
    _check_terminal(app.console.output)
    return _run(app, ScreenApp(app.lookup, options, setup, series))


def study_on_screen(
    app: App, options: PlayOptions, record: Record, labels: Labels, at: int | None, limit: Limit
) -> int:
    """Open a game's review after `at` moves, or else just before its turning point."""
    _check_terminal(app.console.output)
    review = postmortem(record.game, seconds=limit.seconds_left)
    if at is None:
        turn = review.turning_point or review.lost_at
        at = turn.number - 1 if turn else len(record.game.moves)
    setup, series = GameSetup(app, options, (record, labels)), Series(app.console.warn)
    return _run(app, ScreenApp(app.lookup, options, setup, series, review, at))


def _check_terminal(output: TextIO) -> None:
    if not (sys.stdin and sys.stdin.isatty() and output.isatty()) or os.getenv("TERM") == "dumb":
        raise click.UsageError(
            "--tui needs a terminal that can move its cursor, with no pipe on either side: "
            "run it in one, or leave out --tui to play line by line"
        )


def _run(app: App, screen: ScreenApp) -> int:
    with _reserved_for_the_screen(app.console.output):
        screen.run()
    for warning in screen.warnings:
        app.console.warn(warning)
    if screen.was_interrupted:
        raise KeyboardInterrupt
    if screen.game.failure:
        raise screen.game.failure
    return screen.return_code or 0


@contextlib.contextmanager
def _reserved_for_the_screen(terminal: TextIO) -> Iterator[None]:
    """Let Textual alone use the `terminal`.

    Textual draws on `sys.__stdout__` or `sys.__stderr__`, and drops what is printed. Child
    processes and C code write to the descriptors, so we point those at the null device.
    """
    stand_ins = dict.fromkeys(("__stdout__", "__stderr__", "stderr"), terminal)
    stand_ins["stdin"] = io.StringIO()
    with contextlib.ExitStack() as restore:
        for name, stream in stand_ins.items():
            restore.callback(setattr, sys, name, getattr(sys, name))
            setattr(sys, name, stream)
        for descriptor in (1, 2):
            restore.callback(os.close, kept := os.dup(descriptor))
            restore.callback(os.dup2, kept, descriptor)
            streams.discard(descriptor)
        yield

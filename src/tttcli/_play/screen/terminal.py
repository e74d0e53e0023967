"""Running the screen in the terminal, and keeping plugins away from it."""

import contextlib
import io
import os
import sys
from collections.abc import Iterator
from typing import TextIO

import click

from tttcli._app import App
from tttcli._play.screen.app import ScreenApp
from tttcli._play.series import Series
from tttcli._play.setup import GameSetup, PlayOptions
from tttcore._base import streams


def play_on_screen(app: App, options: PlayOptions, setup: GameSetup, series: Series) -> int:
    """Play until the user quits. Ctrl-C and a player's failure raise, as in the line game."""
    output = app.console.output
    if not (sys.stdin and sys.stdin.isatty() and output.isatty()) or os.getenv("TERM") == "dumb":
        raise click.UsageError(
            "--tui needs a terminal that can move its cursor, with no pipe on either side: "
            "run it in one, or leave out --tui to play line by line"
        )
    screen = ScreenApp(app.lookup, options, setup, series)
    with _reserved_for_the_screen(output):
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
    processes and C code write to the descriptors, so those lead nowhere meanwhile.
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

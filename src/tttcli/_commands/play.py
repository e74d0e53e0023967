"""`tttcli play`."""

from typing import Any

import click

from tttcli._app import App, with_app
from tttcli._console import QuitError
from tttcli._lookup import those_supporting
from tttcli._options import (
    estimator_option,
    output_option,
    player_option,
    rows_option,
    seconds_option,
    seed_option,
    shape_option,
)
from tttcli._play.advice import OddsPrinter
from tttcli._play.line_game import LineGame
from tttcli._play.menus import ask_players
from tttcli._play.series import Series, summary
from tttcli._play.setup import GameSetup, PlayOptions
from tttcli._render.text import timestamp, title
from tttcore import Context, PluginError, SearchLimitError, TTTError
from tttcore._base import limits
from tttcore._base.errors import needs_extra


@click.command()
@player_option("--x", help="Who plays X: human, a strategy, a file or an engine.")
@player_option("--o", help="Who plays O. With neither option, it asks.")
@click.option("--from", "position", metavar="POSITION", help="Start from this position.")
@click.option("--moves", metavar="MOVES", help="Start after these moves, such as 1,5 or 'h8 i9'.")
@output_option("--save", help="Add the games to this file, saving after every move.")
@output_option("--resume", help="Carry on the last game in this file, and keep saving there.")
@click.option("--tui", is_flag=True, help="Play on the full screen, with the mouse or the keys.")
@estimator_option
@click.option("--no-odds", "odds", flag_value=False, default=True, help="Leave out the odds.")
@seed_option
@shape_option
@rows_option
@seconds_option(help="Time for each move of a sampled strategy, such as expert.")
@with_app
def play(app: App, **given: Any) -> int:
    """Play a game, against a person or the computer.

    A side that --x or --o does not name is played by a human. On your turn, type a cell such as 5
    or h8 (under gravity, a column), or ? for help. If you leave a game unfinished, the command
    that continues it is printed. `tttcli --help` says how to write a PLAYER.
    """
    options, console = PlayOptions(**given), app.console
    started = limits.now()
    try:
        setup = GameSetup(app, options)
    except TTTError:
        app.warn_of_problems()  # one of them may be why a name is missing
        raise
    app.warn_if_slow(setup.shape)

    series, status = Series(console.warn), 0
    try:
        if options.tui:
            with needs_extra("tui", "Textual", click.UsageError):
                from tttcli._play.screen.app import play_on_screen
            status = play_on_screen(app, options, setup, series)
        else:
            _play_by_lines(app, options, setup, series)
    except QuitError:
        pass
    except KeyboardInterrupt:
        console.say()
        status = 130
    except (PluginError, SearchLimitError) as error:
        console.error(error)
        status = 1
    series.leave()
    if command := series.how_to_continue():
        console.say(f"\nTo continue this game:\n  {command}")
    console.say(f"\n{summary(series.games, limits.now() - started)}\n{timestamp()}")
    return status


def _play_by_lines(app: App, options: PlayOptions, setup: GameSetup, series: Series) -> None:
    console = app.console
    console.say(f"{timestamp()}  {title(setup.shape)}")
    app.warn_of_problems()
    if not setup.players:
        able = those_supporting(app.lookup.registry.strategies, setup.shape, console.warn)
        setup.players = ask_players(console, able, setup.shape)
    series.begin(setup)
    # The player waits for the odds, so they take `--seconds` only if an estimator was asked for.
    context = Context(seed=options.seed, seconds=options.seconds if options.estimator else None)
    odds = OddsPrinter(console, setup.estimator, context) if options.odds else None
    LineGame(console, series, odds, options.seed).run()

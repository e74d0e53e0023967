"""`tttcli compare`."""

import contextlib
from typing import Any

import click

import tttcore
from tttcli._app import App, with_app
from tttcli._match_options import MatchOptions, match_options
from tttcli._options import adapter_option, json_option, player_argument, shape_option
from tttcli._render.tournament import Bounds, comparison_report, progress_line
from tttcore import Board, Comparison, PluginError, SearchLimitError, Shape
from tttcore._tournament.compare import MOST_BOUND

_STATUSES = {"stronger": 0, "not-stronger": 1, None: 3}
_FAILED = 2  # a script must not take a crash for "not stronger"


def _bounds(text: str) -> Bounds:
    with contextlib.suppress(ValueError):
        low, high = map(float, text.split(","))
        if -MOST_BOUND <= low < high <= MOST_BOUND:
            return low, high
    raise click.BadParameter(f"give a lower and a higher Elo up to {MOST_BOUND}, such as 0,30")


@click.command()
@player_argument("new", metavar="NEW")
@player_argument("old", metavar="OLD")
@click.option(
    "--sprt",
    metavar="LOW,HIGH",
    type=_bounds,
    help="Stop as soon as the games tell a gain of HIGH Elo from one of LOW, such as 0,30.",
)
@click.option(
    "--games",
    type=click.IntRange(2, 10**9),
    metavar="N",
    help="Play at most N games in all.  [default: 200, or each opening twice; 20,000 with --sprt]",
)
@match_options
@adapter_option
@shape_option
@json_option
@with_app
def compare(
    app: App,
    new: str,
    old: str,
    sprt: Bounds | None,
    games: int | None,
    adapter: str | None,
    shape: Shape | None,
    as_json: bool,
    **given: Any,
) -> int:
    """Find out whether NEW is stronger than OLD.

    They play pairs of games: one opening, with both colours. The exit status is 0 for stronger,
    1 for not stronger, 2 if a player drops out, and 3 for undecided. `tttcli --help` says how to
    write a PLAYER.
    """
    options = MatchOptions(**given)
    descriptions = new, old

    def show(result: Comparison) -> None:
        if as_json:
            app.console.json(tttcore.as_json(result))
        else:
            app.console.say(comparison_report(result, start.shape, sprt))
        for note in result.notes:
            app.console.warn(note)

    try:
        options.prepare(app)
        app.lookup.adapt(descriptions, adapter)
        start = Board(app.lookup.shape(shape, descriptions))
        players = [app.lookup.entrant(text, start.shape) for text in descriptions]
        with options.arguments(app) as arguments, app.console.status() as status:
            result = tttcore.compare(
                *players,
                start=start,
                games=games,
                sprt=sprt,
                on_update=lambda so_far: status(progress_line(so_far)),
                **arguments,
            )
    except KeyboardInterrupt as interrupt:
        if so_far := getattr(interrupt, "result", None):
            show(so_far)
            if options.save and not as_json:
                app.console.say("\nTo play on, give the same command with --resume.")
        raise
    except (PluginError, SearchLimitError) as error:
        app.console.error(error)
        return _FAILED
    show(result)
    return _STATUSES[result.decision]

"""`tttcli tournament`."""

from pathlib import Path
from typing import Any

import click
from click import ParameterSource

import tttcore
from tttcli._app import App, with_app
from tttcli._download import class_option, class_work
from tttcli._entrants import entrants
from tttcli._match_options import MatchOptions, match_options
from tttcli._options import (
    adapter_option,
    csv_option,
    html_option,
    json_option,
    player_argument,
    shape_option,
)
from tttcli._own_names import with_own_names
from tttcli._render.tournament import player_output, tournament_report
from tttcore import Board, Shape, Tournament
from tttcore._remote.pool import cores


@click.command()
@player_argument("descriptions", metavar="[PLAYER]...", nargs=-1)
@class_option
@adapter_option
@click.option(
    "--games",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help="Sample N games of every pair. Without it, exact pairs are computed and others play 100.",
)
@click.option(
    "--gauntlet", metavar="NAME", help="Play only the pairs of the player with this name."
)
@match_options
@html_option(help="Write a report with games to replay.")
@csv_option(help="Write the standings as CSV.")
@shape_option
@json_option
@with_app
def tournament(
    app: App,
    descriptions: tuple[str, ...],
    download: str | None,
    adapter: str | None,
    games: int | None,
    gauntlet: str | None,
    html: Path | None,
    csv: Path | None,
    shape: Shape | None,
    as_json: bool,
    **given: Any,
) -> int:
    """Play strategies against each other, and rank them.

    With no PLAYER and no --class, all the strategies that support the shape take part. With
    --class, a move may take 60 seconds unless --seconds or --clock is given. A fault in a played
    game forfeits that game. The exit status is 1 if a player drops out. --seconds guards against a
    bot's accidents, and is no sandbox. `tttcli --help` says how to write a PLAYER.
    """
    if download and not adapter:
        raise click.UsageError("--class needs --as, such as --as cs50")
    options = _for_a_class(MatchOptions(**given)) if download else MatchOptions(**given)
    options.prepare(app)
    app.lookup.adapt(descriptions, adapter)
    shape = app.lookup.shape(shape, descriptions)
    players = entrants(app, descriptions, shape) if descriptions or not download else []
    students = []
    if download and adapter:
        context = click.get_current_context()
        students = context.with_resource(class_work(app, download, adapter)).entries
        for name in {one.name for one in players} & {one.strategy.name for one in students}:
            raise click.UsageError(f"a student is named {name} too; use NAME=PLAYER")
        players += [one.strategy for one in students]
        typed = {one.name: one.strategy.name for one in students}
        gauntlet = gauntlet and typed.get(gauntlet, gauntlet)
        factors = tuple((typed.get(name, name), factor) for name, factor in options.time_factors)
        options = options._replace(time_factors=factors)

    def publish(result: Tournament) -> int:
        result = with_own_names(result, students)
        try:
            _show(app, result, as_json)
        finally:  # also when `| head` has stopped reading
            if result.is_complete or result.results:  # an empty result must not replace a report
                for path in filter(None, (html, csv)):
                    result.save(app.folder.locate(path))
        return 1 if result.failures else 0

    try:
        with (
            options.arguments(app, html, csv) as arguments,
            app.console.progress("Playing") as progress,
        ):
            result = tttcore.tournament(
                players,
                start=Board(shape),
                games=games,
                gauntlet=gauntlet,
                progress=progress,
                **arguments,
            )
    except KeyboardInterrupt as interrupt:
        if so_far := getattr(interrupt, "result", None):
            publish(so_far)
            if options.save and not as_json:
                app.console.say("\nTo play the rest, give the same command with --resume.")
        raise
    return publish(result)


def _for_a_class(options: MatchOptions) -> MatchOptions:
    """A class uses every core."""
    has_jobs = (
        click.get_current_context().get_parameter_source("jobs") is not ParameterSource.DEFAULT
    )
    return options if has_jobs or options.scheduler else options._replace(jobs=cores())


def _show(app: App, result: Tournament, as_json: bool) -> None:
    if result.output:
        app.console.say_to_stderr(player_output(result))
    if as_json:
        app.console.json(tttcore.as_json(result))
    elif result.ranking or not result.is_complete:
        app.console.say(tournament_report(result))
    for note in result.notes:
        app.console.warn(note)
    for name, reason in result.failures.items():
        app.console.error(f"{name} dropped out: {reason}")

"""`tttcli tournament`."""

from pathlib import Path
from typing import Any

import attrs
import click

import tttcore
from tttcli._app import App, with_app
from tttcli._download import class_jobs, class_option, read_class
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
from tttcli._render.tournament import player_output, tournament_report
from tttcore import Board, Shape, Tournament
from tttcore._judging.marking import Entry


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
    game forfeits that game. The exit status is 1 if a PLAYER drops out, or every student does.
    --seconds guards against a bot's accidents, and is no sandbox. `tttcli --help` says how to write
    a PLAYER.
    """
    options = MatchOptions(**given)
    if download and not options.scheduler:
        options = options._replace(jobs=class_jobs(options.jobs))
    options.prepare(app)
    app.lookup.adapt(descriptions, adapter)
    students = read_class(app, download, adapter, shape)[0] if download else []
    shape = app.lookup.shape(shape, descriptions)
    players = entrants(app, descriptions, shape) if descriptions or not download else []
    by_name = {one.strategy.name: one for one in students}
    if clashes := by_name.keys() & {one.name for one in players}:
        raise click.UsageError(f"a student is named {min(clashes)} too; use NAME=PLAYER")
    players += [one.strategy for one in students]

    def publish(result: Tournament) -> int:
        result = _without_folders(result, by_name)
        try:
            _show(app, result, as_json)
        finally:  # also when `| head` has stopped reading
            if result.is_complete or result.results:  # an empty result must not replace a report
                for path in filter(None, (html, csv)):
                    result.save(app.folder.locate(path))
        # A student's dropping out is a result, as a mark of 0 is, unless nobody is left.
        return 1 if result.failures.keys() - (by_name if result.ranking else ()) else 0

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


def _without_folders(result: Tournament, students: dict[str, Entry]) -> Tournament:
    """The result without the paths of the students' temporary folders."""

    def tidy(name: str, text: str) -> str:
        return students[name].without_folder(text) if name in students else text

    tidied = attrs.evolve(
        result,
        failures={name: tidy(name, why) for name, why in result.failures.items()},
        output={name: tidy(name, text) for name, text in result.output.items()},
        forfeits=tuple(
            attrs.evolve(one, reason=tidy(one.name, one.reason)) for one in result.forfeits
        ),
    )
    object.__setattr__(tidied, "_unscored", result._unscored)
    return tidied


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

"""`tttcli tournament`."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs
import click

import tttcore
from tttcli._app import App, with_app
from tttcli._entrants import entrants
from tttcli._options import (
    adapter_option,
    csv_option,
    html_option,
    jobs_option,
    json_option,
    output_option,
    player_argument,
    seconds_option,
    seed_option,
    shape_option,
)
from tttcli._render.tournament import player_output, report
from tttcore import Board, Shape, Tournament
from tttcore._base.extras import needs_extra

_MOST_OPENINGS = 10_000
_CONNECT_SECONDS = 10


def _openings(text: str) -> Path | int:
    if not text.removeprefix("-").isdecimal():
        return Path(text)
    if len(text) > 9 or not 1 <= int(text) <= _MOST_OPENINGS:
        raise click.BadParameter(f"ask for 1 to {_MOST_OPENINGS:,} openings, or name a file")
    return int(text)


@click.command()
@player_argument("descriptions", metavar="[PLAYER]...", nargs=-1)
@adapter_option
@click.option(
    "--games",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help="Sample N games of every pair. Without it, exact pairs are computed and others play 100.",
)
@seconds_option(help="Referee it: S seconds a move, and a fault loses only that game.")
@click.option(
    "--openings",
    metavar="FILE|N",
    type=_openings,
    help="Begin the games with a file's openings, or N made up. Each is played with both colours.",
)
@seed_option
@jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster at this address.")
@output_option("--save", help="Add each game, as it ends, to a new .jsonl file.")
@click.option("--resume", is_flag=True, help="Play only the games that --save's file lacks.")
@html_option(help="Write a report with games to replay.")
@csv_option(help="Write the standings as CSV.")
@shape_option
@json_option
@with_app
def tournament(
    app: App,
    descriptions: tuple[str, ...],
    adapter: str | None,
    games: int | None,
    seconds: float | None,
    openings: Path | int | None,
    seed: int | None,
    jobs: int,
    scheduler: str | None,
    save: Path | None,
    resume: bool,
    html: Path | None,
    csv: Path | None,
    shape: Shape | None,
    as_json: bool,
) -> int:
    """Play strategies against each other, and rank them.

    With no PLAYER, all the strategies that support the shape take part. The exit status is 1 if a
    player drops out. --seconds guards against a bot's accidents, and is no sandbox. `tttcli --help`
    says how to write a PLAYER.
    """
    if resume and not save:
        raise click.UsageError("--resume needs --save FILE, the games played so far")
    if scheduler and jobs > 1:
        raise click.UsageError("--jobs does not go with --scheduler, whose workers do the work")
    app.warn_of_problems()
    app.lookup.isolated = seconds is not None
    descriptions = app.lookup.adapted(descriptions, adapter)
    shape = app.lookup.shape(shape, descriptions)
    players, absent = entrants(app, descriptions, shape)
    # Only now are the players' own files known.
    inputs = [openings] if isinstance(openings, Path) else []
    for path in filter(None, (save, html, csv)):
        app.check_output(path, *inputs)

    def publish(result: Tournament) -> int:
        result = attrs.evolve(result, failures={**result.failures, **absent})
        try:
            _show(app, result, as_json)
        finally:  # also when `| head` has stopped reading
            if result.is_complete or result.results:  # an empty result must not replace a report
                for path in filter(None, (html, csv)):
                    result.save(app.folder.locate(path))
        return 1 if result.failures else 0

    try:
        with _cluster(scheduler) as executor, app.console.progress("Playing") as progress:
            result = tttcore.tournament(
                players,
                start=Board(shape),
                games=games,
                seed=seed,
                executor=executor,
                progress=progress,
                seconds=seconds,
                openings=app.folder.locate(openings) if isinstance(openings, Path) else openings,
                save=save and app.folder.locate(save),
                resume=resume,
                jobs=jobs,
                sample_large=True,
            )
    except KeyboardInterrupt as interrupt:
        if so_far := getattr(interrupt, "result", None):
            publish(so_far)
            if save and not as_json:
                app.console.say("\nTo play the rest, give the same command with --resume.")
        raise
    return publish(result)


def _show(app: App, result: Tournament, as_json: bool) -> None:
    if result.output:
        app.console.say_to_stderr(player_output(result))
    if as_json:
        app.console.json(tttcore.as_json(result))
    elif result.ranking or not result.is_complete:
        app.console.say(report(result))
    for note in result.notes:
        app.console.warn(note)
    for name, reason in result.failures.items():
        app.console.error(f"{name} dropped out: {reason}")


@contextlib.contextmanager
def _cluster(address: str | None) -> Iterator[Any]:
    if address is None:
        yield None
        return
    with needs_extra("cluster", "Dask", click.UsageError):
        from distributed import Client
        from distributed.comm.addressing import resolve_address
    try:
        resolve_address(address)  # a client that fails on this is slow and noisy to end
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise click.BadParameter(
            f"no scheduler answers at {address}: {error}", param_hint="--scheduler"
        ) from None
    with client:
        yield client

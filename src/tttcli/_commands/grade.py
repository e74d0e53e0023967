"""`tttcli grade`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import tttcore
from tttcli._app import App, with_app
from tttcli._console import few_prints
from tttcli._entrants import entrants
from tttcli._options import (
    adapter_option,
    csv_option,
    html_option,
    jobs_option,
    json_option,
    player_argument,
    walk_options,
)
from tttcli._render.grade import grade_report, gradebook_report, only_row_report
from tttcli._render.text import shape_name
from tttcore import Board, Gradebook, Mark, Shape


@click.command()
@player_argument("players", metavar="PLAYER...", nargs=-1, required=True)
@adapter_option
@walk_options
@jobs_option
@csv_option(help="Write a row for each player as CSV.")
@html_option(help="Write a page with each player's lost game, mistakes and problems.")
@json_option
@with_app
def grade(
    app: App,
    players: Sequence[str],
    adapter: str | None,
    mark: Mark | None,
    shape: Shape | None,
    jobs: int,
    csv: Path | None,
    html: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure how good players are, and show their mistakes.

    Exploitability is what the best reply gains over the game's value, with a win as 1 and a loss
    as -1. The optimal share is the chance, over all positions, that a move keeps the outcome. A
    mistake's cost is the points that it drops, times the chance that an opponent can lead it there.

    With several players, an adapter, --csv or --html, each gets a row that also has its verdict and
    its problems, such as a crash. `tttcli --help` says how to write a PLAYER.
    """
    outputs = [path for path in (csv, html) if path]
    # An adapted file gets a row with its checks, but the JSON of one player is always a grade.
    is_checked = app.lookup.description(players[0]).adapter and not as_json
    if len(players) == 1 and not (adapter or outputs or is_checked):
        _grade_one(app, players[0], mark, shape, as_json, options)
    else:
        app.lookup.adapt(players, adapter)
        _grade_all(app, players, mark, shape, as_json, outputs, {**options, "jobs": jobs})


def _grade_one(
    app: App,
    player: str,
    mark: Mark | None,
    shape: Shape | None,
    as_json: bool,
    options: dict[str, Any],
) -> None:
    app.lookup.process = "this" if options["seconds"] is None else "isolated"
    with few_prints(), app.console.progress("Grading") as progress:
        strategy, shape, marks = app.load_player(player, shape, mark)
        mark = marks[0] if len(marks) == 1 else None
        result = tttcore.grade(
            strategy, mark=mark, start=Board(shape), progress=progress, **options
        )
    if as_json:
        app.console.json(
            {"strategy": strategy.name, "shape": str(shape), **tttcore.as_json(result)}
        )
    else:
        report = grade_report(result, is_table=app.lookup.table(player) is not None)
        app.console.say(f"{strategy.name} on {shape_name(shape)}\n\n{report}")


def _grade_all(
    app: App,
    players: Sequence[str],
    mark: Mark | None,
    shape: Shape | None,
    as_json: bool,
    outputs: list[Path],
    options: dict[str, Any],
) -> None:
    app.warn_of_problems()
    app.lookup.process = "isolated"
    start = Board(app.lookup.shape(shape, players))
    strategies = entrants(app, players, start.shape)
    for path in outputs:  # only now are the players' own files known
        app.check_output(path)

    def publish(book: Gradebook) -> None:
        try:
            if as_json:
                app.console.json(tttcore.as_json(book))
            elif len(players) == 1:
                app.console.say(only_row_report(book, start.shape, mark))
            else:
                app.console.say(gradebook_report(book, start.shape))
        finally:  # also when `| head` has stopped reading
            for path in outputs:
                book.save(app.folder.locate(path))

    try:
        with app.console.progress("Grading") as progress:
            book = tttcore.grade_all(
                strategies, mark=mark, start=start, progress=progress, **options
            )
    except KeyboardInterrupt as interrupt:
        so_far = getattr(interrupt, "result", None)
        if so_far and so_far.rows:  # an empty result must not replace a report
            publish(so_far)
        raise
    publish(book)

"""`tttcli verify`."""

import contextlib
from collections.abc import Mapping
from typing import Any

import click

import tttcore
from tttcli._app import App, with_app
from tttcli._console import few_prints
from tttcli._options import json_option, player_argument, walk_options
from tttcli._render.grade import review_of_loss, row_report, verdict_report
from tttcli._render.text import shape_name
from tttcore import Board, GradebookRow, Mark, Shape, Strategy, Verdict
from tttcore._judging.answers import Task
from tttcore._judging.marking import Entry, Marking
from tttcore._judging.verify import combined
from tttcore._remote.pool import ConnectionPool


@click.command()
@player_argument("player")
@walk_options
@json_option
@with_app
def verify(
    app: App, player: str, mark: Mark | None, shape: Shape | None, as_json: bool, **options: Any
) -> int:
    """Prove that a strategy never loses, or show how it does.

    Every move that PLAYER might make is tried against every reply. If it can be beaten, such a
    game is shown and the exit status is 1. To find no loss of a sampled player is not a proof. A
    file that is read through an adapter is also graded and checked, and a problem in it gives
    status 1 too. Such a file has 60 seconds for a move, unless --seconds says otherwise.
    `tttcli --help` says how to write a PLAYER.
    """
    if app.lookup.description(player).adapter:
        return _verify_submission(app, player, mark, shape or Shape(), as_json, options)
    app.lookup.guard(isolated=options["seconds"] is not None)
    with few_prints():
        strategy, shape, marks = app.load_player(player, shape, mark)
        verdicts = {side: _verify_side(app, strategy, side, shape, options) for side in marks}
    if as_json:
        verdict = combined(verdicts.values())
        row = GradebookRow(strategy.name, verdict=verdict, source=strategy._source.path)
        app.console.json(_as_json(row, shape, verdicts))
    else:
        reports = [verdict_report(verdict, [side]) for side, verdict in verdicts.items()]
        app.console.say("\n\n".join([f"{strategy.name} on {shape_name(shape)}", *reports]))
    return 0 if all(verdicts.values()) else 1


def _verify_submission(
    app: App, player: str, mark: Mark | None, shape: Shape, as_json: bool, options: dict[str, Any]
) -> int:
    """Give a student the row that `grade` gives their teacher."""
    app.lookup.guard(isolated=True)
    app.warn_of_problems()
    strategy = app.lookup.player(player)
    entry = Entry(strategy.name, strategy, strategy._source.path)
    with (
        app.console.progress("Verifying") as progress,
        contextlib.closing(ConnectionPool()) as pool,
    ):
        marking = Marking(entry, Task(Board(shape), mark, **options), progress)
        row = marking.run(pool)
    if as_json:
        app.console.json(_as_json(row, shape, marking.sides))
    else:
        app.console.say(row_report(row, shape, mark))
    return 0 if row.verdict and not row.problems else 1


def _verify_side(
    app: App, strategy: Strategy, mark: Mark, shape: Shape, options: dict[str, Any]
) -> Verdict:
    with app.console.progress(f"Verifying as {mark}") as progress:
        return tttcore.verify(strategy, mark=mark, start=Board(shape), progress=progress, **options)


def _side_as_json(side: Mark, verdict: Verdict) -> dict[str, Any]:
    review = tttcore.as_json(review_of_loss(game) if (game := verdict.counterexample) else None)
    return {"mark": str(side), **tttcore.as_json(verdict), "counterexample": review}


def _as_json(row: GradebookRow, shape: Shape, verdicts: Mapping[Mark, Verdict]) -> dict[str, Any]:
    return {
        "strategy": row.name,
        "shape": str(shape),
        "unbeatable": bool(row.verdict),
        "sides": [_side_as_json(*one) for one in verdicts.items()],
        **tttcore.as_json(row),
        "points": row.points if row.checks else None,
    }

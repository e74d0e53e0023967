"""`tttcli verify`."""

from collections.abc import Mapping
from typing import Any

import click

import tttcore
from tttcli._app import App, with_app
from tttcli._console import few_prints
from tttcli._options import json_option, player_argument, walk_options
from tttcli._render.grade import only_row_report, verdict_report
from tttcli._render.text import shape_name
from tttcore import Board, Mark, Shape, Strategy, Verdict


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
    status 1 too. `tttcli --help` says how to write a PLAYER.
    """
    if app.lookup.description(player).adapter:
        return _verify_submission(app, player, mark, shape or Shape(), as_json, options)
    app.lookup.process = "this" if options["seconds"] is None else "isolated"
    with few_prints():
        strategy, shape, marks = app.load_player(player, shape, mark)
        verdicts = {side: _verify_side(app, strategy, side, shape, options) for side in marks}
    if as_json:
        app.console.json(_as_json(strategy, shape, verdicts))
    else:
        reports = [verdict_report(verdict, [side]) for side, verdict in verdicts.items()]
        app.console.say("\n\n".join([f"{strategy.name} on {shape_name(shape)}", *reports]))
    return 0 if all(verdicts.values()) else 1


def _verify_submission(
    app: App, player: str, mark: Mark | None, shape: Shape, as_json: bool, options: dict[str, Any]
) -> int:
    """Give a student the row that `grade` gives their teacher."""
    app.warn_of_problems()
    app.lookup.process = "isolated"
    strategy = app.lookup.player(player)
    with app.console.progress("Verifying") as progress:
        book = tttcore.grade_all(
            [strategy], mark=mark, start=Board(shape), progress=progress, **options
        )
    [row] = book.rows
    is_unbeaten = bool(row.verdict)
    if as_json:
        # A row has one verdict for both sides, and `sides` needs one for each.
        marks = [side for side in Mark if row.grade and mark in (side, None)]
        verdicts = {side: _verify_side(app, strategy, side, shape, options) for side in marks}
        is_unbeaten &= all(verdicts.values())
        released = _as_json(strategy, shape, verdicts)
        app.console.json({**released, "unbeatable": is_unbeaten, **tttcore.as_json(row)})
    else:
        app.console.say(only_row_report(book, shape, mark))
    return 0 if is_unbeaten and not row.problems else 1


def _verify_side(
    app: App, strategy: Strategy, mark: Mark, shape: Shape, options: dict[str, Any]
) -> Verdict:
    with app.console.progress(f"Verifying as {mark}") as progress:
        return tttcore.verify(strategy, mark=mark, start=Board(shape), progress=progress, **options)


def _as_json(strategy: Strategy, shape: Shape, verdicts: Mapping[Mark, Verdict]) -> dict[str, Any]:
    return {
        "strategy": strategy.name,
        "shape": str(shape),
        "unbeatable": all(verdicts.values()),
        "sides": [
            {"mark": str(side), **tttcore.as_json(verdict)} for side, verdict in verdicts.items()
        ],
    }

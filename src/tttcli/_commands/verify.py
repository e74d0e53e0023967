"""`tttcli verify`."""

import click

import tttcore
from tttcli._app import App, with_app
from tttcli._options import json_option, mark_option, player_argument, shape_option
from tttcli._render.board import draw_board
from tttcli._render.review import move_list, where_it_was_lost
from tttcli._render.text import mark_name, shape_name
from tttcore import Board, Mark, Shape, Verdict
from tttcore._base.limits import LOSS_REVIEW_SECONDS
from tttcore._base.text import counted


@click.command()
@player_argument("player")
@mark_option
@shape_option
@json_option
@with_app
def verify(app: App, player: str, mark: Mark | None, shape: Shape | None, as_json: bool) -> int:
    """Prove that a strategy never loses, or show how it does.

    Every move that PLAYER might make is tried against every reply. If it can be beaten, such a
    game is shown and the exit status is 1. `tttcli --help` says how to write a PLAYER.
    """
    strategy, shape, marks = app.load_player(player, shape, mark)
    verdicts = {side: tttcore.verify(strategy, mark=side, start=Board(shape)) for side in marks}
    unbeatable = all(verdict.unbeatable for verdict in verdicts.values())
    if as_json:
        app.console.json(
            {
                "strategy": strategy.name,
                "shape": str(shape),
                "unbeatable": unbeatable,
                "sides": [
                    {"mark": str(side), **tttcore.as_json(verdict)}
                    for side, verdict in verdicts.items()
                ],
            }
        )
    else:
        reports = [_report(side, verdict) for side, verdict in verdicts.items()]
        app.console.say("\n\n".join([f"{strategy.name} on {shape_name(shape)}", *reports]))
    return 0 if unbeatable else 1


def _report(mark: Mark, verdict: Verdict) -> str:
    game = verdict.counterexample
    if game is None:
        return (
            f"As {mark_name(mark)} it {click.style('never loses', fg='green')}: proved over "
            f"{counted(verdict.games, 'game')} and {counted(verdict.positions, 'position')}."
        )
    parts = [
        f"As {mark_name(mark)} it {click.style('can be beaten', fg='red')} in "
        f"{counted(len(game.moves), 'move')}: {move_list(game.start.shape, game.moves)}",
        draw_board(game.board, *game.moves[-1:]),
    ]
    review = tttcore.postmortem(game, seconds=LOSS_REVIEW_SECONDS)
    parts.append(where_it_was_lost(review))
    if review.mistakes:
        parts += ["Just before it:", draw_board(review.mistakes[-1].board)]
    return "\n\n".join(parts)

"""A verdict as text: a proof, a search that found no loss, or a shortest lost game."""

from collections.abc import Sequence

import click

import tttcore
from tttcli._render.board import draw_board
from tttcli._render.review import move_list, where_it_was_lost
from tttcli._render.text import mark_name
from tttcore import Game, Mark, Outcome, Verdict
from tttcore._base.limits import LOSS_REVIEW_SECONDS
from tttcore._base.text import counted


def verdict_report(verdict: Verdict, marks: Sequence[Mark]) -> str:
    """`marks` are the sides that the verdict covers."""
    if verdict.counterexample:
        return _loss(verdict.counterexample)
    sides = " and ".join(map(mark_name, marks))
    extent = f"{counted(verdict.games, 'game')} and {counted(verdict.positions, 'position')}"
    if verdict.samples is None:
        return f"As {sides} it {click.style('never loses', fg='green')}: proved over {extent}."
    return (
        f"As {sides} {click.style('no loss was found', fg='green')} in {extent}.\n"
        f"That is not a proof: it was asked up to {counted(verdict.samples, 'time')} "
        "in a position."
    )


def loser(game: Game) -> Mark:
    return Mark.X if game.board.outcome is Outcome.O_WINS else Mark.O


def _loss(game: Game) -> str:
    parts = [
        f"As {mark_name(loser(game))} it "
        f"{click.style('can be beaten', fg='red')} in "
        f"{counted(len(game.moves), 'move')}: {move_list(game.start.shape, game.moves)}",
        draw_board(game.board, *game.moves[-1:]),
    ]
    review = tttcore.postmortem(game, seconds=LOSS_REVIEW_SECONDS)
    parts.append(where_it_was_lost(review))
    if review.mistakes:
        parts += ["Just before it:", draw_board(review.mistakes[-1].board)]
    return "\n\n".join(parts)

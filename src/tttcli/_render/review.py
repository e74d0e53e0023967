"""A game and its review as text."""

from collections.abc import Iterable, Sequence

import tttcore
from tttcli._render.text import mark_name, table
from tttcore import Board, Shape
from tttcore._base.text import cell_name, moves_are_columns


def move_list(shape: Shape, moves: Iterable[int], separator: str = ",") -> str:
    return separator.join(cell_name(shape, move) for move in moves)


def who_won(board: Board) -> str:
    """The winner of a game that a line ended, and that line."""
    shape, last = board.shape, board.turn.opponent
    lines = " and ".join(_line_name(shape, line) for line in board.winning_lines)
    if board.outcome and board.outcome.winner is last:
        return f"{mark_name(last)} wins! Winning line: {lines}"
    return f"{mark_name(board.turn)} wins! {mark_name(last)} made the losing line: {lines}"


def _line_name(shape: Shape, line: Sequence[int]) -> str:
    if not moves_are_columns(shape):
        return move_list(shape, line, "-")
    first, last = sorted(int(cell_name(shape, end)) for end in (line[0], line[-1]))
    return f"in column {first}" if first == last else f"across columns {first} to {last}"


def move_by_move(review: "tttcore.Postmortem") -> str:
    game = review.game
    remarks = {
        one.number: f"{'?!' if one.kind == 'doubtful' else '?'} {one}" for one in review.remarks
    }
    movers = game.start.turn.opponent, game.start.turn
    rows = [
        [
            f"{number}.",
            f"{mark_name(movers[number % 2])} at {cell_name(game.start.shape, move)}",
            remarks.get(number, ""),
        ]
        for number, move in enumerate(game.moves, start=1)
    ]
    lines = [table(rows, "rll")]
    if review.unreviewed:
        lines.append(f"Time ran out: up to move {review.unreviewed}, there may be other mistakes.")
    elif not remarks:
        lines.append("No move gave anything away.")
    if review.lost_at or game.board.winning_lines:
        lines.append(where_it_was_lost(review))
    return "\n".join(lines)


def where_it_was_lost(review: "tttcore.Postmortem") -> str:
    """Say which move lost a game that someone won."""
    if remark := review.lost_at:
        move = cell_name(review.game.start.shape, remark.move)
        return f"Lost at move {remark.number}: {remark.mark} at {move} {remark}."
    if review.unreviewed:
        return (
            f"Lost by move {review.unreviewed} or earlier; there was no time to look back further."
        )
    return f"No move lost it: from the start, {review.game.board.outcome} with perfect play."

"""A game and its review as text."""

import math
import textwrap
from collections.abc import Iterable, Sequence

import tttcore
from tttcli._render.text import mark_name
from tttcore import Board
from tttcore._model.drawing import result_for
from tttcore._model.labels import Labels, moves_are_columns

_MOST_ROWS = 16
_WIDTH = 80
_GRAPH_ROWS = "X wins", "", "", "even", "", "", "O wins"  # enough for every large fall to show
_GRAPH_WIDTH = 68


def move_list(labels: Labels, moves: Iterable[int], separator: str = ",") -> str:
    return separator.join(map(labels.name, moves))


def remark_text(remark: "tttcore.Remark", labels: Labels) -> str:
    from tttcore._analysis import postmortem  # not needed at start-up

    return postmortem.remark_text(remark, labels.name(remark.better) if remark.better else None)


def who_won(board: Board, labels: Labels) -> str:
    """Name the winner, and the line that ended the game."""
    last = board.turn.opponent
    lines = " and ".join(_line_name(labels, line) for line in board.winning_lines)
    if board.outcome and board.outcome.winner is last:
        return f"{mark_name(last)} wins! Winning line: {lines}"
    return f"{mark_name(board.turn)} wins! {mark_name(last)} made the losing line: {lines}"


def _line_name(labels: Labels, line: Sequence[int]) -> str:
    shape = labels.shape
    if not moves_are_columns(shape):
        return move_list(labels, line, "-")
    first, last = map(
        labels.name, sorted((line[0], line[-1]), key=lambda end: (end - 1) % shape.width)
    )
    if first == last:
        return f"in column {first}"
    is_level = len({(cell - 1) // shape.width for cell in line}) == 1
    return f"{'across' if is_level else 'diagonally across'} columns {first} to {last}"


def line_text(label: str, labels: Labels, moves: Iterable[int], *, indent: int) -> str:
    return _wrapped(f"{label}: {move_list(labels, moves, ' ')}", indent)


def worth_of(board: Board, candidate: "tttcore.Candidate") -> str:
    if candidate.outcome:
        return f"proved {result_for(board.turn, candidate.outcome)}"
    return "not searched" if candidate.score is None else f"{candidate.score:.0%}, opinion"


def signs_of(review: "tttcore.Postmortem") -> dict[int, str]:
    """By move number, `?` for a proved mistake, and `?!` for an opinion or a slower win."""
    return {one.number: "?!" if one.before is one.after else "?" for one in review.remarks}


def move_by_move(review: "tttcore.Postmortem", labels: Labels) -> str:
    """A row for each move of a short game. A long one has rows only for its remarks."""
    game = review.game
    remarks = {one.number: one for one in review.remarks}
    signs = signs_of(review)
    moves = {n: labels.name(move) for n, move in enumerate(game.moves, start=1)}
    lines, is_long = [], len(moves) > _MOST_ROWS
    if review.turning_point or review.lost_at or game.board.winning_lines:
        lines += [where_it_was_lost(review, labels), ""]
    if is_long:
        compact = " ".join(f"{n}.{move}{signs.get(n, '')}" for n, move in moves.items())
        lines += [_wrapped(compact, 2), ""]
    for n in remarks if is_long else moves:
        row = f"{n:3}.  {mark_name(game.boards[n - 1].turn)} at {moves[n]}"
        remark = remarks.get(n)
        lines.append(f"{row}  {signs[n]} {remark_text(remark, labels)}" if remark else row)
        if remark and remark.line:
            lines.append(line_text("Then", labels, remark.line, indent=8))
    lines += ["", _score_graph(review.scores)]
    if review.unreviewed:
        lines.append(
            f"\nTime ran out: up to move {review.unreviewed}, there may be other mistakes."
        )
    elif not remarks:
        lines.append("\nNo move gave anything away.")
    return "\n".join(lines)


def _score_graph(scores: Sequence[float | None]) -> str:
    """A graph of X's score, with gaps for None. A column that spans moves shows the last."""
    step = math.ceil(len(scores) / _GRAPH_WIDTH)
    last_row = len(_GRAPH_ROWS) - 1
    levels = [None if one is None else round((1 - one) * last_row) for one in scores[::-step][::-1]]
    width = min(3, _GRAPH_WIDTH // len(levels))
    lines = [
        f"{label:>8} |" + "".join(("*" * (one == row)).rjust(width) for one in levels).rstrip()
        for row, label in enumerate(_GRAPH_ROWS)
    ]
    numbers = range(len(scores))[::-step][::-1]
    every = 1 if width == 3 else 5
    axis = "".join(str(number).ljust(width * every) for number in numbers[::every])
    return "\n".join([*lines, f"{'move':>8}  {' ' * (width - 1)}{axis}".rstrip()])


def _wrapped(text: str, indent: int) -> str:
    return textwrap.indent(textwrap.fill(text, _WIDTH - indent), " " * indent)


def where_it_was_lost(review: "tttcore.Postmortem", labels: Labels) -> str:
    """Say where a lost game turned, and from which move the loss is proved."""
    lost_at = review.lost_at
    if remark := review.turning_point or lost_at:
        lead = "Lost" if remark == lost_at else "The game turned"
        move, comment = labels.name(remark.move), remark_text(remark, labels)
        text = f"{lead} at move {remark.number}: {remark.mark} at {move} {comment}."
        if lost_at and lost_at != remark:
            from tttcore._analysis.postmortem import was_lost_before  # not needed at start-up

            lead = "It was lost again at" if was_lost_before(review) else "The loss is proved from"
            text += f"\n{lead} move {lost_at.number}."
        return text
    if review.unreviewed:
        return (
            f"Lost by move {review.unreviewed} or earlier; there was no time to look back further."
        )
    return f"No move lost it: from the start, {review.game.board.outcome} with perfect play."

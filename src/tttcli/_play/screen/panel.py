"""The text around the board: the players, the moves, the review, and a notice if it cannot fit."""

from collections.abc import Iterator

import click
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from tttcli._play.advice import MOST_LINE_MOVES, result_text, why_it_was_lost
from tttcli._play.screen import board_view
from tttcli._play.screen.board_view import COLOURS
from tttcli._play.series import Series, score
from tttcli._render.analysis import ending_text
from tttcli._render.review import move_list, remark_text, signs_of, where_it_was_lost
from tttcli._render.text import duration
from tttcore import Postmortem, Rule, Shape
from tttcore._base.text import plain

_AROUND_THE_BOARD = 27, 4  # the columns and lines that screen.tcss gives to the other widgets
_SMALLEST_TERMINAL = 76, 20
_EXPLORING = "Step back with ←; a move plays on from there."
_RULES = {
    Rule.FREESTYLE: "{} or more in a row wins.",
    Rule.EXACT: "Exactly {} in a row wins.",
    Rule.MISERE: "Whoever makes {} in a row loses.",
    Rule.GRAVITY: "Marks fall down their column, and {} in a row wins.",
    Rule.RENJU: "{} in a row wins, but X may not make six, two fours or two threes.",
}


def rule_text(shape: Shape) -> str:
    return _RULES.get(shape.rule, "").format(shape.k)


def _short(text: str) -> str:
    """The panel is narrow, so it calls `expert-level-2` just `level 2`."""
    return plain(text).replace("expert-level-", "level ")


def score_line(series: Series) -> str:
    if series.setup.studied:
        return ""
    return _short(score(series.games)).removeprefix("Score: ")


def players(series: Series, *, has_failed: bool = False) -> Content:
    lines, outcome = [], series.outcome
    for mark, name in series.tally.names.items():
        state = "won" if outcome and outcome.winner is mark else ""
        if is_moving := not series.in_review and series.match.board.turn is mark:
            state = "failed" if has_failed else "thinking" if series.match.player else "to move"
        lead = f"{'▶' if is_moving else ' '} {mark} ", f"bold {COLOURS[mark]}"
        who = Content(_short(name)).truncate(10, ellipsis=True, pad=True)
        lines.append(Content.assemble(lead, who, (f" {state}", "bold")))
    return Content("\n").join(lines)


def moves(series: Series, review: Postmortem | None) -> Iterator[Content]:
    """A line for each move, with its time and the review's sign."""
    game, labels = series.match.game, series.setup.labels
    signs, boards = signs_of(review) if review else {}, game.boards
    for number, (move, seconds) in enumerate(zip(game.moves, series.match.times, strict=True), 1):
        mark = boards[number - 1].turn
        name = labels.name(move) + signs.get(number, "")
        yield Content.assemble(
            (f"{number:>3} ", "dim"),
            (f"{mark} {name:<5}", COLOURS[mark]),
            ("" if seconds is None else f"{duration(seconds):>9}", "dim"),
        )


def comment(series: Series, review: Postmortem | None, number: int) -> list[str]:
    """What to say of a game in review at move `number`. The `review` may not be ready."""
    game, outcome, labels = series.match.game, series.outcome, series.setup.labels
    studied = series.setup.studied if series.is_studying else None
    turn = review and (review.turning_point or review.lost_at)
    if studied and review and turn and turn.number == number + 1:
        lost = where_it_was_lost(review, labels).splitlines()[0]
        return [lost, f"Type or click another move for {turn.mark}. Ctrl+T shows the best lines."]
    if number == len(game.moves):
        result = click.unstyle(result_text(game.board, outcome, labels))
        result = ending_text(studied) if studied and not game.board.is_over else result
        lost = (review and why_it_was_lost(review, outcome, labels)) or ""
        return [result, " ".join([*lost.splitlines()[:1], _EXPLORING])]
    if number == 0:
        return ["The start of the game."]
    mark, move = game.boards[number - 1].turn, labels.name(game.moves[number - 1])
    remark = next((one for one in review.remarks if one.number == number), None) if review else None
    is_own = series.setup.humans == [mark]
    then = "Step back once to change it." if is_own else f"A move for {mark.opponent} plays on."
    if remark is None:
        return [f"Move {number}: {mark} at {move}. {then}"]
    line = move_list(labels, remark.line[:MOST_LINE_MOVES], " ")
    text = f"Move {number}: {mark} at {move} {remark_text(remark, labels)}. {then}"
    return [text, f"Best play after it: {line}"] if line else [text]


def message_lines(shape: Shape, height: int) -> int:
    """The lines for a review's remarks in a terminal of this height: four, if the board allows."""
    spare = height - board_view.scales(shape)[-1].size[1] - _AROUND_THE_BOARD[1]
    return 2 + max(0, min(2, spare))


class SizeCheck(Static):
    def check(self, screen: Screen[None], shape: Shape) -> None:
        board_size = board_view.scales(shape)[-1].size
        least = zip(board_size, _AROUND_THE_BOARD, _SMALLEST_TERMINAL, strict=True)
        columns, lines = (max(board + around, smallest) for board, around, smallest in least)
        width, height = screen.size
        screen.set_class(width < columns or height < lines, "too-small")
        self.update(
            f"This game needs a terminal of {columns}x{lines}, and this one is {width}x{height}. "
            "Enlarge it, or quit with Ctrl+Q and play without --tui."
        )

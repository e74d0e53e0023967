"""What `verify` and `grade` found, as text: a verdict, a grade or a gradebook."""

from collections.abc import Sequence
from fractions import Fraction

import click

import tttcore
from tttcli._render.board import draw_board
from tttcli._render.review import move_list, where_it_was_lost
from tttcli._render.text import mark_name, shape_name, table
from tttcore import Game, Grade, Gradebook, GradebookRow, Mark, Outcome, Shape, SideGrade, Verdict
from tttcore._base.text import counted, percent, plain
from tttcore._judging.gradebook import has_points, points_text, ranked, unchecked
from tttcore._model.drawing import result_for
from tttcore._model.labels import Labels

_LONGEST_DENOMINATOR_SHOWN = 10**6


def verdict_report(verdict: Verdict, marks: Sequence[Mark]) -> str:
    """`marks` are the sides that the verdict covers."""
    if verdict.counterexample:
        return _loss_report(verdict.counterexample)
    sides = " and ".join(map(mark_name, marks))
    extent = f"{counted(verdict.games, 'game')} and {counted(verdict.positions, 'position')}"
    if verdict.samples is None:
        return f"As {sides} it {click.style('never loses', fg='green')}: proved over {extent}."
    return (
        f"As {sides} {click.style('no loss was found', fg='green')} in {extent}.\n"
        f"That is not a proof: it was asked up to {counted(verdict.samples, 'time')} "
        "in a position."
    )


def _loser(game: Game) -> Mark:
    return Mark.X if game.board.outcome is Outcome.O_WINS else Mark.O


def review_of_loss(game: Game) -> "tttcore.Postmortem":
    return tttcore.postmortem(game, seconds=5)


def _loss_report(game: Game) -> str:
    labels = Labels.of(game.start.shape, rows_up=True)
    parts = [
        f"As {mark_name(_loser(game))} it "
        f"{click.style('can be beaten', fg='red')} in "
        f"{counted(len(game.moves), 'move')}: {move_list(labels, game.moves)}",
        draw_board(game.board, labels, *game.moves[-1:]),
    ]
    review = review_of_loss(game)
    parts.append(where_it_was_lost(review, labels))
    if review.mistakes:
        parts += ["Just before it:", draw_board(review.mistakes[-1].board, labels)]
    return "\n\n".join(parts)


def grade_report(result: Grade, *, is_table: bool = False) -> str:
    parts = [_measures(result)]
    if result.samples:
        parts.append(
            "These are estimates: it was asked up to "
            f"{counted(result.samples, 'time')} in each position."
        )
    if result.optimal_share is None:
        cause = "the table lacks some" if is_table else "there are too many"
        parts.append(f"The optimal share needs every position, and {cause}.")
    return "\n\n".join([*parts, *_mistakes(result)])


def _measures(result: Grade) -> str:
    rows = [["", "Exploitability", "Optimal share", "Perfect play"]]
    for mark, side in result.sides.items():
        rows.append([f"As {mark_name(mark)}", *_figures(side), result_for(mark, side.outcome)])
    if len(result.sides) > 1:
        rows.append(["Both", *_figures(result), ""])
    return table(rows, "llll")


def _figures(result: Grade | SideGrade) -> list[str]:
    gain, share = result.exploitability, result.optimal_share
    return [
        f"{_points_text(gain)}{_as_fraction(gain)}",
        "unknown" if share is None else f"{percent(share)}{_as_fraction(share)}",
    ]


def _points_text(gain: Fraction) -> str:
    """Exploitability to four digits. A value that only rounds to 0, 1 or 2 says so."""
    text = f"{float(gain):.4g}"
    if text.isdigit() and gain != int(text):
        return f"just {'over' if gain > int(text) else 'under'} {text}"
    return text


def _as_fraction(value: Fraction) -> str:
    return f" ({value})" if 1 < value.denominator < _LONGEST_DENOMINATOR_SHOWN else ""


def _mistakes(result: Grade) -> list[str]:
    examined = counted(sum(side.positions for side in result.sides.values()), "position")
    if not result.mistakes:
        makes = "made" if result.samples else "makes"
        return [f"It {makes} no mistake in the {examined} examined."]
    parts = [f"It can go wrong in {len(result.mistakes):,} of {examined}. The costliest:"]
    for rank, mistake in enumerate(result.costliest(), start=1):
        board, chance = mistake.board, Fraction(mistake.chance)
        labels = Labels.of(board.shape, rows_up=True)
        move, better = labels.name(mistake.move), labels.name(mistake.better)
        before, after = (result_for(board.turn, one) for one in (mistake.before, mistake.after))
        often = "every time" if chance == 1 else f"{percent(chance)} of the time"
        what = f"{mark_name(board.turn)} at {move} turns a {before} into a {after}"
        cost = f"On {board} it goes wrong {often}, at a cost of {mistake.cost:.3g}."
        parts += [f"{rank}. {what}; {better} is better.\n   {cost}", draw_board(board, labels)]
    return parts


def row_line(row: GradebookRow) -> str:
    return f"{plain(row.name)}: {row.summary}, {counted(len(row.problems), 'problem')}"


def _row_figures(row: GradebookRow) -> list[str]:
    if quiz := row.quiz:
        return [percent(quiz.share), " to ".join(map(percent, quiz.interval))]
    if grade := row.grade:
        share = "unknown" if grade.optimal_share is None else percent(grade.optimal_share)
        return [_points_text(grade.exploitability), share]
    return ["", ""]


def gradebook_report(book: Gradebook, shape: Shape, mark: Mark | None) -> str:
    rows = ranked(book.rows)
    quiz = rows[0].quiz
    measures = ["Right moves", "95% interval"] if quiz else ["Exploitability", "Optimal share"]
    shows_points = has_points(rows)
    lines = [["", "Verdict", *measures, "Problems", *["Points"] * shows_points]]
    details = []
    for row in rows:
        counts = [str(len(row.problems)), *[points_text(row)] * shows_points]
        lines.append([plain(row.name), row.summary, *_row_figures(row), *counts])
        if notes := [*_shortest_loss(row.verdict), *row.problems, *unchecked(row)]:
            details.append(_titled_list(plain(row.name), notes))
    side = f", as {mark}" if mark else ""
    parts = [
        f"{counted(len(rows), 'player')} on {shape_name(shape)}{side}",
        table(lines, "l" * len(lines[0])),
    ]
    if quiz:
        parts.append(f"Random moves would get {percent(quiz.chance)} of these puzzles right.")
    unbeaten = [row.verdict for row in book.rows if row.verdict]
    if samples := max((verdict.samples or 0 for verdict in unbeaten), default=0):
        parts.append(
            f'"No loss found" is not a proof: each was asked up to {counted(samples, "time")} '
            "in a position."
        )
    return "\n\n".join([*parts, *details])


def row_report(row: GradebookRow, shape: Shape, mark: Mark | None) -> str:
    parts = [f"{plain(row.name)} on {shape_name(shape)}"]
    if row.verdict is not None:
        parts.append(verdict_report(row.verdict, [mark] if mark else list(Mark)))
    if row.grade:
        parts.append(grade_report(row.grade))
    if row.checks:
        parts.append(f"Points: {points_text(row)}")
    lists = {"Problems": row.problems, "Not checked": unchecked(row)}
    parts += [_titled_list(title, lines) for title, lines in lists.items() if lines]
    return "\n\n".join(parts)


def _shortest_loss(verdict: Verdict | None) -> list[str]:
    if verdict is None or (game := verdict.counterexample) is None:
        return []
    labels = Labels.of(game.start.shape, rows_up=True)
    return [f"As {_loser(game)} it loses the game {move_list(labels, game.moves)}."]


def _titled_list(title: str, lines: Sequence[str]) -> str:
    return "\n".join([f"{title}:", *(f"  {plain(line)}" for line in lines)])

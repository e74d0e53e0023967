"""A gradebook as text: a table of all its rows, or one row in full."""

from collections.abc import Sequence

from tttcli._render.grade import grade_report, points
from tttcli._render.review import move_list
from tttcli._render.text import shape_name, table
from tttcli._render.verdict import loser, verdict_report
from tttcore import Gradebook, Mark, Shape, Verdict
from tttcore._base.text import counted, percent, plain


def gradebook_report(book: Gradebook, shape: Shape) -> str:
    lines = [["", "Verdict", "Exploitability", "Optimal share", "Problems"]]
    details = []
    for row in book.rows:
        gain = share = ""
        if grade := row.grade:
            gain = points(grade.exploitability)
            share = "unknown" if grade.optimal_share is None else percent(grade.optimal_share)
        lines.append([row.name, row.summary, gain, share, str(len(row.problems))])
        if notes := [*_shortest_loss(row.verdict), *row.problems]:
            details.append(_listed(row.name, notes))
    parts = [f"{counted(len(book.rows), 'player')} on {shape_name(shape)}", table(lines, "lllll")]
    unbeaten = [row.verdict for row in book.rows if row.verdict]
    if samples := max((verdict.samples or 0 for verdict in unbeaten), default=0):
        parts.append(
            f'"No loss found" is not a proof: each was asked up to {counted(samples, "time")} '
            "in a position."
        )
    return "\n\n".join([*parts, *details])


def only_row_report(book: Gradebook, shape: Shape, mark: Mark | None) -> str:
    [row] = book.rows
    parts = [f"{row.name} on {shape_name(shape)}"]
    if row.verdict is not None:
        parts.append(verdict_report(row.verdict, [mark] if mark else list(Mark)))
    if row.grade:
        parts.append(grade_report(row.grade))
    if row.problems:
        parts.append(_listed("Problems", row.problems))
    return "\n\n".join(parts)


def _shortest_loss(verdict: Verdict | None) -> list[str]:
    if verdict is None or (game := verdict.counterexample) is None:
        return []
    return [f"As {loser(game)} it loses the game {move_list(game.start.shape, game.moves)}."]


def _listed(title: str, lines: Sequence[str]) -> str:
    return "\n".join([f"{title}:", *(f"  {plain(line)}" for line in lines)])

"""A grade as text: its measures and its costliest mistakes."""

from fractions import Fraction

from tttcli._render.board import draw_board
from tttcli._render.text import mark_name, table
from tttcore import Grade, GradedMistake, SideGrade
from tttcore._base.text import cell_name, counted, percent, result_for

_LONGEST_DENOMINATOR_SHOWN = 10**6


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
        f"{points(gain)}{_as_fraction(gain)}",
        "unknown" if share is None else f"{percent(share)}{_as_fraction(share)}",
    ]


def points(gain: Fraction) -> str:
    """To four digits. Only what is exactly 0, 1 or 2 is shown as that."""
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
        parts += [f"{rank}. {_described(mistake)}", draw_board(mistake.board)]
    return parts


def _described(mistake: GradedMistake) -> str:
    board = mistake.board
    move, better = (cell_name(board.shape, cell) for cell in (mistake.move, mistake.better))
    before, after = (result_for(board.turn, one) for one in (mistake.before, mistake.after))
    often = (
        "every time" if mistake.chance == 1 else f"{percent(Fraction(mistake.chance))} of the time"
    )
    return (
        f"{mark_name(board.turn)} at {move} turns a {before} into a {after}; {better} is better.\n"
        f"   On {board} it goes wrong {often}, at a cost of {mistake.cost:.3g}."
    )

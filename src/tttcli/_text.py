"""Numbers and results as text. Pure functions."""

import itertools
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from fractions import Fraction

import click

from tttcore import Mark, Mistake, Odds, Outcome, Shape


def plain(text: str) -> str:
    """Someone else's text, with nothing in it that a terminal would obey."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def timestamp(moment: datetime) -> str:
    return moment.isoformat(" ", "milliseconds")


def duration(seconds: float) -> str:
    """In a unit in which it does not round to zero."""
    if seconds >= 59.95:
        minutes, tenths = divmod(round(seconds * 10), 600)
        return f"{minutes} min {tenths / 10:.1f} s"
    if seconds >= 1:
        return f"{seconds:.2f} s"
    if seconds >= 1e-3:
        return f"{seconds * 1e3:.1f} ms"
    if seconds >= 1e-6:
        return f"{seconds * 1e6:.1f} us"
    return f"{seconds * 1e9:.0f} ns" if seconds else "0 s"


def percent(share: Fraction) -> str:
    """To one decimal. Only the impossible is 0.0%, and only the certain 100.0%."""
    text = f"{float(share):.1%}"
    if 0 < share < 1:
        return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(text, text)
    return text


def exact(share: Fraction) -> str:
    """`191/192`, however long: weighted strategies can pass Python's usual limit on digits."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        return str(share)
    finally:
        sys.set_int_max_str_digits(limit)


def margin(odds: Odds) -> str:
    return f"+/-{odds.margin * 100:.1f} points from {counted(odds.samples or 0, 'game')}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shape_name(shape: Shape) -> str:
    return f"{shape.width}x{shape.height}, {shape.k} in a row"


def mark_name(mark: Mark, *, reverse: bool = False, underline: bool = False) -> str:
    colour = "red" if mark is Mark.X else "cyan"
    return click.style(
        str(mark), fg=colour, bold=True, reverse=reverse or None, underline=underline or None
    )


def result_for(mark: Mark, outcome: Outcome) -> str:
    return "draw" if outcome.winner is None else "win" if outcome.winner is mark else "loss"


def move_list(moves: Iterable[int]) -> str:
    return ",".join(map(str, moves))


def gave_away(mistake: Mistake) -> str:
    mover = mistake.board.turn
    before, after = result_for(mover, mistake.before), result_for(mover, mistake.after)
    return f"turned a {before} into a {after}; {mistake.better} was better"


def cell_ranges(cells: Sequence[int]) -> str:
    """`1-4 6 8-225`."""
    runs = [
        [cell for _, cell in run]
        for _, run in itertools.groupby(enumerate(cells), lambda pair: pair[1] - pair[0])
    ]
    return " ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def table(rows: Sequence[Sequence[str]], align: str) -> str:
    """Indented columns, each aligned by its letter in `align`: l or r. Colour takes no room."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(text: str, width: int, side: str) -> str:
        gap = " " * (width - _width(text))
        return text + gap if side == "l" else gap + text

    return "\n".join("  " + "  ".join(map(padded, row, widths, align)).rstrip() for row in rows)


def _width(text: str) -> int:
    return len(click.unstyle(text))

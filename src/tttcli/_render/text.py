"""Numbers, times and results as text."""

from collections.abc import Sequence
from datetime import datetime

import click

from tttcore import Mark, Odds, Rule, Shape
from tttcore._base.text import counted
from tttcore._model.drawing import rule_note

_LEAST_GOMOKU_SIDE = 9


def timestamp() -> str:
    return datetime.now().isoformat(" ", "milliseconds")


def duration(seconds: float) -> str:
    """A time as text, in a unit small enough that it does not round to zero."""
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


def margin(odds: Odds) -> str:
    return f"+/-{odds.margin * 100:.1f} points from {counted(odds.samples or 0, 'game')}"


def shape_name(shape: Shape) -> str:
    return f"{shape.width}x{shape.height}, {shape.k} in a row{rule_note(shape)}"


def game_name(shape: Shape) -> str:
    if shape.rule is Rule.GRAVITY and shape.k == 4:
        return "Connect Four"
    is_gomoku = shape.k == 5 and min(shape.width, shape.height) >= _LEAST_GOMOKU_SIDE
    usual = "Gomoku" if is_gomoku and shape.rule is not Rule.GRAVITY else "Tic-tac-toe"
    return {Rule.RENJU: "Renju", Rule.MISERE: "Misère"}.get(shape.rule, usual)


def title(shape: Shape) -> str:
    return f"{game_name(shape)} on {shape_name(shape)}"


def mark_name(mark: Mark, *, reverse: bool = False, underline: bool = False) -> str:
    colour = "red" if mark is Mark.X else "cyan"
    return click.style(
        str(mark), fg=colour, bold=True, reverse=reverse or None, underline=underline or None
    )


def fallback_notice(wanted: str, used: str) -> str:
    return f"{wanted} would take too long here, so {used} samples the odds."


def table(rows: Sequence[Sequence[str]], align: str) -> str:
    """Indented columns, each aligned by its letter in `align`: l or r. Colour adds no width."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(text: str, width: int, side: str) -> str:
        gap = " " * (width - _width(text))
        return text + gap if side == "l" else gap + text

    return "\n".join("  " + "  ".join(map(padded, row, widths, align)).rstrip() for row in rows)


def _width(text: str) -> int:
    text = click.unstyle(text)
    if text.isascii():
        return len(text)
    import wcwidth  # slow to load, and the menu that starts a game is a table

    return wcwidth.width(text)

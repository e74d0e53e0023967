"""Numbers, cells and other people's text, as the console and the pages show them."""

from fractions import Fraction
from typing import Protocol

_LONGEST_NUMBERED_SIDE = 5


def plain(text: str) -> str:
    """Someone else's text, with nothing in it that a terminal would obey."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def percent(share: Fraction | float) -> str:
    """To one decimal. Only the impossible is 0.0%, and only the certain 100.0%."""
    text = f"{float(share):.1%}"
    if 0 < share < 1:
        return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(text, text)
    return text


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class _Outcome(Protocol):
    @property
    def winner(self) -> object: ...


def result_for(mark: object, outcome: _Outcome) -> str:
    """`win`, `draw` or `loss`, as that side sees it."""
    return "draw" if outcome.winner is None else "win" if outcome.winner is mark else "loss"


class ShapeLike(Protocol):
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    @property
    def k(self) -> int: ...
    @property
    def rule(self) -> object: ...
    def point(self, cell: int) -> str: ...


def is_lettered(shape: ShapeLike) -> bool:
    """Whether cells are shown as points: there are too many for numbers, or it is renju."""
    return max(shape.width, shape.height) > _LONGEST_NUMBERED_SIDE or str(shape.rule) == "renju"


def moves_are_columns(shape: ShapeLike) -> bool:
    return str(shape.rule) == "gravity"


def rule_note(shape: ShapeLike) -> str:
    """What follows `3 in a row` in a caption or heading, as `Board.parse` reads it."""
    return "" if str(shape.rule) == "freestyle" else f", rule: {shape.rule}"


def cell_name(shape: ShapeLike, cell: int) -> str:
    """The move as its board's drawing names it: `5`, `h8`, or under gravity its column."""
    if moves_are_columns(shape):
        return str((cell - 1) % shape.width + 1)
    return shape.point(cell) if is_lettered(shape) else str(cell)


def place_name(shape: ShapeLike, cell: int) -> str:
    """The move as a page's board is labelled, whatever its size: `b2`, or `column 4`."""
    return f"column {cell_name(shape, cell)}" if moves_are_columns(shape) else shape.point(cell)

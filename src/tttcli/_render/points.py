"""Points as the user types and reads them, which depends on `--rows`.

The library counts rows from the top. Whatever names a point in the console goes through here.
"""

import re

import click

import tttcore
from tttcore import Board, Game, IllegalMoveError, Shape
from tttcore._model import drawing

# The range in a message, such as "from a1 to o15", is the same either way.
_POINT = re.compile(r"(?<!from )(?<!to )([a-zA-Z])([0-9]{1,2})(?![0-9])")
_rows_up = False  # not a context variable, since the screen's threads name points too


def rows_up() -> bool:
    return _rows_up


def set_rows_up(up: bool) -> None:
    """Count rows from the bottom, or from the top, until the present command ends."""
    global _rows_up
    _rows_up = up
    if up:
        click.get_current_context().call_on_close(lambda: set_rows_up(False))


def renumbered(shape: Shape, text: str) -> str:
    """Turn each point in `text` from the library's into the user's, or the reverse."""

    def renumber(point: re.Match[str]) -> str:
        letter, row = point[1], int(point[2])
        is_on_board = ord(letter.lower()) - ord("a") < shape.width and 1 <= row <= shape.height
        return f"{letter}{shape.height + 1 - row}" if is_on_board else point[0]

    # Under gravity moves are columns, and `Game.parse` reads points from either end.
    is_turned = _rows_up and not drawing.moves_are_columns(shape)
    return _POINT.sub(renumber, text) if is_turned else text


def cell_name(shape: Shape, cell: int) -> str:
    return renumbered(shape, drawing.cell_name(shape, cell))


def remark_text(remark: "tttcore.Remark") -> str:
    return renumbered(remark.shape, str(remark))


def read_moves(text: str, start: Board) -> Game:
    try:
        return Game.parse(renumbered(start.shape, text), start=start)
    except IllegalMoveError as error:
        raise IllegalMoveError(renumbered(start.shape, str(error))) from None

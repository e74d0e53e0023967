"""What both ends of st3p agree on: a board in T3EN, such as `2_o/_x_/3_`, and a point."""

import itertools
import re

from tttcore._base.errors import IllegalMoveError, InvalidBoardError, brief
from tttcore._model.board import Board
from tttcore.rules import Mark, Shape
from tttcore.rules._shape import MAX_SIDE

_SYMBOLS = {None: "_", Mark.X: "x", Mark.O: "o"}
_RUN = re.compile("([1-9][0-9]{0,2})?([_xo])")


def write_board(board: Board) -> str:
    cells, width = board.cells, board.shape.width
    rows = (cells[start : start + width] for start in range(0, len(cells), width))
    return "/".join(map(_write_row, rows))


def read_board(text: str, k: int | None) -> Board:
    """Without `k`, a line is as long as the shorter side, however long that is."""
    rows = [_read_row(row) for row in text.lower().split("/")]
    k = min(len(rows), len(rows[0])) if k is None else k
    return Board.parse(f"{'/'.join(rows)}:{k}")


def read_point(shape: Shape, text: str) -> int:
    if not text[:1].isalpha():  # `Shape.cell` would take a cell's number too
        raise IllegalMoveError(f"{brief(text)} is not a point such as a1")
    return shape.cell(text)


def value_after(key: str, words: list[str], pattern: str) -> str | None:
    """The first word after `key` that fits `pattern`, or None if there is no `key`.

    If no word fits, it is the very next one, for the caller to refuse by name.
    """
    if key not in words:
        return None
    rest = [*words[words.index(key) + 1 :], ""]
    return next((word for word in rest if re.fullmatch(pattern, word)), rest[0])


def _write_row(cells: tuple[Mark | None, ...]) -> str:
    runs = ((len(list(run)), _SYMBOLS[mark]) for mark, run in itertools.groupby(cells))
    return "".join(f"{count}{symbol}" if count > 1 else symbol for count, symbol in runs)


def _read_row(text: str) -> str:
    if "." in text:
        raise InvalidBoardError("a board with unplayable cells is not supported")
    row = "".join(symbol * int(count or 1) for count, symbol in _RUN.findall(text))
    if _RUN.sub("", text) or not 1 <= len(row) <= MAX_SIDE:
        raise InvalidBoardError(f"{brief(text)} is not a row of 1 to {MAX_SIDE} cells in T3EN")
    return row.replace("_", ".")

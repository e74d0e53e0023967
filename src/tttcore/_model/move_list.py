"""A list of moves as people write it: `h8 i9`, `h8i9`, `1,5,9`, `1. h8 i9 2. j10` or `4453`."""

import re
from collections.abc import Iterator

from tttcore._base.errors import IllegalMoveError, brief, check_type
from tttcore._model.board import Board
from tttcore._model.drawing import moves_are_columns, upside_down
from tttcore.rules import Shape
from tttcore.rules._shape import COLUMN_LETTERS

_BRACKETED = re.compile(r"\[(.*)\]|\((.*)\)", re.DOTALL)
_SEPARATOR = re.compile(r"\s*+[,;]\s*+|\s++")
# A move number counts only before a move, so `1.5` and `1. 5. 9.` are not numbering.
_NUMBERING = re.compile(
    r"(?<![^\s,;])[0-9]++(?:\.++|[):])(?:\s*+(?=[a-zA-Z])|\s++(?=[0-9]++(?![.):])))"
)
_PAIR = r"[0-9]{1,2}, ?[0-9]{1,2}"
_PAIRS = re.compile(rf"{_PAIR}(?:[\s;]++{_PAIR})++")
_QUOTED = re.compile(r"(['\"])(\w++)\1")
_POINT = re.compile(r"[a-zA-Z][0-9]++")
_RUN_OF_POINTS = re.compile(rf"{_POINT.pattern}(?:-?{_POINT.pattern})++")
_COLUMNS_AND_SCORE = re.compile(r"[0-9]{5,}+\s++(-?[0-9]{1,2})")


def read_moves(text: str, board: Board) -> list[int]:
    """The cells that `text` names, in order, when play starts from `board`."""
    check_type(text, str, "moves as a str, such as 'b2 a1'")
    text = text.removeprefix("\ufeff").strip()
    if bracketed := _BRACKETED.fullmatch(text):
        text = _QUOTED.sub(r"\2", bracketed[1] or bracketed[2] or "").strip()
    words = _words(text)
    _refuse_other_numbers(text, words, board.shape)
    readings: list[Iterator[int]] = [map(board.shape.cell, words)]
    if moves_are_columns(board.shape):
        readings = [_dropped(words, board, rows_up=rows_up) for rows_up in (False, True)]
    faults = []
    for reading in readings:
        cells: list[int] = []
        try:
            for cell in reading:
                cells.append(cell)
        except IllegalMoveError as error:
            faults.append((len(cells) + 1, error))
        else:
            return cells
    # The reading that fits more of the moves is the one that was meant.
    number, fault = max(faults, key=lambda one: one[0])
    raise IllegalMoveError(f"move {number}: {fault}")


def _dropped(words: list[str], board: Board, *, rows_up: bool) -> Iterator[int]:
    """The cells in which marks land. With `rows_up`, a point's row counts from the bottom."""
    first = words[0] if len(words) > 1 else ""
    if first in map(str, board.legal_moves) and int(first) > max(board.shape.width, 9):
        raise IllegalMoveError(f"{first} could be a cell or two columns: write one column a word")
    for word in words:
        if _POINT.fullmatch(word):
            cell = board.shape.cell(word)
            if rows_up:
                cell = upside_down(board.shape, cell)
            if cell not in board.legal_moves and not board.is_over:
                end = "bottom" if rows_up else "top"
                raise IllegalMoveError(f"{word} is not legal, counting rows from the {end}")
            board = board.play(cell)
            yield cell
            continue
        for column in _columns(word, board.shape.width):
            board = board.play(cell := board.landing(column))
            yield cell


def _columns(word: str, width: int) -> list[int]:
    """The columns that a word names: one, or several as in `4453` or `ddec`."""
    if re.fullmatch(f"[a-{COLUMN_LETTERS[width - 1]}]++", word.lower()):
        return [COLUMN_LETTERS.index(letter) + 1 for letter in word.lower()]
    if not re.fullmatch("[0-9]++", word):
        raise IllegalMoveError(f"{brief(word)} is not a column: they go from 1 to {width}")
    if width >= 10 and len(word) <= 2:
        return [int(word)]
    if any(str(column) in word for column in range(10, width + 1)):
        raise IllegalMoveError(f"{brief(word)} can be read in two ways: put commas between columns")
    return [int(digit) for digit in word]


def _refuse_other_numbers(text: str, words: list[str], shape: Shape) -> None:
    """Refuse x,y pairs, bare move numbers and a score, which would otherwise be played."""
    scored = moves_are_columns(shape) and _COLUMNS_AND_SCORE.fullmatch(text)
    if scored and 2 * abs(int(scored[1])) <= shape.width * shape.height:
        raise IllegalMoveError(
            f"the {scored[1]} at the end is ambiguous, as it could be a move or a score; "
            "leave a score out, or put a comma before a move"
        )
    if _PAIRS.fullmatch(text) and max(map(int, words)) <= max(shape.width, shape.height):
        raise IllegalMoveError(
            "move 1: these look like x,y pairs; write points such as b2, or cells' numbers"
        )
    numbers = [word for word in words if not word[:1].isalpha()]
    counted = [str(number) for number in range(1, len(numbers) + 1)]
    if len(numbers) > 1 and numbers == counted and counted in (words[::2], words[::3]):
        raise IllegalMoveError(
            "move 1: 1, 2 and so on could be cells or count the moves; "
            "write '1.' to count, or a1 for the cell"
        )


def _words(text: str) -> list[str]:
    words = _SEPARATOR.split(_NUMBERING.sub("", text))
    if not words[-1]:  # after a last comma, or in an empty text
        words.pop()
    return [
        move
        for word in words
        for move in (_POINT.findall(word) if _RUN_OF_POINTS.fullmatch(word) else [word])
    ]

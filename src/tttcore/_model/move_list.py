"""A list of moves as people write it: `h8 i9`, `h8i9`, `1,5,9`, `1. h8 i9 2. j10` or `4453`."""

import re
from collections.abc import Iterator

import attrs

from tttcore._base.errors import IllegalMoveError, brief, check_type
from tttcore._model.board import Board, read_move
from tttcore._model.labels import Labels, moves_are_columns
from tttcore.rules import Shape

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


def read_moves(text: str, board: Board, labels: Labels) -> list[int]:
    """The cells that `text` names, in order, when play starts from `board`."""
    check_type(text, str, "moves as a str, such as 'b2 a1'")
    text = text.removeprefix("\ufeff").strip()
    if bracketed := _BRACKETED.fullmatch(text):
        text = _QUOTED.sub(r"\2", bracketed[1] or bracketed[2] or "").strip()
    words = _words(text)
    if not labels.are_numbers:  # there `r7c8` is one point, and no number is a move
        words = [move for word in words for move in _points(word)]
        _refuse_other_numbers(text, words, board.shape)
    if moves_are_columns(board.shape):
        flipped = attrs.evolve(labels, rows=labels.rows[::-1])
        readings = [_dropped(words, board, one) for one in (labels, flipped)]
    elif labels is Labels.of(board.shape):  # `Game` checks the moves, and names them in this way
        readings = [map(labels.cell, words)]
    else:
        readings = [_played(words, board, labels)]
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


def _played(words: list[str], board: Board, labels: Labels) -> Iterator[int]:
    for word in words:
        board = board.play(cell := read_move(board, word, labels))
        yield cell


def _dropped(words: list[str], board: Board, labels: Labels) -> Iterator[int]:
    """The cells in which marks land."""
    first = words[0] if len(words) > 1 else ""
    could_be_cell = first in map(str, board.legal_moves) and first not in labels.headings
    if could_be_cell and len(first) > 1:
        raise IllegalMoveError(f"{first} could be a cell or two columns: write one column a word")
    for move in (move for word in words for move in _columns(word, labels)):
        cell = labels.cell(move) if _POINT.fullmatch(move) else read_move(board, move, labels)
        if cell not in board.legal_moves and not board.is_over:
            end = "bottom" if labels.rows_up else "top"
            raise IllegalMoveError(f"{move} is not legal, counting rows from the {end}")
        board = board.play(cell)
        yield cell


def _columns(word: str, labels: Labels) -> list[str]:
    """Split a run of columns, such as `4453` or `ddec`. Any other word stays whole."""
    long_names = [name for name in labels.headings if len(name) > 1]
    if not word.isdigit():
        return list(word) if word and set(word.lower()) <= set(labels.columns) else [word]
    if long_names and len(word) <= 2:
        return [word]
    if any(name in word for name in long_names):
        raise IllegalMoveError(f"{brief(word)} can be read in two ways: put commas between columns")
    return list(word)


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
    return words if words[-1] else words[:-1]  # after a last comma, or in an empty text


def _points(word: str) -> list[str]:
    return _POINT.findall(word) if _RUN_OF_POINTS.fullmatch(word) else [word]

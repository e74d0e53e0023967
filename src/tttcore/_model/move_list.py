"""A list of moves as people write it: `h8 i9`, `h8i9`, `1,5,9` or `1. h8 i9 2. j10`."""

import re

from tttcore._base.errors import IllegalMoveError, check_type
from tttcore.rules import Shape

_BRACKETED = re.compile(r"\[(.*)\]|\((.*)\)", re.DOTALL)
_SEPARATOR = re.compile(r"\s*+[,;]\s*+|\s++")
# Only before a move, so that neither `1.5` nor `1. 5. 9.` passes for numbering.
_NUMBERING = re.compile(
    r"(?<![^\s,;])[0-9]++(?:\.++|[):])(?:\s*+(?=[a-zA-Z])|\s++(?=[0-9]++(?![.):])))"
)
_PAIR = r"[0-9]{1,2}, ?[0-9]{1,2}"
_PAIRS = re.compile(rf"{_PAIR}(?:[\s;]++{_PAIR})++")
_QUOTED = re.compile(r"(['\"])(\w++)\1")
_POINT = re.compile(r"[a-zA-Z][0-9]++")
_RUN_OF_POINTS = re.compile(rf"{_POINT.pattern}(?:-?{_POINT.pattern})++")


def read_moves(text: str, shape: Shape) -> list[int]:
    """The cells that `text` names, in order. Whether they can be played is not asked."""
    check_type(text, str, "moves as a str, such as 'b2 a1'")
    text = text.removeprefix("\ufeff").strip()
    if bracketed := _BRACKETED.fullmatch(text):
        text = _QUOTED.sub(r"\2", bracketed[1] or bracketed[2] or "").strip()
    words = _words(text)
    _refuse_other_numbers(text, words, shape)
    cells: list[int] = []
    for word in words:
        try:
            cells.append(shape.cell(word))
        except IllegalMoveError as error:
            raise IllegalMoveError(f"move {len(cells) + 1}: {error}") from None
    return cells


def _refuse_other_numbers(text: str, words: list[str], shape: Shape) -> None:
    """Coordinates, and the numbers of the moves, must not be played as if they were cells."""
    if _PAIRS.fullmatch(text) and max(map(int, words)) <= max(shape.width, shape.height):
        raise IllegalMoveError(
            "move 1: these look like x,y pairs; write points such as b2, or cells' numbers"
        )
    numbers = [word for word in words if not _POINT.fullmatch(word)]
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

"""A list of moves as people write it: `h8 i9`, `h8i9`, `1,5,9` or `1. h8 i9 2. j10`."""

import re

from tttcore._base.errors import IllegalMoveError, check_type
from tttcore.rules import Shape

_BRACKETED = re.compile(r"\[(.*)\]|\((.*)\)", re.DOTALL)
_SEPARATOR = re.compile(r"\s*+[,;]\s*+|\s++")
# Only before a move, so that neither `1.5` nor `1. 5. 9.` passes for numbering.
_NUMBERING = re.compile(
    r"(?<![^\s,;])[0-9]++(?:\.++|\))(?:\s*+(?=[a-zA-Z])|\s++(?=[0-9]++(?![.)])))"
)
_POINT = re.compile(r"[a-zA-Z][0-9]++")
_RUN_OF_POINTS = re.compile(rf"{_POINT.pattern}(?:-?{_POINT.pattern})++")


def read_moves(text: str, shape: Shape) -> list[int]:
    """The cells that `text` names, in order. Whether they can be played is not asked."""
    check_type(text, str, "moves as a str, such as 'b2 a1'")
    cells: list[int] = []
    for word in _words(text):
        try:
            cells.append(shape.cell(word))
        except IllegalMoveError as error:
            raise IllegalMoveError(f"move {len(cells) + 1}: {error}") from None
    return cells


def _words(text: str) -> list[str]:
    text = text.removeprefix("\ufeff").strip()
    if bracketed := _BRACKETED.fullmatch(text):
        text = (bracketed[1] or bracketed[2] or "").strip()
    if not text:
        return []
    words = _SEPARATOR.split(_NUMBERING.sub("", text))
    if not words[-1]:  # after a last comma
        words.pop()
    return [
        move
        for word in words
        for move in (_POINT.findall(word) if _RUN_OF_POINTS.fullmatch(word) else [word])
    ]

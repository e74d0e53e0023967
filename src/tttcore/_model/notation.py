"""Positions as text and as base-3 numbers. Whether play can reach them is not checked here."""

import re

from tttcore._base.errors import InvalidBoardError, brief, check_type
from tttcore._base.numbers import as_int
from tttcore._model.labels import Names
from tttcore.rules._grid import Grid
from tttcore.rules._rule import Rule
from tttcore.rules._shape import Shape, rule_named, rule_suffix

_MAX_TEXT = 64 * 1024
_OWN_FORM = re.compile(r"([XO.][XO./]*+)(?::([0-9]{1,2}))?")
_RULES = "|".join([*map(str, Rule), "mis\u00e8re"])
# A rule's name, after the last colon or in the caption of a drawing.
_RULE = rf"(?i):\s*+({_RULES})(?=['\")\s]*+\Z)|(?<=in a row, )rule: (\w+)|\brule: ({_RULES})\b"
_RULE += r"|\b(renju)\b"  # players caption a diagram with it
_MARKS = str.maketrans("210", "XO.")
_BINARY_DIGITS = str.maketrans("XO.21", "10010"), str.maketrans("XO.21", "01001")


def to_digits(grid: Grid, x: int, o: int) -> str:
    """The position in base 3, from cell 1: X is 2, O is 1 and an empty cell is 0."""
    # Read as hexadecimal, each bit of a mask is a digit of its own.
    return f"{2 * int(f'{x:b}', 16) + int(f'{o:b}', 16):0{grid.size}x}"[::-1]


def from_digits(cells: str) -> tuple[int, int]:
    """The masks of X and O, from a digit or a mark for each cell."""
    x, o = (int(cells[::-1].translate(digits), 2) for digits in _BINARY_DIGITS)
    return x, o


def to_text(grid: Grid, x: int, o: int) -> str:
    cells = to_digits(grid, x, o).translate(_MARKS)
    width = grid.shape.width
    rows = "/".join(cells[start : start + width] for start in range(0, grid.size, width))
    return rows if grid.is_standard else f"{rows}:{grid.shape.k}{rule_suffix(grid.shape)}"


def from_base3(grid: Grid, number: int) -> tuple[int, int]:
    rest = as_int(number)
    if rest is None or not 0 <= rest < 3**grid.size:
        raise InvalidBoardError(
            f"a {grid.shape} position is a whole number from 0 to 3**{grid.size} - 1, "
            f"not {brief(number)}"
        )
    masks = [0, 0, 0]
    for index in reversed(range(grid.size)):
        rest, digit = divmod(rest, 3)
        masks[digit] |= 1 << index
    return masks[2], masks[1]


def from_text(text: str, expected: Shape | None) -> tuple[Shape, int, int]:
    """Read what `to_text` writes, or else a position as people write it."""
    check_type(text, str, "a position as a str")
    if len(text) > _MAX_TEXT or len(text.encode(errors="replace")) > _MAX_TEXT:
        raise InvalidBoardError(f"the text of a position may be at most {_MAX_TEXT // 1024} KiB")
    rule = expected.rule if expected else Rule.FREESTYLE
    if not _OWN_FORM.fullmatch(text) and (stated := re.search(_RULE, text)):
        rule, text = rule_named(stated[stated.lastindex or 0]), re.sub(_RULE, "", text)
    return _read(text, expected, rule)


def edges(text: str, expected: Shape | None, rule: Rule) -> tuple[Names, Names]:
    """The labels of the columns and of the rows, if any, in a position that `from_text` reads."""
    if _OWN_FORM.fullmatch(text := re.sub(_RULE, "", text)):
        return (), ()
    from tttcore._model import paste

    sheet, _ = paste.take_apart(text, expected, rule)
    return sheet.column_names, sheet.row_names


def _read(text: str, expected: Shape | None, rule: Rule) -> tuple[Shape, int, int]:
    # Pickles hold this form, so it is worth reading without loading the whole reader.
    if found := _OWN_FORM.fullmatch(text):
        rows = found[1].split("/")
        width, height = len(rows[0]), len(rows)
        is_k_known = found[2] or (width == height == 3 and not expected)
        if is_k_known and all(len(row) == width for row in rows):
            return Shape(width, height, int(found[2] or 3), rule=rule), *from_digits("".join(rows))

    from tttcore._model import paste

    return paste.read(text, expected, rule)

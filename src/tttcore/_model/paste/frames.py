"""Bars that are not between two cells: frames, and separators that are one too many."""

import re

from tttcore._base.errors import InvalidBoardError
from tttcore._model.paste.sheet import Sheet
from tttcore.rules._shape import MAX_SIDE

Rows = list[list[str]]

_DOUBLE_BAR = re.compile(r"\|\|| \| \| ")
_FRAMED = re.compile(r"\s*+\|([XOxo \t]++)\|\s*+")


def placed_cells(lines: list[str]) -> Rows | None:
    """A square of rows such as `| X   O |`, in which a mark's place gives its column."""
    insides = [found[1] for line in lines if (found := _FRAMED.fullmatch(line))]
    side, lengths = len(lines), set(map(len, insides))
    if not 3 <= len(insides) == side <= MAX_SIDE or len(lengths) > 1:
        return None
    taken = {place for inside in insides for place, char in enumerate(inside) if char.strip()}
    for step in range(1, 5):
        margins = max(lengths) - (side - 1) * step - 1
        places = range(margins // 2, max(lengths), step)[:side]
        if margins in (0, 2) and taken <= set(places):
            return [[inside[place].strip() for place in places] for inside in insides]
    # Room for a whole row could be a frame, as well as the middle one of three boxes.
    is_roomy = max(lengths) >= side and (taken or side > 3)
    if (len(taken) > 1 or is_roomy) and any(" " in inside for inside in insides):
        raise InvalidBoardError("the columns within the frame are unclear: write . for empty")
    return None


def is_closed(lines: list[str], rules: set[str]) -> bool:
    """Whether bars at both ends enclose a square, or spaced boxes with no room for one outside."""
    if not all(line.endswith("|") for line in lines):
        return False
    if len(lines) > 2 and all(line.count("|") == len(lines) + 1 for line in lines):
        return True
    left = min((len(rule) - len(rule.lstrip()) for rule in rules), default=0)
    return " " in "".join(map(str.strip, lines)) and all(line.find("|") <= left for line in lines)


def unframed(rows: Rows, sheet: Sheet, ruled_width: int | None, is_closed: bool) -> Rows:
    """Bars at the ends are a frame, unless the blanks outside them are the empty cells."""
    width = sheet.columns or ruled_width or sheet.width
    if not rows or any(row[0] for row in rows):
        return rows
    if all(len(row) - 1 == sheet.columns for row in rows):  # a bar only beside the labels
        return [row[1:] for row in rows]
    if not all(len(row) > 2 and not row[-1] for row in rows) or width == len(rows[0]):
        return rows
    inner = [row[1:-1] for row in rows]
    if len(inner[0]) == (width or (None if sheet.any_size else 3)):
        return inner
    # A loop that prints a bar before each cell seems to frame all but a blank last column.
    is_frame = shows_empties(inner) or (is_closed and len(inner[0]) not in (1, len(rows) - 1))
    return inner if is_frame else rows


def refuse_spare_bars(rows: Rows, lines: list[str], is_open: bool) -> None:
    """A column of blanks may be no column, but a separator that a loop printed once too often."""
    blank = [not any(column) for column in zip(*rows, strict=False)]
    is_doubled = all(map(_DOUBLE_BAR.search, lines)) and all(blank[1::2])
    is_spare = is_doubled or (is_open and (blank[0] or blank[-1]))
    if any(blank) and len(blank) != len(rows) and (is_spare or shows_empties(rows)):
        raise InvalidBoardError(
            f"column {blank.index(True) + 1} could be empty cells or a spare separator: "
            "write . for empty, and unless the board is 3x3, end it with :k"
        )


def shows_empties(rows: Rows) -> bool:
    return any(cell.strip().upper() not in ("", "X", "O") for row in rows for cell in row)

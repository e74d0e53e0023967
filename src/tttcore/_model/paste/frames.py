"""Bars at the ends of rows, where only the spacing tells a frame from two separators."""

import re

from tttcore._base.errors import InvalidBoardError
from tttcore.rules._shape import MAX_SIDE

_FRAMED = re.compile(r"\s*+\|([XOxo \t]++)\|\s*+")


def placed_cells(lines: list[str]) -> list[list[str]] | None:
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
    if len(taken) > 1 and any(" " in inside for inside in insides):
        raise InvalidBoardError("the columns within the frame are unclear: write . for empty")
    return None


def is_flush(lines: list[str], rules: set[str]) -> bool:
    """Whether boxes are drawn with spaces, and there is no room for one before the first bar."""
    boxes = [box for line in lines for box in line.split("|")[1:-1]]
    is_last_a_separator = all(line.endswith("| ") for line in lines)  # as from "| ".join(row)
    if " " not in "".join(boxes) or is_last_a_separator:
        return False
    left = min((len(rule) - len(rule.lstrip()) for rule in rules), default=0)
    narrowest = min(map(len, boxes))
    return all(2 * (line.find("|") - left) < narrowest for line in lines)

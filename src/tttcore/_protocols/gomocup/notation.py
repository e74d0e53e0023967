"""What both ends of Gomocup agree on. A point is `x,y`, from 0 at the top left."""

import re

from tttcore._base.errors import IllegalMoveError, brief
from tttcore.rules import Rule, Shape

K = 5
"""No command carries the length of a line."""
RULES = {Rule.FREESTYLE: "0", Rule.EXACT: "1", Rule.RENJU: "4"}
"""The values of `INFO rule`."""
OWN, OPPONENTS = 1, 2
"""The third field of a stone in `BOARD`. It tells whose the stone is, not its colour."""
UNLIMITED_MS = 2**31 - 1
PAIR = re.compile(r"\s*+(-?[0-9]{1,9})\s*+,\s*+(-?[0-9]{1,9})\s*+")


def write_point(shape: Shape, cell: int) -> str:
    y, x = divmod(cell - 1, shape.width)
    return f"{x},{y}"


def read_point(shape: Shape, text: str) -> int:
    if found := PAIR.fullmatch(text):
        x, y = map(int, found.groups())
        if 0 <= x < shape.width and 0 <= y < shape.height:
            return y * shape.width + x + 1
    raise IllegalMoveError(
        f"{brief(text)} is not a point from 0,0 to {shape.width - 1},{shape.height - 1}"
    )


def split(line: str) -> tuple[str, str]:
    """The first word, in capitals, and the rest."""
    word, _, rest = " ".join(line.split()).partition(" ")
    return word.upper(), rest

"""What a mark on a free cell would make along one direction, and what several directions add up to.

The names are those of five in a row, and count back from the win for any k: a *four* needs one more
mark, a *three* two, a *two* three. A pattern is *open* if it can grow into a four with two cells
that win, which cannot be stopped, and *wide* if it can do so in several ways. A mark at * makes:

    O X X X * .     four            O X X * . .       three
    . X X X * .     open four       O . X X * . . O   open three
    X X * X X       win             . . X X * . .     wide three

Each pattern has a number in `CODES`, and a cell's *code* is the sum over its four directions.
"""

from itertools import combinations_with_replacement

NOTHING, ONE, OPEN_ONE, WIDE_ONE, TWO, OPEN_TWO, WIDE_TWO = range(7)
THREE, OPEN_THREE, WIDE_THREE, FOUR, OPEN_FOUR, WIN, FORBIDDEN_OVERLINE = range(7, 14)

NO_THREAT, TWO_THREES, ONE_FOUR, FOUR_AND_MORE, TWO_FOURS = range(5)
"""A cell's *threat*: the most that a mark there would threaten, in all directions together."""

_LETTERS = {"F": 6, "T": 62, "t": 47, "w": 63}
"""A four, an open three, a closed three and an open two.

The numbers are chosen so that the sum of any four fits a byte and identifies them. The one
exception is the rare "tttt", which reads as "Tww". An open four counts as two fours.
"""

_SPELLING = {
    FORBIDDEN_OVERLINE: "FF",  # as two fours, so that the point is checked for a foul
    OPEN_FOUR: "FF",
    FOUR: "F",
    WIDE_THREE: "T",
    OPEN_THREE: "T",
    THREE: "t",
    WIDE_TWO: "w",
    OPEN_TWO: "w",
}

CODES = bytes(sum(_LETTERS[one] for one in _SPELLING.get(pattern, "")) for pattern in range(16))


def _names() -> list[str]:
    names: dict[int, str] = {}
    for parts in combinations_with_replacement(("", "FF", *_LETTERS), 4):
        name = "".join(parts)
        code = sum(_LETTERS[letter] for letter in name)
        names.setdefault(code, "FF" if "FF" in name else name)
    return [names.get(code, "") for code in range(256)]


NAMES = _names()
"""Each code spelt in `_LETTERS`, the strongest first. Any code with two fours is just "FF"."""


def _threat(name: str) -> int:
    if name == "FF":
        return TWO_FOURS
    if "F" in name:
        return FOUR_AND_MORE if "T" in name or "t" in name else ONE_FOUR
    return TWO_THREES if "TT" in name else NO_THREAT


THREATS = bytes(map(_threat, NAMES))
"""The threat of each code."""

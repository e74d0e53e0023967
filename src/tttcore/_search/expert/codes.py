"""A cell's four patterns, one for each direction, as one byte; and the tables that read it.

Each pattern has a number, and a cell's *code* is their sum. One side's codes are a `bytes`, so
`codes.translate(table)` answers a question about every cell at the speed of C.
"""

import enum
from collections.abc import Callable
from itertools import combinations_with_replacement

from tttcore._search.expert import weights
from tttcore._search.expert.patterns import Pattern

_LETTERS = {"F": 6, "T": 62, "t": 47, "w": 63}
"""A four, an open three, a closed three and an open two.

A search found these numbers: any four fit a byte, and their sum tells which they were. The one
exception is the rare "tttt", which reads as "Tww". An open four counts as two fours.
"""

_SPELLING = {
    Pattern.OPEN_FOUR: "FF",
    Pattern.FOUR: "F",
    Pattern.WIDE_THREE: "T",
    Pattern.OPEN_THREE: "T",
    Pattern.THREE: "t",
    Pattern.WIDE_TWO: "w",
    Pattern.OPEN_TWO: "w",
}

CODES = [sum(_LETTERS[letter] for letter in _SPELLING.get(pattern, "")) for pattern in Pattern]
"""The number of each pattern."""


def _names() -> dict[int, str]:
    names: dict[int, str] = {}
    for parts in combinations_with_replacement(("", "FF", *_LETTERS), 4):
        name = "".join(parts)
        code = sum(_LETTERS[letter] for letter in name)
        names.setdefault(code, "FF" if "FF" in name else name)
    return names


NAMES = _names()
"""Each code in letters, the strongest first. Whatever makes two fours is just "FF"."""


class Threat(enum.IntEnum):
    """The most that a mark on a cell would threaten."""

    NONE = 0
    TWO_THREES = enum.auto()
    FOUR = enum.auto()
    FOUR_AND_MORE = enum.auto()
    TWO_FOURS = enum.auto()


def _threat(name: str) -> Threat:
    if name == "FF":
        return Threat.TWO_FOURS
    if "F" in name:
        return Threat.FOUR_AND_MORE if "T" in name or "t" in name else Threat.FOUR
    return Threat.TWO_THREES if "TT" in name else Threat.NONE


def _table(value_of: Callable[[str], int]) -> bytes:
    return bytes(value_of(NAMES.get(code, "")) for code in range(256))


def _weights(column: int, bias: int = 0) -> bytes:
    return _table(lambda name: bias + weights.CELLS[name][column])


THREATS = _table(_threat)

WORTH_BIAS = 40
"""Added to every worth, since a byte cannot be negative. It cancels between the two sides."""
MOVERS_WORTH = _weights(0, WORTH_BIAS)
WAITERS_WORTH = _weights(1, WORTH_BIAS)

# A move's prior is what it makes for the mover plus what it takes from the other side.
PRIOR = _weights(2), _weights(3)
PRIOR_IN_DEFENCE = _weights(4), _weights(5)
IS_SOMETHING = _table(lambda name: 255 * bool(name))
MAY_BE_FORBIDDEN = _table(lambda name: "FF" in name or "TT" in name)
IS_FOUR = _table(lambda name: 255 * ("F" in name))

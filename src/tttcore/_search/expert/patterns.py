"""What a mark on a free cell would make along each direction, and tables that rate the result.

The names are those of five in a row, and count back from the win for any k: a *four* needs one more
mark, a *three* two, a *two* three. A pattern is *open* if it can grow into a four with two cells
that win, which cannot be stopped, and *wide* if it can do so in several ways. A mark at * makes:

    O X X X * .     four            O X X * . .       three
    . X X X * .     open four       O . X X * . . O   open three
    X X * X X       win             . . X X * . .     wide three

Each pattern has a number, and a cell's *code* is the sum over its four directions. One side's codes
are a `bytes`, so `codes.translate(table)` answers a question about every cell at the speed of C.
"""

import enum
from collections.abc import Callable
from itertools import combinations_with_replacement, pairwise

from tttcore._search.expert import weights


class Pattern(enum.IntEnum):
    NOTHING = 0
    ONE = enum.auto()
    OPEN_ONE = enum.auto()
    WIDE_ONE = enum.auto()
    TWO = enum.auto()
    OPEN_TWO = enum.auto()
    WIDE_TWO = enum.auto()
    THREE = enum.auto()
    OPEN_THREE = enum.auto()
    WIDE_THREE = enum.auto()
    FOUR = enum.auto()
    OPEN_FOUR = enum.auto()
    WIN = enum.auto()
    FORBIDDEN_OVERLINE = enum.auto()


class Overline(enum.Enum):
    """What a row of more than k marks is to the side that makes it."""

    WIN = enum.auto()
    NOTHING = enum.auto()
    FORBIDDEN = enum.auto()


class Threat(enum.IntEnum):
    """The most that a mark on a cell would threaten."""

    NONE = 0
    TWO_THREES = enum.auto()
    FOUR = enum.auto()
    FOUR_AND_MORE = enum.auto()
    TWO_FOURS = enum.auto()


_ONES = Pattern.ONE, Pattern.OPEN_ONE, Pattern.WIDE_ONE
_BY_NEEDS = (
    (Pattern.WIN,) * 3,
    (Pattern.FOUR, Pattern.OPEN_FOUR, Pattern.OPEN_FOUR),
    (Pattern.THREE, Pattern.OPEN_THREE, Pattern.WIDE_THREE),
    (Pattern.TWO, Pattern.OPEN_TWO, Pattern.WIDE_TWO),
)
"""By the marks still needed: the closed, the open and the wide pattern."""

_LETTERS = {"F": 6, "T": 62, "t": 47, "w": 63}
"""A four, an open three, a closed three and an open two.

The numbers are chosen so that the sum of any four fits a byte and identifies them. The one
exception is the rare "tttt", which reads as "Tww". An open four counts as two fours.
"""

_SPELLING = {
    Pattern.FORBIDDEN_OVERLINE: "FF",  # as two fours, so that the point is checked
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


def patterns_along(k: int, marks: list[bool], overline: Overline = Overline.WIN) -> list[Pattern]:
    """The pattern of each cell in a segment, at least k long, that holds only one side's marks."""
    free = sum(1 << place for place, is_marked in enumerate(marks) if not is_marked)
    gaps = [free & ((1 << k) - 1) << start for start in range(len(marks) - k + 1)]
    if overline is not Overline.WIN:  # a line with a mark just past an end could only be too long
        padded = [False, *marks, False]
        gaps = [0 if padded[at] or padded[at + k + 1] else gap for at, gap in enumerate(gaps)]
    patterns = [
        Pattern.NOTHING if is_marked else _pattern(k, gaps[max(0, place - k + 1) : place + 1])
        for place, is_marked in enumerate(marks)
    ]
    for at in range(len(marks) - k if overline is Overline.FORBIDDEN else 0):
        if sum(marks[at : at + k + 1]) == k:
            patterns[marks.index(False, at)] = Pattern.FORBIDDEN_OVERLINE
    return patterns


def _pattern(k: int, gaps: list[int]) -> Pattern:
    """The pattern of a cell, from the free cells of each line through it that can win."""
    if not any(gaps):
        return Pattern.NOTHING
    fewest = min(gap.bit_count() for gap in gaps if gap)
    fullest = [gap for gap in gaps if gap.bit_count() == fewest]
    # Two lines whose gaps differ in only one cell can become an open four.
    ways = sum((a ^ b).bit_count() == 2 for a, b in pairwise(fullest))
    needs = fewest - 1
    is_faint = needs > 3 or (needs == 3 and fewest == k)
    return (_ONES if is_faint else _BY_NEEDS[needs])[min(ways, 2)]


def _names() -> dict[int, str]:
    names: dict[int, str] = {}
    for parts in combinations_with_replacement(("", "FF", *_LETTERS), 4):
        name = "".join(parts)
        code = sum(_LETTERS[letter] for letter in name)
        names.setdefault(code, "FF" if "FF" in name else name)
    return names


NAMES = _names()
"""Each code spelt in `_LETTERS`, the strongest first. Any code with two fours is just "FF"."""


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

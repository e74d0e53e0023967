"""What a mark on a free cell would make along one direction.

The names are those of five in a row, and count back from the win for any k: a *four* needs one more
mark, a *three* two, a *two* three. A pattern is *open* if it can grow into a four with two cells
that win, which cannot be stopped, and *wide* if it can do so in several ways. A mark at * makes:

    O X X X * .     four            O X X * . .       three
    . X X X * .     open four       O . X X * . . O   open three
    X X * X X       win             . . X X * . .     wide three
"""

import enum
from itertools import pairwise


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


class Overline(enum.Enum):
    """What a row of more than k marks is to the side that makes it."""

    WIN = enum.auto()
    NOTHING = enum.auto()
    FORBIDDEN = enum.auto()


_ONES = Pattern.ONE, Pattern.OPEN_ONE, Pattern.WIDE_ONE
_BY_NEEDS = (
    (Pattern.WIN,) * 3,
    (Pattern.FOUR, Pattern.OPEN_FOUR, Pattern.OPEN_FOUR),
    (Pattern.THREE, Pattern.OPEN_THREE, Pattern.WIDE_THREE),
    (Pattern.TWO, Pattern.OPEN_TWO, Pattern.WIDE_TWO),
)
"""By the marks still needed: the closed, the open and the wide pattern."""


def patterns_along(k: int, marks: list[bool], overline: Overline = Overline.WIN) -> list[Pattern]:
    """The pattern of each cell in a segment, at least k long, that holds only one side's marks."""
    free = sum(1 << place for place, is_marked in enumerate(marks) if not is_marked)
    gaps = [free & ((1 << k) - 1) << start for start in range(len(marks) - k + 1)]
    if overline is not Overline.WIN:  # a line with a mark just past an end could only be too long
        padded = [False, *marks, False]
        gaps = [0 if padded[at] or padded[at + k + 1] else gap for at, gap in enumerate(gaps)]
    return [
        Pattern.NOTHING if is_marked else _pattern(k, gaps[max(0, place - k + 1) : place + 1])
        for place, is_marked in enumerate(marks)
    ]


def overlines_along(k: int, marks: list[bool]) -> set[int]:
    """The free cells of a segment on which a mark would make more than k in a row."""
    starts = range(len(marks) - k)
    return {marks.index(False, at) for at in starts if sum(marks[at : at + k + 1]) == k}


def _pattern(k: int, gaps: list[int]) -> Pattern:
    """The pattern of a cell, from the free cells of each line through it that can win."""
    if not any(gaps):
        return Pattern.NOTHING
    fewest = min(gap.bit_count() for gap in gaps if gap)
    fullest = [gap for gap in gaps if gap.bit_count() == fewest]
    # Two lines that lack the same cells but for one each can become an open four.
    ways = sum((a ^ b).bit_count() == 2 for a, b in pairwise(fullest))
    needs = fewest - 1
    is_faint = needs > 3 or (needs == 3 and fewest == k)
    return (_ONES if is_faint else _BY_NEEDS[needs])[min(ways, 2)]

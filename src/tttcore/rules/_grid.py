"""A shape as bit masks.

A set of cells is one integer, in which cell n is bit n - 1, its *index*:

     X | O | 3       index  8 7 6 5 4 3 2 1 0
     4 | 5 | X       X      0 0 0 1 0 0 0 0 1
     7 | 8 | 9       O      0 0 0 0 0 0 0 1 0
"""

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterable

from tttcore.rules._rule import Rule
from tttcore.rules._shape import MAX_SIDE, STANDARD, Shape, check_shape

_FEW_BITS = 8  # with more, it is quicker to go through all the digits
_NUMBERS = tuple(range(MAX_SIDE**2 + 1))
_BITS = bytes.maketrans(b"0b", b"\0\0")


def indexes(mask: int) -> list[int]:
    """The indexes of the set bits, ascending."""
    if mask.bit_count() > _FEW_BITS:
        return list(itertools.compress(_NUMBERS, bin(mask).encode().translate(_BITS)[::-1]))
    found = []
    while mask:
        lowest = mask & -mask
        found.append(lowest.bit_length() - 1)
        mask ^= lowest
    return found


def cells_in(mask: int) -> tuple[int, ...]:
    return tuple(indexes(mask << 1))


def mask_of(cells: Iterable[int]) -> int:
    return sum(1 << (cell - 1) for cell in cells)


def transformed(mask: int, symmetry: tuple[int, ...]) -> int:
    return sum(1 << symmetry[index] for index in indexes(mask))


class Grid:
    """The masks that every board of one shape shares."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.is_standard = shape == STANDARD
        self.is_freestyle = shape.rule is Rule.FREESTYLE
        self.size = shape.width * shape.height
        self.all_cells = (1 << self.size) - 1
        self.lines = [mask_of(line) for line in shape.lines]
        self.lines_through: list[list[int]] = [[] for _ in range(self.size)]
        self.around = [0] * self.size
        """By index, the cells of all the lines through it."""
        for line, mask in zip(shape.lines, self.lines, strict=True):
            for cell in line:
                self.lines_through[cell - 1].append(mask)
                self.around[cell - 1] |= mask

    @functools.cached_property
    def directions(self) -> list[tuple[list[int], int]]:
        """For each direction, the offsets of a line's cells, and the mask of the lines' starts."""
        starts: defaultdict[int, int] = defaultdict(int)
        for line in self.lines:
            first = line & -line
            starts[line // first] |= first
        return [(indexes(line), cells) for line, cells in starts.items()]

    @functools.cached_property
    def symmetries(self) -> list[tuple[int, ...]]:
        """For each rotation and reflection, the identity included, where every index goes."""
        return [tuple(cell - 1 for cell in symmetry) for symmetry in self.shape.symmetries]


@functools.lru_cache(maxsize=16)
def grid_of(shape: Shape) -> Grid:
    check_shape(shape)
    return Grid(shape)

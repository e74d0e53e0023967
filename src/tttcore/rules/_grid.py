"""A shape as bit masks.

A set of cells is one integer, in which cell n is bit n - 1, its *index*:

     X | O | 3       index  8 7 6 5 4 3 2 1 0
     4 | 5 | X       X      0 0 0 1 0 0 0 0 1
     7 | 8 | 9       O      0 0 0 0 0 0 0 1 0
"""

import functools
from collections.abc import Iterable

from tttcore.rules._rule import Rule
from tttcore.rules._shape import STANDARD, Shape, check_shape


def indexes(mask: int) -> list[int]:
    """The indexes of the set bits, ascending."""
    found = []
    while mask:
        lowest = mask & -mask
        found.append(lowest.bit_length() - 1)
        mask ^= lowest
    return found


def cells_in(mask: int) -> tuple[int, ...]:
    return tuple(index + 1 for index in indexes(mask))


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
        for line, mask in zip(shape.lines, self.lines, strict=True):
            for cell in line:
                self.lines_through[cell - 1].append(mask)

    @functools.cached_property
    def symmetries(self) -> list[tuple[int, ...]]:
        """For each rotation and reflection, the identity included, where every index goes."""
        return [tuple(cell - 1 for cell in symmetry) for symmetry in self.shape.symmetries]


@functools.lru_cache(maxsize=16)
def grid_of(shape: Shape) -> Grid:
    check_shape(shape)
    return Grid(shape)

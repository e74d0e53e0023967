"""A position as two integers, from which a search reads every cell's patterns at once.

`marks` has a bit for each cell of side 0, and above those a bit for each cell of side 1.
`features` holds, from its lowest byte:

    | wins | sums if side 0 moves | sums if side 1 moves | side 0's codes | side 1's codes |

Every part is a sum over the *lanes*: the whole rows, columns and diagonals. What a lane adds
depends only on its own marks and is remembered, so a move costs eight look-ups and additions.

Under renju a point is forbidden by the patterns that cross there, which no single lane can tell.
So `RenjuEncoder` adds a last part, the *allowed codes*: X's codes, with 0 on its forbidden points.
"""

import functools
import itertools
from collections.abc import Iterator

from tttcore._base.limits import Limit
from tttcore._search.expert.evaluation import STARTING_SUMS, SUMS_BYTES, sums_of
from tttcore._search.expert.patterns import (
    CODES,
    MAY_BE_FORBIDDEN,
    THREATS,
    Overline,
    Pattern,
    Threat,
    patterns_along,
)
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._renju import Referee
from tttcore.rules._rule import Rule
from tttcore.rules._shape import Shape

ONE_WIN = 1 << 10
"""A cell that completes a line adds this and its index to `wins`."""
WINS = (1 << 24) - 1
"""The mask of `wins`."""

SUMS_AT = 3, 3 + SUMS_BYTES
"""For each side to move, where its sums are in the bytes of the features."""

_HEADER_BYTES = 3 + 2 * SUMS_BYTES
_CACHE_BYTES = 48 * 2**20


class Encoder:
    """Encodes positions of one shape. Threads may share it, as its caches never go stale."""

    def __init__(self, shape: Shape) -> None:
        self.k = shape.k
        self.overlines = [Overline.NOTHING if shape.rule is Rule.EXACT else Overline.WIN] * 2
        """What an overline is to each side."""
        self.size = size = shape.width * shape.height
        self.n_bytes = _HEADER_BYTES + 2 * size
        self.codes_of = slice(_HEADER_BYTES, -size), slice(-size, None)
        """Where each side's codes are in the bytes of the features."""
        lanes = [cells for cells in _lanes(shape) if len(cells) >= shape.k]
        capacity = _CACHE_BYTES // len(lanes) // (200 + 3 * size)
        self.lanes = [_Lane(self, cells, capacity) for cells in lanes]
        self._through: list[list[tuple[int, _Lane]]] = [[] for _ in range(size)]
        for lane in self.lanes:
            for index in lane.cells:
                self._through[index].append((lane.mask, lane))
        self._bits = [[1 << side * size + index for index in range(size)] for side in (0, 1)]
        self._in_line: dict[int, int] = {}

    def features_of(self, marks: int, limit: Limit) -> int:
        features = empty = starts = sum(STARTING_SUMS << 8 * place for place in SUMS_AT)
        for lane in self.lanes:
            limit.spend(0)  # a lane takes a while when it is first seen
            features += lane[marks & lane.mask]
            empty += lane[0]
        # The sums count from the empty board, so that the same weights suit every size.
        return features - (empty % (1 << 8 * _HEADER_BYTES) - starts)

    def play(self, marks: int, features: int, side: int, index: int) -> tuple[int, int]:
        """The marks and the features after a move."""
        bit = self._bits[side][index]
        for mask, lane in self._through[index]:
            before = marks & mask
            features += lane[before | bit] - lane[before]
        return marks | bit, features

    def in_line_with(self, index: int) -> int:
        """A byte for each cell: 1 if it shares a line with this one."""
        if index not in self._in_line:
            self._in_line[index] = sum(
                1 << 8 * other
                for _, lane in self._through[index]
                for other in lane.cells
                if 0 < abs(other - index) < self.k * lane.cells.step
            )
        return self._in_line[index]


class _Lane(dict[int, int]):
    """A row, column or diagonal: a cache from its marks to what they add to the features."""

    __slots__ = ("_capacity", "_k", "_overlines", "_size", "cells", "mask")

    def __init__(self, encoder: Encoder, cells: range, capacity: int) -> None:
        self._k, self._size, self._capacity = encoder.k, encoder.size, capacity
        self._overlines = encoder.overlines
        self.cells = cells
        self.mask = sum(1 << index for index in cells) * (1 | 1 << encoder.size)

    def __missing__(self, marks: int) -> int:
        total = 0
        for side, start, length, own in self.segments(marks):
            overline = self._overlines[side]
            codes, sums, wins = _segment(self._k, self.cells.step, length, own, overline)
            total += (codes << 8 * (_HEADER_BYTES + side * self._size + start)) + sums[side]
            for offset in wins:
                total += ONE_WIN + start + offset
        if len(self) >= self._capacity:
            self.clear()
        self[marks] = total
        return total

    def segments(self, marks: int) -> Iterator[tuple[int, int, int, int]]:
        """Each run of k or more cells with no opposing mark: side, start, length, own marks."""
        step, end = self.cells.step, self.cells.stop
        of_side = marks & (1 << self._size) - 1, marks >> self._size
        for side in (0, 1):
            start = self.cells.start
            for stop in (*indexes(of_side[1 - side]), end):
                if (length := (stop - start) // step) >= self._k:
                    yield side, start, length, of_side[side] >> start & (1 << stop - start) - 1
                start = stop + step


@functools.lru_cache(maxsize=1 << 14)
def _segment(
    k: int, step: int, length: int, own: int, overline: Overline
) -> tuple[int, list[int], list[int]]:
    """A segment's codes, its sums if it is side 0's or side 1's, and the cells that win."""
    offsets = range(0, length * step, step)
    marks = [bool(own >> offset & 1) for offset in offsets]
    patterns = patterns_along(k, marks, overline)
    by_offset = list(zip(offsets, patterns, strict=True))
    moving, waiting = sums_of(k, marks, patterns)
    return (
        sum(CODES[pattern] << 8 * offset for offset, pattern in by_offset),
        [(moving << 8 * SUMS_AT[side]) + (waiting << 8 * SUMS_AT[1 - side]) for side in (0, 1)],
        [offset for offset, pattern in by_offset if pattern is Pattern.WIN],
    )


def _lanes(shape: Shape) -> Iterator[range]:
    """The indexes of each row, column and diagonal."""
    width, height = shape.width, shape.height
    for y in range(height):
        yield range(y * width, (y + 1) * width)
    for y, x in itertools.product(range(height), range(width)):
        for right, room in (0, height), (1, width - x), (-1, x + 1):
            is_first = y == 0 or not 0 <= x - right < width
            if is_first and (length := min(height - y, room)) > 1:
                start, step = y * width + x, width + right
                yield range(start, start + length * step, step)


class RenjuEncoder(Encoder):
    """Encodes renju positions in which X is side `x_side`."""

    def __init__(self, grid: Grid, x_side: int) -> None:
        super().__init__(grid.shape)
        self._referee, self._x_side = Referee(grid), x_side
        self.overlines[x_side] = Overline.FORBIDDEN
        self._lane_bytes = end = self.n_bytes
        self._lane_mask = (1 << 8 * end) - 1
        codes_of = [slice(*cells.indices(end)) for cells in self.codes_of]
        self._x_codes, codes_of[x_side] = codes_of[x_side], slice(end, None)
        self.codes_of = codes_of[0], codes_of[1]
        self.n_bytes += self.size

    def features_of(self, marks: int, limit: Limit) -> int:
        return self._with_allowed_codes(marks, super().features_of(marks, limit))

    def play(self, marks: int, features: int, side: int, index: int) -> tuple[int, int]:
        """A forbidden move is a pass. A four that X may not block counts as two."""
        if side == self._x_side and self._is_forbidden(marks, features, index):
            return marks, features
        marks, features = super().play(marks, features & self._lane_mask, side, index)
        block = (features & WINS) - ONE_WIN
        is_os_four = side != self._x_side and 0 <= block < ONE_WIN
        if is_os_four and self._is_forbidden(marks, features, block):
            features += ONE_WIN
        return marks, self._with_allowed_codes(marks, features)

    def _with_allowed_codes(self, marks: int, features: int) -> int:
        codes = bytearray(features.to_bytes(self._lane_bytes, "little")[self._x_codes])
        suspects, index = codes.translate(MAY_BE_FORBIDDEN), -1
        while (index := suspects.find(1, index + 1)) >= 0:
            if self._is_forbidden(marks, features, index):
                codes[index] = 0
            elif THREATS[codes[index]] == Threat.TWO_THREES:  # it is allowed, so one three is false
                codes[index] = CODES[Pattern.OPEN_THREE]
        return features | int.from_bytes(codes, "little") << 8 * self._lane_bytes

    def _is_forbidden(self, marks: int, features: int, index: int) -> bool:
        if not MAY_BE_FORBIDDEN[features >> 8 * (self._x_codes.start + index) & 255]:
            return False
        of_side = marks & (1 << self.size) - 1, marks >> self.size
        return bool(self._referee.foul(of_side[self._x_side], of_side[1 - self._x_side], index))


encoder_of = functools.lru_cache(maxsize=2)(Encoder)
renju_encoder_of = functools.lru_cache(maxsize=2)(RenjuEncoder)

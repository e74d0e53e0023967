"""Renju: X needs exactly five, and may not make six, two fours or two threes. O is free.

A *four* is a row to which one more stone gives exactly five. A *three* is a row to which one more
stone gives a *straight four*, which has two ways to five, if that stone is itself allowed.
"""

import functools
from typing import NamedTuple

from tttcore.rules import _exact, _freestyle
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._marks import Mark

_REACH = 5  # on each side of a stone: the rest of a five, and the cell beyond it
_DIRECTIONS = (0, 1), (1, 0), (1, 1), (1, -1)


class _Row(NamedTuple):
    """What X's new stone makes in one direction."""

    length: int
    fours: int
    straight_fours: tuple[int, ...]
    """If it makes no four, the places where another stone would give a straight one."""


class Referee(_exact.Referee):
    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        width, height = grid.shape.width, grid.shape.height

        def cell(row: int, column: int) -> int:
            return 1 << row * width + column if 0 <= row < height and 0 <= column < width else 0

        steps = range(-_REACH, _REACH + 1)
        self._rays = [
            [
                [cell(row + n * down, column + n * right) for n in steps]
                for down, right in _DIRECTIONS
            ]
            for row in range(height)
            for column in range(width)
        ]
        """For each index and direction, the mask of each cell within reach; 0 is off the board."""
        self._lines_by_direction: dict[int, list[int]] = {}
        for line in grid.lines:
            first, second, *_ = indexes(line)
            self._lines_by_direction.setdefault(second - first, []).append(line)

    def moves(self, own: int, other: int, mark: Mark) -> int:
        free = super().moves(own, other, mark)
        if mark is Mark.O:
            return free
        suspects = indexes(self._suspects(own, other) & free)
        return free ^ sum(1 << index for index in suspects if self.foul(own, other, index))

    def allows(self, own: int, other: int, mark: Mark, index: int) -> bool:
        return mark is Mark.O or not self.foul(own, other, index)  # far quicker than listing all

    def why_illegal(self, own: int, other: int, mark: Mark, index: int) -> str:
        point = self.grid.shape.point(index + 1)
        return f"{point} makes {self.foul(own, other, index)}, which renju forbids to X"

    def counts(self, line: int, own: int, mark: Mark) -> bool:
        return mark is Mark.O or super().counts(line, own, mark)

    def check_reachable(self, x: int, o: int, last_moves: int) -> None:
        # The move that makes five may make six too.
        winning = last_moves if self.lines(x, Mark.X) else 0
        sixes = [
            line | ends & x for line, ends in self.ends.items() if x & line == line and x & ends
        ]
        if sixes and not any(row & winning for row in sixes):
            raise _freestyle.unreachable("X has six or more in a row, which renju forbids")

    def foul(self, x: int, o: int, index: int) -> str | None:
        """What forbids X the free cell `index`, or None if it may play there."""
        x |= 1 << index
        rows = [
            _row("".join(["x" if x & one else "." if one & ~o else "o" for one in ray]))
            for ray in self._rays[index]
        ]
        if any(row.length == 5 for row in rows):
            return None
        if any(row.length > 5 for row in rows):
            return "six or more in a row"
        if sum(row.fours for row in rows) > 1:
            return "two fours"
        threes = [
            [ray[place].bit_length() - 1 for place in row.straight_fours]
            for ray, row in zip(self._rays[index], rows, strict=True)
            if row.straight_fours
        ]
        if len(threes) < 2:
            return None
        real = sum(any(self._is_quiet(x, o, one) for one in three) for three in threes)
        return "two threes" if real > 1 else None

    def _is_quiet(self, x: int, o: int, index: int) -> bool:
        """Whether X may play there, and does not make five by it."""
        return not (self.result(x | 1 << index, Mark.X, index) or self.foul(x, o, index))

    def _suspects(self, x: int, o: int) -> int:
        """The cells that could be forbidden: on a line with three X, or on two with two."""
        suspects = earlier = 0
        for lines in self._lines_by_direction.values():
            cells = 0
            for line in lines:
                if (count := (x & line).bit_count()) > 1 and not o & line:
                    cells |= line
                    suspects |= line if count > 2 else 0
            suspects |= cells & earlier
            earlier |= cells
        return suspects


@functools.cache
def _row(text: str) -> _Row:
    """`text` has x, o or . for each cell within reach, with the new stone in the middle."""
    fives = _fives(text)
    if fives:
        return _Row(_length(text), 1 if _is_straight(fives) else len(fives), ())
    straight = (place for place, after in _extensions(text) if _is_straight(_fives(after)))
    return _Row(_length(text), 0, tuple(straight))


def _length(text: str) -> int:
    """Of the run through the middle."""
    left, right = text[:_REACH], text[_REACH:]
    return len(text) - len(left.rstrip("x")) - len(right.lstrip("x"))


def _extensions(text: str) -> list[tuple[int, str]]:
    return [(at, f"{text[:at]}x{text[at + 1 :]}") for at, one in enumerate(text) if one == "."]


def _fives(text: str) -> list[int]:
    """The places where one more stone gives exactly five through the middle."""
    return [place for place, after in _extensions(text) if _length(after) == 5]


def _is_straight(fives: list[int]) -> bool:
    return len(fives) == 2 and fives[1] - fives[0] == 5

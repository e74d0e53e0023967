"""The names of a board's columns and rows, which turn a cell into text and back."""

import functools
import re

import attrs

from tttcore._base.errors import IllegalMoveError, brief
from tttcore.rules import Rule, Shape
from tttcore.rules._shape import COLUMN_LETTERS, index_of

Names = tuple[str, ...]
_LONGEST_NUMBERED_SIDE = 5
_PADDING = re.compile(r"(?<![0-9])(?:\s+|0+(?=[0-9]))")  # as in `h 8` and `h08`


def is_lettered(shape: Shape) -> bool:
    """Whether cells are shown as points: there are too many for numbers, or it is renju."""
    return max(shape.width, shape.height) > _LONGEST_NUMBERED_SIDE or shape.rule is Rule.RENJU


def moves_are_columns(shape: Shape) -> bool:
    return shape.rule is Rule.GRAVITY


def has_edges(shape: Shape) -> bool:
    """Whether the board is drawn with labels along its edges, and not with numbered boxes."""
    return is_lettered(shape) or moves_are_columns(shape)


@attrs.frozen(slots=False)
class Labels:
    """`columns` run from the left, and `rows` from the top. Both are in lower case.

    `headings` are drawn above the columns. They are `columns`, except for gravity's numbers.
    """

    shape: Shape
    columns: Names
    rows: Names
    headings: Names = attrs.Factory(lambda self: self.columns, takes_self=True)

    @staticmethod
    @functools.lru_cache(maxsize=16)
    def of(shape: Shape, *, rows_up: bool = False) -> "Labels":
        """Columns from a, and rows from 1. With `rows_up`, a board with edges counts upward."""
        letters = tuple(COLUMN_LETTERS[: shape.width])
        headings = _numbers(shape.width) if moves_are_columns(shape) else letters
        return Labels(shape, letters, (), headings).with_rows(up=rows_up and has_edges(shape))

    def with_rows(self, *, up: bool) -> "Labels":
        """These labels with the rows counted from 1, at the bottom or at the top."""
        return attrs.evolve(self, rows=_numbers(self.shape.height)[:: -1 if up else 1])

    def with_edges(self, columns: Names, rows: Names) -> "Labels":
        """These labels with those that a diagram has. A numbered board takes only the direction."""
        own = attrs.evolve(self, rows=rows or self.rows, headings=columns or self.headings)
        if not has_edges(self.shape):
            return self.with_rows(up=own.rows_up and own.rows[0].isdigit())
        keeps_letters = moves_are_columns(self.shape) and own.headings[0].isdigit()
        return own if keeps_letters else attrs.evolve(own, columns=own.headings)

    @property
    def rows_up(self) -> bool:
        return self.rows[0].zfill(2) > self.rows[-1].zfill(2)

    @property
    def are_numbers(self) -> bool:
        """Whether both edges have numbers, so that a bare number could mean many things."""
        return (self.columns[0] + self.rows[0]).isdigit()

    @property
    def span(self) -> str:
        """The first and last points, such as `a1 to o15`."""
        width, size = self.shape.width, self.shape.width * self.shape.height
        first, last = (size - width + 1, width) if self.rows_up else (1, size)
        return f"{self.point(first)} to {self.point(last)}"

    @property
    def pattern(self) -> str:
        """As in `h8`. Two numbers could be read in either order, so they are written `r7c8`."""
        if self.are_numbers:
            return "r{row}c{column}"
        return "{row}{column}" if self.columns[0].isdigit() else "{column}{row}"

    def point(self, cell: int) -> str:
        down, across = divmod(cell - 1, self.shape.width)
        return self.pattern.format(column=self.columns[across], row=self.rows[down])

    def name(self, cell: int) -> str:
        """The move as a player types it: `5`, `h8`, or under gravity its column."""
        if moves_are_columns(self.shape):
            return self.headings[(cell - 1) % self.shape.width]
        return self.point(cell) if is_lettered(self.shape) else str(cell)

    def place(self, cell: int) -> str:
        """The move in a sentence, on a board of any size: `b2`, or `column 4`."""
        return f"column {self.name(cell)}" if moves_are_columns(self.shape) else self.point(cell)

    def cell(self, text: str) -> int:
        """The cell that a point or a cell's number names."""
        if text in self._cells:
            return self._cells[text]
        word, size = _PADDING.sub("", text.strip().lower()), len(self._cells)
        if word in self._cells:
            return self._cells[word]
        if re.fullmatch("[0-9]{1,9}", word) and not self.are_numbers:
            return index_of(int(word), size) + 1
        numbers = "" if self.are_numbers else f", or a number from 1 to {size}"
        raise IllegalMoveError(
            f"{brief(text.strip())} is not a cell: write a point from {self.span}{numbers}"
        )

    def column(self, text: str) -> int:
        """The column, from 1, that a heading or a letter names."""
        word = _PADDING.sub("", text.strip().lower())
        for names in self.headings, self.columns:
            if word in names:
                return names.index(word) + 1
        raise IllegalMoveError(
            f"{brief(text.strip())} is not a column: "
            f"columns go from {self.headings[0]} to {self.headings[-1]}"
        )

    @functools.cached_property
    def _cells(self) -> dict[str, int]:
        size = self.shape.width * self.shape.height
        return {self.point(cell): cell for cell in range(1, size + 1)}


def _numbers(count: int) -> Names:
    return tuple(map(str, range(1, count + 1)))

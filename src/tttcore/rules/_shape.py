"""The size of the board and the lines on it."""

import functools
import re
from collections.abc import Sequence
from typing import TypeVar

import attrs

from tttcore._base.errors import IllegalMoveError, InvalidBoardError, brief, check_type
from tttcore._base.json_form import as_json
from tttcore._base.numbers import as_int
from tttcore._base.pickling import pickled_in

T = TypeVar("T")
MAX_SIDE = 25
COLUMN_LETTERS = "abcdefghijklmnopqrstuvwxy"
_LONGEST_DEFAULT_K = 5
_CELL = re.compile(r"\s*+([a-zA-Z]?)\s*+([0-9]{1,9})\s*+")


def _length(value: int) -> int:
    number = as_int(value)
    if number is None or not 1 <= number <= MAX_SIDE:
        raise InvalidBoardError(
            f"width, height and k must be whole numbers from 1 to {MAX_SIDE}, not {brief(value)}"
        )
    return number


@pickled_in("tttcore")
@attrs.frozen
class Shape:
    """A board of `width` by `height` cells on which `k` or more in a row wins."""

    width: int = attrs.field(default=3, converter=_length)
    height: int = attrs.field(default=3, converter=_length)
    k: int = attrs.field(default=3, converter=_length)

    def __attrs_post_init__(self) -> None:
        if self.k > max(self.width, self.height):
            raise InvalidBoardError(f"{self.k} in a row does not fit on {self.width}x{self.height}")

    @classmethod
    def parse(cls, text: str) -> "Shape":
        """Read `text` such as `5x4:4`. Without `:k`, k is the shorter side, at most 5.

        >>> Shape.parse("15x15")
        Shape(width=15, height=15, k=5)
        """
        number = r"\s*+([0-9]{1,9})\s*+"
        found = re.fullmatch(rf"{number}[xX\u00d7]{number}(?::{number})?", text)
        if not found:
            raise InvalidBoardError(
                f"{brief(text)} is not a shape: write WIDTHxHEIGHT or WIDTHxHEIGHT:K, as in 5x4:4"
            )
        width, height = int(found[1]), int(found[2])
        return cls(width, height, int(found[3]) if found[3] else default_k(width, height))

    def cell(self, text: str) -> int:
        """The cell that `text` names: a point such as `h8`, in either case, or a cell's number.

        Columns are letters from the left, i included, and rows count from 1 at the top.
        Anything else is an `IllegalMoveError`.

        >>> Shape().cell("b2"), Shape().cell(" C1 "), Shape().cell("9")
        (5, 3, 9)
        """
        check_type(text, str, "a point or a cell's number as a str, such as 'b2'")
        size = self.width * self.height
        if found := _CELL.fullmatch(text):
            letter, number = found[1].lower(), int(found[2])
            if not letter:
                return index_of(number, size) + 1
            column = ord(letter) - ord("a")
            if column < self.width and 1 <= number <= self.height:
                return (number - 1) * self.width + column + 1
        raise IllegalMoveError(
            f"{brief(text.strip())} is not a cell: write a point from a1 to {self.point(size)}, "
            f"or a number from 1 to {size}"
        )

    def point(self, cell: int) -> str:
        """The column letter and row number of `cell`.

        >>> Shape.parse("15x15").point(113)
        'h8'
        """
        row, column = divmod(index_of(cell, self.width * self.height), self.width)
        return f"{COLUMN_LETTERS[column]}{row + 1}"

    @property
    def symmetries(self) -> tuple[tuple[int, ...], ...]:
        """The distinct rotations and reflections, the identity first.

        `symmetry[cell - 1]` is where `cell` goes. A square has eight and an oblong four.

        >>> Shape().symmetries[1]
        (3, 2, 1, 6, 5, 4, 9, 8, 7)
        """
        return _symmetries(self.width, self.height)

    @property
    def lines(self) -> tuple[tuple[int, ...], ...]:
        """Every run of `k` cells that wins: rows, then columns, then diagonals."""
        return _lines(self.width, self.height, self.k)

    def __str__(self) -> str:
        return f"{self.width}x{self.height}:{self.k}"


@functools.lru_cache(maxsize=16)
def _lines(width: int, height: int, k: int) -> tuple[tuple[int, ...], ...]:
    lines = (
        tuple((row + down * step) * width + column + right * step + 1 for step in range(k))
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
        for row in range(height - down * (k - 1))
        for column in range(width)
        if 0 <= column + right * (k - 1) < width
    )
    # With k = 1 the four directions give the same lines.
    return tuple(dict.fromkeys(lines))


@functools.lru_cache(maxsize=16)
def _symmetries(width: int, height: int) -> tuple[tuple[int, ...], ...]:
    rows = in_rows(range(1, width * height + 1), width)
    columns: list[Sequence[int]] = list(zip(*rows, strict=True))
    layouts = [rows, columns] if width == height else [rows]
    symmetries = (
        tuple(cell for row in layout[::down] for cell in row[::right])
        for layout in layouts
        for down in (1, -1)
        for right in (1, -1)
    )
    # A single row or column is its own mirror image.
    return tuple(dict.fromkeys(symmetries))


def in_rows(cells: Sequence[T], width: int) -> list[Sequence[T]]:
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def default_k(width: int, height: int) -> int:
    return min(width, height, _LONGEST_DEFAULT_K)


def implied_k(width: int, height: int) -> int | None:
    """The k of a drawing that states none. Nobody would assume fewer than three."""
    return default_k(width, height) if min(width, height) >= 3 else None


def index_of(cell: int, size: int) -> int:
    """`cell - 1`, once it is known to be one of `size` cells."""
    number = as_int(cell)
    if number is None or not 1 <= number <= size:
        raise IllegalMoveError(
            f"{brief(cell)} is not a cell: cells are whole numbers from 1 to {size}"
        )
    return number - 1


def check_shape(shape: object) -> None:
    check_type(shape, Shape, "a Shape, such as Shape.parse('4x4')")


STANDARD = Shape()


as_json.register(Shape, str)

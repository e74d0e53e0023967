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
from tttcore.rules._rule import Rule

T = TypeVar("T")
MAX_SIDE = 25
COLUMN_LETTERS = "abcdefghijklmnopqrstuvwxy"
_NAMED = {"connect4": "7x6:4:gravity", "gomoku": "15x15:5", "renju": "15x15:5:renju"}
_CELL = re.compile(r"\s*+([a-zA-Z]?)\s*+([0-9]{1,9})\s*+")


def _length(value: int) -> int:
    number = as_int(value)
    if number is None or not 1 <= number <= MAX_SIDE:
        raise InvalidBoardError(
            f"width, height and k must be whole numbers from 1 to {MAX_SIDE}, not {brief(value)}"
        )
    return number


@pickled_in("tttcore")
@attrs.frozen(repr=False)
class Shape:
    """A board of `width` by `height` cells, whose game is about `k` in a row, under a `rule`.

    Unless it is given, `k` is the shorter side, up to 5, or under gravity up to 4.
    """

    width: int = attrs.field(default=3, converter=_length)
    height: int = attrs.field(default=3, converter=_length)
    k: int = attrs.field(default=None)
    rule: Rule = attrs.field(default=Rule.FREESTYLE, kw_only=True)

    def __attrs_post_init__(self) -> None:
        check_type(self.rule, Rule, "a Rule, such as Rule.MISERE")
        k = default_k(self.width, self.height, self.rule) if self.k is None else _length(self.k)
        object.__setattr__(self, "k", k)
        if self.rule is Rule.RENJU and self.k != 5:
            raise InvalidBoardError(f"renju is five in a row, not {self.k}")
        if self.k > max(self.width, self.height):
            raise InvalidBoardError(f"{self.k} in a row does not fit on {self.width}x{self.height}")

    @classmethod
    def parse(cls, text: str) -> "Shape":
        """Read `text` such as `5x4:4`, or `5x4` for the default k.

        A rule may follow, as in `3x3:misere`. `connect4`, `gomoku` and `renju` are shapes too.

        >>> Shape.parse("15x15")
        Shape(width=15, height=15, k=5)
        """
        number = r"\s*+([0-9]{1,9})\s*+"
        check_type(text, str, "a shape as a str, such as '4x4'")
        pattern = rf"{number}[xX\u00d7]{number}(?::{number})?(?::\s*+([^\W\d]++)\s*+)?"
        found = re.fullmatch(pattern, _NAMED.get(text.strip().lower(), text))
        if not found:
            raise InvalidBoardError(
                f"{brief(text)} is not a shape: write WIDTHxHEIGHT or WIDTHxHEIGHT:K, as in 5x4:4, "
                f"with any :RULE after it, or else one of {', '.join(_NAMED)}"
            )
        numbers = map(int, filter(None, found.group(1, 2, 3)))
        return cls(*numbers, rule=rule_named(found[4] or "freestyle"))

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

        `symmetry[cell - 1]` is where `cell` goes. A square has eight and an oblong four. Under
        gravity there are only the identity and the mirror.

        >>> Shape().symmetries[1]
        (3, 2, 1, 6, 5, 4, 9, 8, 7)
        """
        found = _symmetries(self.width, self.height)
        return found[: min(self.width, 2)] if self.rule is Rule.GRAVITY else found

    @property
    def lines(self) -> tuple[tuple[int, ...], ...]:
        """Every run of `k` cells: rows, then columns, then diagonals."""
        return _lines(self.width, self.height, self.k)

    def __str__(self) -> str:
        return f"{self.width}x{self.height}:{self.k}{rule_suffix(self)}"

    def __repr__(self) -> str:
        rule = "" if self.rule is Rule.FREESTYLE else f", rule={self.rule!r}"
        return f"Shape(width={self.width}, height={self.height}, k={self.k}{rule})"


def rule_suffix(shape: Shape) -> str:
    return "" if shape.rule is Rule.FREESTYLE else f":{shape.rule}"


def rule_named(name: str) -> Rule:
    try:
        return Rule(name.lower().replace("\u00e8", "e"))
    except ValueError:
        rules = ", ".join(map(str, Rule))
        raise InvalidBoardError(f"{brief(name)} is not a rule: use one of {rules}") from None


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


def default_k(width: int, height: int, rule: Rule | None) -> int:
    """The shorter side, up to the five of gomoku, or under gravity the four of Connect Four."""
    return min(width, height, 4 if rule is Rule.GRAVITY else 5)


def implied_k(width: int, height: int, rule: Rule) -> int | None:
    """The k of a drawing that states none. Nobody would assume fewer than three."""
    return default_k(width, height, rule) if min(width, height) >= 3 else None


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

"""The size of the field and the lines on it."""

import functools
import re

import attrs

from tttcore._base.errors import InvalidBoardError, brief, check_type
from tttcore._base.json_form import as_json
from tttcore._base.numbers import as_int
from tttcore._base.pickling import pickled_in

MAX_SIDE = 25
_LONGEST_DEFAULT_K = 5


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
    """A field of `width` by `height` cells on which `k` or more in a row wins."""

    width: int = attrs.field(default=3, converter=_length)
    height: int = attrs.field(default=3, converter=_length)
    k: int = attrs.field(default=3, converter=_length)

    def __attrs_post_init__(self) -> None:
        if self.k > max(self.width, self.height):
            raise InvalidBoardError(f"{self.k} in a row does not fit on {self.width}x{self.height}")

    @classmethod
    def parse(cls, text: str) -> "Shape":
        """Read `5x4:4`. Without `:k`, k is the shorter side, at most 5."""
        number = r"\s*+([0-9]{1,9})\s*+"
        found = re.fullmatch(rf"{number}[xX\u00d7]{number}(?::{number})?", text)
        if not found:
            raise InvalidBoardError(
                f"{brief(text)} is not a shape: write WIDTHxHEIGHT or WIDTHxHEIGHT:K, as in 5x4:4"
            )
        width, height = int(found[1]), int(found[2])
        k = int(found[3]) if found[3] else min(width, height, _LONGEST_DEFAULT_K)
        return cls(width, height, k)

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


def check_shape(shape: object) -> None:
    check_type(shape, Shape, "a Shape, such as Shape.parse('4x4')")


STANDARD = Shape()


as_json.register(Shape, str)

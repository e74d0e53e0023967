"""A position from a program's own list or array of cells."""

import itertools
import math
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from typing import Any, TypeVar

from tttcore._base.errors import InvalidBoardError, brief
from tttcore.rules import Mark
from tttcore.rules._grid import mask_of
from tttcore.rules._shape import MAX_SIDE, in_rows

T = TypeVar("T")
_Codes = dict[Hashable, Mark | None]
_EMPTY = (None, 0, "", " ", ".")
_USUAL = {Mark.X: (Mark.X, "x", "X", 1), Mark.O: (Mark.O, "o", "O", -1)}


def from_cells(cells: object, x: object, o: object) -> tuple[tuple[int, int], int, int]:
    """The width and height, and the masks of X and O."""
    codes, items = _codes(x, o), _items(cells)
    if any(_is_row(item) and _key(item) not in codes for item in items):
        if strays := [item for item in items if not _is_row(item)]:
            raise InvalidBoardError(f"{brief(strays[0])} stands among rows: give rows, or cells")
        rows: Sequence[Sequence[object]] = [_items(item) for item in items]
    else:
        rows = as_square(items)
    size, marks = size_of(rows), []
    for cell, value in enumerate(itertools.chain(*rows), start=1):
        if _key(value) not in codes:
            raise InvalidBoardError(
                f"cell {cell} is {brief(value)}, which is not X, O or empty: "
                "name the sides' values, as in x=1, o=2, and use None or 0 for empty"
            )
        marks.append(codes[_key(value)])
    return size, *masks(marks)


def as_square(cells: Sequence[T]) -> list[Sequence[T]]:
    side = math.isqrt(len(cells))
    if side * side != len(cells):
        raise InvalidBoardError(f"{len(cells)} cells make no square: give the position as rows")
    return in_rows(cells, side or 1)


def size_of(rows: Sequence[Sequence[object]]) -> tuple[int, int]:
    """The width and height, if the rows make a rectangle."""
    if not any(rows):
        raise InvalidBoardError("the position is empty: write one like XO./..X/...")
    width = len(rows[0])
    for number, row in enumerate(rows, start=1):
        if len(row) != width:
            raise InvalidBoardError(f"row {number} has {len(row)} cells, but row 1 has {width}")
    return width, len(rows)


def masks(marks: Sequence[Mark | None]) -> tuple[int, int]:
    x, o = (mask_of(n for n, mark in enumerate(marks, 1) if mark is side) for side in Mark)
    return x, o


def _codes(x: object, o: object) -> _Codes:
    """The mark for each value. A value given as `x` or `o` replaces that side's usual ones."""
    named = {mark: _key(code) for mark, code in ((Mark.X, x), (Mark.O, o)) if code is not None}
    if None in named.values():
        raise TypeError(f"x and o must be single values, not {brief(x)} and {brief(o)}")
    if len(set(named.values())) < len(named):
        raise InvalidBoardError(f"x and o must differ, but both are {brief(x)}")
    codes: _Codes = dict.fromkeys(map(_key, _EMPTY))
    for mark, usual in _USUAL.items():
        codes |= dict.fromkeys(map(_key, [mark] if mark in named else usual), mark)
    return codes | {key: mark for mark, key in named.items()}


def _key(value: object) -> Hashable:
    """A key that is the same for 1, 1.0 and NumPy's 1, but not True. None for a non-scalar."""
    value = _as_builtin(value)
    if isinstance(value, tuple) or not isinstance(value, Hashable):
        return None
    return isinstance(value, bool), value


def _as_builtin(value: Any) -> object:
    """Arrays, tensors, data frames and their scalars as Python's own lists and numbers."""
    if hasattr(value, "to_numpy"):
        value = value.to_numpy()
    return value.tolist() if hasattr(value, "tolist") else value


def _is_row(item: object) -> bool:
    return isinstance(item, Iterable) and not (isinstance(item, str) and len(item) < 2)


def _items(cells: object) -> list[object]:
    cells = _as_builtin(cells)
    if not isinstance(cells, Iterable) or isinstance(cells, Mapping | Set):
        raise TypeError(f"expected cells in a list or array, or rows of them, not {brief(cells)}")
    items = [_as_builtin(item) for item in itertools.islice(cells, MAX_SIDE**2 + 1)]
    if len(items) > MAX_SIDE**2:
        raise InvalidBoardError(f"a board has at most {MAX_SIDE} by {MAX_SIDE} cells")
    return items

"""A position as people type and paste it. See docs/reference/position-formats.md.

Each step removes one kind of decoration. It leaves anything doubtful for a later step to refuse:

    sheet.py         turns emoji, box drawing and colour into ASCII
    surroundings.py  removes prose and the labels of rows and columns, and notes k
    lists.py         removes Python's brackets and quotes, or else
    rows.py          removes ruled lines, frames and separators
    sides.py         finds who began, where the marks are numbers or colours
    this module      reads each cell's symbol as X, O or empty
"""

from collections.abc import Mapping, Sequence

from tttcore._base.errors import InvalidBoardError, brief
from tttcore._model.cells import masks, size_of
from tttcore._model.labels import is_lettered
from tttcore._model.paste import lists, rows, sides, surroundings
from tttcore._model.paste.sheet import BLACK, DARK, WHITE, Sheet, refuse_strays, undecorated
from tttcore.rules import Mark, Rule, Shape
from tttcore.rules._shape import implied_k

_Meanings = Mapping[str, Mark | None]
_BLANK: _Meanings = dict.fromkeys(["", " ", ".", "-", "_"])
_LETTERS: _Meanings = {**_BLANK, "X": Mark.X, "O": Mark.O, "B": None, DARK: None}
_STONES: _Meanings = {**_BLANK, "B": Mark.X, "W": Mark.O, BLACK: Mark.X, WHITE: Mark.O}
_SIGNS: _Meanings = {
    **dict.fromkeys(["0", "0.0", "-0.0"]),
    **dict.fromkeys(["1", "+1", "1.0"], Mark.X),
    **dict.fromkeys(["-1", "-1.0"], Mark.O),
}


def read(text: str, expected: Shape | None, rule: Rule) -> tuple[Shape, int, int]:
    """The shape and the masks of X and O. `expected` supplies what the text does not state."""
    sheet, cells = take_apart(text, expected, rule)
    shape = _shape(sheet, *size_of(cells), expected, rule)
    x, o = masks(_marks(cells, sheet, shape))
    if sheet.movers == {Mark.O} and x.bit_count() == o.bit_count():
        raise InvalidBoardError(
            "the text says O is to move, but X starts; if O started this game, swap every X and O"
        )
    return shape, x, o


def take_apart(
    text: str, expected: Shape | None, rule: Rule
) -> tuple[Sheet, Sequence[Sequence[str]]]:
    """What the text says besides its cells, and the symbols of those, in rows."""
    sheet = Sheet(undecorated(text).splitlines(), expected.width if expected else None)
    if rule is Rule.GRAVITY:
        sides.take_colours(sheet)
    surroundings.take_k(sheet)
    surroundings.take_analysis(sheet)
    surroundings.take_prose(sheet)
    surroundings.take_turn_line(sheet)
    if expected and (expected.width, expected.height) != (3, 3):
        sheet.any_size = True
    if (cells := lists.cells(sheet, expected)) is None:
        surroundings.take_labels(sheet)
        refuse_strays(sheet.lines)
        cells = rows.cells(sheet)
    return sheet, cells


def _shape(sheet: Sheet, width: int, height: int, expected: Shape | None, rule: Rule) -> Shape:
    if sheet.columns not in (None, width):
        raise InvalidBoardError(
            f"{sheet.columns} columns are labelled, but the rows have {width} cells"
        )
    if len(sheet.row_names) not in (0, height):
        raise InvalidBoardError(
            f"{len(sheet.row_names)} rows are labelled, but {height} have cells"
        )
    if len(sheet.ks) > 1:
        raise InvalidBoardError(f"the text gives k as both {min(sheet.ks)} and {max(sheet.ks)}")
    if sheet.ks:
        return Shape(width, height, min(sheet.ks), rule=rule)
    if expected:
        is_one_run = (width, height) == (expected.width * expected.height, 1)
        if is_one_run or (width, height) == (expected.width, expected.height):
            return Shape(expected.width, expected.height, expected.k, rule=rule)
        raise InvalidBoardError(f"the position is {width}x{height}, but the shape is {expected}")
    if width == height == 3:
        return Shape(rule=rule)
    if (k := implied_k(width, height, rule)) and (sheet.is_drawing or rule is Rule.RENJU):
        if others := sheet.mentioned - {k}:
            raise InvalidBoardError(
                f"the text speaks of {max(others)} in a row, but {k} is usual on this board: "
                "end it with :k to say how many in a row win"
            )
        return Shape(width, height, k, rule=rule)
    if height == 1 and not sheet.is_drawing:
        raise InvalidBoardError(
            f"a position in one run has 9 cells, not {width}; "
            "a larger one has / between rows and ends in :k"
        )
    raise InvalidBoardError(
        f"this board is {width}x{height}, not 3x3: end it with :k to say how many in a row win"
    )


def _marks(rows: Sequence[Sequence[str]], sheet: Sheet, shape: Shape) -> list[Mark | None]:
    cells = [cell.upper() for row in rows for cell in row]
    stones = ["" if cell in _BLANK else cell for cell in cells]
    if shape.rule is Rule.GRAVITY and (marks := sides.by_who_began(stones, sheet, shape)):
        return marks
    if is_lettered(shape) and (marks := sides.by_order_of_play(stones)):
        return marks
    meanings = _meanings(cells, sheet.has_stones)
    numbers = _numbering(cells, len(rows[0]))
    for cell, (symbol, number) in enumerate(zip(cells, numbers, strict=True), start=1):
        if symbol not in meanings and (symbol != number or meanings is _STONES):
            row, column = divmod(cell - 1, len(rows[0]))
            raise InvalidBoardError(_unreadable_cell_message(cell, rows[row][column], set(cells)))
    return [meanings.get(symbol) for symbol in cells]


def _meanings(cells: list[str], has_stones: bool) -> _Meanings:
    used = set(cells)
    if used <= _SIGNS.keys() and used != {"1"}:
        return _SIGNS
    if used & {"X", "O"}:
        return {**_LETTERS, **_circle_beside_letters(cells)}
    if has_stones or used & {"W", BLACK, WHITE}:
        return _STONES
    doubtful = used - _BLANK.keys()
    if doubtful and doubtful != used and doubtful <= {"B", DARK, "1", "2"}:
        raise InvalidBoardError(
            f"{brief(min(doubtful).lower())} could be a mark or an empty cell here: "
            "write X and O for the marks, and . for empty"
        )
    return _LETTERS


def _circle_beside_letters(cells: list[str]) -> _Meanings:
    """A circle stands for whichever of O and empty has no other symbol."""
    others = set(cells) - {"X", "O"}
    if others in ({BLACK}, {WHITE}) and ("O" in cells or cells.count("X") == 1):
        return dict.fromkeys(others)
    return {} if "O" in cells else {WHITE: Mark.O}


def _numbering(cells: list[str], width: int) -> list[str]:
    """The number that each free cell may show: from 1, from 0, or as on a keypad."""
    size = len(cells)
    from_bottom = [size - width * (i // width + 1) + i % width + 1 for i in range(size)]
    free = {index: cell for index, cell in enumerate(cells) if cell not in ("X", "O")}
    for numbers in range(size), from_bottom:
        if len(free) > 1 and all(cell == str(numbers[index]) for index, cell in free.items()):
            return list(map(str, numbers))
    return [str(number) for number in range(1, size + 1)]


def _unreadable_cell_message(cell: int, symbol: str, used: set[str]) -> str:
    if "2" in used and used <= {"0", "1", "2"}:
        return (
            "1 and 2 could be either side: write X and O, or 1 and -1, "
            "or in Python use Board.from_cells(cells, x=1, o=2)"
        )
    if symbol == "0":
        return f"cell {cell} is a zero, which could mean O or empty: write O or ."
    return f"cell {cell} is {brief(symbol)}: write X, O, or . or {cell} for empty"

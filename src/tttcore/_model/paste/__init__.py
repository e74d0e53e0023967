"""A position as people type and paste it. See docs/reference/position-formats.md.

Each step takes one kind of decoration away, and what it cannot be sure of it leaves for a later
step to refuse:

    characters     emoji, box drawing and colour become plain ASCII
    surroundings   the words above and below the board go, and k is noted
    lists          Python's brackets and quotes go, or else:
      edges        the labels of rows and columns go
      rows         rules and separators go, and frames, which `frames` tells apart
    symbols        each cell's symbol becomes X, O or empty
"""

from tttcore._base.errors import InvalidBoardError
from tttcore._model.cells import masks, size_of
from tttcore._model.paste import characters, edges, lists, rows, surroundings, symbols
from tttcore._model.paste.sheet import Sheet
from tttcore.rules import Mark, Shape
from tttcore.rules._shape import implied_k


def read(text: str, expected: Shape | None) -> tuple[Shape, int, int]:
    """The shape, and the cells of X and of O as masks. `expected` fills in what is not said."""
    sheet = Sheet(characters.undecorated(text).splitlines(), expected.width if expected else None)
    surroundings.take_k(sheet)
    surroundings.take_analysis(sheet)
    surroundings.take_prose(sheet)
    surroundings.take_turn_line(sheet)
    if expected and (expected.width, expected.height) != (3, 3):
        sheet.any_size = True
    if (cells := lists.cells(sheet, expected)) is None:
        edges.take_labels(sheet)
        characters.refuse_strays(sheet.lines)
        cells = rows.cells(sheet)
    shape = _shape(sheet, *size_of(cells), expected)
    x, o = masks(symbols.marks(cells, has_stones=sheet.has_stones))
    if sheet.movers == {Mark.O} and x.bit_count() == o.bit_count():
        raise InvalidBoardError(
            "the text says O is to move, but X starts; if O started this game, swap every X and O"
        )
    return shape, x, o


def _shape(sheet: Sheet, width: int, height: int, expected: Shape | None) -> Shape:
    if sheet.columns not in (None, width):
        raise InvalidBoardError(
            f"{sheet.columns} columns are labelled, but the rows have {width} cells"
        )
    if sheet.rows not in (None, height):
        raise InvalidBoardError(f"{sheet.rows} rows are labelled, but {height} have cells")
    if len(sheet.ks) > 1:
        raise InvalidBoardError(f"the text gives k as both {min(sheet.ks)} and {max(sheet.ks)}")
    if sheet.ks:
        return Shape(width, height, min(sheet.ks))
    if expected:
        if (width, height) in (
            (expected.width, expected.height),
            (expected.width * expected.height, 1),
        ):
            return expected
        raise InvalidBoardError(f"the position is {width}x{height}, but the shape is {expected}")
    if width == height == 3:
        return Shape()
    if (k := implied_k(width, height)) and sheet.is_drawing:
        if others := sheet.mentioned - {k}:
            raise InvalidBoardError(
                f"the text speaks of {max(others)} in a row, but {k} is usual on this board: "
                "end it with :k to say how many in a row win"
            )
        return Shape(width, height, k)
    if height == 1 and not sheet.is_drawing:
        raise InvalidBoardError(
            f"a position in one run has 9 cells, not {width}; "
            "a larger one has / between rows and ends in :k"
        )
    raise InvalidBoardError(
        f"this board is {width}x{height}, not 3x3: end it with :k to say how many in a row win"
    )

"""What the symbols in the cells mean. One may mean several things, so all are weighed together."""

from collections.abc import Mapping, Sequence

from tttcore._base.errors import InvalidBoardError, brief
from tttcore._model.paste.characters import BLACK, DARK, WHITE
from tttcore.rules import Mark

_Meanings = Mapping[str, Mark | None]
_BLANK: _Meanings = dict.fromkeys(["", " ", ".", "-", "_"])
_LETTERS: _Meanings = {**_BLANK, "X": Mark.X, "O": Mark.O, "B": None, DARK: None}
_STONES: _Meanings = {**_BLANK, "B": Mark.X, "W": Mark.O, BLACK: Mark.X, WHITE: Mark.O}
_SIGNS: _Meanings = {
    **dict.fromkeys(["0", "0.0", "-0.0"]),
    **dict.fromkeys(["1", "+1", "1.0"], Mark.X),
    **dict.fromkeys(["-1", "-1.0"], Mark.O),
}


def marks(rows: Sequence[Sequence[str]], *, has_stones: bool) -> list[Mark | None]:
    cells = [cell.upper() for row in rows for cell in row]
    meanings = _meanings(cells, has_stones)
    numbers = _numbering(cells, len(rows[0]))
    for cell, (symbol, number) in enumerate(zip(cells, numbers, strict=True), start=1):
        if symbol not in meanings and (symbol != number or meanings is _STONES):
            row, column = divmod(cell - 1, len(rows[0]))
            raise InvalidBoardError(_complaint(cell, rows[row][column], set(cells)))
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


def _complaint(cell: int, symbol: str, used: set[str]) -> str:
    if "2" in used and used <= {"0", "1", "2"}:
        return (
            "1 and 2 could be either side: write X and O, or 1 and -1, "
            "or in Python use Board.from_cells(cells, x=1, o=2)"
        )
    if symbol == "0":
        return f"cell {cell} is a zero, which could mean O or empty: write O or ."
    return f"cell {cell} is {brief(symbol)}: write X, O, or . or {cell} for empty"

"""Positions as text and as base-3 numbers. Reachability is the referee's business."""

import re

from tttcore._base.errors import InvalidBoardError, brief, check_type
from tttcore._base.numbers import as_int
from tttcore.rules._grid import Grid
from tttcore.rules._shape import STANDARD, Shape

MAX_TEXT = 64 * 1024
_EMPTY = frozenset(".-_B")
_TIMESTAMP = r"[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9:]{8}\.[0-9]{3}.*"


def to_text(grid: Grid, x: int, o: int) -> str:
    cells = "".join("X" if x >> i & 1 else "O" if o >> i & 1 else "." for i in range(grid.size))
    width = grid.shape.width
    rows = "/".join(cells[start : start + width] for start in range(0, grid.size, width))
    return rows if grid.is_standard else f"{rows}:{grid.shape.k}"


def to_base3(grid: Grid, x: int, o: int) -> int:
    def places(mask: int) -> int:
        # Reversed, the binary digits start at cell 1; read in base 3 they are the place values.
        return int(f"{mask:0{grid.size}b}"[::-1], 3)

    return 2 * places(x) + places(o)


def from_base3(grid: Grid, number: int) -> tuple[int, int]:
    rest = as_int(number)
    if rest is None or not 0 <= rest < 3**grid.size:
        raise InvalidBoardError(
            f"a {grid.shape} position is a whole number from 0 to 3**{grid.size} - 1, "
            f"not {brief(number)}"
        )
    masks = [0, 0, 0]
    for index in reversed(range(grid.size)):
        rest, digit = divmod(rest, 3)
        masks[digit] |= 1 << index
    return masks[2], masks[1]


def from_text(text: str) -> tuple[Shape, int, int]:
    """Read a position as people write it. docs/library.md lists the forms."""
    check_type(text, str, "a position as a str")
    if len(text) > MAX_TEXT or len(text.encode(errors="replace")) > MAX_TEXT:
        raise InvalidBoardError(f"the text of a position may be at most {MAX_TEXT // 1024} KiB")
    # A board pasted from the console may bring the timestamp above it.
    body, k = _split_off_k(re.sub(_TIMESTAMP, "", text.removeprefix("\ufeff"), count=1))
    # Before counting cells, or a stray quote would be reported as a board of the wrong size.
    if stray := re.search(r"[^XOBxob0-9._\-/|,;+=\s]", body):
        raise InvalidBoardError(f"{brief(stray[0])} is not a cell: write X, O, or . for empty")
    lines = [row for line in body.replace(";", ",").splitlines() for row in line.split("/")]
    rows = (_three_by_three(lines) if k is None else None) or _rows(lines, k)
    shape = _shape_of(rows, k)

    x = o = 0
    for index, cell in enumerate(cell for row in rows for cell in row):
        symbol = cell.strip().upper()
        if symbol == "X":
            x |= 1 << index
        elif symbol == "O":
            o |= 1 << index
        elif symbol == "0":
            raise InvalidBoardError(
                f"cell {index + 1} is a zero, which could mean O or empty: write O or ."
            )
        elif symbol and symbol not in _EMPTY and symbol != str(index + 1):
            raise InvalidBoardError(
                f"cell {index + 1} is {brief(cell)}: write X, O, or . or {index + 1} for empty"
            )
    return shape, x, o


def _split_off_k(text: str) -> tuple[str, int | None]:
    body, colon, k = text.partition(":")
    if not colon:
        return body, None
    if not re.fullmatch("[0-9]{1,9}", k.strip()):
        raise InvalidBoardError(f"after ':' comes k, the length of a line, not {brief(k.strip())}")
    return body, int(k)


def _three_by_three(lines: list[str]) -> list[list[str]] | None:
    """Three rows of three characters: the one form in which a bare space is a cell."""
    rows = [line for line in lines if line.strip()]
    if len(rows) < 3:
        rows = [line for line in lines if line.strip() or line == "   "]
    if len(rows) == 3 and all(len(row) == 3 and not {"|", ","} & set(row) for row in rows):
        return [list(row) for row in rows]
    return None


def _rows(lines: list[str], k: int | None) -> list[list[str]]:
    boxed = any("|" in line for line in lines)
    rows = [_cells(line, k) for line in lines if line.strip() and not _is_rule(line, boxed)]
    if boxed and all(len(row) > 2 and not row[0] and not row[-1] for row in rows):
        # Bars at both ends are a frame, unless the blanks outside them are the empty cells.
        inner = [row[1:-1] for row in rows]
        shows_empties = any(cell.upper() not in ("", "X", "O") for row in inner for cell in row)
        if len(inner[0]) == 3 if k is None else shows_empties:
            rows = inner
    if k is None and len(rows) == 1 and len(rows[0]) == 9:
        return [rows[0][:3], rows[0][3:6], rows[0][6:]]
    return rows


def _is_rule(line: str, boxed: bool) -> bool:
    """Whether the line is drawn between rows. A plain `---` is three empty cells."""
    return set(line.strip()) <= set("-+=| ") and ("+" in line or (boxed and "--" in line))


def _cells(line: str, k: int | None) -> list[str]:
    fields = re.split("[|,]", line) if "|" in line or "," in line else line.split()
    cells: list[str] = []
    for field in map(str.strip, fields):
        # Only a larger board has numbers of several digits, and only between separators.
        is_number = k is not None and len(fields) > 1 and field.isdigit()
        cells += [field] if is_number or not field else field.replace(" ", "")
    return cells


def _shape_of(rows: list[list[str]], k: int | None) -> Shape:
    if not rows:
        raise InvalidBoardError("the position is empty: write one like XO./..X/...")
    width, height = len(rows[0]), len(rows)
    for number, row in enumerate(rows, start=1):
        if len(row) != width:
            raise InvalidBoardError(f"row {number} has {len(row)} cells, but row 1 has {width}")
    if k is not None:
        return Shape(width, height, k)
    if height == 1:
        raise InvalidBoardError(
            f"a position in one run has 9 cells, not {width}; "
            "a larger one has / between rows and ends in :k"
        )
    if (width, height) != (3, 3):
        raise InvalidBoardError(
            f"this board is {width}x{height}, not 3x3: end it with :k to say how many in a row win"
        )
    return STANDARD

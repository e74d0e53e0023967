"""Lists, tuples and arrays as Python, NumPy, PyTorch and JSON print them."""

import re
from collections.abc import Sequence

from tttcore._base.errors import InvalidBoardError
from tttcore._model.cells import as_square
from tttcore._model.paste.sheet import Sheet
from tttcore.rules import Shape
from tttcore.rules._shape import in_rows

_OPENING = re.compile(r"\s*+(?:\w++\s*+=\s*+)?(?:[\w.]*?(?:array|tensor|matrix)\()?(?=[\[(])")
_CLOSING = re.compile(r",\s*+(?:dtype|device)=[^()]*+(?=\))")
_BRACKETED_CELL = re.compile(r"\[ ?([^\[\]]) ?\]|\( ?([XOxo]) ?\)")
_SPELLINGS = (
    (re.compile(r"\b(?:np|numpy)\.\w++\(([^()]*+)\)"), r"\1"),
    (re.compile(r"\bMark\.([XO])\b"), r"\1"),
    (re.compile(r"\b(?:None|null)\b"), "''"),
    (re.compile(r"(?<=[0-9])\.0*+(?:e\+00)?(?![0-9e])"), ""),
    (re.compile(r"-(?=0\b)"), ""),
)
_ROW = re.compile(r"[\[(]([^\[\]()]*+)[\])]")
_ITEM = re.compile(r"'([^']*+)'|\"([^\"]*+)\"|([^\s,]++)|(?<=,)\s*+(,)")
PART_OF_LIST = re.compile(
    r"\[\s*+\[|(?:array|tensor|matrix)\(|dtype=|device="
    r"|\b(?:None|null|Mark\.[XO]|(?:np|numpy)\.\w++\([^()]*+\))\s*+[,\])]"
)


def cells(sheet: Sheet, expected: Shape | None) -> Sequence[Sequence[str]] | None:
    """The rows of a printed list. For other text, None, and `[X]` becomes `X` in `sheet`."""
    text = "\n".join(sheet.lines)
    if not re.search(r"[\[(]\s*+[\[(]", text):
        text = _BRACKETED_CELL.sub(lambda cell: f" {(cell[1] or cell[2]).strip() or '.'} ", text)
    if not (opening := _OPENING.match(text)):
        sheet.lines = text.split("\n")
        return None
    text = text[opening.end() :].rstrip()
    if opening[0].endswith("("):
        text = _CLOSING.sub("", text).removesuffix(")")
    for spelling, replacement in _SPELLINGS:
        text = spelling.sub(replacement, text)
    # One level of brackets may be left: that around the rows.
    if not re.fullmatch(r"R++|\[R++\]|\(R++\)", re.sub(r"[\s,]", "", _ROW.sub("R", text))):
        raise InvalidBoardError("a list must hold cells, or rows of cells, and close its brackets")
    rows = [_items(row) for inner in _ROW.findall(text) for row in inner.split(";")]
    sheet.is_drawing = True
    is_flat = len(rows) == 1 and _ROW.fullmatch(text)
    return _with_zeros(_unfolded(rows[0], expected) if is_flat else rows)


def _items(row: str) -> list[str]:
    return ["".join(groups[:3]) for groups in _ITEM.findall(row)]


def _unfolded(items: list[str], expected: Shape | None) -> Sequence[Sequence[str]]:
    """A list that is not nested holds rows such as `'XO.'`, or else all the cells."""
    if all(re.fullmatch(r"[^0-9]{2,}", item) for item in items):
        return items
    if expected and len(items) == expected.width * expected.height:
        return in_rows(items, expected.width)
    return as_square(items)


def _with_zeros(rows: Sequence[Sequence[str]]) -> Sequence[Sequence[str]]:
    """Write empty cells as 0 if the list has 1 or -1, so that 1 is read as X, not as cell 1."""
    if any(cell in ("1", "-1") for row in rows for cell in row):
        return [[cell.strip() or "0" for cell in row] for row in rows]
    return rows

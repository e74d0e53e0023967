"""Splitting a board's lines into cells, without its frame, separators and ruled lines (rules)."""

import itertools
import re

from tttcore._base.errors import InvalidBoardError
from tttcore._model.paste.sheet import BLACK, WHITE, Sheet
from tttcore.rules._shape import MAX_SIDE

Rows = list[list[str]]
_NUMBER = re.compile(r"[-+]1|-?[01]\.0+")
_SHORT_RULE = re.compile(r"\|(?: ?- ?\|)++")
_EMPTY_BOX = re.compile(r"\|\s*+[._]?\s*+\|")
_FLOOR = re.compile(r"(_++)[XOxo]\1|___++")
_DOUBLE_BAR = re.compile(r"\|\|| \| \| ")
_GRID_LINE = re.compile(rf"(?:[+XOxo{BLACK}{WHITE}]-++){{2,}}+[+XOxo{BLACK}{WHITE}]")
_FRAMED = re.compile(r"\s*+\|([XOxo \t]++)\|\s*+")


def cells(sheet: Sheet) -> Rows:
    lines = [row for line in sheet.lines for row in line.replace(";", ",").split("/")]
    lines = _tabs_as_commas(lines)
    if rows := _stones_on_crossings(lines):
        sheet.is_drawing = True
        return rows
    if not sheet.any_size and not sheet.is_drawing and (rows := _three_by_three(lines)):
        return rows
    lines = _floors_as_rules([line for line in lines if line.strip()], sheet.any_size)
    lines = _crossings_as_dots(lines)
    rules = _rules(lines)
    bands = [list(band) for rule, band in itertools.groupby(lines, rules.__contains__) if not rule]
    bands = _flattened(bands)
    is_boxed = any("|" in line for line in lines)
    lines = [line for band in bands for line in band]
    width = _columns_between(rules)
    if not width and (rows := _cells_by_position(lines)):
        return rows
    is_ruled = is_boxed and len(lines) == len(bands) > 1
    rows = [_split(line, sheet.any_size or sheet.is_drawing or is_ruled) for line in lines]
    if is_boxed:
        rows = _without_frame(rows, sheet, width, _has_closed_frame(lines, rules))
    elif sheet.columns:  # a spreadsheet may add blank ones
        rows = [row if any(row[sheet.columns :]) else row[: sheet.columns] for row in rows]
    if len(bands) == 2 and len(bands[0]) == 1 < len(bands[1]) and not sheet.columns:
        rows = _without_blank_heading(rows, sheet.any_size)
    # Bars and blanks alone do not prove the size, since a spare bar looks like an empty cell.
    if is_ruled and all(map(all, rows)):
        sheet.is_drawing |= width in (None, len(rows[0]))
    elif is_ruled and not _has_symbol_for_empty(rows):
        sheet.is_drawing |= width == len(rows[0])
    if not sheet.any_size and not sheet.is_drawing:
        rows = _as_standard(rows)
    if min(len(sheet.lines), len(rows)) > 2 and len(rows[0]) not in (sheet.columns, sheet.width):
        is_open = is_boxed and len(rows[0]) != width and rows[0] == _split(lines[0], True)
        _refuse_spare_bars(rows, lines, is_open)
    return rows


def _tabs_as_commas(lines: list[str]) -> list[str]:
    """Cells copied from a spreadsheet, where nothing at all stands for empty."""
    rows = [line.split("\t") for line in lines if "\t" in line or line.strip()]
    patterns = {tuple(map(bool, row)) for row in rows}  # all alike if the tabs only indent
    is_table = len({len(row) for row in rows}) == 1 and len(patterns) > 1
    if is_table and all(cell.upper() in ("", "X", "O") for row in rows for cell in row):
        return [",".join(row) for row in rows]
    return lines


def _stones_on_crossings(lines: list[str]) -> Rows | None:
    """A grid of lines such as `+-+-X-+`, in which each crossing is a point."""
    rows = [line.strip() for line in lines if line.strip()]
    if len(rows) > 2 and "+" in "".join(rows) and all(map(_GRID_LINE.fullmatch, rows)):
        return [re.split("-+", row.replace("+", ".")) for row in rows]
    return None


def _three_by_three(lines: list[str]) -> Rows | None:
    """Three rows of three characters: the one form in which a bare space is a cell."""
    rows = [line for line in lines if line.strip()]
    if len(rows) < 3:
        rows = [line for line in lines if line.strip() or line == "   "]
    if len(rows) == 3 and all(len(row) == 3 and not {"|", ","} & set(row) for row in rows):
        return [[cell.strip() for cell in row] for row in rows]
    return None


def _crossings_as_dots(lines: list[str]) -> list[str]:
    """Where nothing else is drawn, `+` is a free point of a gomoku board, and no rule."""
    if re.search(r"[-=|._0-9]", "".join(lines)):
        return lines
    return [line.replace("+", ".") for line in lines]


def _floors_as_rules(lines: list[str], any_size: bool) -> list[str]:
    """Split `_X_|___|___`, where underscores draw the bottom of the boxes, into row and rule."""
    boxed = {line: line.strip().strip("|").split("|") for line in lines if "|" in line}
    floors = {line for line, fields in boxed.items() if all(map(_FLOOR.fullmatch, fields))}
    others = [field for line in boxed.keys() - floors for field in boxed[line]]
    # Otherwise each underscore is an empty cell.
    if not floors or len(lines) < 3 or any(len(field.strip()) > 1 for field in others):
        return lines
    if any_size and not others:
        return lines
    return [
        part
        for line in lines
        for part in ([line.replace("_", " "), "--"] if line in floors else [line])
        if part.strip("_ ")
    ]


def _rules(lines: list[str]) -> set[str]:
    """The lines that are drawn between or around rows. A plain `---` is three empty cells."""
    is_boxed = any("|" in line for line in lines)
    markless = {line for line in lines if set(line.strip()) <= set("-+=| ")}
    rules = {line for line in markless if "+" in line or (is_boxed and re.search("--|==", line))}
    # Beside `|-X-|`, the line `|---|` is an empty row.
    rules -= {re.sub("[XOxo]", "-", line) for line in set(lines) - markless if "-" in line}
    if len(lines) == 1:
        return {line for line in rules if "+" in line}
    # Markdown's shortest rule, unless a dash is how this table writes an empty cell.
    if lines and _SHORT_RULE.fullmatch(lines[1].strip()):
        others = [lines[0], *lines[2:]]
        if "-" not in "".join(others) and any(map(_EMPTY_BOX.search, others)):
            rules.add(lines[1])
    for between, rest in (lines[1::2], lines[::2]), (lines[::2], lines[1::2]):
        if not is_boxed and len(lines) > 2 and _are_dashes_between(between, rest):
            return rules | set(between)
    return rules


def _are_dashes_between(between: list[str], rest: list[str]) -> bool:
    dashes = between[0].strip()
    is_alike = re.fullmatch("--+|==+", dashes) and all(line.strip() == dashes for line in between)
    if not is_alike or set("-+") & set("".join(rest)):
        return False
    fits_a_row = any(len(_split(line, True)) == len(dashes) for line in rest)
    if fits_a_row and len(rest) > 2:
        raise InvalidBoardError("the lines between rows could be empty rows: write only the cells")
    return not fits_a_row


def _flattened(bands: list[list[str]]) -> list[list[str]]:
    """In a tall drawing, the lines between two rules are one row, padded with blank ones."""
    filled = [[line for line in band if line.strip("| ")] for band in bands]
    is_tall = len(bands) > 1 and all(len(band) > 1 for band in bands[:-1])
    if is_tall and all(len(band) <= 1 for band in filled):
        return [marked or band[:1] for marked, band in zip(filled, bands, strict=True)]
    return bands


def _split(line: str, has_long_numbers: bool) -> list[str]:
    fields = re.split("[|,]", line) if "|" in line or "," in line else line.split()
    is_split = len(fields) > 1 + line.strip().startswith("|") + line.strip().endswith("|")
    cells: list[str] = []
    for field in map(str.strip, fields):
        # Only a larger board has numbers of several digits, and only between separators.
        is_number = (has_long_numbers and field.isdigit()) or _NUMBER.fullmatch(field)
        cells += [field] if not field or (is_number and is_split) else "".join(field.split())
    return cells


def _columns_between(rules: set[str]) -> int | None:
    """The width, if the crossings in the rules show it."""
    crossed = (rule for rule in rules if re.search("[-=] ?[+|] ?[-=]", rule))
    pieces = [re.findall("[-=]+", rule) for rule in crossed]
    # A short piece after the last crossing underlines a spare separator, and is no column.
    widths = {len(dashes) - (2 * len(dashes[-1]) < len(dashes[-2])) for dashes in pieces}
    return widths.pop() if len(widths) == 1 else None


def _without_blank_heading(rows: Rows, any_size: bool) -> Rows:
    """Drop the blank first row that people add because a Markdown table needs a heading."""
    heading, *body = rows
    is_extra = _has_symbol_for_empty(body) or (not any_size and len(body) == len(heading))
    return body if not any(heading) and is_extra and (any_size or len(body) > 2) else rows


def _as_standard(rows: Rows) -> Rows:
    """Nine cells in a run, or a 3x3 board that a spreadsheet has padded with blanks."""
    if len(rows) == 1 and len(rows[0]) == 9:
        return [rows[0][:3], rows[0][3:6], rows[0][6:]]
    filled = [cells for row in rows if (cells := list(filter(None, row)))]
    if [len(row) for row in filled] == [3, 3, 3] and _has_symbol_for_empty(filled):
        patterns = {tuple(map(bool, row)) for row in rows if any(row)}
        return filled if len(patterns) == 1 else rows
    return rows


def _cells_by_position(lines: list[str]) -> Rows | None:
    """A square of rows such as `| X   O |`, in which a mark's place gives its column."""
    insides = [found[1] for line in lines if (found := _FRAMED.fullmatch(line))]
    side, lengths = len(lines), set(map(len, insides))
    if not 3 <= len(insides) == side <= MAX_SIDE or len(lengths) > 1:
        return None
    taken = {place for inside in insides for place, char in enumerate(inside) if char.strip()}
    for step in range(1, 5):
        margins = max(lengths) - (side - 1) * step - 1
        places = range(margins // 2, max(lengths), step)[:side]
        if margins in (0, 2) and taken <= set(places):
            return [[inside[place].strip() for place in places] for inside in insides]
    # Room for a whole row could be a frame, as well as the middle one of three boxes.
    is_roomy = max(lengths) >= side and (taken or side > 3)
    if (len(taken) > 1 or is_roomy) and any(" " in inside for inside in insides):
        raise InvalidBoardError("the columns within the frame are unclear: write . for empty")
    return None


def _has_closed_frame(lines: list[str], rules: set[str]) -> bool:
    """Whether the bars at both ends of the lines are a frame, with no cell outside them."""
    if not all(line.endswith("|") for line in lines):
        return False
    if len(lines) > 2 and all(line.count("|") == len(lines) + 1 for line in lines):
        return True
    left = min((len(rule) - len(rule.lstrip()) for rule in rules), default=0)
    return " " in "".join(map(str.strip, lines)) and all(line.find("|") <= left for line in lines)


def _without_frame(rows: Rows, sheet: Sheet, ruled_width: int | None, is_closed: bool) -> Rows:
    """Drop the blank fields outside a frame, unless they are the board's empty cells."""
    width = sheet.columns or ruled_width or sheet.width
    if not rows or any(row[0] for row in rows):
        return rows
    if all(len(row) - 1 == sheet.columns for row in rows):  # a bar only beside the labels
        return [row[1:] for row in rows]
    if not all(len(row) > 2 and not row[-1] for row in rows) or width == len(rows[0]):
        return rows
    inner = [row[1:-1] for row in rows]
    if len(inner[0]) == (width or (None if sheet.any_size else 3)):
        return inner
    # A loop that prints a bar before each cell seems to frame all but a blank last column.
    is_surely_closed = is_closed and len(inner[0]) not in (1, len(rows) - 1)
    return inner if is_surely_closed or _has_symbol_for_empty(inner) else rows


def _refuse_spare_bars(rows: Rows, lines: list[str], is_open: bool) -> None:
    """Refuse a blank column that could equally be a separator printed once too often."""
    blank = [not any(column) for column in zip(*rows, strict=False)]
    is_doubled = all(map(_DOUBLE_BAR.search, lines)) and all(blank[1::2])
    is_spare = is_doubled or (is_open and (blank[0] or blank[-1]))
    if any(blank) and len(blank) != len(rows) and (is_spare or _has_symbol_for_empty(rows)):
        raise InvalidBoardError(
            f"column {blank.index(True) + 1} could be empty cells or a spare separator: "
            "write . for empty, and unless the board is 3x3, end it with :k"
        )


def _has_symbol_for_empty(rows: Rows) -> bool:
    return any(cell.strip().upper() not in ("", "X", "O") for row in rows for cell in row)

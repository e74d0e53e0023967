"""From the lines of a board to rows of cells, without rules, frames and separators."""

import itertools
import re

from tttcore._model.paste import frames
from tttcore._model.paste.sheet import Sheet

Rows = list[list[str]]

_NUMBER = re.compile(r"[-+]1|-?[01]\.0+")
_SHORT_RULE = re.compile(r"\|(?: ?- ?\|)++")
_EMPTY_BOX = re.compile(r"\|\s*+[._]?\s*+\|")
_INNER_BAR = re.compile(r"[^\s|]\s*+\|\s*+[^\s|]")
_FLOOR = re.compile(r"(_++)[XOxo]\1|___++")


def cells(sheet: Sheet) -> Rows:
    lines = [row for line in sheet.lines for row in line.replace(";", ",").split("/")]
    lines = _tabs_as_commas(lines)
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
    if not width and (rows := frames.placed_cells(lines)):
        return rows
    is_ruled = is_boxed and len(lines) == len(bands) > 1
    has_long_numbers = sheet.any_size or (is_ruled and all(map(_INNER_BAR.search, lines)))
    rows = [_split(line, has_long_numbers) for line in lines]
    if is_boxed:
        rows = _unframed(rows, sheet, width, frames.is_flush(lines, rules))
    if sheet.columns and not is_boxed:  # a spreadsheet may add blank ones
        rows = [row if any(row[sheet.columns :]) else row[: sheet.columns] for row in rows]
    # Blanks beside dots or numbers are more likely a broken frame than cells.
    if is_ruled and (all(map(all, rows)) or not _shows_empties(rows)):
        sheet.is_drawing |= width in (None, len(rows[0]))
    if len(bands) == 2 and len(bands[0]) == 1 < len(bands[1]) and not sheet.columns:
        rows = _without_blank_heading(rows, sheet.any_size)
    return rows if sheet.any_size or sheet.is_drawing else _as_standard(rows)


def _tabs_as_commas(lines: list[str]) -> list[str]:
    """Cells copied from a spreadsheet, where nothing at all stands for empty."""
    rows = [line.split("\t") for line in lines if "\t" in line or line.strip()]
    patterns = {tuple(map(bool, row)) for row in rows}  # all alike if the tabs only indent
    is_table = len({len(row) for row in rows}) == 1 and len(patterns) > 1
    if is_table and all(cell.upper() in ("", "X", "O") for row in rows for cell in row):
        return [",".join(row) for row in rows]
    return lines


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
    plain = {line for line in lines if set(line.strip()) <= set("-+=| ")}
    rules = {line for line in plain if "+" in line or (is_boxed and re.search("--|==", line))}
    # Beside `|-X-|`, the line `|---|` is an empty row.
    rules -= {re.sub("[XOxo]", "-", line) for line in set(lines) - plain if "-" in line}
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
    return (
        bool(re.fullmatch("--+|==+", dashes))
        and all(line.strip() == dashes for line in between)
        and not any(
            set("-+") & set(line) or len(_split(line, True)) == len(dashes) for line in rest
        )
    )


def _flattened(bands: list[list[str]]) -> list[list[str]]:
    """In a tall drawing, the lines between two rules are one row, padded with blank ones."""
    filled = [[line for line in band if line.strip("| ")] for band in bands]
    is_tall = len(bands) > 1 and all(len(band) > 1 for band in bands[:-1])
    if is_tall and all(len(band) <= 1 for band in filled):
        return [marked or band[:1] for marked, band in zip(filled, bands, strict=True)]
    return bands


def _split(line: str, has_long_numbers: bool) -> list[str]:
    fields = re.split("[|,]", line) if "|" in line or "," in line else line.split()
    cells: list[str] = []
    for field in map(str.strip, fields):
        # Only a larger board has numbers of several digits, and only between separators.
        is_number = (has_long_numbers and field.isdigit()) or _NUMBER.fullmatch(field)
        cells += [field] if not field or (is_number and len(fields) > 1) else "".join(field.split())
    return cells


def _columns_between(rules: set[str]) -> int | None:
    """The width, if the crossings in the rules show it."""
    crossed = (rule for rule in rules if re.search("[-=] ?[+|] ?[-=]", rule))
    widths = {len(re.findall("[-=]+", rule)) for rule in crossed}
    return widths.pop() if len(widths) == 1 else None


def _unframed(rows: Rows, sheet: Sheet, ruled_width: int | None, is_flush: bool) -> Rows:
    """Bars at the ends are a frame, unless the blanks outside them are the empty cells."""
    if not rows or any(row[0] for row in rows):
        return rows
    if all(len(row) - 1 == sheet.columns for row in rows):  # a bar only beside the labels
        return [row[1:] for row in rows]
    if not all(len(row) > 2 and not row[-1] for row in rows):
        return rows
    inner = [row[1:-1] for row in rows]
    width = sheet.columns or ruled_width
    if _shows_empties(inner) and (sheet.any_size or len(rows[0]) != 3):
        return inner
    if width in (len(inner[0]), len(rows[0])):
        return inner if width == len(inner[0]) else rows
    if is_flush and len(inner[0]) > 1:
        return inner
    is_square = len(inner[0]) in (3, max(3, len(rows)))
    return inner if is_square and not sheet.any_size else rows


def _without_blank_heading(rows: Rows, any_size: bool) -> Rows:
    """A Markdown table must have a heading, which people leave blank."""
    heading, *body = rows
    is_extra = _shows_empties(body) or (not any_size and len(body) == len(heading))
    return body if not any(heading) and is_extra and (any_size or len(body) > 2) else rows


def _as_standard(rows: Rows) -> Rows:
    """Nine cells in a run, or a 3x3 board that a spreadsheet has padded with blanks."""
    if len(rows) == 1 and len(rows[0]) == 9:
        return [rows[0][:3], rows[0][3:6], rows[0][6:]]
    filled = [cells for row in rows if (cells := list(filter(None, row)))]
    if [len(row) for row in filled] == [3, 3, 3] and _shows_empties(filled):
        patterns = {tuple(map(bool, row)) for row in rows if any(row)}
        return filled if len(patterns) == 1 else rows
    return rows


def _shows_empties(rows: Rows) -> bool:
    return any(cell.strip().upper() not in ("", "X", "O") for row in rows for cell in row)

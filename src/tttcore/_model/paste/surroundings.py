"""What stands around a board: k, a timestamp, prompts, captions and other prose."""

import itertools
import re

from tttcore._base.errors import InvalidBoardError, brief
from tttcore._model.paste import characters, edges, lists
from tttcore._model.paste.sheet import Sheet
from tttcore.rules import Mark

_K = re.compile(r":\s*+([0-9]{1,9})\s*+\Z")
_TIMESTAMP = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9:]{8}\.[0-9]{3}.*")
_FURNITURE = re.compile(rf"\s*+(?:```|~~~|>>>|\$ |#++ [^.|]|(?:In |Out)\[|{_TIMESTAMP.pattern})")
_WORD = re.compile(r"[^\W\d_]{2,}|%")
_CELLS = re.compile(r"(?<![^\s,;])[XOxo._-]++(?![^\s,;])")
_BEGINS_AS_ROW = re.compile(r"\s*+(?:[XOxo._]{3}|[._][XOxo._])")
_CAPTION = re.compile(r"\s*+(?![XO])[A-Z]?[a-z]++[.:!?]?\s*+|.*:\s*+")
_NUMBERS = {"three": 3, "four": 4, "five": 5, "six": 6}
_IN_A_ROW = re.compile(
    rf"(?<![0-9])([0-9]{{1,2}}|{'|'.join(_NUMBERS)})[ -]in[ -]a[ -]row", re.IGNORECASE | re.ASCII
)
# A clause of its own gives the rule. `Can X get 4 in a row?` need not.
_RULE = re.compile(
    rf"(?:^|[,.(])[ \t]*+{_IN_A_ROW.pattern}(?: wins| to win)?[ \t]*+(?=[,.:)]|$)",
    _IN_A_ROW.flags | re.MULTILINE,
)
_TO_MOVE = re.compile(r"\b([XO]) to (?:move|play)", re.IGNORECASE)
_TURN = re.compile(r"\b([XO])'s turn", re.IGNORECASE)
_VALUE = re.compile(r"(?:win|draw|loss) in [0-9]+|unknown")


def take_k(sheet: Sheet) -> None:
    text = "\n".join(sheet.lines)
    if not sheet.any_size and (found := _K.search(text)):
        # In prose, `Move: 5` and `0:05` are no k.
        in_prose = _is_prose(text[: found.start()].rpartition("\n")[2])
        if not (in_prose and re.match(r"[0-9]|.:\s", text[found.start() - 1 :])):
            sheet.ks.add(int(found[1]))
            sheet.lines, sheet.any_size = text[: found.start()].split("\n"), True


def take_analysis(sheet: Sheet) -> None:
    """Of the three lines in the console's boxes of analysis, keep the one with the marks."""
    split = ([field.strip() for field in line.split("|")] for line in sheet.lines)
    boxes = {
        number: fields
        for number, fields in enumerate(split)
        if all(field in ("X", "O") or _VALUE.fullmatch(field) for field in fields)
    }
    if not any(_VALUE.search(sheet.lines[number]) for number in boxes):
        return
    first, last = min(boxes), max(boxes)
    if list(boxes) == list(range(first, last + 1, 4)):
        rows = ["|".join(_VALUE.sub(".", field) for field in fields) for fields in boxes.values()]
        sheet.lines[max(first - 1, 0) : last + 2] = rows
        sheet.is_drawing = True


def take_prose(sheet: Sheet) -> None:
    """Keep the one run of lines that is not prose."""
    sheet.lines = [_TIMESTAMP.sub("", line) or line for line in sheet.lines]
    runs = [(prose, list(lines)) for prose, lines in itertools.groupby(sheet.lines, _is_prose)]
    boards = [n for n, (prose, lines) in enumerate(runs) if not prose and "".join(lines).strip()]
    if not boards:  # so that a later step names the first stray character
        return
    if len(boards) > 1:
        raise InvalidBoardError(
            f"{brief(runs[boards[0] + 1][1][0].strip())} stands between rows: give one board"
        )
    above, below = (
        "\n".join(line for _, lines in part for line in lines)
        for part in (runs[: boards[0]], runs[boards[0] + 1 :])
    )
    sheet.lines = runs[boards[0]][1]
    # What has the outline of the row next to it is a row, however mistyped.
    neighbours = above.rpartition("\n")[2], below.partition("\n")[0]
    for line, row in zip(neighbours, (sheet.lines[0], sheet.lines[-1]), strict=True):
        is_alike = list(map(len, line.split())) == list(map(len, row.split()))
        if is_alike and not (_FURNITURE.match(line) or _CAPTION.fullmatch(line)):
            characters.refuse_strays([line])
    prose = f"{above}\n{below}"
    sheet.ks |= _lengths(_RULE, prose)
    sheet.mentioned = _lengths(_IN_A_ROW, prose)
    # Above a board, the console tells of the turn that led to it.
    movers = _TO_MOVE.findall(prose) + _TURN.findall(below)
    sheet.movers = {Mark(mover.upper()) for mover in movers}
    take_k(sheet)


def take_turn_line(sheet: Sheet) -> None:
    """OpenSpiel's gomoku starts with the side to move, B or W, above rows of `b`, `w` and `.`."""
    turn, *rows = "\n".join(sheet.lines).split() or [""]
    if (
        turn in ("B", "W")
        and len(rows) > 1
        and all(len(row) == len(rows) and set(row) <= set("bw.") for row in rows)
    ):
        sheet.lines, sheet.is_drawing, sheet.has_stones = rows, True, True


def _lengths(pattern: re.Pattern[str], prose: str) -> set[int]:
    return {_NUMBERS.get(number.lower()) or int(number) for number in pattern.findall(prose)}


def _is_prose(line: str) -> bool:
    """Whether the line is words. A row with a slip in it must not pass for that, and vanish."""
    if _FURNITURE.match(line):
        return True
    if "|" in line or lists.PART_OF_LIST.search(line) or edges.column_count(line):
        return False
    if _IN_A_ROW.search(line):
        return True
    words = [w for w in _WORD.findall(line) if w == "%" or len(re.sub("[xobw]", "", w.lower())) > 1]
    return len(words) >= max(1, len(_CELLS.findall(line))) and not _BEGINS_AS_ROW.match(line)

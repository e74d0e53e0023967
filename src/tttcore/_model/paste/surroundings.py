"""Removing what surrounds a board: k, timestamps, prompts, prose, and row and column labels."""

import itertools
import re
import string

from tttcore._base.errors import InvalidBoardError, brief
from tttcore._model.paste import lists
from tttcore._model.paste.sheet import Sheet, refuse_strays
from tttcore.rules import Mark

_K = re.compile(r":\s*+([0-9]{1,9})\s*+\Z")
_TIMESTAMP = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9:]{8}\.[0-9]{3}.*")
_MARKUP = re.compile(rf"\s*+(?:```|~~~|>>>|\$ |#++ [^.|]|(?:In |Out)\[|{_TIMESTAMP.pattern})")
_WORD = re.compile(r"[^\W\d_]{2,}|%")
_CELLS = re.compile(r"(?<![^\s,;])[XOxo._-]++(?![^\s,;])")
_BEGINS_AS_ROW = re.compile(r"\s*+(?:[XOxo._]{3}|[._][XOxo._])")
_CAPTION = re.compile(r"\s*+(?![XO])[A-Z]?[a-z]++[.:!?]?\s*+|.*:\s*+")
_NUMBERS = {"three": 3, "four": 4, "five": 5, "six": 6}
_IN_A_ROW = re.compile(
    rf"(?<![0-9])([0-9]{{1,2}}|{'|'.join(_NUMBERS)})[ -]in[ -]a[ -]row", re.IGNORECASE | re.ASCII
)
# `4 in a row` gives k only as a clause of its own, not in `Can X get 4 in a row?`.
_RULE = re.compile(
    rf"(?:^|[,.(])[ \t]*+{_IN_A_ROW.pattern}(?: wins| to win)?[ \t]*+(?=[,.:)]|$)",
    _IN_A_ROW.flags | re.MULTILINE,
)
_TO_MOVE = re.compile(r"\b([XO]) to (?:move|play)", re.IGNORECASE)
_TURN = re.compile(r"\b([XO])'s turn", re.IGNORECASE)
_VALUE = re.compile(r"(?:win|draw|loss) in [0-9]+|unknown")

_LABELS = (
    [str(number) for number in range(100)],
    [str(number) for number in range(1, 100)],
    list(string.ascii_lowercase),
    list(string.ascii_lowercase.replace("i", "")),  # as in Go
)
_HEADINGS = {"".join(count[:n]): tuple(count[:n]) for count in _LABELS for n in range(1, 27)}
_LEFT_LABEL = re.compile(r"[\s|]*+\**+([0-9]{1,2}|[a-zA-Z])\**+[:)]?")
_NO_ROW = re.compile(r"[-+=|:,;_\s]*+")
# What the console's analysis shows on a free point, and the star points of a Go board.
_FREE_POINT = re.compile(r"(?<!\S)(?:[WL#](?:[0-9]++|\+)|D|\+)(?!\S)")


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
    # A line spaced like the row next to it is a mistyped row, and must not be dropped as prose.
    neighbours = above.rpartition("\n")[2], below.partition("\n")[0]
    for line, row in zip(neighbours, (sheet.lines[0], sheet.lines[-1]), strict=True):
        is_alike = list(map(len, line.split())) == list(map(len, row.split()))
        if is_alike and not (_MARKUP.match(line) or _CAPTION.fullmatch(line)):
            refuse_strays([line])
    prose = f"{above}\n{below}"
    sheet.ks |= _lengths(_RULE, prose)
    sheet.mentioned = _lengths(_IN_A_ROW, prose)
    # Above a board, the console's `X's turn` is about the move that has just been played.
    movers = _TO_MOVE.findall(prose) + _TURN.findall(below)
    sheet.movers = {Mark(mover.upper()) for mover in movers}
    take_k(sheet)


def take_turn_line(sheet: Sheet) -> None:
    """OpenSpiel's gomoku starts with the side to move, B or W, above rows of `b`, `w` and `.`."""
    turn, *rows = "\n".join(sheet.lines).split() or [""]
    is_square_of_stones = all(len(row) == len(rows) and set(row) <= set("bw.") for row in rows)
    if turn in ("B", "W") and len(rows) > 1 and is_square_of_stones:
        sheet.lines, sheet.is_drawing, sheet.has_stones = rows, True, True


def _lengths(pattern: re.Pattern[str], prose: str) -> set[int]:
    return {_NUMBERS.get(number.lower()) or int(number) for number in pattern.findall(prose)}


def _is_prose(line: str) -> bool:
    """Whether the line is prose. A row with a typo must not count, or it would be dropped."""
    if _MARKUP.match(line):
        return True
    if "|" in line or lists.PART_OF_LIST.search(line) or _column_names(line):
        return False
    if _IN_A_ROW.search(line):
        return True
    words = [w for w in _WORD.findall(line) if w == "%" or len(re.sub("[xobw]", "", w.lower())) > 1]
    return len(words) >= max(1, len(_CELLS.findall(line))) and not _BEGINS_AS_ROW.match(line)


def _column_names(line: str) -> tuple[str, ...]:
    """The labels in the line, if it counts from 0, 1 or a."""
    return _HEADINGS.get(re.sub(r"[\s|,;*]", "", line).lower(), ())


def take_labels(sheet: Sheet) -> None:
    lines = sheet.lines
    if not (rows := [n for n, line in enumerate(lines) if not _NO_ROW.fullmatch(line)]):
        return
    headings = [n for n in dict.fromkeys((rows[0], rows[-1])) if _column_names(lines[n])]
    # The last row of `a b c / 1 2 3`, say, is no second heading.
    headings = [n for n in headings if lines[n].split() == lines[headings[0]].split()]
    unlabelled = _without_row_labels({n: lines[n] for n in rows if n not in headings})
    heading = lines[headings[0]] if headings else ""
    labels = [found[1] for row in unlabelled if (found := _LEFT_LABEL.match(lines[row]))]
    lines = [unlabelled.get(n, line) for n, line in enumerate(lines) if n not in headings]

    if unlabelled and heading:
        lines = [_FREE_POINT.sub(".", line) for line in unlabelled.values()]
    elif not _is_sure_heading(heading, lines, sheet.any_size) and (
        len(unlabelled) <= 2 or re.search("[0-9]", "".join(lines))
    ):
        return  # numbers along only one edge could be cells
    sheet.lines = lines
    sheet.column_names, sheet.row_names = _column_names(heading), tuple(map(str.lower, labels))
    sheet.is_drawing |= bool(unlabelled and heading)


def _is_sure_heading(heading: str, others: list[str], any_size: bool) -> bool:
    """Whether `heading` must be column labels, not a row of free cells showing their numbers."""
    if re.search("[aA]", heading):
        return True
    count, digits = len(_column_names(heading)), set(re.findall("[0-9]", "".join(others)))
    if count > 5:  # as under a Connect Four board, whose cells may be 0, 1 and 2
        return digits <= set("012")
    rows = [line for line in others if line.strip() and not re.search(r"\+|--|==", line)]
    is_fourth_row = not any_size and len(rows) == 3
    return is_fourth_row and count == 3 and not digits and "|" not in heading


def _without_row_labels(rows: dict[int, str]) -> dict[int, str]:
    """The rows, if they all start with labels that count up or down. Otherwise nothing."""
    found = {n: label for n, line in rows.items() if (label := _LEFT_LABEL.match(line))}
    labels = [label[1].lower() for label in found.values()]
    is_counting = any(count[: len(labels)] in (labels, labels[::-1]) for count in _LABELS)
    if len(found) < len(rows) or not is_counting:
        return {}
    rests = {n: rows[n][label.end() :].rstrip(" ") for n, label in found.items()}
    ends = {n: re.search(rf"\s{found[n][1]}$|(?<=\|){found[n][1]}$", rests[n]) for n in rests}
    if all(ends.values()) and not re.search("[0-9]", "".join(r[:-2] for r in rests.values())):
        rests = {n: rests[n][: end.start()] for n, end in ends.items() if end}
    # Drop the separator that follows a label. A bar stays, as it may be the left side of a frame.
    return {n: re.sub(r"^,?;?\t?", "", rest) for n, rest in rests.items()}

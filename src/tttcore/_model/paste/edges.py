"""The labels along a board's edges. Whichever way they count, the picture is read as it stands."""

import re
import string

from tttcore._model.paste.sheet import Sheet

_COUNTS = (
    [str(number) for number in range(100)],
    [str(number) for number in range(1, 100)],
    list(string.ascii_lowercase),
    list(string.ascii_lowercase.replace("i", "")),  # as in Go
)
_HEADINGS = {"".join(count[:n]): n for count in _COUNTS for n in range(1, 27) if n <= len(count)}
_LEFT_LABEL = re.compile(r"[\s|]*+\**+([0-9]{1,2}|[a-zA-Z])\**+[:)]?")
_NO_ROW = re.compile(r"[-+=|:,;_\s]*+")
# What the console's analysis shows on a free point, and the star points of a Go board.
_FREE_POINT = re.compile(r"(?<!\S)(?:[WL#](?:[0-9]++|\+)|D|\+)(?!\S)")


def column_count(line: str) -> int | None:
    """How many columns the line labels, if it counts from 0, 1 or a."""
    return _HEADINGS.get(re.sub(r"[\s|,;*]", "", line).lower())


def take_labels(sheet: Sheet) -> None:
    lines = list(sheet.lines)
    if not (rows := [n for n, line in enumerate(lines) if not _NO_ROW.fullmatch(line)]):
        return
    headings = [n for n in dict.fromkeys((rows[0], rows[-1])) if column_count(lines[n])]
    # The last row of `a b c / 1 2 3`, say, is no second heading.
    headings = [n for n in headings if lines[n].split() == lines[headings[0]].split()]
    unlabelled = _without_row_labels({n: lines[n] for n in rows if n not in headings})
    heading = lines[headings[0]] if headings else ""
    for number, line in unlabelled.items():
        lines[number] = line
    lines = [line for number, line in enumerate(lines) if number not in headings]

    if unlabelled and heading:
        lines = [_FREE_POINT.sub(".", line) for line in unlabelled.values()]
    elif re.search("[0-9]", "".join(lines)) and not re.search("[aA]", heading):
        return  # with one edge only, its numbers could be cells
    elif not (len(unlabelled) > 2 or _is_sure_heading(heading, lines, sheet.any_size)):
        return
    sheet.lines, sheet.columns, sheet.rows = lines, column_count(heading), len(unlabelled) or None
    sheet.is_drawing |= bool(unlabelled and heading)


def _is_sure_heading(heading: str, others: list[str], any_size: bool) -> bool:
    """Whether it cannot be a first row of free cells that show their numbers."""
    if re.search("[aA]", heading):
        return True
    rows = [line for line in others if line.strip() and not re.search(r"\+|--|==", line)]
    is_fourth_row = not any_size and len(rows) == 3
    return is_fourth_row and column_count(heading) == 3 and "|" not in heading


def _without_row_labels(rows: dict[int, str]) -> dict[int, str]:
    """The rows, if they all start with labels that count up or down. Otherwise nothing."""
    found = {n: label for n, line in rows.items() if (label := _LEFT_LABEL.match(line))}
    labels = [label[1].lower() for label in found.values()]
    if len(found) < len(rows) or not any(
        count[: len(labels)] in (labels, labels[::-1]) for count in _COUNTS
    ):
        return {}
    rests = {n: rows[n][label.end() :].rstrip(" ") for n, label in found.items()}
    ends = {n: re.search(rf"\s{found[n][1]}$|(?<=\|){found[n][1]}$", rests[n]) for n in rests}
    if all(ends.values()) and not re.search("[0-9]", "".join(r[:-2] for r in rests.values())):
        rests = {n: rests[n][: end.start()] for n, end in ends.items() if end}
    return {n: _after_label(rest) for n, rest in rests.items()}


def _after_label(rest: str) -> str:
    """Without the separator that follows a label, unless it is the left side of a frame."""
    return rest.removeprefix(",").removeprefix(";").removeprefix("\t")

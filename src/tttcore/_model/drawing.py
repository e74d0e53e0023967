"""Moves, results and boards as people read them. `Board.parse` reads every drawing back."""

from collections.abc import Callable, Collection, Sequence

from tttcore.rules import Mark, Outcome, Rule, Shape
from tttcore.rules._shape import implied_k, in_rows

FORBIDDEN = "+"
_LONGEST_NUMBERED_SIDE = 5


def result_for(mark: Mark, outcome: Outcome) -> str:
    """`win`, `draw` or `loss`, as that side sees it."""
    return "draw" if outcome.winner is None else "win" if outcome.winner is mark else "loss"


def is_lettered(shape: Shape) -> bool:
    """Whether cells are shown as points: there are too many for numbers, or it is renju."""
    return max(shape.width, shape.height) > _LONGEST_NUMBERED_SIDE or shape.rule is Rule.RENJU


def moves_are_columns(shape: Shape) -> bool:
    return shape.rule is Rule.GRAVITY


def rule_note(shape: Shape) -> str:
    """What follows `3 in a row` in a caption or heading, as `Board.parse` reads it."""
    return "" if shape.rule is Rule.FREESTYLE else f", rule: {shape.rule}"


def cell_name(shape: Shape, cell: int) -> str:
    """The move as its board's drawing names it: `5`, `h8`, or under gravity its column."""
    if moves_are_columns(shape):
        return str((cell - 1) % shape.width + 1)
    return shape.point(cell) if is_lettered(shape) else str(cell)


def place_name(shape: Shape, cell: int) -> str:
    """The move as a page's board is labelled, whatever its size: `b2`, or `column 4`."""
    return f"column {cell_name(shape, cell)}" if moves_are_columns(shape) else shape.point(cell)


def upside_down(shape: Shape, cell: int) -> int:
    """The cell in the same column that is as far from the bottom as this one is from the top."""
    row, column = divmod(cell - 1, shape.width)
    return (shape.height - 1 - row) * shape.width + column + 1


def row_numbers(shape: Shape, rows_up: bool) -> range:
    """The labels of the rows, from the top one down."""
    return range(shape.height, 0, -1) if rows_up else range(1, shape.height + 1)


def draw(
    shape: Shape,
    labels: Sequence[str],
    winning: Collection[int],
    last: int | None,
    legal: Collection[int],
    style: Callable[[int, str], str] = lambda _cell, label: label,
    rows_up: bool = False,
) -> str:
    """Draw a position. `style(cell, label)` may add colour to a label, but not width."""
    width, forbidden = len(str(len(labels))), forbidden_cells(shape, labels, legal)

    def box(cell: int) -> list[str]:
        label = labels[cell - 1]
        return [" " * (width - len(label)) + style(cell, label)]

    def point(cell: int) -> str:
        if (label := labels[cell - 1]).isdigit():
            return f" {style(cell, FORBIDDEN if cell in forbidden else '.')} "
        left, right = "()" if cell == last else "[]" if cell in winning else "  "
        return left + style(cell, label) + right

    if is_lettered(shape) or moves_are_columns(shape):
        return dotted(shape, point, 3, rows_up) + legend(forbidden)
    return boxed(shape, box, width)


def forbidden_cells(shape: Shape, labels: Sequence[str], legal: Collection[int]) -> set[int]:
    """The free cells that the mover may not take. None are marked under gravity or at the end."""
    if not legal or moves_are_columns(shape):
        return set()
    return {int(label) for label in labels if label.isdigit()}.difference(legal)


def legend(forbidden: Collection[int]) -> str:
    return f"\n {FORBIDDEN} marks a forbidden point" if forbidden else ""


def boxed(shape: Shape, box: Callable[[int], Sequence[str]], width: int) -> str:
    """Lay out ruled boxes. `box(cell)` gives the lines of one, each `width` wide."""
    rule, lines = "+".join(["-" * (width + 2)] * shape.width), []
    for row in _rows(shape):
        lines.append(rule)
        lines += [" " + " | ".join(texts) for texts in zip(*map(box, row), strict=True)]
    return _with_caption(shape, lines[1:])


def dotted(
    shape: Shape, point: Callable[[int], str], width: int, rows_up: bool, gap: str = ""
) -> str:
    """Lay out labelled columns and numbered rows. `point(cell)` gives a text `width` wide."""
    rows = _rows(shape)
    names = rows[0] if moves_are_columns(shape) else [shape.point(cell)[0] for cell in rows[0]]
    lines = ["    " + gap.join(f"{name:>2}".ljust(width) for name in names)]
    for number, row in zip(row_numbers(shape, rows_up), rows, strict=True):
        lines.append(f"{number:>3} {gap.join(map(point, row))}")
    return _with_caption(shape, lines)


def _rows(shape: Shape) -> list[Sequence[int]]:
    return in_rows(range(1, shape.width * shape.height + 1), shape.width)


def _with_caption(shape: Shape, lines: list[str]) -> str:
    """Join the lines, and state k and the rule unless `Board.parse` would assume them."""
    if note := rule_note(shape):
        lines = [*lines, f" {shape.k} in a row{note}"]
    elif shape.k != implied_k(shape.width, shape.height, shape.rule):
        lines = [*lines, f" {shape.k} in a row wins"]
    return "\n".join(line.rstrip() for line in lines)

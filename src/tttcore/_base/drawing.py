"""The layout of a board as lines of text. `Board.parse` reads every such drawing back."""

from collections.abc import Callable, Collection, Sequence

from tttcore._base.text import ShapeLike, is_lettered, moves_are_columns, rule_note

FORBIDDEN = "+"


def draw(
    shape: ShapeLike,
    labels: Sequence[str],
    winning: Collection[int],
    last: int | None,
    legal: Collection[int],
    style: Callable[[int, str], str] = lambda _cell, label: label,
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
        return dotted(shape, point, 3) + legend(forbidden)
    return boxed(shape, box, width)


def forbidden_cells(shape: ShapeLike, labels: Sequence[str], legal: Collection[int]) -> set[int]:
    """The free cells that the mover may not take, in a game that goes on. Gravity needs no sign."""
    if not legal or moves_are_columns(shape):
        return set()
    return {int(label) for label in labels if label.isdigit()}.difference(legal)


def legend(forbidden: Collection[int]) -> str:
    return f"\n {FORBIDDEN} marks a forbidden point" if forbidden else ""


def boxed(shape: ShapeLike, box: Callable[[int], Sequence[str]], width: int) -> str:
    """Lay out ruled boxes. `box(cell)` gives the lines of one, each `width` wide."""
    rule, lines = "+".join(["-" * (width + 2)] * shape.width), []
    for row in _rows(shape):
        lines.append(rule)
        lines += [" " + " | ".join(texts) for texts in zip(*map(box, row), strict=True)]
    return _with_caption(shape, lines[1:])


def dotted(shape: ShapeLike, point: Callable[[int], str], width: int, gap: str = "") -> str:
    """Lay out labelled columns and numbered rows. `point(cell)` gives a text `width` wide."""
    rows = _rows(shape)
    names = rows[0] if moves_are_columns(shape) else [shape.point(cell)[0] for cell in rows[0]]
    lines = ["    " + gap.join(f"{name:>2}".ljust(width) for name in names)]
    lines += [f"{n:>3} {gap.join(map(point, row))}" for n, row in enumerate(rows, start=1)]
    return _with_caption(shape, lines)


def _rows(shape: ShapeLike) -> list[range]:
    firsts = range(1, shape.width * shape.height + 1, shape.width)
    return [range(first, first + shape.width) for first in firsts]


def _with_caption(shape: ShapeLike, lines: list[str]) -> str:
    """Join the lines, and state k and the rule unless `Board.parse` would assume them."""
    if note := rule_note(shape):
        lines = [*lines, f" {shape.k} in a row{note}"]
    elif shape.k < 3 or shape.k != min(shape.width, shape.height, 5):
        lines = [*lines, f" {shape.k} in a row wins"]
    return "\n".join(line.rstrip() for line in lines)

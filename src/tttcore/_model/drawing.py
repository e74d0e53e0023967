"""Moves, results and boards as people read them. `Board.parse` reads every drawing back."""

from collections.abc import Callable, Collection, Sequence

from tttcore._model.labels import Labels, has_edges, moves_are_columns
from tttcore.rules import Mark, Outcome, Rule, Shape
from tttcore.rules._shape import implied_k, in_rows

FORBIDDEN = "+"


def result_for(mark: Mark, outcome: Outcome) -> str:
    """`win`, `draw` or `loss`, as that side sees it."""
    return "draw" if outcome.winner is None else "win" if outcome.winner is mark else "loss"


def rule_note(shape: Shape) -> str:
    """What follows `3 in a row` in a caption or heading, as `Board.parse` reads it."""
    return "" if shape.rule is Rule.FREESTYLE else f", rule: {shape.rule}"


def draw(
    labels: Labels,
    texts: Sequence[str],
    winning: Collection[int],
    last: int | None,
    legal: Collection[int],
    style: Callable[[int, str], str] = lambda _cell, text: text,
) -> str:
    """Draw the `texts` of `Board.labels`. `style(cell, text)` may add colour, but not width."""
    shape = labels.shape
    width, forbidden = len(str(len(texts))), forbidden_cells(shape, texts, legal)

    def box(cell: int) -> list[str]:
        text = texts[cell - 1]
        return [" " * (width - len(text)) + style(cell, text)]

    def point(cell: int) -> str:
        if (text := texts[cell - 1]).isdigit():
            return f" {style(cell, FORBIDDEN if cell in forbidden else '.')} "
        left, right = "()" if cell == last else "[]" if cell in winning else "  "
        return left + style(cell, text) + right

    if has_edges(shape):
        return dotted(labels, point, 3) + legend(forbidden)
    return boxed(shape, box, width)


def forbidden_cells(shape: Shape, texts: Sequence[str], legal: Collection[int]) -> set[int]:
    """The free cells that the mover may not take. None are marked under gravity or at the end."""
    if not legal or moves_are_columns(shape):
        return set()
    return {int(text) for text in texts if text.isdigit()}.difference(legal)


def legend(forbidden: Collection[int]) -> str:
    return f"\n {FORBIDDEN} marks a forbidden point" if forbidden else ""


def boxed(shape: Shape, box: Callable[[int], Sequence[str]], width: int) -> str:
    """Lay out ruled boxes. `box(cell)` gives the lines of one, each `width` wide."""
    rule, lines = "+".join(["-" * (width + 2)] * shape.width), []
    for row in _rows(shape):
        lines.append(rule)
        lines += [" " + " | ".join(texts) for texts in zip(*map(box, row), strict=True)]
    return _with_caption(shape, lines[1:])


def dotted(labels: Labels, point: Callable[[int], str], width: int, gap: str = "") -> str:
    """Lay out labelled columns and rows. `point(cell)` gives a text `width` wide."""
    lines = ["    " + gap.join(f"{name:>2}".ljust(width) for name in labels.headings)]
    for name, row in zip(labels.rows, _rows(labels.shape), strict=True):
        lines.append(f"{name:>3} {gap.join(map(point, row))}")
    return _with_caption(labels.shape, lines)


def _rows(shape: Shape) -> list[Sequence[int]]:
    return in_rows(range(1, shape.width * shape.height + 1), shape.width)


def _with_caption(shape: Shape, lines: list[str]) -> str:
    """Join the lines, and state k and the rule unless `Board.parse` would assume them."""
    if note := rule_note(shape):
        lines = [*lines, f" {shape.k} in a row{note}"]
    elif shape.k != implied_k(shape.width, shape.height, shape.rule):
        lines = [*lines, f" {shape.k} in a row wins"]
    return "\n".join(line.rstrip() for line in lines)

"""A position drawn in plain ASCII. `Board.parse` reads every such drawing back."""

from collections.abc import Collection, Sequence

from tttcore._base.text import is_lettered
from tttcore.rules import Shape
from tttcore.rules._shape import COLUMN_LETTERS, implied_k, in_rows


def draw(shape: Shape, labels: Sequence[str], winning: Collection[int], last: int | None) -> str:
    lines = _dotted(shape, labels, winning, last) if is_lettered(shape) else _boxed(shape, labels)
    if shape.k != implied_k(shape.width, shape.height):
        lines.append(f" {shape.k} in a row wins")
    return "\n".join(line.rstrip() for line in lines)


def _boxed(shape: Shape, labels: Sequence[str]) -> list[str]:
    width = len(str(len(labels)))
    rule = "+".join(["-" * (width + 2)] * shape.width)
    rows = map("|".join, in_rows([f" {label:>{width}} " for label in labels], shape.width))
    return [line for row in rows for line in (rule, row)][1:]


def _dotted(
    shape: Shape, labels: Sequence[str], winning: Collection[int], last: int | None
) -> list[str]:
    def point(cell: int, label: str) -> str:
        if label.isdigit():
            return " . "
        return f"({label})" if cell == last else f"[{label}]" if cell in winning else f" {label} "

    points = [point(cell, label) for cell, label in enumerate(labels, start=1)]
    rows = [f"{n:>3} {''.join(row)}" for n, row in enumerate(in_rows(points, shape.width), start=1)]
    return ["     " + "  ".join(COLUMN_LETTERS[: shape.width]), *rows]

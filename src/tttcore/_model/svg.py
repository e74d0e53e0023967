"""A position as an SVG picture."""

import html
from collections.abc import Collection, Mapping, Sequence

from tttcore._model.drawing import forbidden_cells
from tttcore._model.labels import Labels, is_lettered

_BOX = 100
_LARGEST_SIDE = 900
_MARKS = {
    "X": '<path d="M27 27L73 73M73 27L27 73" stroke="#c62828" {pen}/>',
    "O": '<circle cx="50" cy="50" r="25" stroke="#1565c0" {pen}/>',
}
_FORBIDDEN = (
    '<path d="M30 30H70V70H30ZL70 70M70 30L30 70" stroke="#8a5a00" stroke-width="4" fill="none"/>'
)
_PEN = 'fill="none" stroke-width="9" stroke-linecap="round"'


def _escaped(text: str) -> str:
    # XML has no way at all to write most control characters.
    return html.escape("".join(char if char.isprintable() else "\ufffd" for char in text))


def draw(
    labels: Labels,
    texts: Sequence[str],
    winning: Collection[int],
    legal: Collection[int],
    notes: Mapping[int, str],
    fills: Mapping[int, str],
    moves: Sequence[int],
) -> str:
    """The cells in `moves` are numbered in that order, and no other cell then shows a number."""
    order = {cell: number for number, cell in enumerate(moves, start=1)}
    shape = labels.shape
    forbidden = forbidden_cells(shape, texts, legal)
    width, height = shape.width * _BOX, shape.height * _BOX
    scale = min(1, _LARGEST_SIDE / max(width, height))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width * scale:.0f}" height="{height * scale:.0f}" font-family="sans-serif">'
    ]
    for index, label in enumerate(texts):
        row, column = divmod(index, shape.width)
        cell = index + 1
        fill = fills.get(cell, "#fff59d" if cell in winning else "#ffffff")
        parts += [
            f'<g transform="translate({column * _BOX} {row * _BOX})">',
            f'<rect width="{_BOX}" height="{_BOX}" fill="{_escaped(fill)}" stroke="#455a64"/>',
        ]
        if label in _MARKS:
            parts.append(_MARKS[label].format(pen=_PEN))
        elif not moves or is_lettered(shape):
            name = labels.name(cell)
            parts.append(f'<text x="7" y="20" font-size="16" fill="#607d8b">{name}</text>')
        if cell in forbidden:
            parts.append(_FORBIDDEN)
        if turn := order.get(cell):
            parts.append(f'<text x="4" y="23" font-size="24" font-weight="bold">{turn}</text>')
        lines = notes.get(cell, "").splitlines()
        parts += [
            f'<text x="50" y="{68 - 8 * len(lines) + 16 * number}" font-size="12" '
            f'text-anchor="middle">{_escaped(line)}</text>'
            for number, line in enumerate(lines)
        ]
        parts.append("</g>")
    return "\n".join([*parts, "</svg>\n"])

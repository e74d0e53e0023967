"""The board on the screen, with its cursor and the mouse."""

import functools
import math
from collections.abc import Mapping
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Offset, Region
from textual.message import Message
from textual.reactive import reactive
from textual.strip import Strip
from textual.widget import Widget

from tttcore import Board, Game, Mark, Shape
from tttcore._model.drawing import FORBIDDEN, forbidden_cells
from tttcore._model.labels import Labels, has_edges, moves_are_columns

COLOURS = {Mark.X: "#ff7a85", Mark.O: "#5fd0f3"}
_GRID, _LABEL = "#414a63", "#8791ad"


class Highlight(NamedTuple):
    """A cell's frame. Each side has 4 characters: for a one-line cell, then top, middle, bottom."""

    left: str
    right: str
    colour: str
    background: str


LAST = Highlight("(╭│╰", ")╮│╯", "#c8d0e8", "on #2c3350")
WINNING = Highlight("[┏┃┗", "]┓┃┛", "#ffd866", "on #574a1c")
HINT = Highlight("****", "****", "#9ee37d", "on #23452b")
CURSOR = Highlight(">┌ └", "<┐ ┘", "#ffffff", "on #3d4670")
_PLAIN = Highlight("    ", "    ", _GRID, "")


class Scale(NamedTuple):
    """A cell's `width` and `height`, and the thickness of the `line` between cells: 0 or 1."""

    shape: Shape
    width: int
    height: int
    line: int

    @property
    def margin(self) -> tuple[int, int]:
        """The room for the rows' numbers and the columns' names."""
        if moves_are_columns(self.shape):
            return 0, 1
        return (3, 1) if has_edges(self.shape) else (0, 0)

    @property
    def size(self) -> tuple[int, int]:
        return (
            self.margin[0] + self.shape.width * (self.width + self.line) - self.line,
            self.margin[1] + self.shape.height * (self.height + self.line) - self.line,
        )

    def cell_at(self, x: int, y: int) -> int | None:
        """The cell at this place in the picture. Under gravity, a column's name counts too."""
        column = (x - self.margin[0]) // (self.width + self.line)
        row = (y - self.margin[1]) // (self.height + self.line)
        row = max(row, 0) if moves_are_columns(self.shape) else row
        is_inside = 0 <= column < self.shape.width and 0 <= row < self.shape.height
        return row * self.shape.width + column + 1 if is_inside else None


def scales(shape: Shape) -> list[Scale]:
    """The scales at which `shape` can be drawn, from the largest to the smallest."""
    large = [Scale(shape, 2 * height + 2, height, 1) for height in range(11, 1, -1)]
    return [*large, Scale(shape, 3, 1, 1), Scale(shape, 3, 1, 0), Scale(shape, 2, 1, 0)]


def draw(
    board: Board, labels: Labels, scale: Scale, highlights: Mapping[int, Highlight]
) -> list[Strip]:
    shape, indent, bar = board.shape, scale.margin[0], "│" * scale.line
    forbidden = forbidden_cells(shape, board.labels, board.legal_moves)

    def part(cell: int, y: int) -> list[tuple[str, str]]:
        """Line `y` of a cell, and the bar after it."""
        if mark := board.at(cell):
            text, style = _mark(mark, scale.height)[y], f"bold {COLOURS[mark]}"
        elif y != (scale.height - 1) // 2:
            text, style = "", _GRID
        elif cell in forbidden:
            text, style = FORBIDDEN, "bold #ffd866"
        elif has_edges(shape) or len(str(cell)) > scale.width - 2:
            text, style = " " if scale.line else "·", _LABEL
        else:
            text, style = str(cell), _LABEL
        left, right, colour, tint = highlights.get(cell, _PLAIN)
        sign = 0 if scale.height == 1 else 1 if y == 0 else 3 if y == scale.height - 1 else 2
        return [
            (left[sign], f"{colour} {tint}"),
            (text.rjust(scale.width // 2).ljust(scale.width - 2), f"{style} {tint}"),
            (right[sign] if scale.width > 2 else "", f"{colour} {tint}"),
            (bar if cell % shape.width else "", _GRID),
        ]

    rows = [range(one, one + shape.width) for one in range(1, len(board.cells) + 1, shape.width)]
    lines = []
    if has_edges(shape):
        names = [name.rjust(scale.width // 2 + 1).ljust(scale.width) for name in labels.headings]
        lines.append([(" " * indent + (" " * scale.line).join(names), _LABEL)])
    for number, row in zip(labels.rows, rows, strict=True):
        if scale.line and row is not rows[0]:
            lines.append([(" " * indent + "┼".join(["─" * scale.width] * shape.width), _GRID)])
        for y in range(scale.height):
            label = f"{number:>2} " if indent and y == (scale.height - 1) // 2 else " " * indent
            lines.append([(label, _LABEL), *(piece for cell in row for piece in part(cell, y))])
    return [Strip(Segment(text, Style.parse(style)) for text, style in line) for line in lines]


@functools.cache
def _mark(mark: Mark, height: int) -> list[str]:
    """Draw a mark in `height` lines. A character holds two square pixels, one above the other."""
    if height == 1:
        return [str(mark)]
    radius = height if height <= 3 else height - 1 - height // 8
    stroke = 1 if height <= 4 else 2

    def is_inked(column: int, row: int) -> bool:
        x, y = abs(column + 0.5 - height), abs(row + 0.5 - height)
        if mark is Mark.X:
            return max(x, y) < radius and abs(x - y) < stroke
        return radius - stroke < math.hypot(x, y) <= radius

    return [
        "".join(" ▀▄█"[is_inked(x, y) + 2 * is_inked(x, y + 1)] for x in range(2 * height))
        for y in range(0, 2 * height, 2)
    ]


class BoardView(Widget):
    """Shows the last position of `game`. Under gravity, only the column of the `cursor` counts."""

    class Clicked(Message):
        """The cell under the cursor was clicked."""

    ALLOW_SELECT = False
    labels = Labels.of(Shape())
    game = reactive(Game())
    cursor = reactive(5)
    has_cursor = reactive(False)
    hint = reactive[int | None](None)

    @property
    def scale(self) -> Scale:
        options, (width, height) = scales(self.game.board.shape), self.size
        return next((s for s in options if s.size[0] <= width and s.size[1] <= height), options[-1])

    def move_cursor(self, right: int, down: int) -> None:
        shape = self.game.board.shape
        row, column = divmod(self.cursor - 1, shape.width)
        row, column = (row + down) % shape.height, (column + right) % shape.width
        self.cursor = row * shape.width + column + 1

    def render_lines(self, crop: Region) -> list[Strip]:
        board = self.game.board
        highlights = dict.fromkeys(self.game.moves[-1:], LAST)
        if self.has_cursor:
            cell = _target(board, self.cursor)
            shared = CURSOR._replace(right=LAST.right)  # half of each frame, so that both show
            highlights[cell] = shared if cell in highlights else CURSOR
        if self.hint:
            highlights[self.hint] = HINT
        highlights |= {cell: WINNING for line in board.winning_lines for cell in line}
        # We build whole lines, since Textual is slow to lay out one text with a thousand styles.
        lines, (left, top) = draw(board, self.labels, self.scale, highlights), self._corner
        self._lines = {y: Strip.blank(left) + line for y, line in enumerate(lines, start=top)}
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = self._lines.get(y, Strip([])).simplify().adjust_cell_length(self.size.width)
        return line.apply_style(self.rich_style)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if cell := self._cell_under(event):
            self.cursor = cell

    def on_click(self, event: events.Click) -> None:
        if event.button == 1 and (cell := self._cell_under(event)):
            self.cursor = cell
            self.post_message(self.Clicked())

    def _cell_under(self, event: events.MouseEvent) -> int | None:
        return self.scale.cell_at(*(event.offset - self._corner))

    @property
    def _corner(self) -> Offset:
        """Where the centred picture starts."""
        width, height = self.scale.size
        return Offset((self.size.width - width) // 2, (self.size.height - height) // 2).clamped


def _target(board: Board, cursor: int) -> int:
    """The cell in which to draw the cursor: where a mark would go, or the top of a full column."""
    if not moves_are_columns(board.shape):
        return cursor
    column = range((cursor - 1) % board.shape.width + 1, len(board.cells) + 1, board.shape.width)
    return next((cell for cell in column if cell in board.legal_moves), column[0])

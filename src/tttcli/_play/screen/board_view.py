"""The board on the screen, with its cursor and the mouse."""

from textual import events
from textual.geometry import Offset, Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tttcli._play.screen import picture
from tttcore import Board, Game
from tttcore._base.text import moves_are_columns


class BoardView(Widget):
    """Shows the end of `game`. Under gravity, only the column of the `cursor` counts."""

    class Clicked(Message):
        """The cell under the cursor was clicked."""

    ALLOW_SELECT = False
    game = Game()
    cursor = 5
    has_cursor = False
    hint: int | None = None

    @property
    def scale(self) -> picture.Scale:
        scales, (width, height) = picture.scales(self.game.board.shape), self.size
        return next((s for s in scales if s.size[0] <= width and s.size[1] <= height), scales[-1])

    def point_at(self, cell: int) -> None:
        if cell != self.cursor:
            self.cursor = cell
            self.refresh()

    def move_cursor(self, right: int, down: int) -> None:
        shape = self.game.board.shape
        row, column = divmod(self.cursor - 1, shape.width)
        row, column = (row + down) % shape.height, (column + right) % shape.width
        self.point_at(row * shape.width + column + 1)

    def render_lines(self, crop: Region) -> list[Strip]:
        board = self.game.board
        highlights = dict.fromkeys(self.game.moves[-1:], picture.LAST)
        if self.has_cursor:
            cell = _target(board, self.cursor)
            shared = picture.CURSOR._replace(right=picture.LAST.right)  # neither may hide the other
            highlights[cell] = shared if cell in highlights else picture.CURSOR
        if self.hint:
            highlights[self.hint] = picture.HINT
        highlights |= {cell: picture.WINNING for line in board.winning_lines for cell in line}
        # Whole lines, since Textual is slow to lay out one text with a thousand styles.
        lines, (left, top) = picture.draw(board, self.scale, highlights), self._corner
        self._lines = {y: Strip.blank(left) + line for y, line in enumerate(lines, start=top)}
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = self._lines.get(y, Strip([])).simplify().adjust_cell_length(self.size.width)
        return line.apply_style(self.rich_style)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if cell := self._cell_under(event):
            self.point_at(cell)

    def on_click(self, event: events.Click) -> None:
        if event.button == 1 and (cell := self._cell_under(event)):
            self.point_at(cell)
            self.post_message(self.Clicked())

    def _cell_under(self, event: events.MouseEvent) -> int | None:
        return self.scale.cell_at(*(event.offset - self._corner))

    @property
    def _corner(self) -> Offset:
        """Where the centred picture starts."""
        width, height = self.scale.size
        return Offset((self.size.width - width) // 2, (self.size.height - height) // 2).clamped


def _target(board: Board, cursor: int) -> int:
    """Where a mark would go. A full column has no such cell, so it shows the cursor at its top."""
    if not moves_are_columns(board.shape):
        return cursor
    column = range((cursor - 1) % board.shape.width + 1, len(board.cells) + 1, board.shape.width)
    return next((cell for cell in column if cell in board.legal_moves), column[0])

"""The board on the screen, with its cursor and the mouse."""

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from tttcli._play.screen import picture
from tttcore import Board, Game, IllegalMoveError
from tttcore._base.text import cell_name, moves_are_columns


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

    def chosen(self, typed: str) -> int:
        """The cell that was `typed`, or else the one that the cursor points to."""
        board = self.game.board
        if not moves_are_columns(board.shape):
            return board.shape.cell(typed) if typed else self.cursor
        column = typed or cell_name(board.shape, self.cursor)
        if column.isdigit():
            return board.landing(int(column))
        if len(column) == 1:
            return board.landing(ord(column) - ord("a") + 1)
        raise IllegalMoveError(f"'{typed}' is not a column: they go from 1 to {board.shape.width}")

    def render(self) -> Content:
        board = self.game.board
        highlights = dict.fromkeys(self.game.moves[-1:], picture.LAST)
        if self.has_cursor:
            highlights[_target(board, self.cursor)] = picture.CURSOR
        if self.hint:
            highlights[self.hint] = picture.HINT
        highlights |= {cell: picture.WINNING for line in board.winning_lines for cell in line}
        return picture.draw(board, self.scale, highlights)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if cell := self._cell_under(event):
            self.point_at(cell)

    def on_click(self, event: events.Click) -> None:
        if event.button == 1 and (cell := self._cell_under(event)):
            self.point_at(cell)
            self.post_message(self.Clicked())

    def _cell_under(self, event: events.MouseEvent) -> int | None:
        width, height = self.scale.size  # the style sheet centres the picture
        left, top = (self.size.width - width) // 2, (self.size.height - height) // 2
        return self.scale.cell_at(event.x - left, event.y - top)


def _target(board: Board, cursor: int) -> int:
    """Where a mark would go. A full column has no such cell, so it shows the cursor at its top."""
    if not moves_are_columns(board.shape):
        return cursor
    column = range((cursor - 1) % board.shape.width + 1, len(board.cells) + 1, board.shape.width)
    return next((cell for cell in column if cell in board.legal_moves), column[0])

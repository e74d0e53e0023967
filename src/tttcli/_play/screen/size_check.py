"""The message that covers a screen while the terminal is too small for it."""

from textual.screen import Screen
from textual.widgets import Static

from tttcli._play.screen import picture
from tttcore import Shape

_AROUND_THE_BOARD = 27, 4  # the columns and lines that the style sheet gives to all else
_SMALLEST = 76, 20


class SizeCheck(Static):
    def check(self, screen: Screen[None], shape: Shape) -> None:
        least = zip(picture.scales(shape)[-1].size, _AROUND_THE_BOARD, _SMALLEST, strict=True)
        columns, lines = (max(board + around, smallest) for board, around, smallest in least)
        width, height = screen.size
        screen.set_class(width < columns or height < lines, "too-small")
        self.update(
            f"This game needs a terminal of {columns}x{lines}, and this one is {width}x{height}. "
            "Enlarge it, or quit with Ctrl+Q and play without --tui."
        )

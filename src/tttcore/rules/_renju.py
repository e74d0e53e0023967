"""Renju: X needs exactly five, and may not make six, two fours or two threes. O is free."""

from tttcore.rules import _exact, _freestyle
from tttcore.rules._grid import Grid
from tttcore.rules._lanes import DOUBLE_FOUR, DOUBLE_THREE, OVERLINE, Lanes
from tttcore.rules._marks import Mark

_FOULS = {OVERLINE: "six or more in a row", DOUBLE_FOUR: "two fours", DOUBLE_THREE: "two threes"}


class Referee(_exact.Referee):
    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self._spare: dict[None, Lanes] = {}
        """The last board that was used, since the next position is usually much like it."""

    def moves(self, own: int, other: int, mark: Mark) -> int:
        free = super().moves(own, other, mark)
        if mark is Mark.O:
            return free
        for index in self._fouls(own, other):
            free ^= 1 << index
        return free

    def why_illegal(self, own: int, other: int, mark: Mark, index: int) -> str:
        return f"makes {_FOULS[self._fouls(own, other)[index]]}, which renju forbids to X"

    def counts(self, line: int, own: int, mark: Mark) -> bool:
        return mark is Mark.O or super().counts(line, own, mark)

    def check_reachable(self, x: int, o: int, last_moves: int) -> None:
        # The move that makes five may make six too.
        winning = last_moves if self.lines(x, Mark.X) else 0
        sixes = [
            line | ends & x for line, ends in self.ends.items() if x & line == line and x & ends
        ]
        if sixes and not any(row & winning for row in sixes):
            raise _freestyle.unreachable("X has six or more in a row, which renju forbids")

    def _fouls(self, x: int, o: int) -> dict[int, int]:
        # While it is in use, no other thread can get it, and Ctrl-C leaves no half-made one behind.
        lanes = self._spare.pop(None, None) or Lanes(self.grid.shape)
        fouls, self._spare[None] = lanes.fouls(x, o), lanes
        return fouls

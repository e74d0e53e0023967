"""The plain rule, in which k or more in a row wins. Every other referee changes a part of it."""

import functools
import importlib
import operator
from collections.abc import Iterable

from tttcore._base.errors import InvalidBoardError
from tttcore._base.numbers import as_int
from tttcore.rules._grid import Grid, cells_in, indexes
from tttcore.rules._marks import Mark, Outcome, win_for

Cells = tuple[int, ...]

_IF_O_STARTED = "; if O started this game, swap every X and O"


class Referee:
    """Answers "which moves, and is it over?" on one shape.

    `own` is the mask of the cells of `mark`, and `other` that of its opponent's. Either side may
    be asked about. A game in which the mover has no move is a draw.
    """

    line_result = 1
    """For the side that makes a line: 1 if that wins, and -1 if it loses."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.allows_all = type(self).moves is Referee.moves
        """Whether every free cell is legal."""

    def moves(self, own: int, other: int, mark: Mark) -> int:
        """The mask of the cells that `mark` may take."""
        return self.grid.all_cells ^ own ^ other

    def why_illegal(self, own: int, other: int, mark: Mark, index: int) -> str:
        """Why a free cell is not among the `moves`. The caller puts the cell's name before it."""
        return "cannot be played"

    def counts(self, line: int, own: int, mark: Mark) -> bool:
        """Whether `line`, all of whose cells are in `own`, ends the game."""
        return True

    def check_reachable(self, x: int, o: int, last_moves: int) -> None:
        """Refuse what this rule in particular cannot reach. The last move is among `last_moves`."""

    def result(self, own: int, mark: Mark, index: int) -> int:
        """1 if `mark` has won by taking `index`, -1 if it has lost, else 0. `own` includes it."""
        for line in self.grid.lines_through[index]:
            if own & line == line and self.counts(line, own, mark):
                return self.line_result
        return 0

    def cells_after(self, cells: Cells, place: int, own: int, other: int, mark: Mark) -> Cells:
        """The legal cells of `mark`, after the opponent took `cells[place]` of its `cells`."""
        if not self.allows_all:
            moves = self.moves(own, other, mark)
            if moves ^ own ^ other != self.grid.all_cells or moves.bit_count() != len(cells) - 1:
                return cells_in(moves)
        return cells[:place] + cells[place + 1 :]

    def lines(self, own: int, mark: Mark) -> list[int]:
        """The lines of `mark` that end the game."""
        found = []
        for offsets, starts in self.grid.directions:
            for offset in offsets:
                starts &= own >> offset
            found += [sum(1 << start + one for one in offsets) for start in indexes(starts)]
        return [
            one for one in sorted(found, key=self.grid.lines.index) if self.counts(one, own, mark)
        ]

    def judge(self, x: int, o: int) -> tuple[Outcome | None, tuple[int, ...]]:
        """A position's outcome, if it is over, and its legal moves. Refuses an unreachable one."""
        lead = x.bit_count() - o.bit_count()
        if lead not in (0, 1):
            raise unreachable(
                f"{x.bit_count()} X and {o.bit_count()} O, "
                f"but X starts and the sides alternate{_IF_O_STARTED if lead == -1 else ''}"
            )
        last, own, other = (Mark.X, x, o) if lead else (Mark.O, o, x)
        lines = self.lines(own, last)
        if self.lines(other, last.opponent):
            ended = "had won" if self.line_result > 0 else "had lost"
            late = f"{last} moved after {last.opponent} {ended}{'' if lead else _IF_O_STARTED}"
            raise unreachable("both X and O have a line" if lines else late)
        last_moves = functools.reduce(operator.and_, lines, own)
        if lines and not last_moves:
            raise unreachable(f"no single last move makes all of {last}'s lines")
        self.check_reachable(x, o, last_moves)
        if lines:
            return win_for(last if self.line_result > 0 else last.opponent), ()
        moves = cells_in(self.moves(other, own, last.opponent))
        return None if moves else Outcome.DRAW, moves


def unreachable(why: str) -> InvalidBoardError:
    return InvalidBoardError(f"unreachable position: {why}")


@functools.lru_cache(maxsize=16)
def referee_of(grid: Grid) -> Referee:
    referee: Referee = importlib.import_module(f"tttcore.rules._{grid.shape.rule}").Referee(grid)
    return referee


def fast_forward(
    referee: Referee, x: int, o: int, free: Iterable[int], moves: Iterable[int]
) -> tuple[int, int, tuple[int, ...]]:
    """`x`, `o` and the `free` cells just before the first move that is illegal or ends the game.

    The referee must allow all free cells.
    """
    own, other, mark = (x, o, Mark.X) if x.bit_count() == o.bit_count() else (o, x, Mark.O)
    left, waiter = dict.fromkeys(free), mark.opponent
    for move in moves:
        cell = as_int(move) or 0
        if cell not in left or len(left) == 1:
            break
        marks = own | 1 << cell - 1
        if referee.result(marks, mark, cell - 1):
            break
        del left[cell]
        own, other, mark, waiter = other, marks, waiter, mark
    x, o = (own, other) if mark is Mark.X else (other, own)
    return x, o, tuple(left)

"""Which positions can arise, and when a game is over."""

import functools
import operator
from collections.abc import Iterable

from tttcore._base.errors import InvalidBoardError
from tttcore._base.numbers import as_int
from tttcore.rules._grid import Grid
from tttcore.rules._marks import Mark, Outcome, win_for

_IF_O_STARTED = "; if O started this game, swap every X and O"


def completes_line(grid: Grid, marks: int, index: int) -> bool:
    """Whether `marks` holds a whole line through the cell at `index`."""
    for line in grid.lines_through[index]:  # noqa: SIM110 - any() is slower on this hot path
        if marks & line == line:
            return True
    return False


def fast_forward(
    grid: Grid, x: int, o: int, free: Iterable[int], moves: Iterable[int]
) -> tuple[int, int, tuple[int, ...]]:
    """`x`, `o` and the `free` cells just before the first move that is illegal or ends the game."""
    own, other = (x, o) if x.bit_count() == o.bit_count() else (o, x)
    left = dict.fromkeys(free)
    for move in moves:
        cell = as_int(move) or 0
        if cell not in left or len(left) == 1:
            break
        marks = own | 1 << cell - 1
        if completes_line(grid, marks, cell - 1):
            break
        del left[cell]
        own, other = other, marks
    x, o = (own, other) if own.bit_count() == other.bit_count() else (other, own)
    return x, o, tuple(left)


def judge(grid: Grid, x: int, o: int) -> Outcome | None:
    """The outcome of a position, None while play goes on. Refuses one that no game reaches."""
    lead = x.bit_count() - o.bit_count()
    if lead not in (0, 1):
        raise InvalidBoardError(
            f"unreachable position: {x.bit_count()} X and {o.bit_count()} O, "
            f"but X starts and the sides alternate{_IF_O_STARTED if lead == -1 else ''}"
        )
    x_lines = [line for line in grid.lines if x & line == line]
    o_lines = [line for line in grid.lines if o & line == line]
    if x_lines and o_lines:
        raise InvalidBoardError("unreachable position: both X and O have a line")
    if not x_lines and not o_lines:
        return Outcome.DRAW if x | o == grid.all_cells else None

    winner = Mark.X if x_lines else Mark.O
    if winner is not (Mark.X if lead else Mark.O):
        raise InvalidBoardError(
            f"unreachable position: {winner.opponent} moved after {winner} had won"
            f"{'' if lead else _IF_O_STARTED}"
        )
    if not functools.reduce(operator.and_, x_lines or o_lines):
        raise InvalidBoardError(
            f"unreachable position: no single last move makes all of {winner}'s lines"
        )
    return win_for(winner)

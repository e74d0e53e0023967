"""Perfect play on boards of at most nine cells, which are small enough to search in full."""

import functools
from collections.abc import Iterator
from typing import Any

from tttcore.rules._freestyle import referee_of
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._marks import Mark
from tttcore.rules._position import Position

MOST_CELLS = 9


@functools.lru_cache(maxsize=2**14)
def move_plies(grid: Grid, mine: int, theirs: int) -> dict[int, int]:
    """By legal index: +n if that move wins n plies from here, -n if it loses, 0 for a draw."""
    referee, plies = referee_of(grid), {}
    mark = Mark.O if (mine | theirs).bit_count() % 2 else Mark.X
    for index in indexes(referee.moves(mine, theirs, mark)):
        after = mine | 1 << index
        if result := referee.result(after, mark, index):
            plies[index] = result
        else:
            reply = max(move_plies(grid, theirs, after).values(), key=merit, default=0)
            plies[index] = 0 if reply == 0 else -(reply + 1) if reply > 0 else 1 - reply
    return plies


class Minimax:
    """A `solvers.Solver` that needs no limit. Its moves are the soonest wins and slowest losses."""

    budget: Any = None

    def solve(self, position: Position) -> tuple[int, int]:
        plies = move_plies(*position)
        best = max(plies, key=lambda index: merit(plies[index]))
        return (plies[best] > 0) - (plies[best] < 0), best

    def proved_plies(self, position: Position) -> Iterator[tuple[int, int]]:
        return iter(move_plies(*position).items())


def merit(plies: int) -> float:
    """Orders signed plies from the soonest loss, through a draw, to the soonest win."""
    return 1 / plies if plies else 0

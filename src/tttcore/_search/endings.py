"""The moves that end a game, and how near a side is to one, under any rule.

A line's *gap* is the cells that the side still needs for it.
"""

import functools
from collections import defaultdict

from tttcore.rules._freestyle import Referee, referee_of
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._marks import Mark

_LINES_PER_K_SQUARED = 8  # with more lines than this, shifting is quicker than visiting each


def gaps_by_size(grid: Grid, own: int, other: int) -> list[int]:
    """Item n is the mask of the cells in gaps of n cells. Lines that `other` blocks have none."""
    if len(grid.lines) > _LINES_PER_K_SQUARED * grid.shape.k**2:
        return _gaps_by_shifting(grid, own, other)
    found, missing = [0] * (max(grid.shape.k, 2) + 1), ~own
    for line in grid.lines:
        if not line & other:
            gap = line & missing
            found[gap.bit_count()] |= gap
    return found


def _gaps_by_shifting(grid: Grid, own: int, other: int) -> list[int]:
    """As `gaps_by_size`, taking all parallel lines at once. A line's first cell stands for it."""
    found, free = [0] * (max(grid.shape.k, 2) + 1), ~(own | other)
    for offsets, starts in _directions(grid):
        by_size = [starts]  # item n has the lines with n free cells so far, and none of `other`
        for offset in offsets:
            taken, empty = own >> offset, free >> offset
            pairs = zip([*by_size, 0], [0, *by_size], strict=True)
            by_size = [same & taken | smaller & empty for same, smaller in pairs]
        for size, lines in enumerate(by_size):
            for offset in offsets:
                found[size] |= lines << offset & free
    return found


@functools.lru_cache(maxsize=4)
def _directions(grid: Grid) -> list[tuple[list[int], int]]:
    """For each direction, the offsets of a line's cells, and the mask of the lines' first cells."""
    starts: defaultdict[int, int] = defaultdict(int)
    for line in grid.lines:
        first = line & -line
        starts[line // first] |= first
    return [(indexes(line), cells) for line, cells in starts.items()]


def ending_cells(grid: Grid, own: int, mark: Mark, candidates: int) -> int:
    """The mask of the cells among `candidates` where a move by `mark` would end the game."""
    result = referee_of(grid).result
    return sum(1 << index for index in indexes(candidates) if result(own | 1 << index, mark, index))


def completing_cells(referee: Referee, own: int, other: int, mark: Mark) -> int:
    """The mask of the free cells, legal or not, where `mark` would complete a line that counts."""
    cells = gaps_by_size(referee.grid, own, other)[1]
    if not cells or referee.grid.is_freestyle:  # where every line counts
        return cells
    return ending_cells(referee.grid, own, mark, cells)


def ending_moves(referee: Referee, own: int, other: int, mark: Mark, result: int) -> int:
    """The mask of the legal moves by which `mark` wins at once (`result` 1) or loses (-1)."""
    if referee.line_result != result:
        return 0
    found = completing_cells(referee, own, other, mark)
    return found and found & referee.moves(own, other, mark)


def forking_moves(referee: Referee, own: int, other: int, mark: Mark) -> int:
    """The mask of the legal moves that end nothing, but leave `mark` two or more winning moves."""
    if referee.line_result < 0:
        return 0
    grid, missing = referee.grid, ~own
    last_cells = 0
    partners: defaultdict[int, int] = defaultdict(int)  # by cell, the other cell of each gap of two
    for gap in [line & missing for line in grid.lines if not line & other]:
        if (size := gap.bit_count()) == 1:
            last_cells |= gap
        elif size == 2:
            first = gap & -gap
            partners[first] |= gap ^ first
            partners[gap ^ first] |= first
    forks = 0
    for index in indexes(referee.moves(own, other, mark)):
        move = 1 << index
        threats = last_cells & ~move | partners.get(move, 0)
        if threats.bit_count() < 2 or referee.result(own | move, mark, index):
            continue
        if not grid.is_freestyle:  # a full line may not count, and its last cell may be illegal
            threats = ending_moves(referee, own | move, other, mark, 1)
        if threats.bit_count() > 1:
            forks |= move
    return forks

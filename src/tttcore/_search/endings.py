"""The moves that end a game, and how near a side is to one, under any rule.

A line's *gap* is the cells that the side still needs for it.
"""

from collections import defaultdict

from tttcore.rules._freestyle import Referee, referee_of
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._marks import Mark


def gaps_by_size(grid: Grid, own: int, other: int) -> list[int]:
    """Item n is the mask of the cells in gaps of n cells. Lines that `other` blocks have none."""
    found, missing = [0] * (max(grid.shape.k, 2) + 1), ~own
    for line in grid.lines:
        if not line & other:
            gap = line & missing
            found[gap.bit_count()] |= gap
    return found


def ending_cells(grid: Grid, own: int, mark: Mark, candidates: int) -> int:
    """The mask of the cells among `candidates` where a move by `mark` would end the game."""
    result = referee_of(grid).result
    return sum(1 << index for index in indexes(candidates) if result(own | 1 << index, mark, index))


def completing_cells(referee: Referee, own: int, other: int, mark: Mark) -> int:
    """The mask of the free cells, legal or not, where `mark` would complete a line that counts."""
    found, missing = 0, ~own
    for line in referee.grid.lines:
        if not line & other:
            gap = line & missing
            if gap.bit_count() == 1 and referee.counts(line, own | gap, mark):
                found |= gap
    return found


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

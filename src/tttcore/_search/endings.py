"""The moves that end a game or that fork, under any rule.

A line's *gap* is the cells that the side still needs for it.
"""

from collections import defaultdict

from tttcore.rules._freestyle import Referee, referee_of
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._marks import Mark
from tttcore.rules._position import Position
from tttcore.rules._rule import Rule

_RULES_OF_BLOCKS = Rule.FREESTYLE, Rule.EXACT, Rule.RENJU, Rule.GRAVITY  # nothing else stops a win
_FEW_LINES = 30  # with more lines than this, shifting is quicker than visiting each


def _last_cells(grid: Grid, own: int, other: int) -> int:
    """The mask of the free cells that would fill a line of `own`."""
    found, free = 0, ~(own | other)
    if len(grid.lines) <= _FEW_LINES:
        for line in grid.lines:
            if (gap := line & ~own).bit_count() == 1:
                found |= gap
        return found & free
    # All parallel lines are taken at once. A line's first cell stands for it.
    for offsets, starts in grid.directions:
        full, one_short = starts, 0
        for offset in offsets:
            taken = own >> offset
            full, one_short = full & taken, one_short & taken | full & ~taken
        for offset in offsets if one_short else ():
            found |= one_short << offset
    return found & free


def ending_moves(referee: Referee, own: int, other: int, mark: Mark, result: int) -> int:
    """The mask of the legal moves by which `mark` wins at once (`result` 1) or loses (-1)."""
    if referee.line_result != result:
        return 0
    found = _last_cells(referee.grid, own, other)
    if not found or referee.grid.is_freestyle:  # where every line counts, and any cell is legal
        return found
    found &= referee.moves(own, other, mark)
    return sum(1 << one for one in indexes(found) if referee.result(own | 1 << one, mark, one))


def wins_in_one(position: Position, mark: Mark) -> int:
    """The mask of the moves with which `mark` would win at once, whoever is to move."""
    grid, mine, theirs = position
    own, other = (mine, theirs) if mark is position.mark else (theirs, mine)
    return ending_moves(referee_of(grid), own, other, mark, 1)


def obvious_plies(position: Position) -> dict[int, int]:
    """As `Solver.proved_plies`, for the moves whose results need no search."""
    grid, mine, theirs = position
    if all(line & mine and line & theirs for line in grid.lines):
        return dict.fromkeys(indexes(position.moves), 0)
    referee, mark, found = referee_of(grid), position.mark, {}
    if grid.shape.rule in _RULES_OF_BLOCKS and (threats := wins_in_one(position, mark.opponent)):
        block = threats if threats.bit_count() == 1 else 0
        found = dict.fromkeys(indexes(position.moves & ~block), -2)
    endings = ending_moves(referee, mine, theirs, mark, referee.line_result)
    return found | dict.fromkeys(indexes(endings), referee.line_result)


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

"""Detects a dead draw, or a forced win within three moves.

The answer depends on no clock and no tuning of the solver, so a seed gives the same openings on
every machine. A *gap* is the mask of the cells that a side still needs for one line.
"""

from tttcore._base.limits import Limit
from tttcore.rules._freestyle import referee_of
from tttcore.rules._grid import indexes
from tttcore.rules._position import Position

_MOVES_AHEAD = 3
_MOST_FREE_CELLS_IF_LINES_LOSE = 16
"""Under misère a side is forced into a line only near the end, so earlier positions pass."""


def is_decided(position: Position) -> bool:
    """Whether no line can be made any more, or a side can force one within three of its moves."""
    grid, mine, theirs = position
    free = position.free.bit_count()

    def gaps(own: int, other: int, moves: int) -> set[int]:
        return _within({line & ~own for line in grid.lines if not line & other}, moves)

    my_gaps, their_gaps = gaps(mine, theirs, (free + 1) // 2), gaps(theirs, mine, free // 2)
    if not (my_gaps or their_gaps):
        return True
    if not grid.is_freestyle:
        return _ends_soon(position)
    return any(
        _wins(my_gaps, their_gaps, moves) or _loses(my_gaps, their_gaps, moves)
        for moves in range(1, _MOVES_AHEAD + 1)
    )


def _ends_soon(position: Position) -> bool:
    """Whether a side can force a win in three moves, under any rule. The game must not be over."""
    from tttcore._search.general_solver import general_solver_for  # freestyle needs none of it

    grid, free = position.grid, position.free.bit_count()
    if referee_of(grid).line_result < 0 and free > _MOST_FREE_CELLS_IF_LINES_LOSE:
        return False
    reaching = general_solver_for(grid, Limit()).reaching
    wins = (max(free + 1 - plies, 1) for plies in range(2, 2 * _MOVES_AHEAD + 1, 2))
    return any(
        reaching(position, win) is not None or reaching(position, 1 - win) is None for win in wins
    )


def _wins(mine: set[int], theirs: set[int], moves: int) -> bool:
    """Whether the mover can force a line within `moves` of its own."""
    mine, theirs = _within(mine, moves), _within(theirs, moves - 1)
    if _within(mine, 1):
        return True
    return bool(mine) and any(
        _loses(*_play(mine, theirs, cell), moves - 1) for cell in _candidates(mine, theirs)
    )


def _loses(mine: set[int], theirs: set[int], moves: int) -> bool:
    """Whether, whatever the mover does, the opponent can force a line within `moves`."""
    mine, theirs = _within(mine, moves), _within(theirs, moves)
    if not theirs or _within(mine, 1):
        return False
    return all(_wins(*_play(mine, theirs, cell), moves) for cell in _candidates(mine, theirs))


def _play(mine: set[int], theirs: set[int], cell: int) -> tuple[set[int], set[int]]:
    """The gaps after the mover takes the one-bit mask `cell`, the next mover's first."""
    return {gap for gap in theirs if not gap & cell}, {gap & ~cell for gap in mine}


def _within(gaps: set[int], moves: int) -> set[int]:
    return {gap for gap in gaps if gap.bit_count() <= moves}


def _candidates(mine: set[int], theirs: set[int]) -> list[int]:
    """The moves that could matter, as masks: a block if one is due, or else any cell of a gap."""
    if threats := _within(theirs, 1):
        return [min(threats)]
    ordered = sorted(mine | theirs, key=int.bit_count)
    return list(dict.fromkeys(1 << index for gap in ordered for index in indexes(gap)))

"""Perfect play on the standard board, which is small enough to search in full and remember."""

import functools

from tttcore.rules._freestyle import completes_line
from tttcore.rules._grid import grid_of, indexes
from tttcore.rules._shape import STANDARD

_GRID = grid_of(STANDARD)


@functools.cache
def move_scores(mine: int, theirs: int) -> dict[int, int]:
    """For each free index: +n if that move wins n plies from here, -n if it loses, 0 for a draw."""
    free = _GRID.all_cells ^ mine ^ theirs
    scores = {}
    for index in indexes(free):
        after = mine | 1 << index
        if completes_line(_GRID, after, index):
            scores[index] = 1
        else:
            reply = max(move_scores(theirs, after).values(), key=merit, default=0)
            scores[index] = 0 if reply == 0 else -(reply + 1) if reply > 0 else 1 - reply
    return scores


def merit(score: int) -> float:
    """A sort key that orders scores from the soonest loss, through the draw, to the soonest win."""
    return 1 / score if score else 0

"""Perfect play on boards of at most nine cells, which are small enough to search in full."""

import functools

from tttcore.rules._freestyle import referee_of
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._marks import Mark

MOST_CELLS = 9


@functools.lru_cache(maxsize=2**14)
def move_scores(grid: Grid, mine: int, theirs: int) -> dict[int, int]:
    """By legal index: +n if that move wins n plies from here, -n if it loses, 0 for a draw."""
    referee, scores = referee_of(grid), {}
    mark = Mark.O if (mine | theirs).bit_count() % 2 else Mark.X
    for index in indexes(referee.moves(mine, theirs, mark)):
        after = mine | 1 << index
        if result := referee.result(after, mark, index):
            scores[index] = result
        else:
            reply = max(move_scores(grid, theirs, after).values(), key=merit, default=0)
            scores[index] = 0 if reply == 0 else -(reply + 1) if reply > 0 else 1 - reply
    return scores


def merit(score: int) -> float:
    """A sort key that orders scores from the soonest loss, through the draw, to the soonest win."""
    return 1 / score if score else 0

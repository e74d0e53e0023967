"""`expert`: the player that sees threats."""

import math
from typing import Annotated

from tttcore._base.limits import Limit
from tttcore._builtin.option_types import POSITIVE
from tttcore._model.board import Board, position_of
from tttcore._players.context import Context


def expert(board: Board, context: Context, *, nodes: Annotated[int, POSITIVE] = 10_000) -> int:
    """Searches for `context.seconds`, or without them through at most `nodes` positions."""
    from tttcore._search.expert import best_move

    is_timed = context.seconds is not None and context.seconds < math.inf
    limit = Limit(context.seconds_left, None if is_timed else nodes)
    return best_move(position_of(board), context.rng, limit) + 1

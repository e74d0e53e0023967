"""Every position that can follow a given one."""

from collections.abc import Iterator

from tttcore._base.errors import SearchLimitError
from tttcore._model.board import EMPTY, Board, check_board

MAX_LAYER = 250_000


def positions(start: Board = EMPTY) -> Iterator[Board]:
    """Yield `start` and every position that can follow it, once each, fewest marks first.

    It raises `SearchLimitError` if over 250,000 positions have the same number of marks.
    """
    check_board(start)
    layer = [start]
    while layer:
        yield from layer
        following: dict[Board, None] = {}
        for board in layer:
            following.update(dict.fromkeys(map(board.play, board.legal_moves)))
            if len(following) > MAX_LAYER:
                raise SearchLimitError(
                    f"more than {MAX_LAYER:,} positions have the same number of marks, "
                    "the most that positions() holds; start from a later position"
                )
        layer = list(following)

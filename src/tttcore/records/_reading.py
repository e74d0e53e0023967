"""What the readers of all formats share."""

import functools
from typing import NamedTuple

from tttcore._model.board import Board
from tttcore.records._errors import RecordError
from tttcore.records._record import Record


class Entry(NamedTuple):
    """The bytes of a file that one game takes up, and the game or why it cannot be read."""

    start: int
    end: int
    game: Record | RecordError


# The games of a file share one start, rather than each holding its own list of free cells.
empty_board = functools.lru_cache(maxsize=16)(Board)

"""The record of a game."""

from collections.abc import Iterable

import attrs

from tttcore._base.json_form import as_json, fields_as_json
from tttcore._base.pickling import pickled_in
from tttcore._model.board import EMPTY, Board, check_board, replay


@pickled_in("tttcore")
@attrs.frozen(init=False)
class Game:
    """Legal `moves` played from `start`, and the `board` they lead to. It need not be over."""

    start: Board
    moves: tuple[int, ...]
    board: Board = attrs.field(init=False, eq=False, repr=False)

    def __init__(self, start: Board = EMPTY, moves: Iterable[int] = ()) -> None:
        check_board(start)
        moves = tuple(moves)
        object.__setattr__(self, "board", replay(start, moves))
        object.__setattr__(self, "start", start)
        object.__setattr__(self, "moves", tuple(map(int, moves)))


as_json.register(Game, lambda game: fields_as_json(game, "start", "moves", "board"))

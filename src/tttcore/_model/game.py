"""The moves of a game."""

import functools
import itertools
from collections.abc import Iterable

import attrs

from tttcore._base.errors import IllegalMoveError, InvalidBoardError, brief
from tttcore._base.json_form import json_keys
from tttcore._base.numbers import as_int
from tttcore._base.pickling import pickled_in
from tttcore._model.board import EMPTY, Board, check_board, picture, replay
from tttcore._model.labels import Labels, is_lettered, moves_are_columns
from tttcore.rules import Shape


@json_keys("start", "moves", "board")
@pickled_in("tttcore")
@attrs.frozen(init=False)
class Game:
    """Legal `moves` played from the board `start`, and the `board` they lead to.

    It need not be over, and it never changes: `play` and `undo` return another game.

    >>> Game().play(5).play(1).undo().moves
    (5,)
    """

    start: Board
    moves: tuple[int, ...]
    board: Board = attrs.field(init=False, eq=False, repr=False)

    def __init__(self, start: Board = EMPTY, moves: Iterable[int] = ()) -> None:
        check_board(start)
        moves = tuple(moves)
        board = replay(start, moves)
        self._fill(start, tuple(map(int, moves)), board)

    @classmethod
    def parse(cls, text: str, *, shape: Shape | None = None, start: Board | None = None) -> "Game":
        """Read the moves in `text`: `h8 i9 j10`, `h8i9j10`, `1,5,9` or `1. h8 i9 2. j10`.

        They are played from the board `start`, or else on an empty `shape`, 3x3 by default.
        Under gravity they are columns, as in `4453`, `4,4,5,3` or `d d e c`, or points whose rows
        count from the bottom, as in `d1 d2 e1`, if rows from the top do not fit.
        A move that is unreadable or forbidden is an `IllegalMoveError` that gives its number.

        >>> Game.parse("h8 i9", shape=Shape.parse("15x15")).moves
        (113, 129)
        """
        from tttcore._model.move_list import read_moves

        if start is None:
            start = EMPTY if shape is None else Board(shape)
        check_board(start)
        if shape not in (None, start.shape):
            raise InvalidBoardError(f"the start is {start.shape}, but the shape is {shape}")
        return cls(start, read_moves(text, start, Labels.of(start.shape)))

    def play(self, cell: int) -> "Game":
        """The game after the side to move takes `cell`."""
        board = self.board.play(cell)
        game = object.__new__(Game)  # the earlier moves need no second check
        game._fill(self.start, (*self.moves, int(cell)), board)
        return game

    def undo(self, plies: int = 1) -> "Game":
        """The game without its last `plies` moves, counting both sides'."""
        count = as_int(plies)
        if count is None or count < 0:
            raise ValueError(f"plies must be a whole number of at least 0, not {brief(plies)}")
        if count > len(self.moves):
            raise IllegalMoveError(
                f"cannot take back {brief(count)} of the {len(self.moves)} moves played"
            )
        return Game(self.start, self.moves[: len(self.moves) - count])

    @property
    def boards(self) -> tuple[Board, ...]:
        """The start, and the board after each move."""
        return _boards(self.start, self.moves)

    @property
    def notation(self) -> str:
        """The moves as text that `Game.parse` reads back, given the same `start`.

        They are cells up to 5x5, points on a larger board, and columns under gravity.

        >>> Game(moves=[1, 5, 9]).notation, Game(Board(Shape.parse("connect4")), [39, 32]).notation
        ('1,5,9', '44')
        """
        shape = self.start.shape
        if moves_are_columns(shape):
            separator = "" if shape.width < 10 else ","
        else:
            separator = " " if is_lettered(shape) else ","
        return separator.join(map(Labels.of(shape).name, self.moves))

    def _repr_svg_(self) -> str:
        return picture(self.board, Labels.of(self.start.shape), {}, {}, self.moves)

    def _fill(self, start: Board, moves: tuple[int, ...], board: Board) -> None:
        object.__setattr__(self, "start", start)
        object.__setattr__(self, "moves", moves)
        object.__setattr__(self, "board", board)


# A loop over `game.boards[n]` must not replay the game each time. The boards are not kept in the
# game, because those of a large one take megabytes, and a tournament holds thousands of games.
@functools.lru_cache(maxsize=4)
def _boards(start: Board, moves: tuple[int, ...]) -> tuple[Board, ...]:
    return tuple(itertools.accumulate(moves, Board.play, initial=start))

"""What the readers of all formats share."""

import contextlib
import functools
import os
import re
from collections.abc import Sequence
from typing import IO, NamedTuple

from tttcore._base import files
from tttcore._base.errors import IllegalMoveError, InvalidBoardError, RecordError, brief
from tttcore._model.board import Board
from tttcore._model.game import Game
from tttcore.records._record import Record
from tttcore.rules import Shape

MAX_FOREIGN_BYTES = 64 * 2**20

_OUR_RULE = re.compile(r"0|(free\W?(style)?\W*)?(gomoku)?\W*[0-9_]*|fastgame[0-9_]*")
_OTHER_RULES = {
    "renju": re.compile(r"[24]$|.*renju"),
    "exactly five": re.compile(r"1$|.*(standard|exact)"),
    "caro": re.compile(r"[89]$|.*caro"),
}


class Entry(NamedTuple):
    """The bytes of a file that one game takes up, and the game or why it cannot be read."""

    start: int
    end: int
    game: Record | RecordError
    has_more: bool = False
    """Whether those bytes hold something that the record does not, such as variations."""


# The games of a file share one start, rather than each holding its own list of free cells.
empty_board = functools.lru_cache(maxsize=16)(Board)


def contents(file: IO[bytes]) -> bytes:
    """All of a file in a format that is not read line by line."""
    if file.seek(0, os.SEEK_END) > MAX_FOREIGN_BYTES:
        raise RecordError(f"an SGF or .psq file may be at most {MAX_FOREIGN_BYTES // 2**20} MiB")
    file.seek(0)
    return file.read()


def shape_for(size: str, k: str | None, wanted: Shape | None) -> Shape:
    """The shape of a game whose file gives `size`, as WxH, and perhaps `k`."""
    try:
        shape = Shape.parse(size if k is None else f"{size}:{k}")
    except InvalidBoardError as error:
        raise RecordError(f"the board is not one of ours: {error}") from None
    if k is not None or wanted is None:
        return shape
    if (wanted.width, wanted.height) != (shape.width, shape.height):
        raise RecordError(f"the board is {size}, which does not fit the given shape {wanted}")
    return wanted


def played(start: Board, moves: Sequence[int]) -> Game:
    """The game, or a refusal that names the move and says what rule may explain it."""
    with contextlib.suppress(IllegalMoveError):
        return Game(start, moves)
    game = Game(start)
    with contextlib.suppress(IllegalMoveError):
        for move in moves:
            game = game.play(move)
    number = len(game.moves) + 1
    point = start.shape.point(moves[number - 1])
    raise RecordError(f"move {number} ({point}): {_why_forbidden(game.board)}")


def _why_forbidden(board: Board) -> str:
    if not (board.outcome and board.outcome.winner):
        return "that point is already taken"
    k, lines = board.shape.k, board.winning_lines
    won = f"play goes on after {board.outcome.winner} has won"
    if k > 1 and any(one[1:] == other[:-1] for one in lines for other in lines):
        return (
            f"{won} with more than {k} in a row; that wins here, "
            f"so a game in which only exactly {k} counts cannot be read"
        )
    return f"{won} with {k} in a row; if the game needs a longer line, give its shape"


def rule_notes(rule: str, shape: Shape) -> list[str]:
    """A warning, unless a file's name for its rule means the one that we play."""
    name = rule.strip().lower()
    known = next((other for other, names in _OTHER_RULES.items() if names.match(name)), None)
    if not known and _OUR_RULE.fullmatch(name[:80]):
        return []
    return [
        f"its rule is {known or brief(rule)}, which tttcore does not play: "
        f"here any {shape.k} or more in a row wins"
    ]


def decoded(data: bytes, notes: list[str], declared: str | None = None) -> str:
    """The text of a line or value. A guessed encoding can be wrong, so it is added to `notes`."""
    encoding = files.encoding_of(data, declared)
    notes += encoding_notes(encoding, declared)
    return data.decode(encoding, errors="replace")


def encoding_notes(encoding: str, declared: str | None = None) -> list[str]:
    if encoding in ("utf-8", declared):
        return []
    return [f"some text is in an unknown encoding, and is read as {encoding}"]

"""What the readers of all formats share: shapes, replaying moves, encodings and rule names."""

import contextlib
import functools
import json
import os
import re
from collections.abc import Callable, Sequence
from typing import IO, NamedTuple

import attrs

from tttcore._base import files
from tttcore._base.errors import IllegalMoveError, InvalidBoardError, RecordError, brief
from tttcore._model.board import Board, position_of
from tttcore._model.game import Game
from tttcore.records._record import Record
from tttcore.rules import Rule, Shape
from tttcore.rules._freestyle import referee_of
from tttcore.rules._shape import default_k

_MAX_FOREIGN_BYTES = 64 * 2**20
ENCODING_GUESSED = (
    "some text is in an unknown encoding, which is guessed; "
    "if it looks wrong, save the file as UTF-8"
)

_OWN_RULE_NAMES = {str(rule): rule for rule in Rule}
# The first match wins. The numbers are Gomocup's, and the surnames are renju's opening rules.
_RULE_SPELLINGS = {
    r".*(caro|\bno[nt]\b).*": None,
    r"[24]|.*(renju|\brif\b|soosyrv|yamaguchi|taraguchi|tarannikov|sakata|jonsson).*": Rule.RENJU,
    r"1|.*(standard|exact).*": Rule.EXACT,
    r"connect\W?(four|4)": Rule.GRAVITY,
    r"mis[e\u00e8]re": Rule.MISERE,
    r"0|(gomoku\W*)?(free\W?(style)?|gomoku|fastgame)\W*(gomoku)?\W*[0-9_]*": Rule.FREESTYLE,
}


# The games of a file share one start, rather than each holding its own list of free cells.
empty_board = functools.lru_cache(maxsize=16)(Board)


class Entry(NamedTuple):
    """The bytes of a file that one game takes up, and the game or why it cannot be read."""

    start: int
    end: int
    game: Record | RecordError
    has_more: bool = False
    """Whether those bytes hold something that the record does not, such as variations."""


def contents(file: IO[bytes]) -> bytes:
    """All of a file in a format that is not read line by line."""
    if file.seek(0, os.SEEK_END) > _MAX_FOREIGN_BYTES:
        raise RecordError(f"an SGF or .psq file may be at most {_MAX_FOREIGN_BYTES // 2**20} MiB")
    file.seek(0)
    return file.read()


def shape_for(size: str, k: str | None, name: str, wanted: Shape | None) -> Shape:
    """The shape of a game whose file gives `size` as WxH, perhaps `k`, and its rule's `name`."""
    try:
        shape = Shape.parse(size if k is None else f"{size}:{k}")
    except InvalidBoardError as error:
        raise RecordError(f"the board is not one of ours: {error}") from None
    if k is not None:
        return shape
    if wanted is None:
        return attrs.evolve(shape, k=default_k(shape.width, shape.height, rule_of(name)))
    if (wanted.width, wanted.height) != (shape.width, shape.height):
        raise RecordError(f"the board is {size}, which does not fit the given shape {wanted}")
    return wanted


def replayed(start: Board, moves: Sequence[int]) -> tuple[Game, str]:
    """The game, and the reason if its last move is a renju foul, which is left out and loses.

    Any other illegal move is refused, with what may explain it.
    """
    with contextlib.suppress(IllegalMoveError):
        return Game(start, moves), ""
    game = Game(start)
    for number, move in enumerate(moves, start=1):
        try:
            game = game.play(move)
        except IllegalMoveError as error:
            # No point is named, since the file's owner may count its rows from either end.
            why = _why_unplayable(game.board, move)
            if not why and start.shape.rule is Rule.RENJU and not game.board.is_over:
                grid, own, other = position_of(game.board)
                why = f"it {referee_of(grid).why_illegal(own, other, game.board.turn, move - 1)}"
                if number == len(moves):
                    return game, f"move {number}: {why}"
            raise RecordError(f"move {number}: {why or error}") from None
    return game, ""


def _why_unplayable(board: Board, move: int) -> str:
    """Why the move is impossible, or "" if only the rule forbids it."""
    if not (board.outcome and board.outcome.winner):
        return "that point is already taken" if board.at(move) else ""
    k, lines = board.shape.k, board.winning_lines
    won = f"play goes on after {board.outcome.winner} has won"
    if board.shape.rule is not Rule.FREESTYLE:
        return f"{won} on {board.shape}"
    if k > 1 and any(one[1:] == other[:-1] for one in lines for other in lines):
        return (
            f"{won} with more than {k} in a row; if only exactly {k} counts, "
            f"give the shape {board.shape}:exact"
        )
    return f"{won} with {k} in a row; if the game needs a longer line, give its shape"


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, if the first four bytes show it. A crash may have damaged later ones."""
    encoding = json.detect_encoding(head)
    if encoding.startswith("utf-8") or not head[:4].strip(b"\0"):
        return None
    if encoding in ("utf-16", "utf-32"):
        return f"{encoding}-{'le' if head[0] == 0xFF else 'be'}"
    return encoding


def decoded(data: bytes, notes: list[str]) -> str:
    """The text of a line or value. A guessed encoding can be wrong, so that is added to `notes`."""
    try:
        return data.decode()
    except UnicodeError:
        notes.append(ENCODING_GUESSED)
        return files.decode(data)


def rule_of(name: str) -> Rule | None:
    """The rule that a file means by `name`, or None if it is not one of ours."""
    name = " ".join(name.lower().split())[:80] or "0"
    fitting = (rule for spelling, rule in _RULE_SPELLINGS.items() if re.fullmatch(spelling, name))
    return _OWN_RULE_NAMES.get(name) or next(fitting, None)


def under_rule(
    record_on: Callable[[Shape], Record], shape: Shape, name: str, rule: Rule | None
) -> Record:
    """The game under `rule`, or else under the one called `name` if it fits, or else freestyle."""
    stated = rule_of(name)
    if rule or stated is None or stated is Rule.FREESTYLE:
        record = record_on(_with_rule(shape, rule or Rule.FREESTYLE))
        used = record.game.start.shape.rule
        if not name or stated is used:
            return record
        if stated or used is not Rule.FREESTYLE:
            return _noted(record, f"its rule is {stated or brief(name)}, but it is read as {used}")
        return _noted(
            record,
            f"its rule is {brief(name)}, which tttcore does not play: "
            f"here any {shape.k} or more in a row wins",
        )
    try:
        return record_on(_with_rule(shape, stated))
    except RecordError as misfit:
        try:
            record = record_on(shape)
        except RecordError:
            raise misfit from None
        return _noted(
            record, f"it does not fit its rule, {stated}, so it is read as freestyle: {misfit}"
        )


def _with_rule(shape: Shape, rule: Rule) -> Shape:
    try:
        return shape if shape.rule is rule else attrs.evolve(shape, rule=rule)
    except InvalidBoardError as error:
        raise RecordError(str(error)) from None


def _noted(record: Record, note: str) -> Record:
    return attrs.evolve(record, notes=dict.fromkeys([*record.notes, note]))

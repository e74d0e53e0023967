"""Positions, moves and saved games, as they are given on the command line."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tttcli._console import Console
from tttcli._render.text import counted, plain
from tttcore import Board, Game, IllegalMoveError, InvalidBoardError, Shape
from tttcore._base import files, formats

if TYPE_CHECKING:
    from tttcore.records import Record


def read_position(position: str | None, shape: Shape | None) -> Board:
    if position is None:
        return Board(shape or Shape())
    if re.fullmatch("--[a-z-]+(=.*)?", position) and set(position) - set("-xob"):
        raise click.NoSuchOption(position)
    if position == "-":
        position = files.decode(sys.stdin.buffer.read(2**18) if sys.stdin else b"")  # or too much
    try:
        return Board.parse(position, shape=shape)
    except InvalidBoardError:
        if _could_be_moves(position):
            raise click.UsageError(
                "that looks like a list of moves: put --moves before it"
            ) from None
        if len(position) < 256 and "\0" not in position and Path(position).is_file():
            if formats.format_of(position, "games", reading=True):
                raise click.UsageError("that is a file of games: put --resume before it") from None
            endings = formats.endings("games", reading=True)
            raise click.UsageError(
                f"a file of games ends in one of {endings}; for a position, use - < FILE"
            ) from None
        raise


def _could_be_moves(text: str) -> bool:
    """Whether it is a game on some board. A bare number may as well be a position with a slip."""
    try:
        return bool(Game.parse(text, shape=Shape(25, 25, 25)).moves) and not text.isdigit()
    except IllegalMoveError:
        return False


def read_game(
    path: str, number: int | None, shape: Shape | None, console: Console
) -> "tuple[Record, str]":
    """Game `number` of a file, or else its last readable one, and a line that says which it is."""
    from tttcore.records import Record, RecordError, scan

    chosen, total = None, 0
    for found in scan(path, shape=shape):
        is_game = not (isinstance(found, RecordError) and found.is_cut_short)
        total += is_game
        if isinstance(found, Record):
            chosen = (total, found) if number in (None, total) else chosen
        elif is_game and number == total:
            raise found
        elif number is None or not is_game:
            console.warn(found)
    if chosen is None:
        if number is None:
            raise RecordError(f"{path} holds no game that can be read")
        raise click.BadParameter(f"{path} has {counted(total, 'game')}", param_hint="--game")

    number, record = chosen
    for note in record.notes:
        console.warn(f"{path}: {note}")
    x, o = (f" ({plain(name)})" if name else "" for name in (record.x, record.o))
    title = f"Game {number} of {total}: X{x} against O{o}"
    return record, title + ("; --game N picks another" if total > 1 else "")

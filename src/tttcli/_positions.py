"""Reading a position from the command line, and explaining what was given instead of one."""

import re
import sys
from pathlib import Path

import click

from tttcore import Board, Game, IllegalMoveError, InvalidBoardError, Shape
from tttcore._base import files, formats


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

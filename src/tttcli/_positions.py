"""Positions and lists of moves, as they are given on the command line."""

import json
import re
import sys

import click

from tttcore import Board, IllegalMoveError, InvalidBoardError, Shape


def read_position(position: str | None, shape: Shape | None) -> Board:
    if position is None:
        return Board(shape or Shape())
    if re.fullmatch("--[a-z-]+(=.*)?", position) and set(position) - set("-xob"):
        raise click.NoSuchOption(position)
    if position == "-":
        data = sys.stdin.buffer.read(2**18) if sys.stdin else b""  # enough to be refused
        position = data.decode(json.detect_encoding(data), errors="replace")
    # The one such list that is also a position counts from 1 to 9.
    if re.fullmatch("[0-9]+(,[0-9]+)+", position) and position != "1,2,3,4,5,6,7,8,9":
        raise click.UsageError("that looks like a list of moves: put --moves before it")
    if shape is None:
        return Board.parse(position)
    has_k = shape == Shape() or ":" in position
    try:
        board = Board.parse(position if has_k else f"{position}:{shape.k}")
    except InvalidBoardError as error:
        raise InvalidBoardError(f"this is no position for --shape {shape}: {error}") from None
    if board.shape != shape:
        raise InvalidBoardError(f"the position is {board.shape}, but --shape is {shape}")
    return board


def read_moves(text: str) -> list[int]:
    words = re.split(r"\s*,\s*|\s+", text.strip().removesuffix(",")) if text.strip() else []
    for number, word in enumerate(words, start=1):
        if not re.fullmatch("[0-9]{1,9}", word):
            raise IllegalMoveError(f"move {number}: {word[:20]!r} is not a cell number")
    return [int(word) for word in words]

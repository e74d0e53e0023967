"""The engine's end of st3p. It has no reply for an error, so that is silence, with a complaint."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator

from tttcore._base import limits
from tttcore._base.errors import InvalidBoardError, TTTError, brief
from tttcore._protocols.server import BaseServer, complain
from tttcore._protocols.st3p import notation

_COMMANDS = ("st3p", "identify", "move", "quit")
_BOARD = r"(?i)(?=.*[_/])[0-9xo_./]+"


class Server(BaseServer):
    def replies(self, commands: Iterable[str]) -> Iterator[str]:
        for line in commands:
            # Unknown words are to be passed over, wherever they stand.
            match list(itertools.dropwhile(lambda word: word not in _COMMANDS, line.split())):
                case ["quit", *_]:
                    return
                case ["st3p", *words]:
                    if (number := notation.value_after("version", words, "[0-9]+")) in ("1", "2"):
                        yield f"st3p version {number} ok"
                    else:
                        complain(f"no handshake: {brief(line)} is not st3p version 1 or 2")
                case ["identify", *_]:
                    yield from self._identify()
                case ["move", *words]:
                    try:
                        yield f"best {self._move(words)}"
                    except TTTError as error:
                        complain(f"no move: {error}")

    def _identify(self) -> Iterator[str]:
        # Coordinators insist on all four, each with the prefix.
        yield f"identify name {self._name}"
        yield "identify author tttcore"
        yield f"identify version {self._version}"
        yield "identify url about:blank"
        yield "identify ok"

    def _move(self, words: list[str]) -> str:
        started = limits.now()
        position = notation.value_after("move", ["move", *words], _BOARD) or ""
        side = notation.value_after(position, words, "[xoXO]") or ""
        if side.upper() not in ("X", "O"):
            raise InvalidBoardError(f"{brief(' '.join(words))} is not a board and a side")
        k = notation.value_after("win-length", words, "[0-9]+")
        if k is not None and not re.fullmatch("[0-9]{1,9}", k):
            raise InvalidBoardError(f"{brief(k)} is not a win-length")
        board = notation.read_board(position, None if k is None else int(k))
        if side.upper() != str(board.turn):
            raise InvalidBoardError(f"{board.turn} is to move on {position}, not {brief(side)}")
        turn, match = (
            _seconds(notation.value_after(key, words, "ms:.*|time.*|win-length"))
            for key in ("time", "time-remaining")
        )
        cell, remark = self._player.move(board, turn, match, started)
        if remark:
            complain(remark)
        return board.shape.point(cell)


def _seconds(value: str | None) -> float:
    if found := re.fullmatch(r"ms:(-?[0-9]{1,15}(\.[0-9]+)?)", value or ""):
        return max(0, float(found[1])) / 1000
    if value is not None:
        complain(f"{brief(value)} is not a time such as ms:1000, so it sets no limit")
    return math.inf

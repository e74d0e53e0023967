"""The coordinator's end of st3p. Each question carries the whole position, so nothing is reset."""

import re

from tttcore._model.board import Board
from tttcore._process.deadline import START_SECONDS
from tttcore._protocols.host import BaseHost, Time, after_its_move, refusal
from tttcore._protocols.st3p import notation
from tttcore.rules import Rule, Shape

_IDENTIFYING = ("identify", "name", "author", "version", "url")
_HANDSHAKE_WORD = re.compile("st3p|version|[0-9]{1,9}|identify|ok")
_POINT = "[A-Za-z][0-9]+"


class Host(BaseHost):
    summary = "An st3p engine; only n in a row on n by n, unless it speaks version 2"
    rules = (Rule.FREESTYLE,)
    _quit_command = "quit"
    _line_end = "\n"
    _version = 0

    def _prepare(self, shape: Shape) -> None:
        if not self._is_launched:
            self._launch()
            self._version = 0
        needed = 2 if _needs_win_length(shape) else 1
        if self._version >= needed:
            return
        self._version = 0
        self.child.allow(START_SECONDS)
        self._send(f"st3p version {needed}")
        if needed > 1:
            # An engine passes over a version that it does not know. The answer to the next
            # command tells that silence from a slow start.
            self._send("identify")
        agreed = self._await("the handshake", _as_version)
        if agreed < needed:
            self.close()
            raise refusal(shape, f"that takes version {needed} of st3p")
        self._version = agreed

    def _synchronize(self, board: Board) -> None:
        self._prepare(board.shape)

    def _ask(self, board: Board, time: Time) -> int:
        side, shape = str(board.turn).lower(), board.shape
        rule = f" win-length {shape.k}" if _needs_win_length(shape) else ""
        limit = f"time ms:{time.move}"  # the protocol has room for only one of the two
        if time.clock and not time.is_move_limited:
            limit = f"time-remaining ms:{time.clock}"
        self._send(f"move {notation.write_board(board)} {side} {limit}{rule}")
        cell = notation.read_point(shape, self._await("a move", _as_point))
        after_its_move(board, cell)  # refuses a taken cell while the last lines are at hand
        return cell

    def _is_remark(self, line: str) -> bool:
        """The reply to `identify`, which follows the handshake."""
        return self._version > 0 and line.split()[0] in _IDENTIFYING


def _needs_win_length(shape: Shape) -> bool:
    return not shape.width == shape.height == shape.k


def _as_version(line: str) -> int | None:
    known = " ".join(filter(_HANDSHAKE_WORD.fullmatch, line.split()))
    if found := re.search("st3p version ([0-9]+) (?:[0-9]+ )*ok", known):
        return int(found[1])
    return 0 if known.endswith("identify ok") else None


def _as_point(line: str) -> str | None:
    words = line.split()
    point = notation.value_after("best", words, _POINT)
    # Other talk may hold the word too, and is no answer unless a point follows.
    return point if words[0] == "best" or re.fullmatch(_POINT, point or "") else None

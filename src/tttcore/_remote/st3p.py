"""The st3p protocol, for any shape: `Host` is the coordinator's end, and `Server` the engine's.

A board is written in T3EN, such as `2_o/_x_/3_`.
"""

import itertools
import math
import re
from collections.abc import Iterable, Iterator

from tttcore._base import limits
from tttcore._base.errors import IllegalMoveError, InvalidBoardError, TTTError, brief
from tttcore._model.board import Board
from tttcore._remote.deadline import START_SECONDS
from tttcore._remote.engine import BaseHost, Time, after_its_move, unsupported
from tttcore._remote.serving import BaseServer, complain
from tttcore.rules import Mark, Rule, Shape
from tttcore.rules._shape import MAX_SIDE, in_rows

_SYMBOLS = {None: "_", Mark.X: "x", Mark.O: "o"}
_RUN = re.compile("([1-9][0-9]{0,2})?([_xo])")
_IDENTIFYING = ("identify", "name", "author", "version", "url")
_HANDSHAKE_WORD = re.compile("st3p|version|[0-9]{1,9}|identify|ok")
_POINT = "[A-Za-z][0-9]+"
_COMMANDS = ("st3p", "identify", "move", "quit")
_BOARD = r"(?i)(?=.*[_/])[0-9xo_./]+"


def write_board(board: Board) -> str:
    return "/".join(map(_write_row, in_rows(board.cells, board.shape.width)))


def read_board(text: str, k: int | None) -> Board:
    """Without `k`, a line is as long as the shorter side, however long that is."""
    rows = [_read_row(row) for row in text.lower().split("/")]
    k = min(len(rows), len(rows[0])) if k is None else k
    return Board.parse(f"{'/'.join(rows)}:{k}")


def _value_after(key: str, words: list[str], pattern: str) -> str | None:
    """The first word after `key` that fits `pattern`, or None if there is no `key`.

    If no word fits, it is the very next one, for the caller to refuse by name.
    """
    if key not in words:
        return None
    rest = [*words[words.index(key) + 1 :], ""]
    return next((word for word in rest if re.fullmatch(pattern, word)), rest[0])


def _write_row(cells: Iterable[Mark | None]) -> str:
    runs = ((len(list(run)), _SYMBOLS[mark]) for mark, run in itertools.groupby(cells))
    return "".join(f"{count}{symbol}" if count > 1 else symbol for count, symbol in runs)


def _read_row(text: str) -> str:
    if "." in text:
        raise InvalidBoardError("a board with unplayable cells is not supported")
    row = "".join(symbol * int(count or 1) for count, symbol in _RUN.findall(text))
    if _RUN.sub("", text) or not 1 <= len(row) <= MAX_SIDE:
        raise InvalidBoardError(f"{brief(text)} is not a row of 1 to {MAX_SIDE} cells in T3EN")
    return row.replace("_", ".")


class Host(BaseHost):
    """Each question carries the whole position, so a new game resets nothing."""

    summary = "An st3p engine; only n in a row on n by n, unless it speaks version 2"
    rules = (Rule.FREESTYLE,)
    _quit_command = "quit"
    _line_end = "\n"
    _version = 0

    def _set_up(self) -> None:
        shape = self.shape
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
            raise unsupported(shape, f"that takes version {needed} of st3p")
        self._version = agreed

    def _ask(self, board: Board, time: Time) -> int:
        side, shape = str(board.turn).lower(), board.shape
        rule = f" win-length {shape.k}" if _needs_win_length(shape) else ""
        # The protocol has room for one time. Told the cutoff alone, an engine would run out.
        limit = f"time ms:{time.budget}"
        if time.clock and not time.is_move_limited:
            limit = f"time-remaining ms:{time.clock}"
        self._send(f"move {write_board(board)} {side} {limit}{rule}")
        point = self._await("a move", _as_point)
        if not point[:1].isalpha():  # `Shape.cell` would take a cell's number too
            raise IllegalMoveError(f"{brief(point)} is not a point such as a1")
        cell = shape.cell(point)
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
    point = _value_after("best", words, _POINT)
    # Other talk may hold the word too, and is no answer unless a point follows.
    return point if words[0] == "best" or re.fullmatch(_POINT, point or "") else None


class Server(BaseServer):
    """The protocol has no reply for an error, so an error is reported on standard error."""

    def replies(self, commands: Iterable[str]) -> Iterator[str]:
        for line in commands:
            # Unknown words are to be passed over, wherever they stand.
            match list(itertools.dropwhile(lambda word: word not in _COMMANDS, line.split())):
                case ["quit", *_]:
                    return
                case ["st3p", *words]:
                    if (number := _value_after("version", words, "[0-9]+")) in ("1", "2"):
                        yield f"st3p version {number} ok"
                    else:
                        complain(f"no handshake: {brief(line)} is not st3p version 1 or 2")
                case ["identify", *_]:
                    # Coordinators insist on all four, each with the prefix.
                    yield f"identify name {self.strategy.name}"
                    yield "identify author tttcore"
                    yield f"identify version {self._version}"
                    yield "identify url about:blank"
                    yield "identify ok"
                case ["move", *words]:
                    try:
                        yield f"best {self._move(words)}"
                    except TTTError as error:
                        complain(f"no move: {error}")

    def _move(self, words: list[str]) -> str:
        started = limits.now()
        position = _value_after("move", ["move", *words], _BOARD) or ""
        side = _value_after(position, words, "[xoXO]") or ""
        if side.upper() not in ("X", "O"):
            raise InvalidBoardError(f"{brief(' '.join(words))} is not a board and a side")
        k = _value_after("win-length", words, "[0-9]+")
        if k is not None and not re.fullmatch("[0-9]{1,9}", k):
            raise InvalidBoardError(f"{brief(k)} is not a win-length")
        board = read_board(position, None if k is None else int(k))
        if side.upper() != str(board.turn):
            raise InvalidBoardError(f"{board.turn} is to move on {position}, not {brief(side)}")
        turn, match = (
            _seconds(_value_after(key, words, "ms:.*|time.*|win-length"))
            for key in ("time", "time-remaining")
        )
        cell, _ = self._choose(board, turn, match, started)
        return board.shape.point(cell)


def _seconds(value: str | None) -> float:
    if found := re.fullmatch(r"ms:(-?[0-9]{1,15}(\.[0-9]+)?)", value or ""):
        return max(0, float(found[1])) / 1000
    if value is not None:
        complain(f"{brief(value)} is not a time such as ms:1000, so it sets no limit")
    return math.inf

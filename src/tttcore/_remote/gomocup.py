"""The Gomocup protocol, for five in a row: `Host` is the manager's end, and `Server` the brain's.

A point is `x,y`, from 0 at the top left.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator

import attrs

from tttcore._base import limits
from tttcore._base.errors import IllegalMoveError, InvalidBoardError, TTTError, brief
from tttcore._base.limits import Limit
from tttcore._base.text import quoted
from tttcore._model.board import Board, position_of
from tttcore._players.faults import Fault, Kind
from tttcore._players.plugin_function import check_support
from tttcore._players.strategy import Strategy
from tttcore._remote.deadline import START_SECONDS
from tttcore._remote.engine import BaseHost, ErrorReply, Time, after_its_move, unsupported
from tttcore._remote.serving import BaseServer, complain, one_line
from tttcore.rules import Rule, Shape
from tttcore.rules._grid import cells_in, indexes
from tttcore.rules._position import Position
from tttcore.rules._shape import in_rows

K = 5
"""No command carries the length of a line."""
RULES = {Rule.FREESTYLE: "0", Rule.EXACT: "1", Rule.RENJU: "4"}
"""The values of `INFO rule`."""
OWN, OPPONENTS = 1, 2
"""The third field of a stone in `BOARD`. It tells whose the stone is, not its colour."""
_UNLIMITED_MS = 2**31 - 1
_PAIR = re.compile(r"\s*+(-?[0-9]{1,9})\s*+,\s*+(-?[0-9]{1,9})\s*+")
_ABOUT_SECONDS = 1.0
_RESTART_SECONDS = 3.0
_FIRST_PAUSE_SECONDS = 0.01
Stones = dict[int, int]
"""`OWN` or `OPPONENTS`, by cell. Which of them is X follows from the counts."""
_NUMBER = re.compile("-?[0-9]{1,19}")
_RULES = {value: rule for rule, value in RULES.items()} | {"5": Rule.RENJU}
"""The rule is a bit mask: 1 is exactly five, which renju, 4, already implies for Black."""
_MOST_LINES = 1000  # of a BOARD: more than any board has cells


def _write_point(shape: Shape, cell: int) -> str:
    y, x = divmod(cell - 1, shape.width)
    return f"{x},{y}"


def read_point(shape: Shape, text: str) -> int:
    if found := _PAIR.fullmatch(text):
        x, y = map(int, found.groups())
        if 0 <= x < shape.width and 0 <= y < shape.height:
            return y * shape.width + x + 1
    raise IllegalMoveError(
        f"{brief(text)} is not a point from 0,0 to {shape.width - 1},{shape.height - 1}"
    )


def split(line: str) -> tuple[str, str]:
    """The first word, in capitals, and the rest."""
    word, _, rest = " ".join(line.split()).partition(" ")
    return word.upper(), rest


class Host(BaseHost):
    """A brain keeps its own board, and a strategy is only ever shown positions.

    So the host remembers the brain's board. One stone more is a `TURN`, and anything else is a
    fresh start and a `BOARD`.
    """

    summary = "A Gomocup engine; five in a row, on the sizes that it accepts"
    rules = tuple(RULES)
    _quit_command = "END"
    _line_end = "\r\n"

    _board: Board | None = None  # the brain's
    _about: str | None = None  # its reply to ABOUT, if it has one
    _knows_restart = True
    _turn_ms: int | None = None  # as it was told in this game

    def _set_up(self) -> None:
        if self.shape.k != K:
            raise unsupported(self.shape, f"Gomocup is only for {K} in a row")
        empty = Board(self.shape)
        if self._is_launched and self._board == empty:
            return
        if not (self._is_launched and self._reset()):
            self._start_afresh(self.shape)
        self._board, self._turn_ms = empty, None

    def _synchronize(self, board: Board) -> None:
        if self._is_launched and self._board and _added_stone(self._board, board):
            self._wait_until_listening()
        else:
            self._set_up()

    def _ask(self, board: Board, time: Time) -> int:
        lines = []
        if self._turn_ms is None:
            lines += [_rule_command(board.shape), f"INFO timeout_match {time.clock or 0}"]
        if time.cutoff != self._turn_ms:
            lines.append(f"INFO timeout_turn {time.cutoff}")
        # Without it, brains budget for a match of their own default length.
        lines.append(f"INFO time_left {time.clock or _UNLIMITED_MS}")
        assert self._board is not None
        self._send(*lines, *_question(self._board, board))
        cell = read_point(board.shape, self._await("a move", self._as_point))
        self._board, self._turn_ms = after_its_move(board, cell), time.cutoff
        return cell

    def _is_remark(self, line: str) -> bool:
        # `_wait_until_listening` may have asked ABOUT once too often.
        return line == self._about or split(line)[0] in ("MESSAGE", "DEBUG")

    def _as_point(self, line: str) -> str | None:
        word, rest = split(line)
        if word == "ERROR":
            raise ErrorReply(line)
        if word == "SUGGEST" and _PAIR.fullmatch(rest):
            self._send(f"PLAY {rest.replace(' ', '')}")
        return line if _PAIR.fullmatch(line) else None

    def _start_afresh(self, shape: Shape) -> None:
        self._launch()
        self._board = self._about = None
        if shape.rule is not Rule.FREESTYLE:  # a brain may set itself up for the rule at START
            self.child.allow(START_SECONDS)
            self._send(_rule_command(shape))
        command = _start_command(shape)
        try:
            reply = self._reply_to(command, START_SECONDS)
        except Fault as fault:
            if fault.kind is not Kind.TIME or shape.width == shape.height:
                raise
            reply = ""  # some brains pass over a command that they do not know
        if reply != "OK":
            self.close()
            answer = f"answers {quoted(reply)} to" if reply else "does not answer"
            raise unsupported(shape, f"it {answer} {command}")
        # It is asked twice, so that a line which it prints anyway is not taken for the reply.
        if (about := self._ask_about(_ABOUT_SECONDS)) and about == self._ask_about(_ABOUT_SECONDS):
            self._about = about

    def _reset(self) -> bool:
        """Try to empty the running brain's board. Several would add a second `BOARD` to it."""
        try:
            self._wait_until_listening()
            if self._knows_restart:
                self._knows_restart = False
                if self._reply_to("RESTART", _RESTART_SECONDS) == "OK":
                    self._knows_restart = True
                    return True
            return self._reply_to(_start_command(self.shape), START_SECONDS) == "OK"
        except Fault:
            return False

    def _reply_to(self, command: str, seconds: float) -> str:
        """`OK`, or the line in which the brain refuses."""
        self.child.allow(seconds)
        self._send(command)
        about, self._about = self._about, None  # it may be the very UNKNOWN that refuses
        reply = self._await("OK", _as_reply)
        self._about = about
        return reply

    def _wait_until_listening(self) -> None:
        """Ask `ABOUT` until it is answered.

        Some brains print their move before they stop thinking, and drop commands until they have.
        """
        if self._about is None:
            return
        self.child.allow(START_SECONDS)
        limit, pause = Limit(START_SECONDS), _FIRST_PAUSE_SECONDS
        while not limit.is_reached():
            if self._ask_about(min(pause, limit.seconds_left)):
                return
            pause *= 2
        raise Fault(f"it took no commands for {START_SECONDS:g} s after its last move", Kind.TIME)

    def _ask_about(self, seconds: float) -> str | None:
        self._send("ABOUT")
        limit = Limit(seconds)
        while not limit.is_reached() and self.child.has_line(limit.seconds_left):
            line = self._read()
            if line == self._about or not (self._is_remark(line) or _PAIR.fullmatch(line)):
                return line
        return None


def _start_command(shape: Shape) -> str:
    if shape.width == shape.height:
        return f"START {shape.width}"
    return f"RECTSTART {shape.width},{shape.height}"


def _rule_command(shape: Shape) -> str:
    return f"INFO rule {RULES[shape.rule]}"


def _as_reply(line: str) -> str | None:
    word = split(line)[0]
    return "OK" if word == "OK" else line if word in ("ERROR", "UNKNOWN") else None


def _added_stone(before: Board, after: Board) -> int | None:
    """The move that leads from one position to the other, if there is one."""
    taken = cells_in(position_of(before).free & ~position_of(after).free)
    if len(taken) == 1 and taken[0] in before.legal_moves and before.play(taken[0]) == after:
        return taken[0]
    return None


def _question(known: Board, board: Board) -> list[str]:
    """The lines that ask for a move on `board`, of a brain whose own board is `known`."""
    if board == known:
        return ["BEGIN"]
    if cell := _added_stone(known, board):
        return [f"TURN {_write_point(board.shape, cell)}"]
    # In turns, X first: some brains ignore whose a stone is, and go by the order.
    cells, lines = board.cells, []
    for index in _moves_to(position_of(board)):
        whose = OWN if cells[index] is board.turn else OPPONENTS
        lines.append(f"{_write_point(board.shape, index + 1)},{whose}")
    return ["BOARD", *lines, "DONE"]


def _moves_to(position: Position) -> list[int]:
    """The stones in an order in which they could have been played, as renju brains expect.

    It takes back one stone after another, if possible one whose move was legal.
    """
    grid, mine, theirs = position
    moves = []
    while stones := indexes(theirs)[::-1]:
        legal = (one for one in stones if Position(grid, theirs ^ 1 << one, mine).moves >> one & 1)
        moves.append(next(legal, stones[0]))
        mine, theirs = theirs ^ 1 << moves[-1], mine
    return moves[::-1]


class Server(BaseServer):
    """A command that gets `ERROR` changes nothing, so the manager may try again.

    But a refused `START` or `BOARD` leaves no position, since a move on the old one would be wrong.
    """

    def __init__(self, strategy: Strategy, seconds: float | None, seed: int | None) -> None:
        super().__init__(strategy, seconds, seed)
        self._shape: Shape | None = None
        self._stones: Stones | None = None
        self._listing: list[str] | None = None  # the lines since BOARD
        self._is_skipping = False  # the lines of a SWAP2BOARD
        self._rule: str | None = None  # as the manager wrote it
        # The manager's limits, in seconds. We count the match down for a manager that does not.
        self._turn_limit = self._match_limit = self._counted_left = math.inf
        self._told_left: float | None = None  # since the last move
        self._commands: dict[str, Callable[[str], list[str]]] = {
            "ABOUT": self._about,
            "START": lambda size: self._start(f"{size},{size}", size),
            "RECTSTART": lambda size: self._start(size, size),
            "RESTART": self._restart,
            "BEGIN": self._begin,
            "TURN": self._turn,
            "BOARD": self._board,
            "TAKEBACK": self._take_back,
        }

    def replies(self, commands: Iterable[str]) -> Iterator[str]:
        for line in commands:
            if line.upper() == "END":
                return
            try:
                yield from self._answer(line)
            except TTTError as error:
                yield f"ERROR {one_line(error)}"

    def _answer(self, line: str) -> list[str]:
        word, rest = split(line)
        if word == "INFO":
            key, value = split(rest)
            if key == "RULE":
                self._rule = value
            elif _NUMBER.fullmatch(value):
                self._set_limit(key, int(value))
        elif word in self._commands:
            # A listing that never ends must not swallow all that follows.
            self._listing, self._is_skipping = None, False
            return self._commands[word](rest)
        elif self._is_skipping and (word == "DONE" or _PAIR.fullmatch(line)):
            self._is_skipping = word != "DONE"
        elif self._listing is None:
            self._is_skipping = word == "SWAP2BOARD"
            return [f"UNKNOWN {one_line(brief(line))} is not a command"]
        elif word == "DONE":
            listing, self._listing = self._listing, None
            return self._move(self._listed(listing))
        elif len(self._listing) < _MOST_LINES:
            self._listing.append(line)
        return []

    def _set_limit(self, key: str, milliseconds: int) -> None:
        seconds = math.inf if milliseconds >= _UNLIMITED_MS else max(0, milliseconds) / 1000
        if key == "TIMEOUT_TURN":
            self._turn_limit = seconds
        elif key == "TIMEOUT_MATCH":
            self._match_limit = self._counted_left = seconds or math.inf
        elif key == "TIME_LEFT":
            self._told_left = seconds

    def _about(self, _: str) -> list[str]:
        return [f'name="{self.strategy.name}", version="{self._version}", author="tttcore"']

    def _start(self, sides: str, given: str) -> list[str]:
        self._shape = self._stones = None
        if not (found := _PAIR.fullmatch(sides)):
            raise InvalidBoardError(f"{brief(given)} is not a size")
        shape = Shape(int(found[1]), int(found[2]), K)
        # Most managers tell the rule only after START, and until then any may come.
        rules = [_RULES[self._rule]] if self._rule in _RULES else RULES
        shapes = [attrs.evolve(shape, rule=rule) for rule in rules]
        if not any(map(self.strategy.supports, shapes)):
            check_support(self.strategy, shapes[0])
        self._shape = shape
        return self._restart("")

    def _restart(self, _: str) -> list[str]:
        self._started_shape()
        self._stones = {}
        self._counted_left = self._match_limit
        return ["OK"]

    def _begin(self, _: str) -> list[str]:
        if self._position():
            raise IllegalMoveError("BEGIN needs an empty board")
        return self._move({})

    def _turn(self, point: str) -> list[str]:
        stones = self._position()
        return self._move({**stones, self._free(point, stones): OPPONENTS})

    def _board(self, _: str) -> list[str]:
        self._stones, self._listing = None, []
        return []

    def _take_back(self, point: str) -> list[str]:
        if not self._position().pop(read_point(self._started_shape(), point), None):
            raise IllegalMoveError(f"there is no stone on {point}")
        return ["OK"]

    def _listed(self, lines: list[str]) -> Stones:
        stones: Stones = {}
        for line in lines:
            point, _, whose = line.rpartition(",")
            if whose.strip() not in (str(OWN), str(OPPONENTS)):
                raise InvalidBoardError(f"{brief(line)} is not a stone: x,y,1 or x,y,2")
            stones[self._free(point, stones)] = int(whose)
        return stones

    def _move(self, stones: Stones) -> list[str]:
        started, shape = limits.now(), self._started_shape()
        left = self._counted_left if self._told_left is None else self._told_left
        try:
            board = _as_board(shape, self._told_rule(), stones)
            cell, remark = self._choose(board, self._turn_limit, left, started)
        except TTTError as error:
            complain(f"no move: {error}")  # c-gomoku-cli shows neither this ERROR nor a MESSAGE
            raise
        self._counted_left, self._told_left = left - (limits.now() - started), None
        self._stones = {**stones, cell: OWN}
        return [f"MESSAGE {one_line(remark)}"] * bool(remark) + [_write_point(shape, cell)]

    def _told_rule(self) -> Rule:
        if self._rule is None:
            return Rule.FREESTYLE
        if self._rule not in _RULES:
            known = ", ".join(f"{value} ({rule})" for value, rule in _RULES.items())
            raise InvalidBoardError(f"rule {brief(self._rule)} is not supported: only {known}")
        return _RULES[self._rule]

    def _free(self, point: str, stones: Stones) -> int:
        cell = read_point(self._started_shape(), point)
        if cell in stones:
            raise IllegalMoveError(f"{point} is already taken")
        return cell

    def _started_shape(self) -> Shape:
        if self._shape is None:
            raise InvalidBoardError("there is no game: send START")
        return self._shape

    def _position(self) -> Stones:
        self._started_shape()
        if self._stones is None:
            raise InvalidBoardError("there is no position: send RESTART or BOARD")
        return self._stones


def _as_board(shape: Shape, rule: Rule, stones: Stones) -> Board:
    """The position in which the brain is to move."""
    own = sum(whose == OWN for whose in stones.values())
    others = len(stones) - own
    if others - own not in (0, 1):
        raise InvalidBoardError(f"with {own} stones against {others}, it is not the brain's turn")
    x, o = (OWN, OPPONENTS) if own == others else (OPPONENTS, OWN)
    cells = [stones.get(cell) for cell in range(1, shape.width * shape.height + 1)]
    return Board.from_cells(in_rows(cells, shape.width), x=x, o=o, k=shape.k, rule=rule)

"""The brain's end of Gomocup.

A command that gets `ERROR` changes nothing, so the manager may try again. But a refused `START`
or `BOARD` leaves no position, since a move on the old one would be a wrong move.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator

import attrs

from tttcore._base import limits
from tttcore._base.errors import IllegalMoveError, InvalidBoardError, TTTError, brief
from tttcore._model.board import Board
from tttcore._players.plugin_function import check_support
from tttcore._protocols.gomocup import notation
from tttcore._protocols.gomocup.notation import OPPONENTS, OWN
from tttcore._protocols.server import BaseServer, complain, one_line
from tttcore._protocols.time_control import TimedPlayer
from tttcore.rules import Rule, Shape

Stones = dict[int, int]
"""`OWN` or `OPPONENTS`, by cell. Which of them is X follows from the counts."""

_NUMBER = re.compile("-?[0-9]{1,19}")
_RULES = {value: rule for rule, value in notation.RULES.items()}
_MOST_LINES = 1000  # of a BOARD: more than any board has cells


class Server(BaseServer):
    def __init__(self, player: TimedPlayer) -> None:
        super().__init__(player)
        self._shape: Shape | None = None
        self._stones: Stones | None = None
        self._listing: list[str] | None = None  # the lines since BOARD
        self._is_skipping = False  # the lines of a SWAP2BOARD
        self._rule: str | None = None  # as the manager wrote it
        self._clock = _Clock()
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
        word, rest = notation.split(line)
        if word == "INFO":
            key, value = notation.split(rest)
            if key == "RULE":
                self._rule = value
            elif _NUMBER.fullmatch(value):
                self._clock.set(key, int(value))
        elif word in self._commands:
            # A listing that never ends must not swallow all that follows.
            self._listing, self._is_skipping = None, False
            return self._commands[word](rest)
        elif self._is_skipping and (word == "DONE" or notation.PAIR.fullmatch(line)):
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

    def _about(self, _: str) -> list[str]:
        return [f'name="{self._name}", version="{self._version}", author="tttcore"']

    def _start(self, sides: str, given: str) -> list[str]:
        self._shape = self._stones = None
        if not (found := notation.PAIR.fullmatch(sides)):
            raise InvalidBoardError(f"{brief(given)} is not a size")
        shape = Shape(int(found[1]), int(found[2]), notation.K)
        # Most managers tell the rule only after START, and until then any may come.
        rules = [_RULES[self._rule]] if self._rule in _RULES else notation.RULES
        shapes = [attrs.evolve(shape, rule=rule) for rule in rules]
        if not any(map(self._player.strategy.supports, shapes)):
            check_support(self._player.strategy, shapes[0])
        self._shape = shape
        return self._restart("")

    def _restart(self, _: str) -> list[str]:
        self._started_shape()
        self._stones = {}
        self._clock.new_game()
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
        if not self._position().pop(notation.read_point(self._started_shape(), point), None):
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
        try:
            board = _as_board(shape, self._told_rule(), stones)
            cell, remark = self._player.move(board, *self._clock.read(), started)
        except TTTError as error:
            complain(f"no move: {error}")  # c-gomoku-cli shows neither this ERROR nor a MESSAGE
            raise
        if remark:
            complain(remark)
        self._clock.charge(limits.now() - started)
        self._stones = {**stones, cell: OWN}
        return [f"MESSAGE {one_line(remark)}"] * bool(remark) + [notation.write_point(shape, cell)]

    def _told_rule(self) -> Rule:
        if self._rule is None:
            return Rule.FREESTYLE
        if self._rule not in _RULES:
            known = ", ".join(f"{value} ({rule})" for value, rule in _RULES.items())
            raise InvalidBoardError(f"rule {brief(self._rule)} is not supported: only {known}")
        return _RULES[self._rule]

    def _free(self, point: str, stones: Stones) -> int:
        cell = notation.read_point(self._started_shape(), point)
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


class _Clock:
    """The manager's limits, in seconds. It counts down for a manager that does not."""

    def __init__(self) -> None:
        self._turn = self._match = math.inf
        self._told_left: float | None = None  # since the last move
        self._left: float | None = None  # after the last move of this game

    def set(self, key: str, milliseconds: int) -> None:
        seconds = math.inf if milliseconds >= notation.UNLIMITED_MS else max(0, milliseconds) / 1000
        if key == "TIMEOUT_TURN":
            self._turn = seconds
        elif key == "TIMEOUT_MATCH":
            self._match, self._left = seconds or math.inf, None
        elif key == "TIME_LEFT":
            self._told_left = seconds

    def new_game(self) -> None:
        self._left = None

    def read(self) -> tuple[float, float]:
        """The limit for this turn, and what is left of the match."""
        known = (left for left in (self._told_left, self._left) if left is not None)
        return self._turn, next(known, self._match)

    def charge(self, seconds: float) -> None:
        self._left, self._told_left = self.read()[1] - seconds, None


def _as_board(shape: Shape, rule: Rule, stones: Stones) -> Board:
    """The position in which the brain is to move."""
    own = sum(whose == OWN for whose in stones.values())
    others = len(stones) - own
    if others - own not in (0, 1):
        raise InvalidBoardError(f"with {own} stones against {others}, it is not the brain's turn")
    x, o = (OWN, OPPONENTS) if own == others else (OPPONENTS, OWN)
    firsts = range(1, shape.width * shape.height + 1, shape.width)
    rows = [[stones.get(first + column) for column in range(shape.width)] for first in firsts]
    return Board.from_cells(rows, x=x, o=o, k=shape.k, rule=rule)

"""The host's side of a talk with one engine process, whatever the protocol."""

import abc
import collections
import contextlib
import os
import weakref
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import ClassVar, TypeVar

from tttcore._base import limits
from tttcore._base.errors import IllegalMoveError, InvalidBoardError, brief
from tttcore._engines.child import Child, ChildError, LateError
from tttcore._model.board import Board
from tttcore._players.faults import BrokenContractError
from tttcore.rules import Shape

T = TypeVar("T")

MOST_LINES = 100_000
"""How much an engine may say before its answer."""
_LINES_SHOWN, _LINE_SHOWN, _LOG_SHOWN = 8, 80, 200
_EXIT_SECONDS = 0.5
_LONGEST_MS = 10**9  # engines keep times in 32 bits


class Conversation(abc.ABC):
    """One engine process, for one thread at a time. A subclass speaks the protocol.

    A fault is a `BrokenContractError` that quotes the last lines. It ends the process, and the
    next use starts another.
    """

    summary: ClassVar[str]
    """Of a strategy that is such an engine. It is shown when a shape is refused."""
    _farewell: ClassVar[str]
    _line_end: ClassVar[str]

    def __init__(self, command: Sequence[str], folder: str) -> None:
        # On another machine the folder may not exist, though the program does.
        self.child = Child(command, cwd=folder if Path(folder).is_dir() else None)
        self.ready_at = limits.now()
        """When it last finished starting up."""
        self._lines: collections.deque[str] = collections.deque(maxlen=_LINES_SHOWN)
        self._goodbye: weakref.finalize[..., Conversation] | None = None

    def prepare(self, shape: Shape) -> None:
        """Be ready for a new game, or refuse the shape with an `InvalidBoardError`."""
        with self._reporting():
            if not self.child.is_running:
                self.close()
            self._prepare(shape)
        self.ready_at = limits.now()

    def move(self, board: Board, seconds: float, grace: float) -> int:
        """The engine's legal move. It is told of `seconds`, and stopped after `grace` more."""
        with self._reporting():
            self._catch_up(board)
            self.child.allow(seconds + grace)
            return self._ask(board, max(1, round(min(1000 * seconds, _LONGEST_MS))))

    def close(self) -> None:
        """Ask the engine to end, and see that it does."""
        if self._goodbye:
            self._goodbye()
        self.child.stop()

    @abc.abstractmethod
    def _prepare(self, shape: Shape) -> None: ...

    @abc.abstractmethod
    def _catch_up(self, board: Board) -> None:
        """Do whatever must come before the question, off the move's clock."""

    @abc.abstractmethod
    def _ask(self, board: Board, milliseconds: int) -> int: ...

    def _is_remark(self, line: str) -> bool:
        """Whether the protocol lets an engine say this at any time."""
        return False

    @property
    def _is_launched(self) -> bool:
        """True even if it has died since: in the middle of a game, that is a fault to report."""
        return self._goodbye is not None and self._goodbye.alive

    def _launch(self) -> None:
        self.close()
        self._lines.clear()
        try:
            self.child.start()
        except OSError as error:
            why = f"{error.filename!r}: {error.strerror}" if error.filename else error
            raise BrokenContractError(f"it cannot be started: {why}") from error
        farewell = self._farewell + self._line_end
        self._goodbye = weakref.finalize(self, _say_goodbye, self.child, farewell, os.getpid())

    def _send(self, *lines: str) -> None:
        self._lines.extend(f"> {line}" for line in lines)
        self.child.send("".join(line + self._line_end for line in lines).encode())

    def _read(self) -> str:
        line = self.child.read_line().strip()
        self._lines.append(f"< {ascii(line[:_LINE_SHOWN])[1:-1]}")
        return line

    def _await(self, what: str, interpret: Callable[[str], T | None]) -> T:
        """Read until `interpret` makes something of a line.

        Real engines print banners and statistics, so other lines are passed over. But if no answer
        follows such a line, it was meant as the answer.
        """
        stray = None
        for _ in range(MOST_LINES):
            try:
                line = self._read()
            except LateError:
                if stray is None:
                    raise
                break
            if not line or self._is_remark(line):
                continue
            if "\N{REPLACEMENT CHARACTER}" in line:
                raise BrokenContractError("it sent bytes that are not UTF-8")
            if (answer := interpret(line)) is not None:
                return answer
            stray = line
        else:
            raise BrokenContractError(f"it sent {MOST_LINES:,} lines, but not {what}")
        raise BrokenContractError(f"it answered {brief(stray)}, which is not {what}")

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except InvalidBoardError:
            raise
        except (ChildError, BrokenContractError, IllegalMoveError) as error:
            self._abandon()
            why = f"its move is illegal: {error}" if isinstance(error, IllegalMoveError) else error
            raise BrokenContractError(f"{why}{self._evidence()}") from error
        except BaseException:  # such as Ctrl-C: the answer still to come would go to another board
            self._abandon()
            raise

    def _abandon(self) -> None:
        self.child.stop()
        self.close()

    def _evidence(self) -> str:
        evidence = f"; last lines: {' | '.join(self._lines)}" if self._lines else ""
        if log := str(self.child.log).strip():
            evidence += f"; it printed {log[-_LOG_SHOWN:]!r}"
        return evidence


def refusal(shape: Shape, why: str) -> InvalidBoardError:
    return InvalidBoardError(f"it does not support {shape}: {why}")


def _say_goodbye(child: Child, farewell: str, owner: int) -> None:
    if os.getpid() == owner:  # a fork's copy must leave the original's engine alone
        with contextlib.suppress(ChildError):
            child.allow(_EXIT_SECONDS)
            child.send(farewell.encode())
        child.stop(_EXIT_SECONDS)

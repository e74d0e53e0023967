"""An engine in any language: the command that runs it, and what every protocol's host does."""

import abc
import collections
import contextlib
import errno
import functools
import importlib
import itertools
import os
import re
import shlex
import sys
import weakref
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple, TypeVar

from tttcore._base import limits
from tttcore._base.errors import BadPlayerError, IllegalMoveError, InvalidBoardError, brief
from tttcore._base.text import plain, quoted
from tttcore._model.board import Board
from tttcore._model.labels import Labels
from tttcore._players.connection import TimeControl
from tttcore._players.context import Context
from tttcore._players.faults import Fault, Kind
from tttcore._players.strategy import Strategy
from tttcore._remote.child import Child
from tttcore._remote.connection import ChildConnection
from tttcore._remote.deadline import GRACE_SECONDS, UNTIMED_GRACE_SECONDS
from tttcore._remote.strategy import RemoteSource, remote_strategy
from tttcore.rules import Rule, Shape

T = TypeVar("T")

DEFAULT_SECONDS = 1.0
"""A move's budget if none is given."""
MOST_LINES = 100_000
"""How much an engine may say before its answer."""
_LINES_SHOWN, _LINE_SHOWN = 8, 80
_LOG_LINES_SHOWN, _LOG_LINE_SHOWN = 4, 160
_EXIT_SECONDS = 0.5
_LONGEST_MS = 10**9  # engines keep times in 32 bits
_LAUNCHER = re.compile(
    r"(pythonw?|py|pypy|cmd|powershell|pwsh|node|deno|bun|java|ruby|perl|php|lua|julia|dotnet|mono|wine|(ba|da|z)?sh"
    r"|env|nice|uv|go|run)[0-9.]*(\.?exe)?"
)


def engine_strategy(protocol: str, command: str, *, name: str | None = None) -> Strategy:
    """The program that `command` runs, which speaks `protocol`. It starts when first needed.

    The command is split into words as a shell would, but no shell runs it. The default `name` is
    that of the program, or of the script that it runs.
    """
    words = words_of(command, protocol)
    name = (_name_in(words) or protocol) if name is None else name
    host = importlib.import_module(f"tttcore._remote.{protocol}").Host
    source = RemoteSource(
        connect=functools.partial(host, words, str(Path.cwd())),
        identity=f"{protocol}:{shlex.join(words)}",
    )
    return remote_strategy(source, name, summary=host.summary, rules=host.rules)


class Time(NamedTuple):
    """In milliseconds: what a move should take, the most that it may, and what is left in all.

    `is_move_limited` is false if only the `clock` can run out.
    """

    budget: int
    cutoff: int
    clock: int | None
    is_move_limited: bool


class ErrorReply(Fault):
    """The engine has said, in `line`, why it has no move."""

    def __init__(self, line: str) -> None:
        super().__init__(f"it answered {quoted(line)}")
        self.cause = line.split(maxsplit=1)[-1]


class BaseHost(ChildConnection):
    """A connection to an engine. A subclass speaks a protocol. Faults quote the last lines."""

    summary: ClassVar[str]
    """The summary of such an engine's strategy. It is shown when a shape is refused."""
    rules: ClassVar[tuple[Rule, ...]]
    """The rules that the protocol can express."""
    _quit_command: ClassVar[str]
    _line_end: ClassVar[str]

    def __init__(
        self,
        command: Sequence[str],
        folder: str,
        name: str,
        shape: Shape,
        time_control: TimeControl | None,
    ) -> None:
        # On another machine the folder may not exist, though the program does.
        child = Child(command, cwd=folder if Path(folder).is_dir() else None)
        super().__init__(child, name, shape, time_control)
        self._command, self._folder = command, folder
        self._grace = GRACE_SECONDS if time_control else UNTIMED_GRACE_SECONDS
        self._ready_at = limits.now()  # when it last finished starting up
        self._lines: collections.deque[str] = collections.deque(maxlen=_LINES_SHOWN)
        self._quit: weakref.finalize[..., BaseHost] | None = None

    def _prepare(self) -> None:
        with self._reporting():
            if not self.child.is_running:
                self.close()
            self._set_up()
        self._ready_at = limits.now()

    def _move(self, board: Board, context: Context, cutoff: float | None) -> int:
        seconds = DEFAULT_SECONDS
        if context.seconds is not None:
            # Time spent by a strategy that passed the context on counts, but starting up does not.
            since_ready = limits.Limit(context.seconds, started=self._ready_at).seconds_left
            seconds = max(context.seconds_left or 0.0, since_ready)
        with self._reporting():
            self._synchronize(board)
            budget = _milliseconds(seconds)
            most = budget if cutoff is None else _milliseconds(cutoff)
            self.child.allow(most / 1000 + self._grace)
            clock = None if context.clock is None else _milliseconds(context.clock)
            is_move_limited = cutoff != context.clock  # or else only the clock can run out
            return self._ask(board, Time(budget, most, clock, is_move_limited))

    def close(self) -> None:
        """Ask the engine to end, and see that it does."""
        if self._quit:
            self._quit()
        self.child.stop()

    @abc.abstractmethod
    def _set_up(self) -> None:
        """Launch the engine if need be, and give it an empty board."""

    def _synchronize(self, board: Board) -> None:
        """Do whatever must come before the question, off the move's clock."""
        self._set_up()

    @abc.abstractmethod
    def _ask(self, board: Board, time: Time) -> int: ...

    @abc.abstractmethod
    def _is_remark(self, line: str) -> bool:
        """Whether the protocol lets an engine say this at any time."""

    @property
    def _is_launched(self) -> bool:
        """Whether it was launched and not closed. If it has died since, that is a fault."""
        return self._quit is not None and self._quit.alive

    def _launch(self) -> None:
        self.close()
        self._lines.clear()
        self.child.log.take()  # an earlier process's words are no evidence
        try:
            self.child.start()
        except OSError as error:
            why = f"{quoted(error.filename or self._command[0])}: {error.strerror or error}"
            if remedy := _remedy(self._command, self._folder, error.errno):
                why += f"; {remedy}"
            raise Fault(f"it cannot be started: {why}") from error
        quit_command = self._quit_command + self._line_end
        self._quit = weakref.finalize(self, _ask_to_quit, self.child, quit_command, os.getpid())

    def _send(self, *lines: str) -> None:
        self._lines.extend(f"> {line}" for line in lines)
        self.child.send("".join(line + self._line_end for line in lines).encode())

    def _read(self) -> str:
        line = self.child.read_line().strip()
        self._lines.append(f"< {_shown(line, _LINE_SHOWN)}")
        return line

    def _await(self, what: str, interpret: Callable[[str], T | None]) -> T:
        """Read until `interpret` makes something of a line.

        Real engines print banners and statistics, so other lines are passed over.
        """
        stray = ""
        for _ in range(MOST_LINES):
            try:
                line = self._read()
            except Fault as fault:
                if fault.kind is Kind.TIME:
                    fault.what += f" ({self._why_silent(what, stray)})"
                raise
            if not line or self._is_remark(line):
                continue
            if "\N{REPLACEMENT CHARACTER}" in line:
                raise Fault("it sent bytes that are not UTF-8")
            if (answer := interpret(line)) is not None:
                return answer
            stray = line
        raise Fault(f"it sent {MOST_LINES:,} lines, but not {what}")

    def _why_silent(self, what: str, stray: str) -> str:
        """Why no answer came. An engine that seems slow has often answered in the wrong form."""
        unread = self.child.unread.decode(errors="replace")
        if unended := re.split("[\r\n]", unread)[-1].strip():
            return f"{brief(unended)} has no newline after it"
        return f"{brief(stray)} is not {what}" if stray else "it is slow, or does not flush"

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except InvalidBoardError:
            raise
        except BaseException as error:
            # Even after Ctrl-C, or the answer still to come would go to another board.
            self.child.stop()
            self.close()
            if isinstance(error, IllegalMoveError):
                why = f"its move is illegal: {error}{self._evidence(error)}"
                raise Fault(why, Kind.ILLEGAL_MOVE) from error
            if isinstance(error, Fault):
                error.what += self._evidence(error)
            raise

    def _evidence(self, error: Exception) -> str:
        lines = list(self._lines)
        # Only lines with words: a traceback's row of carets means nothing out of place.
        log = [line.strip() for line in str(self.child.log).splitlines() if re.search(r"\w", line)]
        if isinstance(error, ErrorReply):  # it is quoted already, and needs little context
            lines, log = lines[-2:-1], [line for line in log if not line.endswith(error.cause)]
        evidence = f"; last lines: {' | '.join(lines)}" if lines else ""
        if shown := [_shown(line, _LOG_LINE_SHOWN) for line in log[-_LOG_LINES_SHOWN:]]:
            evidence += f"; it printed: {' | '.join(shown)}"
        return evidence


def after_its_move(board: Board, cell: int) -> Board:
    """The board after an engine's move. An illegal one is a fault that names the point."""
    try:
        return board.play(cell)
    except IllegalMoveError as error:
        point = Labels.of(board.shape).place(cell)
        raise Fault(f"its move at {point} is illegal: {error}", Kind.ILLEGAL_MOVE) from error


def unsupported(shape: Shape, why: str) -> InvalidBoardError:
    return InvalidBoardError(f"does not support {shape}: {why}")


def _milliseconds(seconds: float) -> int:
    return max(1, round(min(1000 * seconds, _LONGEST_MS)))


def _shown(line: str, most: int) -> str:
    return plain(line[:most]) + "..." * (len(line) > most)


def _ask_to_quit(child: Child, quit_command: str, owner: int) -> None:
    if os.getpid() == owner:  # a fork's copy must leave the original's engine alone
        with contextlib.suppress(Fault):
            child.allow(_EXIT_SECONDS)
            child.send(quit_command.encode())
        child.stop(_EXIT_SECONDS)


def words_of(command: str, protocol: str) -> tuple[str, ...]:
    """Split at spaces, with a shell's quotes and `~`. On Windows a backslash escapes nothing."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape = ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise BadPlayerError(f"the command {brief(command)} is unreadable: {error}") from None
    if not words or not words[0] or "\0" in command:
        raise BadPlayerError(f"{protocol}: needs a command after it, as in {protocol}:./engine")
    return tuple(map(os.path.expanduser, words))


def _name_in(words: Sequence[str]) -> str:
    """`rapfi` for `./pbrain-rapfi`, and `bot` for `python3 -u bot.py`."""
    files = [Path(word.lower()) for word in words if not re.match(r"-|/\w$|\w+=", word)]
    scripts = [file for file in files if not _LAUNCHER.fullmatch(file.name)] or files[:1]
    stem = scripts[0].stem.removeprefix("pbrain-") if scripts else ""
    name = re.sub(r"[^\w-]+", "-", stem).strip("-_")
    return "" if name == "human" else name


def _remedy(words: Sequence[str], folder: str, code: int | None) -> str:
    """The likely remedy for a command that did not start. The system's reason often misleads."""

    def is_file(path: str) -> bool:
        return os.path.isfile(Path(folder, path))  # noqa: PTH113 - a Path raises if it is too long

    program, is_windows = words[0], sys.platform == "win32"
    if not is_file(program):
        if re.match(r"\w+=", program):
            setting = "set the variable first" if is_windows else "put env before a variable"
            return f"no shell runs it, so {setting}"
        paths = itertools.accumulate(words, "{} {}".format)
        return next((f"put quotes around {quoted(path)}" for path in paths if is_file(path)), "")
    if is_windows and not program.lower().endswith(".exe"):
        return "Windows runs no script by itself, so put its interpreter before it"
    if is_windows and code == errno.ENOEXEC:
        return "it needs a build for this system"
    if Path(program).name == program:
        return f"for the file in this folder, write ./{program}"
    if is_windows:
        return ""
    return {
        errno.EACCES: "make it executable, or put its interpreter before it",
        errno.ENOEXEC: "it needs a #! line, or a build for this system",
        errno.ENOENT: "the file exists, so check its #! line, which must not end in CRLF",
    }.get(code or 0, "")

"""A Python strategy in a process of its own. `python_child` is the other end.

There are two reasons for such a process. An *isolated* player has limits on its time and memory,
and its output is logged. One that is only kept *apart* from other files' modules has no limits,
and its output is passed on.

`in_own_process` and `reloaded` move a strategy that this process has. `load_isolated` and
`load_apart` are for a file that this process must never run.
"""

import functools
import marshal
import os
import pickle
import random
import re
import signal
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tttcore._base.errors import BadPlayerError, InvalidBoardError
from tttcore._model.board import Board
from tttcore._players.connection import TimeControl, Weights
from tttcore._players.context import Context
from tttcore._players.faults import Fault, Kind, could_not_run, place
from tttcore._players.plugin_file import own_path
from tttcore._players.strategy import Source, Strategy
from tttcore._remote import deadline, python_child
from tttcore._remote.child import MEMORY_BYTES, Child, EchoedLog
from tttcore._remote.connection import ChildConnection
from tttcore._remote.deadline import GRACE_SECONDS, START_SECONDS
from tttcore._remote.loader import Loader
from tttcore._remote.strategy import RemoteSource, remote_strategy
from tttcore.rules import Shape

_BOOT = f"import sys; sys.path[:] = sys.argv[1:]; from {python_child.__name__} import main; main()"
# The same games in every process, and one core for each player.
_DEFAULT_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1"}
_FRAME = re.compile(r'File "(.+)", line (\d+) in ')  # faulthandler reports only as text
_ESCAPE = re.compile(r"\\(?:x[89a-f][0-9a-f]|u[0-9a-f]{4}|U[0-9a-f]{8})")
_NOT_THE_AUTHORS = ("<", str(Path(__file__).parents[1]) + os.sep, sysconfig.get_path("stdlib"))


def in_own_process(strategy: Strategy, *, isolated: bool, afresh: bool = False) -> Strategy:
    """Returns `strategy` in its own process. With `afresh`, that loads its plugin again."""
    if strategy._source.is_remote:
        return strategy
    try:
        loader = Loader.of(strategy, afresh=afresh)
    except Fault as fault:
        raise could_not_run(strategy.name, fault) from fault.__cause__
    connect = functools.partial(PythonConnection, loader=loader, is_isolated=isolated)
    source = RemoteSource(connect=connect)
    return remote_strategy(
        source, strategy.name, summary=strategy.summary, is_exact=strategy.is_exact
    )


def reloaded(strategy: Strategy, isolated: bool) -> Strategy:
    """Loads `strategy` again in its own process, since here it may have another file's helper."""
    return _reloaded(strategy, strategy._source, isolated)


@functools.lru_cache(maxsize=16)  # so that a loop of games does not start a process for each
def _reloaded(strategy: Strategy, _source: Source, isolated: bool) -> Strategy:
    """The source is part of the cache's key, since strategies from two files can be equal."""
    try:
        return in_own_process(strategy, isolated=isolated, afresh=True)
    except Fault as fault:
        raise fault.as_error() from fault.__cause__


def load_isolated(
    load: Callable[[], Strategy], name: str, fingerprint: str = "", helpers: str = ""
) -> Strategy:
    """Returns a sampled strategy that calls `load()` in an isolated process when first used."""
    connect = functools.partial(
        PythonConnection, loader=Loader.calling(load), is_isolated=True, is_submission=True
    )
    source = RemoteSource(connect=connect, identity=fingerprint, helpers=helpers)
    return remote_strategy(source, name, asks_support=False)


def load_apart(load: Callable[[], Strategy], name: str) -> Strategy:
    """The strategy that `load()` gives, with the same fingerprint, but never loaded here."""
    connect = functools.partial(PythonConnection, loader=Loader.calling(load), is_isolated=False)
    connection = connect(name, Shape(), None)
    try:
        found = connection.load()
    except Fault as fault:
        if fault.kind is Kind.BAD_OPTION:
            raise BadPlayerError(fault.what) from None
        raise fault.blame(name, "").as_error() from None
    finally:
        connection.close()
    source = RemoteSource(connect=connect, identity=found.fingerprint, helpers=found.helpers)
    return remote_strategy(source, name, summary=found.summary, is_exact=found.is_exact)


class PythonConnection(ChildConnection):
    """Asks the strategy that `loader` gives."""

    def __init__(
        self,
        name: str,
        shape: Shape,
        time_control: TimeControl | None,
        *,
        loader: Loader,
        is_isolated: bool,
        is_submission: bool = False,
    ) -> None:
        child = Child(
            [sys.executable, "-P", "-c", _BOOT, *own_path()],
            memory=MEMORY_BYTES if is_isolated else None,
            env=_DEFAULT_ENVIRONMENT | dict(os.environ),
            # This signal makes it report its stack, even from a call that never returns to Python.
            late_signal=signal.SIGABRT if os.name == "posix" else None,
            log=None if is_isolated else EchoedLog(),
        )
        super().__init__(child, name, shape, time_control)
        self._loader, self._is_isolated = loader, is_isolated
        self.is_submission = is_submission
        """Whether an answer has a time limit even if it has no budget."""
        self.limits_late_answers = is_submission and time_control is None
        self._is_ready = False
        self._definition = ""  # the place of the strategy's function
        self._stream: random.Random | None = None  # the one that the child is drawing from

    def load(self) -> python_child.Loaded:
        """Start the process afresh, and have it load the strategy."""
        self._definition = ""
        try:
            self.child.start()
        except OSError as error:
            raise Fault(f"it cannot be started: {error}") from error
        found = python_child.Loaded(*self._ask(START_SECONDS, "load", pickle.dumps(self._loader)))
        self._definition, self.is_exact, self.samples = found.place, found.is_exact, found.samples
        return found

    def choose(self, board: Board, context: Context) -> int:
        self._stream = None  # others may have drawn from it
        cell = self.move(board, context)
        context.rng.setstate(self._ask(START_SECONDS, "state"))
        return cell

    def weights(self, board: Board) -> Weights:
        seconds = self._time_control and self._time_control.seconds
        with self._answering(board):
            self._start()
            return dict(self._ask(self._allowed(seconds), "weights", board._x, board._o))

    def check(self, seconds: float | None, name: str) -> list[str]:
        try:
            self._start()
            return list(self._ask(seconds, "check", name))
        except Fault as fault:
            fault.blame(self.name, f"checking the file of {self}")
            raise

    def close(self) -> None:
        self._is_ready, self._stream = False, None
        super().close()

    def _prepare(self) -> None:
        if not self.child.is_running:
            self.close()
        self._start()

    def _move(self, board: Board, context: Context, cutoff: float | None) -> int:
        """The whole random stream is sent once, so that games are the same as in one process."""
        self._start()
        is_new, self._stream = context.rng is not self._stream, context.rng
        stream = (context.seed, context.rng.getstate()) if is_new else None
        allowed = self._allowed(context.seconds if cutoff is None else cutoff)
        question = board._x, board._o, context.seconds, context.clock, stream
        return int(self._ask(allowed, "move", *question))

    def _allowed(self, budget: float | None) -> float | None:
        if budget is None:
            return deadline.SUBMISSION_SECONDS if self.is_submission else None
        return budget + GRACE_SECONDS

    def _start(self) -> None:
        """Start the process if it was closed. If it has died since, the next request says so."""
        if not self._is_ready:
            self.load()
            if refusal := self._ask(START_SECONDS, "open", str(self.shape)):
                self.close()
                raise InvalidBoardError(refusal)
            self._is_ready = True

    def _ask(self, seconds: float | None, *request: object) -> Any:
        """Each request has its own `seconds`, so that no delay of ours is charged to a move."""
        reply, frames = "running", list[tuple[str, int]]()
        try:
            self.child.allow(seconds if self._is_isolated else None)
            self.child.send(python_child.framed(request))
            while reply == "running":
                reply, answer = self._read()
                frames = answer if reply == "running" else []
        except Fault as fault:  # the child died, or was late
            self.close()
            is_late = fault.kind is Kind.TIME
            if is_late and request[0] == "load":
                fault.what = f"it did not start within {START_SECONDS:g} s"
            elif request[0] == "load":
                fault.what += f" while {self.name} was loading"
            fault.place = self._authors_place(self._crash_frames() + (frames if is_late else []))
            raise
        except BaseException:
            self.close()  # after Ctrl-C, the answer still to come would go to another board
            self.interrupted_at = self._authors_place(frames)
            raise
        if reply == "fault":
            what, kind, where, is_out_of_memory = answer
            # A table that lacks one position is still asked about others.
            if is_out_of_memory or Kind[kind] not in (Kind.NO_ENTRY, *self.no_restart_after):
                self.close()
            if is_out_of_memory and self._is_isolated:
                what = f"it passed the cap of {MEMORY_BYTES / 2**30:g} GiB: {what}"
            raise Fault(what, Kind[kind], where or self._definition)
        return answer

    def _read(self) -> Any:
        """The next message. Text before it is a report of a crash, which Windows may survive."""
        while (start := self.child.unread.find(python_child.MARKER)) < 0:
            self.child.peek(len(self.child.unread) + 1)
        self.child.read(start)
        header = python_child.HEADER
        _, size = header.unpack(self.child.peek(header.size))
        return marshal.loads(self.child.read(header.size + size)[header.size :])

    def _crash_frames(self) -> list[tuple[str, int]]:
        report = self.child.unread.decode("ascii", "replace")
        report = _ESCAPE.sub(lambda escape: chr(int(escape[0][2:], 16)), report)
        return [(file, int(line)) for file, line in _FRAME.findall(report)]

    def _authors_place(self, frames: list[tuple[str, int]]) -> str:
        """The innermost of the author's own lines, or else where the strategy is defined."""
        for path, line in frames:
            if not path.startswith(_NOT_THE_AUTHORS) and "-packages" + os.sep not in path:
                return place(path, line)
        return self._definition

"""A Python strategy in a process of its own. `python_worker` is the other end."""

import functools
import marshal
import os
import pickle
import random
import re
import signal
import sys
import sysconfig
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tttcore._base.errors import InvalidBoardError
from tttcore._model.board import Board
from tttcore._players.context import Context
from tttcore._players.faults import BrokenContractError, Fault, NoEntryError, place
from tttcore._players.origin import FromProcess
from tttcore._players.plugin_file import own_path
from tttcore._players.strategy import Strategy, Weights, with_origin
from tttcore._remote import python_worker as worker
from tttcore._remote.child import MEMORY_BYTES, Child, ChildError, LateError
from tttcore._remote.connection import ProcessPlayer
from tttcore._remote.deadline import GRACE_SECONDS, START_SECONDS
from tttcore._remote.loader import Loader
from tttcore.rules import Rule, Shape

_BOOT = f"import sys; sys.path[:] = sys.argv[1:]; from {worker.__name__} import main; main()"
# The same games in every process, and one core for each player.
_DEFAULT_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1"}
_FRAME = re.compile(r'File "(.+)", line (\d+) in ')  # faulthandler reports only as text
_ESCAPE = re.compile(r"\\(?:x[89a-f][0-9a-f]|u[0-9a-f]{4}|U[0-9a-f]{8})")
_NOT_THE_AUTHORS = ("<", str(Path(__file__).parents[1]) + os.sep, sysconfig.get_path("stdlib"))


def isolate(load: Callable[[], Strategy], *, name: str, fingerprint: str = "") -> Strategy:
    """A sampled strategy that asks the one that `load()` gives, in a process of its own.

    `load` is pickled, and runs only there, once a move is first needed. `fingerprint` is any text
    that changes when the player does, so that a tournament is not resumed with another.
    """
    new_player = functools.partial(PythonPlayer, Loader.calling(load))
    origin = FromProcess(is_engine=False, fingerprint=fingerprint, new_player=new_player)
    return with_origin(Strategy.sampled(new_player(), name=name, rules=Rule), origin)


class PythonPlayer(ProcessPlayer):
    """Asks the strategy that `loader` gives. Any fault ends its process."""

    # Both are known once it is prepared.
    is_exact: bool
    usual_samples: int | None

    def __init__(self, loader: Loader, memory: int | None = MEMORY_BYTES) -> None:
        self._loader, self._memory = loader, memory
        self._shape: Shape | None = None
        self._definition = ""  # the place of the strategy's function
        self._stream: random.Random | None = None  # the one that the child is drawing from
        self._lock = threading.Lock()
        self.child = Child(
            [sys.executable, "-P", "-c", _BOOT, *own_path()],
            memory=memory,
            env=_DEFAULT_ENVIRONMENT | dict(os.environ),
            # At this it tells where it was, even within a call during which no Python can run.
            late_signal=signal.SIGABRT if os.name == "posix" else None,
        )

    def prepare(self, shape: Shape) -> None:
        if not self.child.is_running:
            self.close()
        self._load(shape)
        self._stream = None

    def move(self, board: Board, context: Context, cutoff: float | None = None) -> int:
        """The random stream is sent once and stays in the child, so nobody else may use it."""
        self._load(board.shape)
        if context.rng is not self._stream:
            state = worker.state_of(context.rng)
            self._ask(START_SECONDS, "stream", context.seed, state)
            self._stream = context.rng
        allowed = _with_grace(context.seconds if cutoff is None else cutoff)
        return int(self._ask(allowed, "move", board._x, board._o, context.seconds, context.clock))

    def __call__(self, board: Board, context: Context) -> int:
        """As `move`, for any thread, and leaving `context.rng` as the strategy left it."""
        with self._lock:
            self._stream = None  # others may have drawn from it
            cell = self.move(board, context)
            worker.set_state(context.rng, self._ask(START_SECONDS, "state"))
            return cell

    def weights(self, board: Board, *, seconds: float | None = None) -> Weights:
        """The answer of an exact strategy."""
        self._load(board.shape)
        answer = self._ask(_with_grace(seconds), "weights", board._x, board._o)
        if isinstance(answer, str):
            raise NoEntryError(answer)
        return dict(answer)

    def check_file(self, shape: Shape, seconds: float | None) -> str | None:
        """What the strategy's `file_check` finds wrong, if anything."""
        self._load(shape)
        problems: str | None = self._ask(seconds, "check_file")
        return problems

    def close(self) -> None:
        self._shape = self._stream = None
        super().close()

    def __reduce__(self) -> tuple[object, ...]:
        return PythonPlayer, (self._loader, self._memory)

    def _load(self, shape: Shape) -> None:
        """Start the child for a new shape. One that died since its last move is not restarted."""
        if shape == self._shape:
            return
        self._definition = ""
        try:
            self.child.start()
        except (OSError, ChildError) as error:
            raise BrokenContractError(f"it cannot be started: {error}") from error
        loader = pickle.dumps(self._loader)
        loaded = self._ask(START_SECONDS, "load", loader, str(shape))
        self._definition, refusal, self.is_exact, self.usual_samples = loaded
        if refusal:
            self.close()
            raise InvalidBoardError(refusal)
        self._shape, self._stream = shape, None

    def _ask(self, seconds: float | None, *request: object) -> Any:
        """Each request has its own time, so that no delay of ours comes out of a move's."""
        kind, frames = "running", list[tuple[str, int]]()
        try:
            self.child.allow(seconds)
            self.child.send(worker.framed(request))
            while kind == "running":
                kind, answer = self._read()
                frames = answer if kind == "running" else []
        except ChildError as error:
            self.close()
            is_starting = isinstance(error, LateError) and request[0] == "load"
            what = f"it did not start within {START_SECONDS:g} s" if is_starting else str(error)
            frames = self._crash_frames() + (frames if isinstance(error, LateError) else [])
            raise BrokenContractError(Fault(what, self._authors_place(frames))) from error
        except BaseException as error:
            self.close()  # after Ctrl-C, the answer still to come would go to another board
            vars(error)["_place"] = self._authors_place(frames)
            raise
        if kind == "fault":
            self.close()
            what, where, is_out_of_memory = answer
            if is_out_of_memory and self._memory:
                what = f"it passed the cap of {self._memory / 2**30:g} GiB: {what}"
            raise BrokenContractError(Fault(what, where or self._definition))
        return answer

    def _read(self) -> Any:
        """The next message. Text before it is a report of a crash, which Windows may survive."""
        while (start := self.child.unread.find(worker.MARKER)) < 0:
            self.child.peek(len(self.child.unread) + 1)
        self.child.read(start)
        _, size = worker.HEADER.unpack(self.child.peek(worker.HEADER.size))
        return marshal.loads(self.child.read(worker.HEADER.size + size)[worker.HEADER.size :])

    def _crash_frames(self) -> list[tuple[str, int]]:
        found = _FRAME.findall(self.child.unread.decode("ascii", "replace"))
        return [(_ESCAPE.sub(_unescaped, file), int(line)) for file, line in found]

    def _authors_place(self, frames: list[tuple[str, int]]) -> str:
        """The innermost of the author's own lines, or else where the strategy is defined."""
        for path, line in frames:
            if not path.startswith(_NOT_THE_AUTHORS) and "-packages" + os.sep not in path:
                return place(path, line)
        return self._definition


def _with_grace(seconds: float | None) -> float | None:
    return None if seconds is None else seconds + GRACE_SECONDS


def _unescaped(found: re.Match[str]) -> str:
    return chr(int(found[0][2:], 16))

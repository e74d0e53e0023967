"""A Python strategy in a process of its own. `isolated_main` is the other end."""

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
from tttcore._players.faults import BrokenContractError
from tttcore._players.plugin_file import own_path
from tttcore._players.strategy import Strategy, Weights
from tttcore._process import python_worker as wire
from tttcore._process.child import MEMORY_BYTES, START_SECONDS, Child, ChildError, LateError
from tttcore._process.player import Hosted, allowance
from tttcore._process.serialization import Parcel
from tttcore.rules import Shape

_BOOT = f"import sys; sys.path[:] = sys.argv[1:]; from {wire.__name__} import main; main()"
# The same games in every process, and one core for each player.
_DEFAULT_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1"}
_FRAME = re.compile(r'File "(.+)", line (\d+) in ')
_NOT_THE_AUTHORS = ("<", str(Path(__file__).parents[1]) + os.sep, sysconfig.get_path("stdlib"))


def isolate(load: Callable[[], Strategy], *, name: str, identity: str = "") -> Strategy:
    """A sampled strategy that asks the one that `load()` gives, in a process of its own.

    `load` is pickled, and runs only there, once a move is first needed. `identity` is any text
    that changes when the player does, so that a tournament is not resumed with another.
    """
    return Strategy.sampled(Isolated(Parcel.of(load), identity), name=name)


class Isolated(Hosted):
    """Asks the strategy that the function in `loader` gives. Any fault ends its process."""

    def __init__(
        self, loader: Parcel, identity: str = "", memory: int | None = MEMORY_BYTES
    ) -> None:
        self.identity = identity
        self._loader, self._memory = loader, memory
        self._shape: Shape | None = None
        self._place = ""
        self._is_refereed = False
        self._stream: random.Random | None = None
        self._lock = threading.RLock()
        self.child = Child(
            [sys.executable, "-P", "-c", _BOOT, *own_path()],
            memory=memory,
            env=_DEFAULT_ENVIRONMENT | dict(os.environ),
            late_signal=signal.SIGABRT,  # at which it tells where it was
        )

    def prepare(self, shape: Shape) -> None:
        if not self.child.is_running:
            self.close()
        self._be_ready(shape)
        self._is_refereed, self._stream = True, None

    def __call__(self, board: Board, context: Context) -> int:
        with self._lock:
            self._be_ready(board.shape)
            if context.rng is not self._stream:
                state = wire.state_of(context.rng)
                self._ask(START_SECONDS, "stream", context.seed, context.seconds, state)
            cell: int = self._ask(allowance(context), "move", board._x, board._o)
            if self._is_refereed:  # nobody else draws from the stream, so it can stay over there
                self._stream = context.rng
            else:
                wire.set_state(context.rng, self._ask(START_SECONDS, "state"))
            return cell

    def weights(self, board: Board) -> Weights:
        """The answer of an exact strategy."""
        self._be_ready(board.shape)
        return dict(self._ask(None, "weights", board._x, board._o))

    def close(self) -> None:
        self._shape = self._stream = None
        super().close()

    def __reduce__(self) -> tuple[object, ...]:
        return Isolated, (self._loader, self.identity, self._memory)

    def _be_ready(self, shape: Shape) -> None:
        """One that has died since its last move is not let off with a restart."""
        if shape == self._shape:
            return
        self._place = ""
        try:
            self.child.start()
        except (OSError, ChildError) as error:
            raise BrokenContractError(f"it cannot be started: {error}") from error
        loader = pickle.dumps(self._loader)
        self._place, refusal = self._ask(START_SECONDS, "load", loader, str(shape))
        if refusal:
            self.close()
            raise InvalidBoardError(refusal)
        self._shape, self._stream = shape, None

    def _ask(self, seconds: float | None, *request: object) -> Any:
        """Each request has its own time, so that no delay of ours comes out of a move's."""
        try:
            self.child.allow(seconds)
            self.child.send(wire.framed(request))
            marker, size = wire.HEADER.unpack(self.child.peek(wire.HEADER.size))
            while marker != wire.MARKER:  # a crash report: wait for the end that follows it
                self.child.peek(len(self.child.unread) + 1)
            message = self.child.read(wire.HEADER.size + size)
            is_fault, answer = marshal.loads(message[wire.HEADER.size :])
        except ChildError as error:
            self.close()
            is_starting = isinstance(error, LateError) and request[0] == "load"
            what = f"it did not start within {START_SECONDS:g} s" if is_starting else error
            raise BrokenContractError(f"{what}{self._where_it_stopped()}") from error
        except BaseException:  # such as Ctrl-C: the answer still to come would go to another board
            self.close()
            raise
        if is_fault:
            self.close()
            if "MemoryError" in answer and self._memory:
                answer = f"it passed the cap of {self._memory / 2**30:g} GiB: {answer}"
            raise BrokenContractError(
                answer if re.search(r", line \d+\)", answer) else answer + self._place
            )
        return answer

    def _where_it_stopped(self) -> str:
        """The author's line in the crash report, or else where the strategy is defined."""
        for file, line in _FRAME.findall(self.child.unread.decode("ascii", "replace")):
            path = re.sub(r"\\(?:x(\w{2})|u(\w{4})|U(\w{8}))", _unescaped, file)
            if not path.startswith(_NOT_THE_AUTHORS) and "-packages" + os.sep not in path:
                return f" ({path}, line {line})"
        return self._place


def _unescaped(found: re.Match[str]) -> str:
    return chr(int(found[0][2:], 16))

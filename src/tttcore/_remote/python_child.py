"""The process of a Python player: it loads the strategy, and answers `python_player`.

A request is `(what, *arguments)`. A reply is `("answer", value)` or `("fault", details)`, and while
it is awaited `("running", frames)` tells where the strategy is. Each is marshalled behind a header.
"""

import _thread
import faulthandler
import inspect
import io
import marshal
import os
import pickle
import random
import struct
import sys
import time
import traceback
from typing import Any, NamedTuple

from tttcore._base import streams
from tttcore._base.errors import InvalidBoardError
from tttcore._model.board import Board, _checked
from tttcore._players.connection import Connection, Weights
from tttcore._players.context import Context, with_budget
from tttcore._players.faults import fault_in, place
from tttcore._players.strategy import Strategy, connect
from tttcore.rules import Shape

HEADER = struct.Struct("<BI")
MARKER = 0
_REPORT_SECONDS = 0.1
_MOST_FRAMES = 100
_State = tuple[Any, ...]


class Loaded(NamedTuple):
    """What the process tells of the strategy that it has loaded."""

    place: str
    is_exact: bool
    samples: int | None
    summary: str
    fingerprint: str
    helpers: str


def framed(message: object) -> bytes:
    data = marshal.dumps(message)  # type: ignore[arg-type]
    return HEADER.pack(MARKER, len(data)) + data


def main() -> None:
    requests, replies = _take_streams()
    faulthandler.enable(replies, all_threads=False)
    player, pid, player_thread = _Requests(), os.getpid(), _thread.get_ident()
    lock, is_busy = _thread.allocate_lock(), False

    def report_frames() -> None:
        while True:
            time.sleep(_REPORT_SECONDS)
            with lock:
                if is_busy:
                    stack = traceback.walk_stack(sys._current_frames()[player_thread])
                    frames = [(frame.f_code.co_filename, line) for frame, line in stack]
                    replies.write(framed(("running", frames[:_MOST_FRAMES])))
                    replies.flush()

    # `threading` does not know this thread, so a player cannot count it or wait for it.
    _thread.start_new_thread(report_frames, ())
    while header := requests.read(HEADER.size):
        what, *arguments = marshal.loads(requests.read(HEADER.unpack(header)[1]))
        is_busy = True
        try:
            reply = "answer", getattr(player, what)(*arguments)
        except BaseException as error:
            fault = fault_in(error)
            reply = "fault", (fault.what, fault.kind.name, fault.place, _is_out_of_memory(error))
        if os.getpid() != pid:  # the player forked, and this is the copy
            break
        with lock:
            is_busy = False
            replies.write(framed(reply))
            replies.flush()
    os._exit(0)


def _take_streams() -> tuple[io.BufferedReader, io.BufferedWriter]:
    """Keep the pipes for ourselves. The player finds its input empty, and prints to the log."""
    requests = os.fdopen(streams.take_input(), "rb")
    replies = os.fdopen(streams.take_output(), "wb")
    sys.stdout = sys.stderr = io.TextIOWrapper(
        io.FileIO(2, "w", closefd=False), "utf-8", "backslashreplace", "\n", write_through=True
    )
    del sys.argv[1:]
    return requests, replies


class _Requests:
    """A method for each kind of request."""

    _strategy: Strategy
    _connection: Connection
    _board: Board
    _context: Context

    def load(self, loader: bytes) -> tuple[object, ...]:
        strategy = self._strategy = pickle.loads(loader)()
        source = strategy._source
        found = Loaded(
            _definition_place(strategy),
            strategy.is_exact,
            source.samples,
            strategy.summary,
            source.fingerprint(strategy),
            source.helpers_digest(),
        )
        return tuple(found)

    def open(self, shape_text: str) -> str:
        """Returns why the strategy refuses the shape, if it does."""
        self._board = Board(shape := Shape.parse(shape_text))
        self._connection = connect(self._strategy, shape)
        try:
            self._connection.new_game()
        except InvalidBoardError:
            return self._strategy._refusal(shape)
        return ""

    def state(self) -> _State:
        return self._context.rng.getstate()

    def move(
        self,
        x: int,
        o: int,
        seconds: float | None,
        clock: float | None,
        stream: tuple[int | None, _State] | None,
    ) -> int:
        if stream:
            seed, state = stream
            self._context = Context(seed=seed)
            self._context.rng.setstate(state)
            # So that a bot which uses the module itself is repeatable too.
            random.seed(struct.pack("<625I", *state[1]))
        board = self._board_of(x, o)
        cell = self._connection.move(board, with_budget(self._context, seconds, clock))
        self._board = board.play(cell)
        return cell

    def weights(self, x: int, o: int) -> Weights:
        return self._connection.weights(self._board_of(x, o))

    def check(self, name: str) -> list[str]:
        return self._connection.check(None, name)

    def _board_of(self, x: int, o: int) -> Board:
        """The board with these marks. It is quickest to make from the one after our last move."""
        last = self._board
        if (reply := ((x | o) ^ (last._x | last._o)).bit_length()) in last.legal_moves:
            board = last.play(reply)
            if (board._x, board._o) == (x, o):
                return board
        return _checked(last._grid, x, o)


def _definition_place(strategy: Strategy) -> str:
    """The file and line at which its function is defined, if it is written in Python."""
    source = strategy._source
    is_wrapped = source.samples is not None  # an adapted file, or a plain function
    if source.file and is_wrapped and not hasattr(strategy._fn, "__wrapped__"):
        return source.file.path  # the function is its adapter's
    fn = inspect.unwrap(strategy._fn)
    fn = getattr(fn, "func", fn)  # of a partial
    code = getattr(fn, "__code__", None) or getattr(type(fn).__call__, "__code__", None)
    return place(code.co_filename, code.co_firstlineno) if code else ""


def _is_out_of_memory(error: BaseException | None) -> bool:
    while error is not None and not isinstance(error, MemoryError):
        error = error.__cause__ or error.__context__
    return error is not None

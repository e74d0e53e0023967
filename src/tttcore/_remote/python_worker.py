"""The process of a Python player: it loads the strategy, and answers `python_player`.

A request is `(what, *arguments)`. A reply is `("answer", value)` or `("fault", details)`, and while
it is awaited `("running", frames)` tells where the strategy is. Each is marshalled behind a header.
"""

import _thread
import faulthandler
import io
import marshal
import os
import pickle
import random
import struct
import sys
import time
import traceback

from tttcore._base import streams
from tttcore._base.errors import PluginError
from tttcore._model.board import Board, _checked
from tttcore._players.context import Context, with_budget
from tttcore._players.faults import NoEntryError, fault_in, is_caused_by
from tttcore._players.plugin_function import definition_place, refusal
from tttcore._players.strategy import Strategy, file_check, usual_samples, weights_of
from tttcore.rules import Shape

HEADER = struct.Struct("<BI")
MARKER = 0
_REPORT_SECONDS = 0.1
_MOST_FRAMES = 100
_WORDS = struct.Struct("<625I")
_State = tuple[int, bytes, float | None]


def framed(message: object) -> bytes:
    data = marshal.dumps(message)  # type: ignore[arg-type]
    return HEADER.pack(MARKER, len(data)) + data


def state_of(rng: random.Random) -> _State:
    """The whole stream travels, so that the games are those that one process would play."""
    version, words, gauss = rng.getstate()
    return version, _WORDS.pack(*words), gauss


def set_state(rng: random.Random, state: _State) -> None:
    rng.setstate((state[0], _WORDS.unpack(state[1]), state[2]))


def main() -> None:
    requests, replies = _take_streams()
    faulthandler.enable(replies, all_threads=False)
    player, pid, player_thread = _Player(), os.getpid(), _thread.get_ident()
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

    # Not one of `threading`'s, which a player might count or join.
    _thread.start_new_thread(report_frames, ())
    while header := requests.read(HEADER.size):
        what, *arguments = marshal.loads(requests.read(HEADER.unpack(header)[1]))
        is_busy = True
        try:
            reply = "answer", getattr(player, what)(*arguments)
        except BaseException as error:
            reply = "fault", (*fault_in(error), is_caused_by(error, MemoryError))
        if os.getpid() != pid:  # it forked, and both came back
            break
        with lock:
            is_busy = False
            replies.write(framed(reply))
            replies.flush()
    os._exit(0)


def _take_streams() -> tuple[io.BufferedReader, io.BufferedWriter]:
    """Keep the pipes for ourselves. The player finds its input empty, and prints to the log."""
    requests, replies = (
        os.fdopen(streams.take_input(), "rb"),
        os.fdopen(streams.take_output(), "wb"),
    )
    sys.stdout = sys.stderr = io.TextIOWrapper(
        io.FileIO(2, "w", closefd=False), "utf-8", "backslashreplace", "\n", write_through=True
    )
    del sys.argv[1:]
    return requests, replies


class _Player:
    """A method for each kind of request."""

    _strategy: Strategy
    _board: Board
    _context: Context

    def load(self, loader: bytes, shape_text: str) -> tuple[str, str, bool, int | None]:
        """Returns its place, any refusal of the shape, whether it is exact, and its samples."""
        strategy = self._strategy = pickle.loads(loader)()
        self._board = Board(shape := Shape.parse(shape_text))
        why_not = "" if strategy.supports(shape) else f"it {refusal(strategy, shape)}"
        return definition_place(strategy), why_not, strategy.is_exact, usual_samples(strategy)

    def stream(self, seed: int | None, state: _State) -> None:
        self._context = Context(seed=seed)
        set_state(self._context.rng, state)
        random.seed(state[1])  # so that a bot which uses the module itself is repeatable too

    def state(self) -> _State:
        return state_of(self._context.rng)

    def move(self, x: int, o: int, seconds: float | None, clock: float | None) -> int:
        board = self._board_of(x, o)
        cell = self._strategy.choose(board, with_budget(self._context, seconds, clock))
        self._board = board.play(cell)
        return cell

    def weights(self, x: int, o: int) -> dict[int, int] | str:
        """Text says why a table has no entry, which need not end the process."""
        try:
            return weights_of(self._strategy, self._board_of(x, o))
        except PluginError as error:
            if isinstance(error.__cause__, NoEntryError):
                return str(error.__cause__)
            raise

    def check_file(self) -> str | None:
        try:
            if check := file_check(self._strategy):
                check()
        except AssertionError as error:
            return str(error)
        return None

    def _board_of(self, x: int, o: int) -> Board:
        """Mostly it is one reply on from our last move."""
        last = self._board
        if (reply := ((x | o) ^ (last._x | last._o)).bit_length()) in last.legal_moves:
            board = last.play(reply)
            if (board._x, board._o) == (x, o):
                return board
        return _checked(last._grid, x, o)

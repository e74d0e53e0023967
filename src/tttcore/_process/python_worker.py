"""The process of a Python player: it loads the strategy, and answers `python_player`.

A request is `(what, *arguments)` and a reply `(is_fault, answer)`, each marshalled behind a header.
"""

import _thread
import faulthandler
import io
import marshal
import os
import pickle
import random
import select
import signal
import struct
import sys

from tttcore._base import streams
from tttcore._model.board import Board, _make
from tttcore._players.context import Context
from tttcore._players.faults import fault_in, is_caused_by
from tttcore._players.plugin_function import definition_place
from tttcore._players.strategy import Strategy, weights_of
from tttcore.rules import Shape
from tttcore.rules._grid import cells_in

HEADER = struct.Struct("<BI")
MARKER = 0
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
    # Not one of `threading`'s, which a player might count or join.
    _thread.start_new_thread(_watch, (requests.fileno(), replies.fileno(), _thread.get_ident()))
    player, pid = _Player(), os.getpid()
    while header := requests.read(HEADER.size):
        what, *arguments = marshal.loads(requests.read(HEADER.unpack(header)[1]))
        try:
            reply = False, getattr(player, what)(*arguments)
        except BaseException as error:
            reply = True, (*fault_in(error), is_caused_by(error, MemoryError))
        if os.getpid() != pid:  # it forked, and both came back
            break
        replies.write(framed(reply))
        replies.flush()
    os._exit(0)


def _watch(requests: int, replies: int, player: int) -> None:
    """When the referee hangs up, tell where the player is, as a signal would if it were heeded."""
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    hang_up = select.poll()
    hang_up.register(requests, select.POLLHUP)
    hang_up.poll()
    try:
        frame, report = sys._current_frames().get(player), "\n"
        while frame:
            report += f'File "{frame.f_code.co_filename}", line {frame.f_lineno} in \n'
            frame = frame.f_back
        os.write(replies, report.encode("ascii", "backslashreplace")[: select.PIPE_BUF])
    finally:
        os._exit(1)


def _take_streams() -> tuple[io.BufferedReader, io.BufferedWriter]:
    """Keep the pipes for ourselves. The player finds its input empty, and prints to the log."""
    requests, replies = (
        os.fdopen(streams.take_input(), "rb"),
        os.fdopen(streams.take_output(), "wb"),
    )
    sys.stdout = sys.stderr = io.TextIOWrapper(
        io.FileIO(2, "w", closefd=False), "utf-8", "backslashreplace", write_through=True
    )
    del sys.argv[1:]
    return requests, replies


class _Player:
    """A method for each kind of request."""

    _strategy: Strategy
    _board: Board
    _context: Context

    def load(self, loader: bytes, shape_text: str) -> tuple[str, str]:
        """Returns where the strategy is defined, and why it refuses the shape, if it does."""
        strategy = self._strategy = pickle.loads(loader)()
        self._board = Board(shape := Shape.parse(shape_text))
        scope = f" ({strategy.summary})" if strategy.summary else ""
        refusal = "" if strategy.supports(shape) else f"it does not support {shape}{scope}"
        return definition_place(strategy), refusal

    def stream(self, seed: int | None, seconds: float | None, state: _State) -> None:
        self._context = Context(seed=seed, seconds=seconds)
        set_state(self._context.rng, state)
        random.seed(state[1])  # so that a bot which uses the module itself is repeatable too

    def state(self) -> _State:
        return state_of(self._context.rng)

    def move(self, x: int, o: int) -> int:
        board = self._board_of(x, o)
        cell = self._strategy.choose(board, self._context)
        self._board = board.play(cell)
        return cell

    def weights(self, x: int, o: int) -> dict[int, int]:
        return weights_of(self._strategy, self._board_of(x, o))

    def _board_of(self, x: int, o: int) -> Board:
        """Mostly it is one reply on from our last move. The referee has judged it already."""
        last = self._board
        if (reply := ((x | o) ^ (last._x | last._o)).bit_length()) in last.legal_moves:
            board = last.play(reply)
            if (board._x, board._o) == (x, o):
                return board
        return _make(last._grid, x, o, None, cells_in(last._grid.all_cells ^ x ^ o))

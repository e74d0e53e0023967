"""`serve`: a strategy as an engine for somebody else's manager, with its time and its streams."""

import abc
import contextlib
import importlib
import importlib.metadata
import io
import math
import os
import random
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from types import FrameType
from typing import BinaryIO

from tttcore._base import streams
from tttcore._base.errors import InvalidBoardError, brief
from tttcore._base.limits import Limit
from tttcore._base.numbers import as_seconds, as_seed
from tttcore._model.board import Board, position_of
from tttcore._players.context import Context
from tttcore._players.plugin_function import check_support
from tttcore._players.strategy import Strategy, check_is_strategy
from tttcore._remote import PROTOCOLS
from tttcore._search.line_weights import cell_weights
from tttcore.tactics import winning_moves

_MOVES_PLANNED = 20  # a move's share of the match's time is one in this many
_MOST_SHARES = 3  # for a move that runs over
_RESERVE_SECONDS = 0.01  # for each move that may still come
_MARGIN_SECONDS, _MARGIN_SHARE = 0.04, 0.1  # for pipes, and a busy machine
_LEAST_SECONDS = 0.005
_BUDGET_SHARE = 0.8  # a search notices the end of its budget a little late
_AT_ONCE_SECONDS = 0.5
_REPEAT_SECONDS = 0.01
_LONGEST_TEXT = 1000
MAX_LINE = 4096


def allot(free: int, turn: float, match: float) -> tuple[float, float] | tuple[None, None]:
    """One move's seconds: the budget that the strategy is told, and the cutoff. None is no limit.

    `free` counts the empty cells. `turn` is the limit for a move and `match` is what is left of
    the match; either may be infinite. A `turn` of 0 asks for a move at once, and is not enforced.
    """
    moves = (free + 1) // 2
    spare = max(0.0, match - moves * _RESERVE_SECONDS)
    share = spare / min(moves, _MOVES_PLANNED)
    limit = min(turn or _AT_ONCE_SECONDS, _MOST_SHARES * share, spare)
    if limit == math.inf:
        return None, None
    margin = min(limit / 2, _MARGIN_SECONDS + _MARGIN_SHARE * limit)
    cutoff = max(_LEAST_SECONDS, limit - margin)
    return min(_BUDGET_SHARE * cutoff, share, turn), cutoff


class BaseServer(abc.ABC):
    """Gets moves from `strategy` in time, and a subclass speaks a protocol.

    `seconds` is the most that the strategy is told it has.
    """

    def __init__(self, strategy: Strategy, seconds: float | None, seed: int | None) -> None:
        self.strategy = strategy
        self._seconds = seconds
        self._seeds = random.Random(seed)
        self._version = importlib.metadata.version("tttcore")

    @abc.abstractmethod
    def replies(self, commands: Iterable[str]) -> Iterator[str]:
        """The lines to send, each as soon as it is known, until it is told to end."""

    def _choose(self, board: Board, turn: float, match: float, started: float) -> tuple[int, str]:
        """The move for a question that came at the moment `started`, and any remark on it."""
        if board.is_over:
            raise InvalidBoardError(f"the game is over: {board.outcome}")
        check_support(self.strategy, board.shape)
        budget, cutoff = allot(position_of(board).free.bit_count(), turn, match)
        budgets = [
            Limit(seconds, started=started).seconds_left
            for seconds in (budget, self._seconds)
            if seconds is not None
        ]
        context = Context(
            seed=self._seeds.getrandbits(64),
            seconds=min(budgets, default=None),
            clock=None if match == math.inf else max(0.0, match),
        )
        if cutoff is None:
            return self.strategy.choose(board, context), ""
        fallback = _fallback_move(board)  # now, while there is time
        left = max(_LEAST_SECONDS, Limit(cutoff, started=started).seconds_left)
        if cell := _within(left, lambda: self.strategy.choose(board, context)):
            return cell, ""
        remark = f"{self.strategy} had no move after {cutoff:.3f} s, so this is a stopgap"
        complain(remark)
        return fallback, remark


def _fallback_move(board: Board) -> int:
    """A win, else a block, else the cell on the most promising lines."""
    threats = winning_moves(board, board.turn.opponent)
    blocks = [cell for cell in threats if cell in board.legal_moves]  # renju may forbid one
    urgent = winning_moves(board, board.turn) or blocks
    weights = cell_weights(position_of(board))
    result_of = position_of(board).result_of
    return max(urgent or board.legal_moves, key=lambda one: (result_of(one - 1), weights[one - 1]))


class _CutOff(KeyboardInterrupt):
    """Code that is ready for Ctrl-C is ready for this, and does not take it for a fault."""


def _within(seconds: float, call: Callable[[], int]) -> int | None:
    """The result of `call`, or None if it has to be interrupted. Only for the main thread.

    A second thread sends the signal: Windows has no timer signals, and a plugin may use its own.
    """
    if sys.platform == "win32":
        number = signal.SIGINT  # no other ends a sleep there
    else:
        number = signal.SIGUSR1
    main, done, late = threading.get_ident(), threading.Event(), threading.Event()
    is_armed = False

    def interrupt(_number: int, frame: FrameType | None) -> None:
        if not late.is_set() and callable(previous):  # not ours, but a real Ctrl-C
            previous(number, frame)
        in_call = is_armed and frame is not None and frame.f_code is not _within.__code__
        is_cleaning_up = isinstance(sys.exception(), _CutOff)
        if late.is_set() and in_call and not is_cleaning_up:
            raise _CutOff

    def watch() -> None:
        pause = min(seconds, threading.TIMEOUT_MAX)
        while not done.wait(pause):
            late.set()
            if sys.platform == "win32":
                signal.raise_signal(number)
            else:
                signal.pthread_kill(main, number)  # only the thread that gets it wakes up
            pause = _REPEAT_SECONDS  # in case a bare `except` swallows it

    watcher = threading.Thread(target=watch, daemon=True)
    previous = signal.getsignal(number)
    signal.signal(number, interrupt)
    watcher.start()
    try:
        is_armed = True
        return call()
    except _CutOff:
        return None
    finally:
        is_armed = False
        done.set()
        watcher.join()
        signal.signal(number, previous)


def serve(
    strategy: Strategy | Callable[[], Strategy],
    *,
    protocol: str,
    seconds: float | None = None,
    seed: int | None = None,
) -> None:
    """Play `strategy` on standard input and output, until the manager ends it or goes away.

    `protocol` is "gomocup" or "st3p". A move's budget comes from the manager's limits, and is at
    most `seconds`. `seed` makes the random choices repeatable.

    The two streams are taken over for good, so that nothing but protocol passes: call this last,
    from the main thread. To hide what is printed during loading too, pass a function that loads
    and returns the strategy.
    """
    if protocol not in PROTOCOLS:
        raise ValueError(
            f"protocol must be {' or '.join(map(repr, PROTOCOLS))}, not {brief(protocol)}"
        )
    if threading.current_thread() is not threading.main_thread():
        raise RuntimeError("serve must run in the main thread, to interrupt a late strategy")
    # Arguments are checked while the streams are still the caller's.
    seconds, seed = as_seconds(seconds), as_seed(seed)
    if not callable(strategy):
        check_is_strategy(strategy)
    with _private_streams() as (commands, replies):
        strategy = strategy() if callable(strategy) else strategy
        check_is_strategy(strategy)
        module = importlib.import_module(f"tttcore._remote.{protocol}")
        server = module.Server(strategy, seconds, seed)
        try:
            with contextlib.closing(_lines_of(commands)) as lines:
                for reply in server.replies(lines):
                    replies.write(f"{reply}\n".encode())
                    replies.flush()
        except OSError as error:
            if not streams.is_closed_pipe(error):
                raise


def one_line(text: object) -> str:
    """Any text as printable ASCII, so that no part of it can pass for a reply."""
    line = "".join(c if " " <= c <= "~" else ascii(c)[1:-1] for c in str(text))
    return line if len(line) <= _LONGEST_TEXT else f"{line[: _LONGEST_TEXT - 3]}..."


def complain(text: object) -> None:
    """Tell the person behind the manager what the protocol has no way to say."""
    with contextlib.suppress(AttributeError, OSError, ValueError):
        sys.stderr.write(f"{one_line(text)}\n")


@contextlib.contextmanager
def _private_streams() -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """The real input and output. Other code reads nothing, and prints to standard error."""
    with contextlib.ExitStack() as stack:
        if _is_descriptor_0(sys.stdin):
            taken = stack.enter_context(_take_descriptors())
        else:  # as in a test runner
            taken = sys.stdin.buffer, sys.stdout.buffer
            stack.callback(setattr, sys, "stdin", sys.stdin)
            sys.stdin = io.StringIO()
        stack.enter_context(contextlib.redirect_stdout(sys.stderr))
        yield taken


def _lines_of(stream: BinaryIO) -> Generator[str, None, None]:
    """The lines that are not blank, however they end. One that is too long to keep is `...`."""
    text = io.TextIOWrapper(stream, encoding="utf-8", errors="replace")
    try:
        while line := text.readline(MAX_LINE):
            if len(line) == MAX_LINE and not line.endswith("\n"):
                while line and not line.endswith("\n"):
                    line = text.readline(MAX_LINE)
                yield "..."
            elif line := line.removeprefix("\N{BYTE ORDER MARK}").strip():
                yield line
    finally:
        text.detach()


def _is_descriptor_0(stream: object) -> bool:
    with contextlib.suppress(OSError, ValueError):
        return isinstance(stream, io.IOBase) and stream.fileno() == 0
    return False


def _is_error_merged_with_output() -> bool:
    if sys.platform == "win32":  # where `sameopenfile` takes any two pipes for the same
        import ctypes
        import msvcrt

        handles = (ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)) for descriptor in (1, 2))
        return bool(ctypes.WinDLL("kernelbase").CompareObjectHandles(*handles))
    return os.path.sameopenfile(1, 2)


@contextlib.contextmanager
def _take_descriptors() -> Iterator[tuple[BinaryIO, BinaryIO]]:
    os.open(os.devnull, os.O_RDWR)  # first, so that it fills in for a closed descriptor 2
    with os.fdopen(os.dup(2), "wb") as complaints, contextlib.ExitStack() as stack:
        # Piskvork reads standard error from the same pipe, and a stray line loses the game.
        if _is_error_merged_with_output() and not os.isatty(2):
            streams.discard(2)
        commands = stack.enter_context(os.fdopen(streams.take_input(), "rb"))
        replies = stack.enter_context(os.fdopen(streams.take_output(), "wb", buffering=0))
        try:
            yield commands, replies
        except Exception:
            with contextlib.suppress(AttributeError, OSError, ValueError):
                sys.stderr.flush()
            os.dup2(complaints.fileno(), 2)  # the game is lost anyway, so let it be seen why
            raise

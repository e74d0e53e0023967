"""How `serve` divides a manager's time among its moves, and cuts off a strategy that is late."""

import math
import random
import signal
import sys
import threading
from collections.abc import Callable
from types import FrameType

from tttcore._base.errors import InvalidBoardError
from tttcore._base.limits import Limit
from tttcore._model.board import Board, position_of
from tttcore._players.context import Context
from tttcore._players.plugin_function import check_support
from tttcore._players.strategy import Strategy
from tttcore._search.cell_weights import cell_weights
from tttcore.tactics import winning_moves

_MOVES_PLANNED = 20  # a move's share of the match's time is one in this many
_MOST_SHARES = 3  # for a move that runs over
_RESERVE_SECONDS = 0.01  # for each move that may still come
_MARGIN_SECONDS, _MARGIN_SHARE = 0.04, 0.1  # for pipes, and a busy machine
_LEAST_SECONDS = 0.005
_BUDGET_SHARE = 0.8  # a search notices the end of its budget a little late
_AT_ONCE_SECONDS = 0.5
_REPEAT_SECONDS = 0.01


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


class TimedPlayer:
    """Gets moves from `strategy` in time. `seconds` is the most that it is told it has."""

    def __init__(self, strategy: Strategy, seconds: float | None, seed: int | None) -> None:
        self.strategy = strategy
        self._seconds = seconds
        self._seeds = random.Random(seed)

    def move(self, board: Board, turn: float, match: float, started: float) -> tuple[int, str]:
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
        return fallback, f"{self.strategy} had no move after {cutoff:.3f} s, so this is a stopgap"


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

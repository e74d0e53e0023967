"""A connection to a player in a child process, in whatever language, and that player's clock."""

import abc
import contextlib
import math
from collections.abc import Iterator

from tttcore._base.errors import InvalidBoardError
from tttcore._model.board import Board, position_of
from tttcore._players.connection import Connection, TimeControl, clock_text
from tttcore._players.context import Context, with_budget
from tttcore._players.faults import Fault, Kind, could_not_run
from tttcore._remote.child import Child
from tttcore._remote.deadline import GRACE_SECONDS, MOST_LATE_ANSWERS
from tttcore.rules import Shape

_MOST_FAILED_STARTS = 3  # in a row; after that, a timed player loses its games without a wait
_MOST_MOVES_PLANNED = 20
_INCREMENT_SHARE = 0.9  # the rest pays for pipes, and for a search that stops a little late


class ChildConnection(Connection):
    """A player whose moves come from `child`. A fault ends its process.

    Without a `time_control`, a move's budget is that of its context.
    """

    limits_late_answers = False
    """Whether it is not asked again after `MOST_LATE_ANSWERS`."""

    def __init__(
        self, child: Child, name: str, shape: Shape, time_control: TimeControl | None
    ) -> None:
        super().__init__(name, shape)
        self.child, self._time_control = child, time_control
        self._clock_left = math.inf
        self._failed_starts: list[Fault] = []
        self._late_answers: list[Fault] = []

    def new_game(self) -> None:
        """Start the process if it is not running. No move is charged for that time."""
        self._check_late_answers()
        control = self._time_control
        is_strict = control is not None or self.limits_late_answers
        if is_strict and len(self._failed_starts) >= _MOST_FAILED_STARTS:
            raise self._failed_starts[-1].with_traceback(None)
        try:
            self._prepare()
        except Fault as fault:
            self._failed_starts.append(could_not_run(self.name, fault))
            raise
        except InvalidBoardError as error:
            raise InvalidBoardError(f"{self} {error}") from None
        self._failed_starts.clear()
        self._clock_left = control.clock[0] if control and control.clock else math.inf

    def move(self, board: Board, context: Context) -> int:
        try:
            with self._answering(board):
                return self._timed_move(board, context)
        except Fault as fault:
            if fault.kind not in self.no_restart_after:
                self.close()  # whatever state led to this must not reach the next game
            raise

    def choose(self, board: Board, context: Context) -> int:
        """As `move`, for a caller who also draws from the stream of `context`."""
        return self.move(board, context)

    def take_output(self) -> str:
        return self.child.log.take()

    def close(self) -> None:
        self.child.stop()

    @contextlib.contextmanager
    def _answering(self, board: Board) -> Iterator[None]:
        self._check_late_answers()
        try:
            yield
        except Fault as fault:
            if fault.kind is Kind.TIME and self.limits_late_answers:
                self._late_answers.append(fault)
            fault.blame(self.name, f"{self} on {board}")
            raise

    def _check_late_answers(self) -> None:
        if len(self._late_answers) >= MOST_LATE_ANSWERS:
            why = f"it was not asked, after {MOST_LATE_ANSWERS} late answers"
            raise Fault(why, Kind.TIME, self._late_answers[-1].place).blame(self.name, "")

    @abc.abstractmethod
    def _prepare(self) -> None:
        """Get the process ready for a game. The text of a refusal begins "does not support"."""

    @abc.abstractmethod
    def _move(self, board: Board, context: Context, cutoff: float | None) -> int:
        """Returns the move. The player has `cutoff` or else `context.seconds`, plus its grace."""

    def _timed_move(self, board: Board, context: Context) -> int:
        if self._time_control is None:
            return self._move(board, context, None)
        seconds, clock = self._time_control
        if clock is None:
            return self._move(board, with_budget(context, seconds), None)
        left, increment = max(0.0, self._clock_left), clock[1]
        cutoff = left if seconds is None else min(left, seconds)
        moves = min((position_of(board).free.bit_count() + 1) // 2, _MOST_MOVES_PLANNED)
        share = min(left / moves + _INCREMENT_SHARE * increment, left / 2, cutoff)
        cell = self._move(board, with_budget(context, share, clock=left), cutoff)
        self._clock_left -= self.child.seconds_used
        # The grace period is for the whole game, or a player could use it on every move.
        if self._clock_left < -GRACE_SECONDS:
            raise Fault(f"it used up its clock of {clock_text(clock)} s", Kind.TIME)
        self._clock_left += increment
        return cell

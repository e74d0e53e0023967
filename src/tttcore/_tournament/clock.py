"""A player's time control, and the clock that keeps it during one refereed game."""

import math
from typing import NamedTuple

from tttcore._base.errors import brief
from tttcore._base.numbers import as_seconds
from tttcore._model.board import Board, position_of
from tttcore._players.context import Context, with_budget
from tttcore._players.faults import BrokenContractError
from tttcore._remote.child import LateError
from tttcore._remote.connection import ProcessPlayer
from tttcore._remote.deadline import GRACE_SECONDS

Clock = tuple[float, float]
"""The seconds for a whole game, and the increment after each move."""

_MOST_MOVES_PLANNED = 20
_INCREMENT_SHARE = 0.9  # the rest pays for pipes, and for a search that stops a little late


class TimeControl(NamedTuple):
    """The `seconds` for each move, a `clock` for the game, or both."""

    seconds: float | None
    clock: Clock | None

    def times(self, factor: float) -> "TimeControl":
        clock = self.clock and (factor * self.clock[0], factor * self.clock[1])
        return TimeControl(self.seconds and factor * self.seconds, clock)


def checked_clock(clock: Clock | None) -> Clock | None:
    match clock:
        case None:
            return None
        case (total, increment) if 0 < total < math.inf and 0 <= increment < math.inf:
            return as_seconds(total) or 0.0, as_seconds(increment) or 0.0
    raise ValueError(f"clock must be (seconds, increment), such as (60, 1), not {brief(clock)}")


def clock_text(clock: Clock) -> str:
    return f"{clock[0]:g}+{clock[1]:g}"


class ClockedPlayer:
    """Asks `player` for the moves of one game, and charges them to its clock if it has one."""

    def __init__(self, player: ProcessPlayer, control: TimeControl) -> None:
        self._player, self._control = player, control
        clock = control.clock or (math.inf, 0.0)
        self._left, self._increment = clock

    def __call__(self, board: Board, context: Context) -> int:
        seconds, clock = self._control
        if clock is None:
            return self._player.move(board, with_budget(context, seconds))
        left = max(0.0, self._left)
        cutoff = left if seconds is None else min(left, seconds)
        moves = min((position_of(board).free.bit_count() + 1) // 2, _MOST_MOVES_PLANNED)
        share = min(left / moves + _INCREMENT_SHARE * self._increment, left / 2, cutoff)
        cell = self._player.move(board, with_budget(context, share, clock=left), cutoff)
        self._left -= self._player.child.seconds_used
        # The grace period is for the whole game, or a player could live on it move after move.
        if self._left < -GRACE_SECONDS:
            why = f"it used up its clock of {clock_text(clock)} s"
            raise BrokenContractError(why) from LateError(why)
        self._left += self._increment
        return cell

"""What the referee asks of a player that lives in a child process, in whatever language."""

import abc
import re

from tttcore._base.errors import TTTError
from tttcore._model.board import Board
from tttcore._players.context import Context
from tttcore._players.faults import BrokenContractError, describe_fault
from tttcore._process.child import GRACE_SECONDS, Child, LateError
from tttcore.rules import Shape


class Hosted(abc.ABC):
    """The function of a sampled `Strategy` whose moves come from `child`.

    The referee takes a `copy.copy` for each game that runs at once, and sends pickles to other
    machines. So `__reduce__` must give a twin that has no process yet.
    """

    child: Child
    identity = ""
    """Text that changes when the player does, so that no tournament resumes with another."""

    @abc.abstractmethod
    def prepare(self, shape: Shape) -> None:
        """Be ready to move on this shape, starting the child if need be. No move pays for it.

        The referee calls it before each game. It raises `InvalidBoardError` for a shape that the
        player refuses, and `BrokenContractError` if the player cannot start.
        """

    @abc.abstractmethod
    def __call__(self, board: Board, context: Context) -> int:
        """The move. A fault is a `BrokenContractError`, raised from any `ChildError`."""

    @abc.abstractmethod
    def __reduce__(self) -> tuple[object, ...]: ...

    def close(self) -> None:
        """End the process. The next use starts another."""
        self.child.stop()


def allowance(context: Context) -> float | None:
    """What to `allow` for a move: its budget and the grace."""
    return None if context.seconds is None else context.seconds + GRACE_SECONDS


def is_lateness(error: BaseException | None) -> bool:
    """Whether a child's time running out is what led to this error."""
    while error is not None and not isinstance(error, LateError):
        error = error.__cause__ or error.__context__
    return error is not None


def what_went_wrong(error: BaseException) -> str:
    """The fault alone, without the name and position that the guard around a strategy adds."""
    if isinstance(error, TTTError | BrokenContractError):
        return re.sub(r"^strategy '[^']+' on \S+: ", "", str(error))
    return describe_fault(error)

"""What the referee asks of a player that lives in a child process, in whatever language."""

import abc

from tttcore._engines.child import GRACE_SECONDS, Child, ChildError
from tttcore._model.board import Board
from tttcore._players.context import Context
from tttcore._players.plugin_function import BrokenContractError
from tttcore.rules import Shape


class Hosted(abc.ABC):
    """The function of a sampled `Strategy` whose moves come from `child`.

    The referee takes a `copy.copy` for each game that runs at once, and sends pickles to other
    machines. So `__reduce__` must give a twin that has no process yet.
    """

    child: Child

    @abc.abstractmethod
    def prepare(self, shape: Shape) -> None:
        """Be ready to move on this shape, starting the child if need be. No move pays for it.

        The referee calls it before each game. It raises `InvalidBoardError` for a shape that the
        player refuses, and `ChildError` or `OSError` if the player cannot start.
        """

    @abc.abstractmethod
    def __call__(self, board: Board, context: Context) -> int:
        """The move. A `ChildError` goes out as `raise broken(error) from error`."""

    @abc.abstractmethod
    def __reduce__(self) -> tuple[object, ...]: ...

    def close(self) -> None:
        """End the process. The next use starts another."""
        self.child.stop()


def allowance(context: Context) -> float | None:
    """What to `allow` for a move: its budget and the grace."""
    return None if context.seconds is None else context.seconds + GRACE_SECONDS


def broken(error: ChildError) -> BrokenContractError:
    """The error as the guard around a strategy reports it, with the player's name and the board."""
    return BrokenContractError(str(error))

"""What the referee asks of a player that lives in a child process, in whatever language."""

import abc

from tttcore._model.board import Board
from tttcore._players.context import Context
from tttcore._remote.child import Child
from tttcore.rules import Shape


class ProcessPlayer(abc.ABC):
    """A player whose moves come from `child`. It serves one thread at a time."""

    child: Child

    @abc.abstractmethod
    def prepare(self, shape: Shape) -> None:
        """Be ready for a new game on this shape, starting the child if need be.

        No move is charged for this time. It raises `InvalidBoardError` for a shape that the
        player refuses, and `BrokenContractError` if the player cannot start.
        """

    @abc.abstractmethod
    def move(self, board: Board, context: Context, cutoff: float | None = None) -> int:
        """The move, within `cutoff` seconds, or else `context.seconds`, and the grace period.

        A fault is a `BrokenContractError`, raised from any `ChildError`.
        """

    def close(self) -> None:
        """End the process. The next use starts another."""
        self.child.stop()

"""A connection: the one way to run a player, whether in this process or in another."""

import abc
from collections.abc import Collection
from typing import NamedTuple

from tttcore._model.board import Board
from tttcore._players.context import Context
from tttcore._players.faults import Kind
from tttcore.rules import Shape

Weights = dict[int, int]
"""Positive whole weights by move, ascending, in lowest terms."""
Clock = tuple[float, float]
"""The seconds for a whole game, and the increment after each move."""


class TimeControl(NamedTuple):
    """The `seconds` for each move, a `clock` for the game, or both."""

    seconds: float | None
    clock: Clock | None = None


def clock_text(clock: Clock) -> str:
    return f"{clock[0]:g}+{clock[1]:g}"


class Connection(abc.ABC):
    """The player called `name`, ready for boards of one `shape`. It serves one thread at a time.

    Whatever goes wrong with the player is raised as a `Fault` that has `name` as its culprit.
    """

    is_exact = False
    """Whether it answers `weights`. This and `samples` are known after `new_game`."""
    samples: int | None = None
    """How often `verify` and `grade` ask it in a position, if their caller does not say."""
    interrupted_at = ""
    """After Ctrl-C, the player's line of code, if that is in another process."""
    no_restart_after: Collection[Kind] = ()

    def __init__(self, name: str, shape: Shape) -> None:
        self.name, self.shape = name, shape

    def __str__(self) -> str:
        return f"strategy {self.name!r}"

    @abc.abstractmethod
    def new_game(self) -> None:
        """Get ready for a game. A player that refuses the shape raises `InvalidBoardError`."""

    @abc.abstractmethod
    def move(self, board: Board, context: Context) -> int:
        """A legal move. During a game, nobody else may draw from the stream of `context`."""

    def weights(self, board: Board) -> Weights:
        """Every move that an exact player might make."""
        raise NotImplementedError

    def check(self, seconds: float | None, name: str) -> list[str]:
        """The problems found in `seconds` by its adapter's `checks[name]`."""
        return []

    def take_output(self) -> str:
        """What it has printed in a process of its own since the last call."""
        return ""

    def close(self) -> None:  # noqa: B027 - only a player with a process has anything to close
        """End its process. The next use starts another."""

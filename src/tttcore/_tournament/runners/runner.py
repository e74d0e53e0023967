"""The interface of a runner, which plays the games that it is given."""

import abc
import contextlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from typing import TypeVar

from tttcore._base.errors import TTTError
from tttcore._model.odds import Odds
from tttcore._players.strategy import Strategy
from tttcore._remote.child import Log
from tttcore._tournament.runners.tasks import Report, Task
from tttcore._tournament.runners.workers import Workers
from tttcore._tournament.schedule import Schedule
from tttcore._tournament.settings import Pair, PlayedGame, Settings

T = TypeVar("T", bound=Task)


class Runner(abc.ABC):
    """Runs `players` on `jobs` cores, or on an `executor`. Call `admit` first, and `close` last."""

    def __init__(
        self, players: Sequence[Strategy], settings: Settings, executor: Executor | None, jobs: int
    ) -> None:
        self.players = {player.name: player for player in players}
        self.settings = settings
        self.workers = Workers(executor, jobs, self._new_pool, self._run_again)
        self.failures: dict[str, str] = {}
        """By name, why a player has dropped out. It gets no more games."""
        self.output = defaultdict[str, Log](Log)

    @abc.abstractmethod
    def admit(self) -> None:
        """Check that each player can play, and add those that cannot to `failures`."""

    @abc.abstractmethod
    def schedule(self, names: Sequence[str]) -> Schedule:
        """The order in which it best plays a round robin of these players."""

    def compute(self, pairs: Iterable[Pair]) -> Iterator[tuple[Pair, Odds | TTTError]]:
        """The odds of those pairs that it can compute, or the reason why one is too large."""
        return iter(())

    @abc.abstractmethod
    def play(
        self, games: Iterable[tuple[Pair, Iterator[int]]], *, is_saved: bool
    ) -> Iterator[tuple[Pair, PlayedGame]]:
        """Play each pair's games with these numbers, and give each game when it has ended."""

    def close(self) -> None:
        """End every process that it started."""
        self.workers.close()

    def is_in(self, pair: Pair) -> bool:
        """Whether neither player has dropped out."""
        return self.failures.keys().isdisjoint(pair)

    @abc.abstractmethod
    def _new_pool(self, jobs: int) -> contextlib.AbstractContextManager[Executor]: ...

    def _run_again(self, task: Task) -> Report:
        """Run a task here, after its worker has died."""
        return task.run()

    def _run(self, tasks: Iterator[T]) -> Iterator[tuple[T, Report]]:
        """Run the tasks, and give those that do not fail."""
        with contextlib.closing(self.workers.run(tasks)) as reports:
            for task, report in reports:
                for name, text in report.output.items():
                    if text:
                        self.output[name].add(text.encode())
                if not report.failure:
                    yield task, report
                elif self.is_in(task.pair):
                    name, reason = report.failure
                    self.failures[name] = reason

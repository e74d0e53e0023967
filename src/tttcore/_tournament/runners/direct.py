"""The runner without a referee. It calls the strategies directly, and one that fails drops out."""

import contextlib
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor

import attrs

from tttcore._base.errors import PluginError, TTTError
from tttcore._judging.walk import AnswerCache
from tttcore._model.board import Board
from tttcore._model.odds import Odds
from tttcore._play import check_can_meet
from tttcore._players.faults import BrokenContractError, could_not_run
from tttcore._players.origin import FromProcess
from tttcore._players.plugin_function import check_support
from tttcore._players.strategy import Strategy, origin_of
from tttcore._remote.loader import Loader
from tttcore._remote.python_player import PythonPlayer
from tttcore._tournament import schedule
from tttcore._tournament.runners.direct_tasks import (
    Computation,
    DirectTask,
    Games,
    PortableStrategy,
    StrategyCache,
)
from tttcore._tournament.runners.runner import Runner
from tttcore._tournament.runners.tasks import Report, Task
from tttcore._tournament.runners.worker_pool import worker_processes
from tttcore._tournament.settings import Pair, PlayedGame
from tttcore.rules import Rule

# Long enough to be worth sending, and short enough that a killed run loses little.
_TASK_SECONDS = 0.1


class DirectRunner(Runner):
    def admit(self) -> None:
        check_can_meet(*self.players.values())
        self._cache = StrategyCache(dict, dict.clear)
        self._portable = {name: PortableStrategy(name, one) for name, one in self.players.items()}
        for name, player in self.players.items():
            try:
                check_support(player, self.settings.start.shape)
            except PluginError as error:
                self.failures[name] = str(error)

    def schedule(self, names: Sequence[str]) -> schedule.Schedule:
        # Self-play leads, because a failure there can have only one culprit.
        pairs = [*zip(names, names, strict=True), *itertools.permutations(names, 2)]
        return schedule.pair_by_pair(self.settings.among(pairs), self.settings.games)

    def compute(self, pairs: Iterable[Pair]) -> Iterator[tuple[Pair, Odds | TTTError]]:
        answers: dict[str, AnswerCache] | None = None if self.workers.is_parallel else {}
        tasks = (
            Computation(*self._task_fields(pair), answers) for pair in filter(self.is_in, pairs)
        )
        for task, report in self._run(tasks):
            if result := report.odds or report.refusal:
                yield task.pair, result

    def play(
        self, games: Iterable[tuple[Pair, Iterator[int]]], *, is_saved: bool
    ) -> Iterator[tuple[Pair, PlayedGame]]:
        sizes = defaultdict[Pair, int](lambda: 1)

        def tasks() -> Iterator[Games]:
            for pair, numbers in games:
                while self.is_in(pair) and (batch := list(itertools.islice(numbers, sizes[pair]))):
                    scheduled = [self.settings.scheduled(pair, number) for number in batch]
                    yield Games(*self._task_fields(pair), scheduled)

        for task, report in self._run(tasks()):
            yield from ((task.pair, game) for game in report.games)
            # A game that is saved goes alone, unless sending it would cost more than playing it.
            if report.seconds and (self.workers.is_parallel or not is_saved):
                sizes[task.pair] = max(1, int(_TASK_SECONDS * len(report.games) / report.seconds))

    def _new_pool(self, jobs: int) -> contextlib.AbstractContextManager[Executor]:
        return worker_processes(jobs)

    def _run_again(self, task: Task) -> Report:
        """Each player gets a process of its own this time, so that a crash shows its culprit."""
        assert isinstance(task, DirectTask)
        players = []
        with contextlib.ExitStack() as stack:
            for name in task.pair:
                strategy = self.players[name]
                if not isinstance(origin_of(strategy), FromProcess):
                    try:
                        isolated = PythonPlayer(Loader.of(strategy), memory=None)
                    except BrokenContractError as error:
                        return Report(failure=(name, str(could_not_run(name, error))))
                    stack.callback(isolated.close)
                    if isinstance(task, Computation):
                        strategy = Strategy.exact(isolated.weights, name=name, rules=Rule)
                    else:
                        strategy = Strategy.sampled(isolated, name=name, rules=Rule)
                players.append(PortableStrategy(name, strategy))
            return attrs.evolve(task, players=players).run()

    def _task_fields(self, pair: Pair) -> tuple[Pair, list[PortableStrategy], StrategyCache, Board]:
        return pair, [self._portable[name] for name in pair], self._cache, self.settings.start

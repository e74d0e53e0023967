"""Runs the games of a tournament or a comparison, and decides what a fault costs.

Under a time control, each player has a process of its own, and a fault forfeits one game. Without
one, a player that has a fault drops out.
"""

import contextlib
import functools
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor

from tttcore._base.errors import InvalidBoardError, SearchLimitError, TTTError, check_has_processes
from tttcore._judging.matchup import exact_odds
from tttcore._judging.walk import AnswerCache
from tttcore._model.board import Board
from tttcore._model.game import Game
from tttcore._model.odds import Odds
from tttcore._play import kept_apart, moves_between
from tttcore._players.connection import Connection
from tttcore._players.faults import Fault, Kind, could_not_run
from tttcore._players.strategy import Strategy
from tttcore._remote.child import Log
from tttcore._remote.pool import ConnectionPool
from tttcore._tournament.settings import Pair, PlayedGame, ScheduledGame, Settings
from tttcore._tournament.workers import Entrant, Report, Task, Workers
from tttcore.records._record import Ending
from tttcore.rules import Mark
from tttcore.rules._marks import win_for

# Long enough to be worth sending, and short enough that a killed run loses little.
_TASK_SECONDS = 0.1


class Runner:
    """Runs `players` on `jobs` cores, or on an `executor`. Call `admit` first, and `close` last."""

    def __init__(
        self, players: Sequence[Strategy], settings: Settings, executor: Executor | None, jobs: int
    ) -> None:
        if settings.is_timed:
            check_has_processes("a run with `seconds` or a `clock`")
        self.players = {player.name: player for player in players}
        self.settings = settings
        # Timed players have processes already, and more games than cores would take their time.
        self.workers = Workers(executor, jobs, use_threads=settings.is_timed)
        self._pool = ConnectionPool(shares_cores=settings.is_timed)
        self._entrants = {
            one.name: Entrant(one.name, one, settings.start.shape, settings.time_control(one.name))
            for one in kept_apart(players, isolated=settings.is_timed)
        }
        self.failures: dict[str, str] = {}
        """By name, why a player has dropped out. It gets no more games."""
        self.output = defaultdict[str, Log](Log)

    def admit(self) -> None:
        """Start each player. One that cannot start drops out, and a wrong shape is an error."""
        tasks = (self._task(_start, [name]) for name in self.players)
        for task, report in self._run(tasks):
            if report.refusal:
                [name] = task.names
                # An isolated file claims every shape, so the caller could not have known.
                if not self.players[name].supports(self.settings.start.shape):
                    raise report.refusal
                self.failures[name] = str(report.refusal)
        self.failures = {one: self.failures[one] for one in self.players if one in self.failures}

    def compute(self, pairs: Iterable[Pair]) -> Iterator[tuple[Pair, Odds | TTTError]]:
        """The odds of each pair of exact players, or the reason why it is too large."""
        work = functools.partial(
            _compute, start=self.settings.start, kept=None if self.workers.is_parallel else {}
        )
        for task, report in self._run(self._task(work, one) for one in filter(self.is_in, pairs)):
            if result := report.odds or report.refusal:
                x, o = task.names
                yield (x, o), result

    def play(
        self, games: Iterable[tuple[Pair, Iterator[int]]], *, is_saved: bool
    ) -> Iterator[tuple[Pair, PlayedGame]]:
        """Play each pair's games with these numbers, and yield each game when it has ended."""
        settings, sizes = self.settings, defaultdict[Pair, int](lambda: 1)
        work = functools.partial(_play, start=settings.start, forfeits=settings.is_timed)
        # A game that is saved has a task to itself, unless sending it costs more than playing it.
        has_batches = not settings.is_timed and (self.workers.is_parallel or not is_saved)

        def tasks() -> Iterator[Task]:
            for pair, numbers in games:
                while self.is_in(pair) and (batch := list(itertools.islice(numbers, sizes[pair]))):
                    scheduled = [settings.scheduled(pair, number) for number in batch]
                    yield self._task(functools.partial(work, games=scheduled), pair)

        for task, report in self._run(tasks()):
            x, o = task.names
            yield from (((x, o), game) for game in report.games)
            if has_batches and report.seconds:
                sizes[x, o] = max(1, int(_TASK_SECONDS * len(report.games) / report.seconds))

    def close(self) -> None:
        """End every process that it started."""
        self._pool.close()  # first, which ends the games that the threads are waiting for
        self.workers.close()

    def is_in(self, names: Iterable[str]) -> bool:
        """Whether none of these players has dropped out."""
        return self.failures.keys().isdisjoint(names)

    def _task(self, work: Callable[..., Report], names: Iterable[str]) -> Task:
        return Task(work, tuple(self._entrants[name] for name in names), self._pool)

    def _run(self, tasks: Iterator[Task]) -> Iterator[tuple[Task, Report]]:
        """Run the tasks, note who drops out, and yield the other reports."""
        with contextlib.closing(self.workers.run(tasks)) as reports:
            for task, report in reports:
                for name, text in report.output.items():
                    if text:
                        self.output[name].add(text.encode())
                if not report.failure:
                    yield task, report
                elif self.is_in(task.names):
                    name, reason = report.failure
                    self.failures[name] = reason


def _start(player: Connection) -> Report:
    try:
        player.new_game()
    except InvalidBoardError as error:
        return Report(refusal=error)
    except Fault as fault:
        return Report(failure=(player.name, str(fault)))
    return Report()


def _compute(
    x: Connection, o: Connection, *, start: Board, kept: dict[str, AnswerCache] | None
) -> Report:
    """`kept` holds each player's answers for its next pair, if all pairs run on one thread."""
    known = {} if kept is None else kept
    of_x, of_o = (known.setdefault(one.name, AnswerCache(one)) for one in (x, o))
    try:
        return Report(odds=exact_odds(of_x, of_o, start))
    except SearchLimitError as error:
        return Report(refusal=error)


def _play(
    x: Connection, o: Connection, *, start: Board, games: list[ScheduledGame], forfeits: bool
) -> Report:
    return Report([_play_game(x, o, start, game, forfeits) for game in games])


def _play_game(
    x: Connection, o: Connection, start: Board, game: ScheduledGame, forfeits: bool
) -> PlayedGame:
    """Play one game. If `forfeits`, a fault loses it for the culprit, and otherwise is raised."""
    board = Game(start, game.opening).board
    moves, times = list(game.opening), list[float | None]([None] * len(game.opening))
    try:
        for player in (x, o) if board.turn is Mark.X else (o, x):
            _new_game(player)
        for cell, seconds, after in moves_between(x, o, board, game.seed):
            board = after
            moves.append(cell)
            times.append(seconds)
    except Fault as fault:
        if not forfeits:
            raise
        outcome = win_for(Mark.O if fault.culprit == x.name else Mark.X)
        ending: Ending = "time" if fault.kind is Kind.TIME else "error"
        return PlayedGame(game.number, tuple(moves), tuple(times), outcome, ending, str(fault))
    assert board.outcome is not None
    return PlayedGame(game.number, tuple(moves), tuple(times), board.outcome)


def _new_game(player: Connection) -> None:
    try:
        player.new_game()
    except InvalidBoardError as error:  # it took the shape when it was admitted
        raise could_not_run(player.name, error) from None

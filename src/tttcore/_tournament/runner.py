"""Runs the games of a tournament or a comparison, and decides what a fault costs.

A fault in a played game forfeits that game. A player drops out only if it cannot start, or has a
fault while its pair is computed. Under a time control, each player has a process of its own.
"""

import contextlib
import functools
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor

from tttcore._base import limits
from tttcore._base.errors import InvalidBoardError, SearchLimitError, check_has_processes
from tttcore._judging.matchup import exact_odds
from tttcore._judging.walk import AnswerCache
from tttcore._model.board import Board
from tttcore._model.game import Game
from tttcore._model.odds import Odds
from tttcore._play import contexts_for, kept_apart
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

    def compute(self, pairs: Iterable[Pair]) -> Iterator[tuple[Pair, Odds]]:
        """The odds of each pair of exact players. A pair that is too large is left out."""
        work = functools.partial(
            _compute, start=self.settings.start, kept=None if self.workers.is_parallel else {}
        )
        for task, report in self._run(self._task(work, one) for one in filter(self.is_in, pairs)):
            if report.odds:
                x, o = task.names
                yield (x, o), report.odds

    def play(
        self, games: Iterable[tuple[Pair, Iterator[int]]], *, is_saved: bool
    ) -> Iterator[tuple[Pair, PlayedGame]]:
        """Play each pair's games with these numbers, and yield each game when it has ended."""
        settings, sizes = self.settings, defaultdict[Pair, int](lambda: 1)
        work = functools.partial(_play, start=settings.start)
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
        # The pool goes first, which ends the games that the threads are waiting for.
        for player in self._pool.close():
            self._keep_output(player.name, player.take_output())  # it can arrive after the move
        self.workers.close()

    def is_in(self, names: Iterable[str]) -> bool:
        """Whether none of these players has dropped out."""
        return self.failures.keys().isdisjoint(names)

    def _keep_output(self, name: str, text: str) -> None:
        if text:
            self.output[name].add(text.encode())

    def _task(self, work: Callable[..., Report], names: Iterable[str]) -> Task:
        return Task(work, tuple(self._entrants[name] for name in names), self._pool)

    def _run(self, tasks: Iterator[Task]) -> Iterator[tuple[Task, Report]]:
        """Run the tasks, note who drops out, and yield the other reports."""
        with contextlib.closing(self.workers.run(tasks)) as reports:
            for task, report in reports:
                for name, text in report.output.items():
                    self._keep_output(name, text)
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
    except SearchLimitError:
        return Report()


def _play(x: Connection, o: Connection, *, start: Board, games: list[ScheduledGame]) -> Report:
    return Report([_play_game({Mark.X: x, Mark.O: o}, start, game) for game in games])


def _play_game(players: dict[Mark, Connection], start: Board, game: ScheduledGame) -> PlayedGame:
    """Play one game. A fault loses it for the side that was being asked."""
    board, contexts = Game(start, game.opening).board, contexts_for(start, game.seed, None)
    moves, times = list(game.opening), list[float | None]([None] * len(game.opening))
    try:
        for side in board.turn, board.turn.opponent:
            try:
                players[side].new_game()
            except InvalidBoardError as error:  # it took the shape when it was admitted
                raise could_not_run(players[side].name, error) from None
        while board.outcome is None:
            side, started = board.turn, limits.now()
            cell = players[side].move(board, contexts[side])
            times.append(round(limits.now() - started, 6))
            moves.append(cell)
            board = board.play(cell)
    except Fault as fault:
        outcome = win_for(side.opponent)
        ending: Ending = "time" if fault.kind is Kind.TIME else "error"
        return PlayedGame(game.number, tuple(moves), tuple(times), outcome, ending, str(fault))
    return PlayedGame(game.number, tuple(moves), tuple(times), board.outcome)

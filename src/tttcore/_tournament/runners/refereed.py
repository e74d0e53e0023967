"""The runner with a referee. Each player has a process of its own, and a fault loses one game."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor

import attrs

from tttcore._base.errors import InvalidBoardError, TTTError
from tttcore._model.board import Board
from tttcore._model.game import Game
from tttcore._play import UnbrokenMatch, play_to_the_end
from tttcore._players.faults import BrokenContractError, could_not_run, fault_in, is_caused_by
from tttcore._players.origin import FromProcess
from tttcore._players.strategy import Strategy, origin_of
from tttcore._remote import pool as player_pool
from tttcore._remote.child import LateError
from tttcore._remote.connection import ProcessPlayer
from tttcore._remote.pool import NewPlayer, PlayerPool
from tttcore._remote.stand_in import new_player_for
from tttcore._tournament import schedule
from tttcore._tournament.clock import ClockedPlayer, TimeControl
from tttcore._tournament.runners.runner import Runner
from tttcore._tournament.runners.tasks import Report, Task
from tttcore._tournament.runners.worker_cache import WorkerCache
from tttcore._tournament.runners.worker_pool import worker_threads
from tttcore._tournament.settings import Pair, PlayedGame, ScheduledGame
from tttcore.rules import Mark, Rule
from tttcore.rules._marks import win_for


class RefereedRunner(Runner):
    def admit(self) -> None:
        """Start each player. None of its code runs in this process."""
        self._player_pool = WorkerCache(PlayerPool, PlayerPool.close)
        self._new_players: dict[str, NewPlayer] = {}
        for name, strategy in self.players.items():
            try:
                self._new_players[name] = new_player_for(strategy)
            except BrokenContractError as error:
                self.failures[name] = str(could_not_run(name, error))
        starts = (_Start(*self._task_fields((name, name))) for name in self._new_players)
        for task, report in self._run(starts):
            strategy = self.players[task.pair[0]]
            origin = origin_of(strategy)
            is_isolated_file = isinstance(origin, FromProcess) and not origin.is_engine
            if isinstance(report.refusal, InvalidBoardError) and not is_isolated_file:
                raise InvalidBoardError(f"{strategy}: {report.refusal}")
            if report.refusal:
                self.failures[strategy.name] = str(report.refusal)
        self.failures = {
            name: self.failures[name] for name in self.players if name in self.failures
        }

    def schedule(self, names: Sequence[str]) -> schedule.Schedule:
        pairs, games = self.settings.among(schedule.rotating_pairs(names)), self.settings.games
        # Round by round, the standings are fair at any moment. It takes a process for everyone.
        if len(names) <= player_pool.MOST_IDLE // 2:
            return schedule.round_by_round(pairs, games)
        return schedule.pair_by_pair(pairs, games)._replace(steps=games)

    def play(
        self, games: Iterable[tuple[Pair, Iterator[int]]], *, is_saved: bool
    ) -> Iterator[tuple[Pair, PlayedGame]]:
        tasks = (
            _Game(
                *self._task_fields(pair),
                self.settings.scheduled(pair, number),
                [self.settings.time_control(name) for name in pair],
            )
            for pair, numbers in games
            for number in numbers
        )
        return ((task.pair, report.games[0]) for task, report in self._run(tasks))

    def close(self) -> None:
        self._player_pool.close()  # first, which ends the games that the threads are waiting for
        super().close()

    def _new_pool(self, jobs: int) -> contextlib.AbstractContextManager[Executor]:
        return worker_threads(jobs)  # the players have processes already

    def _task_fields(
        self, pair: Pair
    ) -> tuple[Pair, list[NewPlayer], WorkerCache[PlayerPool], Board]:
        return (
            pair,
            [self._new_players[name] for name in pair],
            self._player_pool,
            self.settings.start,
        )


@attrs.frozen
class _RefereedTask(Task):
    new_players: list[NewPlayer]
    pool: WorkerCache[PlayerPool]
    start: Board


class _Start(_RefereedTask):
    """See whether the pair's first player starts, and takes the shape."""

    def _do(self) -> Report:
        report, name = Report(), self.pair[0]
        with self.pool.use() as pool, pool.lend({name: self.new_players[0]}) as [player]:
            try:
                pool.prepare(name, player, self.start.shape)
            except InvalidBoardError as error:
                report.refusal = InvalidBoardError(str(error))
            except BrokenContractError as error:
                report.refusal = TTTError(str(error))
            report.output[name] = player.child.log.take()
        return report


@attrs.frozen
class _Game(_RefereedTask):
    """Play one game, with a time control for each side."""

    game: ScheduledGame
    controls: list[TimeControl]

    def _do(self) -> Report:
        wanted = dict(zip(self.pair, self.new_players, strict=True))
        with self.pool.use() as pool, pool.lend(wanted) as players:
            named = list(zip(self.pair, players, strict=True))
            played = self._play(pool, dict(zip(Mark, named, strict=True)))
            return Report([played], output={name: one.child.log.take() for name, one in named})

    def _play(self, pool: PlayerPool, sides: dict[Mark, tuple[str, ProcessPlayer]]) -> PlayedGame:
        x, o = (
            Strategy.sampled(ClockedPlayer(player, control), name=name, rules=Rule)
            for (name, player), control in zip(sides.values(), self.controls, strict=True)
        )
        start = Game(self.start, self.game.opening)
        match = UnbrokenMatch(x, o, start=start, seed=self.game.seed)
        starting: Mark | None = None
        try:
            for starting in (start.board.turn, start.board.turn.opponent):
                pool.prepare(*sides[starting], self.start.shape)
            starting = None
            outcome = play_to_the_end(match)
        except (TTTError, BrokenContractError) as error:
            loser = starting or match.board.turn
            sides[loser][1].close()  # whatever state led to this must not reach the next game
            game = self.game.number, match.game.moves, match.times, win_for(loser.opponent)
            is_late = is_caused_by(error, LateError)
            return PlayedGame(*game, "time" if is_late else "error", str(fault_in(error)))
        return PlayedGame(self.game.number, match.game.moves, match.times, outcome)

"""The pieces of a tournament's work, each of which can run in any process."""

import abc
import os
import threading

import attrs

from tttcore._base import limits
from tttcore._base.errors import InvalidBoardError, SearchLimitError, TTTError
from tttcore._exact.matchup import exact_odds
from tttcore._exact.walk import AnswerCache
from tttcore._model.game import Game
from tttcore._model.odds import Odds
from tttcore._play.match import Match
from tttcore._players.faults import BrokenContractError
from tttcore._players.strategy import Strategy
from tttcore._process.player import is_lateness, what_went_wrong
from tttcore._tournament.players import Bench, Entrant, host_of
from tttcore._tournament.settings import Fixture, Pair, Played
from tttcore._tournament.worker_cache import Venue
from tttcore.rules import Mark
from tttcore.rules._marks import win_for

_NODE = os.urandom(8)  # process ids repeat from one machine to the next


@attrs.define
class Report:
    """What came of a task."""

    games: list[Played] = attrs.Factory(list)
    odds: Odds | None = None
    refusal: TTTError | None = None
    """Why it could not be done: a pair's size, or a player's shapes or start."""
    failure: tuple[str, str] | None = None
    """The name of a player that must drop out, and why."""
    output: dict[str, str] = attrs.Factory(dict)
    seconds: float = 0.0
    worker: object = None
    """The same for tasks that ran in the same place."""


@attrs.frozen
class Task(abc.ABC):
    venue: Venue
    players: tuple[Entrant, ...]

    @property
    def pair(self) -> Pair:
        return self.players[0].name, self.players[-1].name

    def run(self) -> Report:
        report, started = Report(worker=(_NODE, os.getpid(), threading.get_ident())), limits.now()
        try:
            with self.venue.bench() as bench, bench.free_core:
                self._do(bench, report)
        except TTTError as error:
            if error.culprit is None:
                raise
            report.failure = error.culprit, str(error)
        report.seconds = limits.now() - started
        return report

    @abc.abstractmethod
    def _do(self, bench: Bench, report: Report) -> None: ...


@attrs.frozen
class Admission(Task):
    """See whether one hosted player starts, and takes the shape."""

    def _do(self, bench: Bench, report: Report) -> None:
        with bench.lend(self.players[0]) as player:
            try:
                bench.prepare(player)
            except InvalidBoardError as error:
                report.refusal = InvalidBoardError(str(error))
            except BrokenContractError as error:
                report.refusal = TTTError(str(error))
            report.output[player.name] = host_of(player).child.log.take()


@attrs.frozen
class Computation(Task):
    """Compute the odds of two exact players."""

    answers: dict[str, AnswerCache] | None = None
    """Where to keep their answers for the next pair, if all pairs run on one thread."""

    def _do(self, bench: Bench, report: Report) -> None:
        answers = {} if self.answers is None else self.answers
        x, o = (
            answers.setdefault(one.name, AnswerCache(bench.strategy(one))) for one in self.players
        )
        try:
            report.odds = exact_odds(x, o, bench.start)
        except SearchLimitError as error:
            if error.culprit:
                raise
            report.refusal = error


@attrs.frozen
class Games(Task):
    """Play some of a pair's games."""

    fixtures: tuple[Fixture, ...]

    def _do(self, bench: Bench, report: Report) -> None:
        if bench.seconds is None:
            x, o = map(bench.strategy, self.players)
            report.games = [_play(x, o, bench, fixture) for fixture in self.fixtures]
            return
        with bench.lend(self.players[0]) as x, bench.lend(self.players[1]) as o:
            report.games = [_play(x, o, bench, fixture) for fixture in self.fixtures]
            report.output = {one.name: host_of(one).child.log.take() for one in (x, o)}


def _play(x: Strategy, o: Strategy, bench: Bench, fixture: Fixture) -> Played:
    """One game. Under a referee, a fault loses it; without one, it is raised."""
    start = Game(bench.start, fixture.opening)
    match = Match(x, o, start=start, seed=fixture.seed, seconds=bench.seconds)
    players, starting = {Mark.X: x, Mark.O: o}, None
    try:
        if bench.seconds is not None:
            for starting in (start.board.turn, start.board.turn.opponent):
                bench.prepare(players[starting])
            starting = None
        while (outcome := match.board.outcome) is None:
            match.step()
    except (TTTError, BrokenContractError) as error:
        if bench.seconds is None:
            raise
        loser = starting or match.board.turn
        host_of(players[loser]).close()  # whatever state led to this must not reach the next game
        game = fixture.number, match.game.moves, match.times, win_for(loser.opponent)
        return Played(*game, "time" if is_lateness(error) else "error", what_went_wrong(error))
    return Played(fixture.number, match.game.moves, match.times, outcome)

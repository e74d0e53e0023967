"""The tasks of the direct runner, and how a strategy travels with them."""

import abc
import threading

import attrs

from tttcore._base.errors import SearchLimitError
from tttcore._judging.matchup import exact_odds
from tttcore._judging.walk import AnswerCache
from tttcore._model.board import Board
from tttcore._model.game import Game
from tttcore._play import UnbrokenMatch, play_to_the_end
from tttcore._players.faults import BrokenContractError, could_not_run, is_plugin_fault
from tttcore._players.strategy import Strategy
from tttcore._remote.loader import Loader
from tttcore._tournament.runners.tasks import Report, Task
from tttcore._tournament.runners.worker_cache import WorkerCache
from tttcore._tournament.settings import PlayedGame, ScheduledGame

_loading = threading.Lock()  # loading a strategy imports, and changes the path

StrategyCache = WorkerCache[dict[str, Strategy]]


class PortableStrategy:
    """A strategy that any pickler can send: as a loader, or else as the reason why it cannot."""

    def __init__(self, name: str, form: Strategy | Loader | BrokenContractError) -> None:
        self._name = name
        self._form = self._sent = form

    def __reduce__(self) -> tuple[object, ...]:
        if isinstance(self._sent, Strategy):
            try:
                self._sent = Loader.of(self._sent)
            except BrokenContractError as error:
                self._sent = error
        return PortableStrategy, (self._name, self._sent)

    def strategy(self, loaded: dict[str, Strategy]) -> Strategy:
        """The strategy. If it has to be loaded, it is kept in `loaded`."""
        if isinstance(self._form, Strategy):
            return self._form
        try:
            if isinstance(self._form, BrokenContractError):
                raise self._form
            with _loading:
                if self._name not in loaded:
                    loaded[self._name] = self._form()
                return loaded[self._name]
        except BaseException as error:
            if not is_plugin_fault(error):
                raise
            raise could_not_run(self._name, error) from error


@attrs.frozen
class DirectTask(Task):
    players: list[PortableStrategy]
    cache: StrategyCache
    start: Board

    def _do(self) -> Report:
        with self.cache.use() as loaded:
            return self._do_with(*(player.strategy(loaded) for player in self.players))

    @abc.abstractmethod
    def _do_with(self, x: Strategy, o: Strategy) -> Report: ...


@attrs.frozen
class Computation(DirectTask):
    """Compute the odds of two exact players."""

    answers: dict[str, AnswerCache] | None
    """Where to keep their answers for the next pair, if all pairs run on one thread."""

    def _do_with(self, x: Strategy, o: Strategy) -> Report:
        known = {} if self.answers is None else self.answers
        of_x, of_o = (known.setdefault(one.name, AnswerCache(one)) for one in (x, o))
        try:
            return Report(odds=exact_odds(of_x, of_o, self.start))
        except SearchLimitError as error:
            if error.culprit:
                raise
            return Report(refusal=error)


@attrs.frozen
class Games(DirectTask):
    """Play some of a pair's games."""

    games: list[ScheduledGame]

    def _do_with(self, x: Strategy, o: Strategy) -> Report:
        report = Report()
        for game in self.games:
            match = UnbrokenMatch(x, o, start=Game(self.start, game.opening), seed=game.seed)
            outcome = play_to_the_end(match)
            report.games.append(PlayedGame(game.number, match.game.moves, match.times, outcome))
        return report

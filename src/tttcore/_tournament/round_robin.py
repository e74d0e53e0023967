"""One tournament, from the players' admission to the result."""

import contextlib
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from tttcore._base.errors import InvalidBoardError, PluginError
from tttcore._exact.matchup import sampled_odds
from tttcore._exact.walk import AnswerCache
from tttcore._model.odds import Odds
from tttcore._players.faults import BrokenContractError
from tttcore._players.plugin_file import check_can_share_a_process
from tttcore._players.plugin_function import check_support
from tttcore._players.strategy import Strategy
from tttcore._process.log import Log
from tttcore._process.player import Hosted
from tttcore._tournament import schedule
from tttcore._tournament.dispatch import Dispatcher
from tttcore._tournament.game_store import Ledger
from tttcore._tournament.players import Bench, Entrant, could_not_run
from tttcore._tournament.result import Tournament
from tttcore._tournament.save_file import SaveFile
from tttcore._tournament.settings import Pair, Terms
from tttcore._tournament.standings import ranking
from tttcore._tournament.tasks import Admission, Computation, Games, Report, Task
from tttcore._tournament.worker_cache import Venue

# Long enough to be worth sending, and short enough that a killed run loses little.
_TASK_SECONDS = 0.1


class Run:
    def __init__(
        self,
        players: list[Strategy],
        terms: Terms,
        file: SaveFile | None,
        dispatcher: Dispatcher,
        progress: Callable[[int, int], object] | None,
        *,
        sample_large: bool,
    ) -> None:
        self._players = {player.name: player for player in players}
        self._terms, self._file, self._dispatcher = terms, file, dispatcher
        self._is_refereed, self._sample_large = terms.seconds is not None, sample_large
        self._pairs = [
            (x, o) for x in self._players for o in self._players if x != o or not self._is_refereed
        ]
        self._bench = Bench(terms.start, terms.seconds)
        self._venue = Venue(terms.start, terms.seconds, self._bench)
        self._entrants = {player.name: Entrant(player.name, player) for player in players}
        self._ledger = Ledger(terms, self._pairs, is_saved=file is not None)
        self._progress = schedule.Progress(progress, terms)
        self._played = Counter[Pair]()
        self._has_sampled_pairs = False
        self._computed: dict[Pair, Odds] = {}
        self._failures: dict[str, str] = {}
        self._output = defaultdict[str, Log](Log)

    def play(self) -> None:
        if self._file:
            for pair, game in self._file.games(self._terms, set(self._pairs)):
                self._played[pair] += self._ledger.add(pair, game)
        with contextlib.closing(self._dispatcher), contextlib.closing(self._bench):
            if self._is_refereed:
                self._admit_to_processes()
            else:
                self._admit()
            names = [name for name in self._players if name not in self._failures]
            pairs = schedule.pairs(names, is_refereed=self._is_refereed)
            exact = [pair for pair in pairs if self._is_exact(pair)]
            self._has_sampled_pairs = len(exact) < len(pairs)
            self._progress.expect(pairs, exact, self._played)
            # These go first: if one is too large, the refusal comes before the long work.
            self._compute(exact)
            self._sample([pair for pair in pairs if pair not in self._computed])
            self._progress.finish()

    def result(self, *, is_complete: bool) -> Tournament:
        outcomes = self._ledger.outcomes()
        results = {
            pair: self._computed.get(pair) or sampled_odds(outcomes[pair])
            for pair in filter(self._is_in, self._pairs)
            if pair in self._computed or pair in outcomes
        }
        names = [name for name in self._players if name not in self._failures]
        if not is_complete:
            names = [name for name in names if any(x != o and name in (x, o) for x, o in results)]
        forfeits = self._ledger.forfeits(results)
        return Tournament(
            results,
            ranking(names, results, forfeits),
            self._failures,
            self._terms.seed if outcomes or self._has_sampled_pairs else None,
            shape=self._terms.start.shape,
            seconds=self._terms.seconds,
            records=self._ledger.records(results),
            forfeits=forfeits,
            output={
                name: str(self._output[name]) for name in self._players if name in self._output
            },
            notes=tuple(self._notes(has_games=bool(outcomes) or not is_complete)),
            is_complete=is_complete,
        )

    def _admit(self) -> None:
        check_can_share_a_process(player._fn for player in self._players.values())
        for name, player in self._players.items():
            try:
                check_support(player, self._terms.start.shape)
            except PluginError as error:
                self._failures[name] = str(error)

    def _admit_to_processes(self) -> None:
        """Start each player. Nothing of its code runs in this process."""
        from tttcore._process.python_player import Isolated
        from tttcore._process.serialization import loader_of

        reasons = {}
        for name, player in self._players.items():
            if not isinstance(player._fn, Hosted):
                try:
                    hosted = Strategy.sampled(Isolated(loader_of(player)), name=name)
                    self._entrants[name] = Entrant(name, hosted)
                except BrokenContractError as error:
                    reasons[name] = str(could_not_run(name, error))
        entrants = (one for name, one in self._entrants.items() if name not in reasons)
        for task, report in self._run(Admission(self._venue, (one,)) for one in entrants):
            player = self._players[task.players[0].name]
            is_file = isinstance(player._fn, Isolated)
            if isinstance(report.refusal, InvalidBoardError) and not is_file:
                raise InvalidBoardError(f"{player}: {report.refusal}")
            # An engine that does not start stays, and loses its games.
            if report.refusal and (is_file or not isinstance(player._fn, Hosted)):
                reasons[player.name] = str(report.refusal)
        reasons |= self._failures
        self._failures = {name: reasons[name] for name in self._players if name in reasons}

    def _compute(self, pairs: Iterable[Pair]) -> None:
        answers: dict[str, AnswerCache] | None = None if self._dispatcher.is_parallel else {}
        tasks = (
            Computation(self._venue, self._entrants_of(pair), answers)
            for pair in pairs
            if self._is_in(pair) and not self._played[pair]  # as one that was too large last time
        )
        for task, report in self._run(tasks):
            if report.odds:
                self._computed[task.pair] = report.odds
                self._progress.advance(task.pair, self._terms.games)
            elif report.refusal and not self._sample_large:
                raise report.refusal

    def _sample(self, pairs: list[Pair]) -> None:
        sizes = dict.fromkeys(pairs, 1)
        # A game that is saved goes alone, unless sending it would cost more than playing it.
        is_batched = not self._is_refereed and (self._dispatcher.is_parallel or not self._file)
        resumed = {pair for pair in pairs if self._played[pair]}

        def tasks() -> Iterator[Task]:
            for pair, numbers in schedule.games(pairs, self._terms):
                missing = (
                    n for n in numbers if not (pair in resumed and self._ledger.has(pair, n))
                )
                while self._is_in(pair) and (batch := list(itertools.islice(missing, sizes[pair]))):
                    fixtures = tuple(self._terms.fixture(pair, number) for number in batch)
                    yield Games(self._venue, self._entrants_of(pair), fixtures)

        for task, report in self._run(tasks()):
            pair = task.pair
            for game in report.games:
                if self._file:
                    self._file.add(self._terms.record(pair, game))
                self._played[pair] += self._ledger.add(pair, game)
            self._progress.advance(pair, self._played[pair])
            if is_batched and report.seconds:
                sizes[pair] = max(1, int(_TASK_SECONDS * len(report.games) / report.seconds))

    def _run(self, tasks: Iterator[Task]) -> Iterator[tuple[Task, Report]]:
        """The tasks that do not fail."""
        with contextlib.closing(self._dispatcher.run(tasks)) as reports:
            for task, report in reports:
                for name, text in report.output.items():
                    if text:
                        self._output[name].add(text.encode())
                if not report.failure:
                    yield task, report
                elif self._is_in(task.pair):
                    name, reason = report.failure
                    self._failures[name] = reason

    def _notes(self, *, has_games: bool) -> Iterator[str]:
        terms = self._terms
        if large := [pair for pair in self._pairs if self._is_exact(pair) and self._played[pair]]:
            (x, o), more = large[0], len(large) - 1
            which = f"{x} against {o}" + (f" and {more} more" if more else "")
            yield f"too large to compute exactly, so sampled: {which}"
        if terms.games < len(terms.openings):
            yield f"{terms.games} games a pair play only the first {terms.games} of the openings"
        if self._file and not has_games and self._computed:
            yield "every pair was computed, so no game was saved; ask for a number of games"
        if (mishap := self._dispatcher.mishap) and not self._failures:
            yield f"a worker failed, and its share was done again: {mishap}"

    def _is_in(self, pair: Pair) -> bool:
        return self._failures.keys().isdisjoint(pair)

    def _is_exact(self, pair: Pair) -> bool:
        return not self._terms.samples_all and all(self._players[name].is_exact for name in pair)

    def _entrants_of(self, pair: Pair) -> tuple[Entrant, ...]:
        return self._entrants[pair[0]], self._entrants[pair[1]]

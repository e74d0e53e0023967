"""One tournament, from the players' admission to the result."""

import contextlib
import itertools
from collections import Counter
from collections.abc import Callable, Iterator

from tttcore._exact.matchup import sampled_odds
from tttcore._model.odds import Odds
from tttcore._tournament.game_store import GameStore
from tttcore._tournament.result import NO_OPPONENT, Tournament
from tttcore._tournament.runners.runner import Runner
from tttcore._tournament.save_file import SaveFile
from tttcore._tournament.schedule import Progress, Schedule
from tttcore._tournament.settings import Pair
from tttcore._tournament.standings import ranking

_FEW_GAMES = 3


class RoundRobin:
    """Has `runner` compute or play every pair, and keeps the games, also in `file` if given."""

    def __init__(self, runner: Runner, file: SaveFile | None, *, sample_large: bool) -> None:
        self._runner, self._settings, self._file = runner, runner.settings, file
        self._sample_large = sample_large
        scheduled = set(runner.schedule(list(runner.players)).pairs)
        self._pairs = [
            one for one in itertools.product(runner.players, repeat=2) if one in scheduled
        ]
        self._store = GameStore(self._settings, self._pairs, is_saved=file is not None)
        self._played = Counter[Pair]()
        self._computed: dict[Pair, Odds] = {}
        self._has_sampled_pairs = False

    def play(self, report: Callable[[int, int], object] | None) -> None:
        with contextlib.closing(self._runner) as runner, contextlib.ExitStack() as stack:
            runner.admit()
            if self._file:
                self._load(self._file)
                stack.callback(self._file.add_dropouts, self._settings, runner.failures)
            schedule = self._runner.schedule(self._names())
            exact = [pair for pair in schedule.pairs if self._is_exact(pair)]
            self._has_sampled_pairs = len(exact) < len(schedule.pairs)
            steps = dict.fromkeys(schedule.pairs, schedule.steps) | dict.fromkeys(exact, 1)
            progress = Progress(report, steps, self._settings.games, self._played)
            # These go first: if one is too large, the refusal comes before the long work.
            self._compute(exact, progress)
            self._sample(schedule, progress)
            progress.finish()

    def result(self, *, is_complete: bool) -> Tournament:
        runner, outcomes = self._runner, self._store.outcomes()
        results = {
            pair: self._computed.get(pair) or sampled_odds(outcomes[pair])
            for pair in filter(runner.is_in, self._pairs)
            if pair in self._computed or pair in outcomes
        }
        scored = {name for x, o in results if is_complete or x != o for name in (x, o)}
        names = [name for name in self._names() if name in scored]
        notes = list(self._notes(has_games=bool(outcomes) or not is_complete))
        if is_complete:
            unscored = (name for name in self._names() if name not in scored)
            notes += [name + NO_OPPONENT for name in unscored]
        forfeits = self._store.forfeits(results)
        distinct = {pair: self._store.distinct(pair) for pair in results}
        notes += self._repetition(distinct, {one.name for one in forfeits})
        return Tournament(
            results,
            ranking(names, results, forfeits),
            runner.failures,
            self._settings.seed if outcomes or self._has_sampled_pairs else None,
            shape=self._settings.start.shape,
            seconds=self._settings.seconds,
            clock=self._settings.clock,
            time_factors=self._settings.time_factors,
            distinct_games=sum(distinct.values()),
            records=self._store.records(results),
            forfeits=forfeits,
            output={one: str(runner.output[one]) for one in runner.players if one in runner.output},
            notes=tuple(notes),
            is_complete=is_complete,
        )

    def _load(self, file: SaveFile) -> None:
        for saved in file.games(self._settings, set(self._pairs), self._names()):
            if saved:
                self._played[saved[0]] += self._store.add(*saved)
            else:
                self._store.skip()

    def _compute(self, pairs: list[Pair], progress: Progress) -> None:
        # One with saved games was too large last time.
        for pair, found in self._runner.compute(one for one in pairs if not self._played[one]):
            if isinstance(found, Odds):
                self._computed[pair] = found
                progress.advance(pair, self._settings.games)
            elif not self._sample_large:
                raise found

    def _sample(self, schedule: Schedule, progress: Progress) -> None:
        resumed = set(+self._played)

        def missing(pair: Pair, numbers: Iterator[int]) -> Iterator[int]:
            return (n for n in numbers if not (pair in resumed and self._store.has(pair, n)))

        games = (
            (pair, missing(pair, numbers))
            for pair, numbers in schedule.games
            if pair not in self._computed
        )
        for pair, game in self._runner.play(games, is_saved=self._file is not None):
            if self._file:
                self._file.add(self._settings.record(pair, game), self._runner.failures)
            self._played[pair] += self._store.add(pair, game)
            progress.advance(pair, self._played[pair])

    def _notes(self, *, has_games: bool) -> Iterator[str]:
        games = self._settings.games
        if large := [pair for pair in self._pairs if self._is_exact(pair) and self._played[pair]]:
            yield f"too large to compute exactly, so sampled: {_listed(large)}"
        if games < len(self._settings.openings):
            yield f"{games} games a pair play only the first {games} of the openings"
        if self._file and not has_games and self._computed:
            yield "every pair was computed, so no game was saved; ask for a number of games"
        if (fault := self._runner.workers.first_fault) and not self._runner.failures:
            yield f"a worker failed, and its share was done again: {fault}"

    def _repetition(self, distinct: dict[Pair, int], forfeiters: set[str]) -> Iterator[str]:
        """Warn of pairs that only replay a game or so for each opening. Chance repeats are fair."""
        few = max(len(self._settings.openings), _FEW_GAMES)
        repeating = [
            pair
            for pair, count in distinct.items()
            if 0 < count <= min(few, self._played[pair] / 2)
            and pair[0] != pair[1]
            and forfeiters.isdisjoint(pair)
        ]
        if repeating:
            games = sum(self._played[pair] for pair in repeating)
            yield (
                f"in {_listed(repeating)}, only {sum(distinct[pair] for pair in repeating)} of "
                f"{games:,} games were distinct, so the intervals mislead; --openings varies them"
            )

    def _names(self) -> list[str]:
        """The players that have not dropped out."""
        return [name for name in self._runner.players if name not in self._runner.failures]

    def _is_exact(self, pair: Pair) -> bool:
        players = self._runner.players
        return not self._settings.samples_all and all(players[name].is_exact for name in pair)


def _listed(pairs: list[Pair]) -> str:
    (x, o), more = pairs[0], len(pairs) - 1
    return f"{x} against {o}" + (f" and {more} more" if more else "")

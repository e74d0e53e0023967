"""`tournament`: every pair of players, from their admission to the ranking."""

import contextlib
import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from fractions import Fraction

from tttcore._base.files import FilePath
from tttcore._base.numbers import is_printable, score
from tttcore._judging.matchup import sampled_odds
from tttcore._model.board import EMPTY, Board
from tttcore._model.odds import Odds
from tttcore._players.connection import Clock
from tttcore._players.strategy import Strategy, checked_players
from tttcore._tournament.game_store import GameStore
from tttcore._tournament.ratings import Rating, Results, ratings, score_interval
from tttcore._tournament.result import Forfeit, Standing, Tournament
from tttcore._tournament.runner import Runner
from tttcore._tournament.save_file import SaveFile, save_file_at
from tttcore._tournament.schedule import Progress, Schedule, schedule_of
from tttcore._tournament.settings import Openings, Pair, Settings

_FEW_GAMES = 3
_ROUNDING = 10**12


def tournament(
    strategies: Iterable[Strategy],
    *,
    start: Board = EMPTY,
    games: int | None = None,
    seed: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int, int], object] | None = None,
    seconds: float | None = None,
    openings: Openings | None = None,
    save: FilePath | None = None,
    resume: bool = False,
    jobs: int = 1,
    gauntlet: str | None = None,
    clock: Clock | None = None,
    time_factors: Mapping[str, float] | None = None,
) -> Tournament:
    """Play every ordered pair of `strategies` from `start`, and rank them.

    Exact pairs are computed and the others play 100 games; with `games`, every pair plays that
    many. A pair too large to compute is played too, with a note. `seed` repeats the games.
    `progress(done, total)` is called as the work advances.

    A fault in a played game forfeits that game. A player drops out only if it cannot start, or
    fails while its pair is computed.

    With `seconds`, each move's budget, it is refereed: each player runs in a process of its own,
    and a late answer or a crash is a fault too. Without it, each strategy also meets itself.

    `clock=(60, 1)` also calls in the referee: each side has 60 seconds for a game, and one more
    after each move. `time_factors` multiplies the time of the players that it names. `gauntlet`
    names the one player whose pairs are played.

    `openings` is a file's path, a number of them to make up, or games. Every ordered pair plays
    them in turn: once each, unless `games` says otherwise.

    `save` names a new `.jsonl` file, which gets each game as it ends; with `resume`, the games in
    it are not played again. After Ctrl-C, the `KeyboardInterrupt` has the `result` so far.

    The work is shared among `jobs` processes, or else given to an `executor`. The result is the
    same, unless a strategy keeps state or watches the clock.

    >>> first = Strategy.exact(lambda board: board.legal_moves[:1], name="first")
    >>> anywhere = Strategy.exact(lambda board: board.legal_moves, name="anywhere")
    >>> result = tournament([first, anywhere], games=10, seed=1)
    >>> result.ranking[0].name, len(result.records)
    ('first', 40)
    """
    players = checked_players(strategies)
    with save_file_at(save, resume=resume) as file:
        seed = file.seed if file and seed is None else seed
        settings = Settings(
            players, start, games, seed, openings, seconds, clock, time_factors, gauntlet=gauntlet
        )
        run = RoundRobin(Runner(players, settings, executor, jobs), file)
        try:
            run.play(progress)
        except KeyboardInterrupt as interrupt:
            vars(interrupt)["result"] = run.result(is_complete=False)
            raise
        return run.result(is_complete=True)


class RoundRobin:
    """Has `runner` compute or play every pair, and keeps the games, also in `file` if given."""

    def __init__(self, runner: Runner, file: SaveFile | None) -> None:
        self._runner, self._settings, self._file = runner, runner.settings, file
        scheduled = set(schedule_of(list(runner.players), runner.settings).pairs)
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
            schedule = schedule_of(self._names(), self._settings)
            exact = [pair for pair in schedule.pairs if self._is_exact(pair)]
            self._has_sampled_pairs = len(exact) < len(schedule.pairs)
            steps = dict.fromkeys(schedule.pairs, schedule.steps) | dict.fromkeys(exact, 1)
            progress = Progress(report, steps, self._settings.games, self._played)
            # These go first: a player that drops out here must not cost any games.
            # A pair that has saved games was too large to compute last time.
            for pair, odds in runner.compute(one for one in exact if not self._played[one]):
                self._computed[pair] = odds
                progress.advance(pair, self._settings.games)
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
        unscored = tuple(name for name in self._names() if is_complete and name not in scored)
        notes += [f"{name} has no opponent, so it gets no score" for name in unscored]
        every_forfeit = self._store.forfeits(results)
        distinct = {pair: self._store.distinct(pair) for pair in results}
        notes += self._repetition(distinct, {one.name for one in every_forfeit})
        against_others = self._store.forfeits((x, o) for x, o in results if x != o)
        forfeits = against_others if len(names) > 1 else every_forfeit
        notes += [
            f"{one.name} forfeited only against itself, which does not count: {one.reason}"
            for one in every_forfeit
            if all(listed.name != one.name for listed in forfeits)
        ]
        rated = ratings(results)
        standings = [_standing(name, results, rated, against_others) for name in names]
        result = Tournament(
            results,
            tuple(sorted(standings, key=lambda one: -one.score)),  # ties keep the players' order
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
        object.__setattr__(result, "_unscored", unscored)
        return result

    def _load(self, file: SaveFile) -> None:
        for saved in file.games(self._settings, set(self._pairs), self._names()):
            if saved:
                self._played[saved[0]] += self._store.add(*saved)
            else:
                self._store.skip()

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
        if (fault := self._runner.workers.first_error) and not self._runner.failures:
            yield f"a worker failed, and its share was done again: {fault}"

    def _repetition(self, distinct: dict[Pair, int], forfeiters: set[str]) -> Iterator[str]:
        """Warn of pairs that have about one distinct game an opening. A few repeats are chance."""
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


def _standing(
    name: str, results: Results, rated: dict[str, Rating], forfeits: Sequence[Forfeit]
) -> Standing:
    played = [(x, odds) for (x, o), odds in results.items() if (x == name) != (o == name)]
    if not played:  # alone, it wins as often as it loses
        return Standing(name, Fraction(1, 2), 0.0)
    points, counts = Fraction(0), Counter[str]()
    for x, odds in played:
        won, lost = (odds.x, odds.o) if x == name else (odds.o, odds.x)
        points += score(won, odds.draw)
        for kind, share in ("wins", won), ("draws", odds.draw), ("losses", lost):
            counts[kind] += int(share * (odds.samples or 0))
    mean = points / len(played)
    margin = math.hypot(*(odds.margin for _, odds in played)) / len(played)
    if not is_printable(mean.denominator):
        mean, margin = Fraction(round(mean * _ROUNDING), _ROUNDING), margin + 1 / _ROUNDING
    return Standing(
        name,
        mean,
        margin,
        interval=score_interval(name, results),
        elo=rated[name].elo,
        elo_margin=rated[name].margin,
        forfeits=sum(one.games for one in forfeits if one.name == name),
        **counts,
    )

"""`compare`, which has a tournament's runner play two players in pairs of games."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor

import attrs

from tttcore._base.errors import PluginError, brief
from tttcore._base.files import FilePath
from tttcore._base.json_form import as_json, fields_as_json
from tttcore._base.limits import Limit
from tttcore._base.numbers import positive, score
from tttcore._base.pickling import pickled_in
from tttcore._base.text import counted
from tttcore._model.board import EMPTY, Board, position_of
from tttcore._players.connection import Clock
from tttcore._players.strategy import Strategy, check_is_strategy
from tttcore._tournament import pentanomial
from tttcore._tournament.pentanomial import Decision, elo_of
from tttcore._tournament.runner import Runner
from tttcore._tournament.save_file import SaveFile, save_file_at
from tttcore._tournament.settings import Openings, Pair, PlayedGame, Settings
from tttcore.records import Record
from tttcore.rules import Mark
from tttcore.rules._marks import points

_MOST_REPEATS = 10  # pairs in a row, or as many as there are listed openings if that is more
_GAMES, _SPRT_GAMES = 200, 20_000
_MOST_FREE_CELLS_TO_COMPUTE = 16
MOST_BOUND = 1000
_UPDATE_SECONDS = 0.25


@pickled_in("tttcore")
@attrs.frozen
class Comparison:
    """How the player called `new` did against the one called `old`.

    `elo` is new minus old, within ±1200, and `interval` is its 95% interval. `pairs` counts the
    pairs of games in which new scored 0, 1/2, 1, 3/2 and 2. `decision` is "stronger",
    "not-stronger", or None if the games did not tell.

    A result that was computed has no pairs, and both ends of its interval are `elo`.
    `==` leaves out `notes`.
    """

    new: str
    old: str
    elo: float
    interval: tuple[float, float]
    pairs: tuple[int, ...]
    decision: Decision
    llr: float | None = attrs.field(default=None, kw_only=True, repr=False)
    """The log-likelihood ratio of the sequential test, which stops at ±2.94; None without one."""
    seed: int | None = attrs.field(default=None, kw_only=True, repr=False)
    """The seed that repeats the games; None if the result was computed."""
    records: Sequence[Record] = attrs.field(default=(), kw_only=True, repr=False, hash=False)
    """The games that count, pair by pair, with new as X first."""
    notes: tuple[str, ...] = attrs.field(default=(), kw_only=True, repr=False, eq=False)
    """Warnings, such as that games were forfeited or only repeated."""


@as_json.register
def _as_json(result: Comparison) -> dict[str, object]:
    names = "new", "old", "elo", "interval", "pairs", "decision", "llr", "seed", "notes"
    return {**fields_as_json(result, *names), "games": len(result.records)}


class PairTally:
    """Counts up to `most` pairs of games of the players `names`, new and old, until they decide.

    Pairs are counted in the order of their numbers, so any workers reach the same decision.
    """

    def __init__(
        self, names: Pair, settings: Settings, most: int, sprt: tuple[float, float] | None
    ) -> None:
        self.orders = names, (names[1], names[0])
        self._settings, self.most, self._sprt = settings, most, sprt
        self.done = 0
        """How many pairs have been looked at."""
        self._ended: dict[tuple[Pair, int], PlayedGame] = {}
        self._counts = [0] * 5
        self._records: list[Record] = []
        self._seen = set[object]()
        self._openings = set[object]()
        self._forfeits: dict[str, list[str]] = {}
        self._repeats_in_a_row = 0
        self._is_decided = False

    @property
    def is_over(self) -> bool:
        return self._is_decided or self.done >= self.most or self._only_repeats

    @property
    def _only_repeats(self) -> bool:
        return self._repeats_in_a_row >= max(_MOST_REPEATS, len(self._settings.openings))

    def has(self, pair: Pair, number: int) -> bool:
        return (pair, number) in self._ended

    def add(self, pair: Pair, game: PlayedGame) -> None:
        self._ended.setdefault((pair, game.number), game)
        while not self.is_over and all(self.has(one, self.done) for one in self.orders):
            games = [self._ended[one, self.done] for one in self.orders]
            self.done += 1
            opening = self._settings.opening(games[0].number)
            keys = _repeat_keys(opening, games)
            if self._seen.isdisjoint(keys):
                self._count(games)
                self._repeats_in_a_row = 0
            elif opening in self._openings:  # only a reused opening counts toward stopping
                self._repeats_in_a_row += 1
            self._seen |= keys
            self._openings.add(opening)

    def result(self) -> Comparison:
        counts = tuple(self._counts)
        return Comparison(
            *self.orders[0],
            elo_of(pentanomial.mean_score(counts)),
            pentanomial.interval(counts, is_sequential=bool(self._sprt)),
            counts,
            pentanomial.decision(counts, self._sprt),
            llr=pentanomial.llr(counts, self._sprt) if self._sprt else None,
            seed=self._settings.seed,
            records=tuple(self._records),
            notes=tuple(self._notes()),
        )

    def _count(self, games: list[PlayedGame]) -> None:
        as_x, as_o = games
        self._counts[2 + points(as_x.outcome, Mark.X) + points(as_o.outcome, Mark.O)] += 1
        for (x, o), game in zip(self.orders, games, strict=True):
            self._records.append(self._settings.record((x, o), game))
            if game.forfeit:
                loser = o if game.outcome.winner is Mark.X else x
                self._forfeits.setdefault(loser, []).append(game.reason)
        self._is_decided = bool(self._sprt and pentanomial.decision(self._counts, self._sprt))

    def _notes(self) -> Iterator[str]:
        for name, reasons in self._forfeits.items():
            yield f"{name} forfeited {counted(len(reasons), 'game')}; the first: {reasons[0]}"
        openings = counted(len(self._openings), "opening")
        if self._only_repeats:
            yield f"after {openings} there were no more, and the games only repeated; it stopped"
        elif len(self._openings) < sum(self._counts):
            yield f"after {openings} there were no more, so they were played again"
        if repeats := self.done - sum(self._counts):
            yield f"it left out {counted(repeats, 'pair')} whose games had been played before"


def _repeat_keys(opening: tuple[int, ...], games: list[PlayedGame]) -> set[object]:
    """Returns two keys. A later pair that shares either is a repeat.

    The first is all the moves of both games, which catches an opening that is the start of another.
    The second is the opening's position and the moves after it, which catches transposed openings.
    """
    position = frozenset(opening[::2]), frozenset(opening[1::2])
    play = tuple(game.moves[len(opening) :] for game in games)
    return {tuple(game.moves for game in games), (position, play)}


def compare(
    new: Strategy,
    old: Strategy,
    *,
    start: Board = EMPTY,
    seconds: float | None = None,
    clock: Clock | None = None,
    time_factors: Mapping[str, float] | None = None,
    openings: Openings | None = None,
    games: int | None = None,
    sprt: tuple[float, float] | None = None,
    seed: int | None = None,
    jobs: int = 1,
    executor: Executor | None = None,
    save: FilePath | None = None,
    resume: bool = False,
    progress: Callable[[int, int], object] | None = None,
    on_update: Callable[[Comparison], object] | None = None,
) -> Comparison:
    """Find out whether `new` is stronger than `old`, from pairs of games on one opening.

    `games` is the most to play in all: by default 200, or two for each of `openings`. With
    `sprt=(low, high)`, in Elo, it stops as soon as the evidence favours one bound, and by default
    at 20,000. Without `openings`, each pair gets a fresh one from `seed`. Two exact strategies on
    at most 16 free cells are computed, unless games, openings or time are given. A pair that
    repeats an earlier one does not count.

    The other arguments are as for `tournament`, but a run may be resumed with other `games` or
    `sprt`. `on_update` is given the comparison so far, a few times a second at most. Equal names
    get `-new` and `-old`. A fault in a played game forfeits that game, and a player that drops out
    is a `PluginError`.

    >>> from tttcore import Registry
    >>> strategies = Registry.builtin().strategies
    >>> result = compare(strategies["hard"], strategies["medium"])
    >>> result.decision, result.records
    ('stronger', ())
    """
    players, sprt = _named_apart(new, old), _checked_bounds(sprt)
    if games is not None and positive(games, "games") < 2:
        raise ValueError("games must be at least 2, which is one pair")
    with save_file_at(save, resume=resume) as file:
        seed = file.seed if file and seed is None else seed
        settings = Settings(
            players, start, games, seed, openings, seconds, clock, time_factors, is_comparison=True
        )
        games = games or (_SPRT_GAMES if sprt else 2 * len(settings.openings) or _GAMES)
        tally = PairTally((players[0].name, players[1].name), settings, games // 2, sprt)
        with contextlib.closing(Runner(players, settings, executor, jobs)) as runner:
            try:
                runner.admit()
                if computed := _computed(runner, tally, sprt):
                    notes = ("it was computed, so no game was saved; ask for a number of games",)
                    return attrs.evolve(computed, notes=notes if file else ())
                _play(runner, tally, file, progress, on_update)
            except KeyboardInterrupt as interrupt:
                vars(interrupt)["result"] = tally.result()
                raise
    if not tally.is_over:
        raise PluginError(
            "; ".join(f"{x} dropped out: {why}" for x, why in runner.failures.items())
        )
    return tally.result()


def _named_apart(new: Strategy, old: Strategy) -> list[Strategy]:
    check_is_strategy(new)
    check_is_strategy(old)
    if new.name != old.name:
        return [new, old]
    return [new.with_options(f"{new.name}-new"), old.with_options(f"{old.name}-old")]


def _checked_bounds(sprt: tuple[float, float] | None) -> tuple[float, float] | None:
    match sprt:
        case None:
            return None
        case (low, high) if -MOST_BOUND <= low < high <= MOST_BOUND:
            return float(low), float(high)
    raise ValueError(
        f"sprt must be a lower and a higher Elo within ±{MOST_BOUND}, "
        f"such as (0, 30), not {brief(sprt)}"
    )


def _computed(
    runner: Runner, tally: PairTally, sprt: tuple[float, float] | None
) -> Comparison | None:
    settings = runner.settings
    is_small = position_of(settings.start).free.bit_count() <= _MOST_FREE_CELLS_TO_COMPUTE
    is_exact = all(player.is_exact for player in runner.players.values())
    if settings.samples_all or not (is_small and is_exact):
        return None
    found = dict(runner.compute(tally.orders))
    as_x, as_o = map(found.get, tally.orders)
    if as_x is None or as_o is None:
        return None
    elo = elo_of(float(score(as_x.x + as_o.o, as_x.draw + as_o.draw) / 2))
    is_stronger = elo > (sprt[0] if sprt else 0)
    return Comparison(
        *tally.orders[0], elo, (elo, elo), (0,) * 5, "stronger" if is_stronger else "not-stronger"
    )


def _play(
    runner: Runner,
    tally: PairTally,
    file: SaveFile | None,
    progress: Callable[[int, int], object] | None,
    on_update: Callable[[Comparison], object] | None,
) -> None:
    settings, update = runner.settings, Limit(0)
    if file and not runner.failures:
        for saved in filter(None, file.games(settings, tally.orders, runner.players)):
            tally.add(*saved)
    numbers: Iterator[int] = itertools.takewhile(
        lambda _: not (tally.is_over or runner.failures), range(tally.most)
    )
    missing = (
        (pair, iter([n])) for n in numbers for pair in tally.orders if not tally.has(pair, n)
    )
    for pair, game in runner.play(missing, is_saved=file is not None):
        if file:
            file.add(settings.record(pair, game), ())
        tally.add(pair, game)
        if progress:
            progress(2 * tally.done, 2 * tally.most)
        if tally.is_over:
            return
        if on_update and update.is_reached():
            on_update(tally.result())
            update = Limit(_UPDATE_SECONDS)

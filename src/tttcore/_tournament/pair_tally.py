"""Counts a comparison's games in pairs, in the order of their numbers, until it is decided.

The order in which games end never matters, so any workers reach the same decision.
"""

from collections.abc import Iterator

from tttcore._base.text import counted
from tttcore._tournament import pentanomial
from tttcore._tournament.comparison import Comparison
from tttcore._tournament.settings import Pair, PlayedGame, Settings
from tttcore.records import Record
from tttcore.rules import Mark
from tttcore.rules._marks import points

_MOST_REPEATS = 10  # pairs in a row


class PairTally:
    """`names` are those of the new player and the old. At most `most` pairs count."""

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
        # A repeat is no new evidence, unless a later pair shows that the players do vary.
        self._repeats: list[list[PlayedGame]] = []
        self._is_decided = False

    @property
    def is_over(self) -> bool:
        return self._is_decided or self.done >= self.most or len(self._repeats) >= _MOST_REPEATS

    def has(self, pair: Pair, number: int) -> bool:
        return (pair, number) in self._ended

    def add(self, pair: Pair, game: PlayedGame) -> None:
        self._ended.setdefault((pair, game.number), game)
        while not self.is_over and all(self.has(one, self.done) for one in self.orders):
            games = [self._ended[one, self.done] for one in self.orders]
            self.done += 1
            self._repeats.append(games)
            key = self._settings.opening(games[0].number), *(one.moves for one in games)
            is_last = self.done == self.most and len(self._openings) < sum(self._counts)
            if key not in self._seen or is_last:  # players that have varied may repeat by chance
                self._seen.add(key)
                while self._repeats and not self._is_decided:
                    self._count(self._repeats.pop(0))

    def result(self) -> Comparison:
        counts = tuple(self._counts)
        return Comparison(
            *self.orders[0],
            pentanomial.elo_of(pentanomial.mean_score(counts)),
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
        self._openings.add(self._settings.opening(as_x.number))
        for (x, o), game in zip(self.orders, games, strict=True):
            self._records.append(self._settings.record((x, o), game))
            if game.forfeit:
                loser = o if game.outcome.winner is Mark.X else x
                self._forfeits.setdefault(loser, []).append(game.reason)
        self._is_decided = bool(
            self._sprt and pentanomial.decision(tuple(self._counts), self._sprt)
        )

    def _notes(self) -> Iterator[str]:
        for name, reasons in self._forfeits.items():
            yield f"{name} forfeited {counted(len(reasons), 'game')}; the first: {reasons[0]}"
        openings = counted(len(self._openings), "opening")
        if self._repeats and not self._is_decided:
            yield f"after {openings} there were no more, and the games only repeated; it stopped"
        elif len(self._openings) < sum(self._counts):
            yield f"after {openings} there were no more, so they were played again"

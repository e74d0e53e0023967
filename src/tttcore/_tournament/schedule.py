"""The order of a tournament's games, and how far it has got."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tttcore._remote import pool
from tttcore._tournament.settings import Pair, Settings

_MOST_STEPS = 10


class Schedule(NamedTuple):
    pairs: Sequence[Pair]
    games: Iterator[tuple[Pair, Iterator[int]]]
    """Each pair with the numbers of its next games, until all have been given."""
    steps: int
    """In how many steps the progress of one pair's games is reported."""


def schedule_of(names: Sequence[str], settings: Settings) -> Schedule:
    """The order in which to play a round robin of these players."""
    games = settings.games
    if not settings.is_timed:
        # Self-play leads, because a failure there can have only one culprit.
        pairs = [*zip(names, names, strict=True), *itertools.permutations(names, 2)]
        return _pair_by_pair(settings.among(pairs), games)
    pairs = settings.among(_rotating_pairs(names))
    if len(names) > pool.MOST_IDLE // 2:  # too many to keep a process for everyone
        return _pair_by_pair(pairs, games)._replace(steps=games)
    # Round by round, the standings are fair at any moment.
    order = ((pair, iter([number])) for number in range(games) for pair in pairs)
    return Schedule(pairs, order, games)


def _rotating_pairs(names: Sequence[str]) -> list[Pair]:
    """Everyone has a game before anyone has another, so that few need two processes at once."""
    return [
        (name, names[(place + gap) % len(names)])
        for gap in range(1, len(names))
        for place, name in enumerate(names)
    ]


def _pair_by_pair(pairs: Sequence[Pair], games: int) -> Schedule:
    return Schedule(pairs, ((pair, iter(range(games))) for pair in pairs), min(games, _MOST_STEPS))


class Progress:
    """Calls `report(done, total)` at each step: a computed pair, or a share of a pair's games."""

    def __init__(
        self,
        report: Callable[[int, int], object] | None,
        steps: dict[Pair, int],
        games: int,
        played: Counter[Pair],
    ) -> None:
        self._report, self._steps, self._games = report, steps, games
        self._taken = {pair: self._share(pair, played[pair]) for pair in steps}
        self._done, self._total = sum(self._taken.values()), sum(steps.values())

    def advance(self, pair: Pair, games: int) -> None:
        """The pair has now played so many `games`."""
        while self._taken[pair] < self._share(pair, games):
            self._taken[pair] += 1
            self._done += 1
            if self._report:
                self._report(self._done, self._total)

    def finish(self) -> None:
        """Count the games of those who dropped out."""
        for pair in self._steps:
            self.advance(pair, self._games)

    def _share(self, pair: Pair, games: int) -> int:
        return games * self._steps[pair] // self._games

"""The order of a tournament's games, and how far it has got."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from tttcore._tournament.players import MOST_IDLE
from tttcore._tournament.settings import Pair, Terms

_STRIDES = 10


def pairs(names: Sequence[str], *, is_refereed: bool) -> list[Pair]:
    if not is_refereed:
        # Self-play leads, because a failure there can have only one culprit.
        return [*zip(names, names, strict=True), *itertools.permutations(names, 2)]
    # Everyone has a game before anyone has another, so that few need two processes at once.
    return [
        (name, names[(place + gap) % len(names)])
        for gap in range(1, len(names))
        for place, name in enumerate(names)
    ]


def games(pairs: Sequence[Pair], terms: Terms) -> Iterator[tuple[Pair, Iterator[int]]]:
    """Each pair with the numbers of its next games, until all have been given."""
    numbers = range(terms.games)
    if terms.seconds is not None and len({x for x, _ in pairs}) <= MOST_IDLE // 2:
        # Round by round, the standings are fair at any moment. It takes a process for everyone.
        yield from ((pair, iter([number])) for number in numbers for pair in pairs)
        return
    for pair in pairs:
        # A strategy that learns sees this order, so it is part of what a seed means.
        strides = (numbers[first::_STRIDES] for first in numbers[:_STRIDES])
        yield pair, itertools.chain.from_iterable(strides)


class Progress:
    """Calls `report(done, total)` at each step: a computed pair, or a share of a pair's games."""

    def __init__(self, report: Callable[[int, int], object] | None, terms: Terms) -> None:
        self._report, self._games = report, terms.games
        self._steps_if_sampled = (
            min(terms.games, _STRIDES) if terms.seconds is None else terms.games
        )
        self._steps: dict[Pair, int] = {}
        self._taken = Counter[Pair]()
        self._done = self._total = 0

    def expect(self, pairs: Iterable[Pair], exact: Sequence[Pair], played: Counter[Pair]) -> None:
        self._steps = dict.fromkeys(pairs, self._steps_if_sampled) | dict.fromkeys(exact, 1)
        self._taken.update({pair: self._share(pair, played[pair]) for pair in self._steps})
        self._done, self._total = self._taken.total(), sum(self._steps.values())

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

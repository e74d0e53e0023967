"""From the results of pairs to a ranking."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction

from tttcore._base.numbers import is_printable, score
from tttcore._tournament.ratings import Rating, Results, ratings, score_interval
from tttcore._tournament.result_rows import Forfeit, Standing

_ROUNDING = 10**12


def ranking(
    names: Iterable[str], results: Results, forfeits: Sequence[Forfeit]
) -> tuple[Standing, ...]:
    """Best first; equals stay in the order of `names`."""
    rated = ratings(results)
    standings = [
        _standing(name, results, rated.get(name, Rating(0.0, 0.0)), forfeits) for name in names
    ]
    return tuple(sorted(standings, key=lambda one: -one.score))


def _standing(name: str, results: Results, rating: Rating, forfeits: Sequence[Forfeit]) -> Standing:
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
        elo=rating.elo,
        elo_margin=rating.margin,
        forfeits=sum(one.games for one in forfeits if one.name == name),
        **counts,
    )

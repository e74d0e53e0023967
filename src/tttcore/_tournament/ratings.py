"""Elo ratings and 95% intervals, from the results of pairs of players.

`results` maps (X's name, O's name) to their `Odds`. Pairs may be missing, and self-play is left
out. A win scores 1 and a draw 1/2. Only sampled pairs widen an interval.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tttcore._base.numbers import score
from tttcore._model.odds import Odds

Results = Mapping[tuple[str, str], Odds]

_Z = 1.96
_ELO_PER_LOGIT = 400 / math.log(10)
_GAMES_IF_ALL_EXACT = 1000


class Rating(NamedTuple):
    """An Elo rating, where the players' mean is 0, and its 95% margin."""

    elo: float
    margin: float


class _Meeting(NamedTuple):
    """`games` between two players, known by their places, and the `first` one's mean `score`."""

    first: int
    second: int
    games: float
    score: float
    squares: float | None
    """The sum of the games' squared distances from `score`; None if nothing was left to chance."""


def ratings(results: Results) -> dict[str, Rating]:
    """The ratings that make the results most likely, for every name in them.

    A pair weighs as much as its games, and an exact one as the largest sampled one, so a whole
    round robin ranks as its scores do. Each player is also given one game, half won and half
    lost, shared among the others: that keeps a clean sweep finite.
    """
    names = sorted({name for pair in results for name in pair})
    if len(names) < 2:
        return dict.fromkeys(names, Rating(0.0, 0.0))
    real, share = _meetings(results, names), 1 / (len(names) - 1)
    is_exact = bool(real) and all(meeting.squares is None for meeting in real)
    prior = [
        _Meeting(first, second, share, 0.5, None if is_exact else share / 4)
        for first, second in itertools.combinations(range(len(names)), 2)
    ]
    strengths, response = _fit(real + prior, len(names))

    # A sample's own spread lacks one game's worth, which the ratings supply.
    noise = [
        (one, one.squares + min(one.games, 1) * _variance(_expected(strengths, one)))
        for one in real + prior
        if one.squares is not None
    ]
    deviations = [
        math.sqrt(sum(size * (row[one.first] - row[one.second]) ** 2 for one, size in noise))
        for row in response
    ]
    # Rounded, so that equal players are equal; adding 0.0 turns -0.0 into 0.0.
    return {
        name: Rating(round(strength * _ELO_PER_LOGIT, 6) + 0.0, _Z * deviation * _ELO_PER_LOGIT)
        for name, strength, deviation in zip(names, strengths, deviations, strict=True)
    }


def score_interval(name: str, results: Results) -> tuple[float, float]:
    """The 95% interval of `name`'s mean score over its pairs; 0 to 1 if it has none."""
    played = [
        (float(odds.x if x == name else odds.o), float(odds.draw), odds.samples)
        for (x, o), odds in results.items()
        if (x == name) != (o == name)
    ]
    if not played:
        return 0.0, 1.0
    known = sum(win + draw / 2 for win, draw, games in played if games is None)
    low = high = 0.0
    if sampled := [(win, draw, games) for win, draw, games in played if games]:
        wins, draws, counts = zip(*sampled, strict=True)
        pairs = len(sampled)
        # Pairs count alike in a score, so a short one makes the whole less sure.
        games_worth = pairs**2 / sum(1 / count for count in counts)
        win, draw = sum(wins) / pairs, sum(draws) / pairs
        loss = max(0.0, 1 - win - draw)
        low = pairs * _lowest_score(win, loss, games_worth)
        high = pairs * (1 - _lowest_score(loss, win, games_worth))
    return (known + low) / len(played), min(1.0, (known + high) / len(played))


def _lowest_score(win: float, loss: float, games: float) -> float:
    """The lowest true score that these shares of wins and losses do not rule out.

    This is Tango's score interval, which without draws is Wilson's.
    """
    ruled_out, possible = -1.0, win - loss  # as leads: the chance to win less the chance to lose
    for _ in range(60):
        lead = (ruled_out + possible) / 2
        b = win + loss - (2 - win + loss) * lead
        likeliest_loss = (b + math.sqrt(max(0.0, b * b + 8 * loss * lead * (1 - lead)))) / 4
        if games * (win - loss - lead) ** 2 > _Z**2 * (2 * likeliest_loss + lead * (1 - lead)):
            ruled_out = lead
        else:
            possible = lead
    return (1 + ruled_out) / 2


def _meetings(results: Results, names: Sequence[str]) -> list[_Meeting]:
    place = {name: number for number, name in enumerate(names)}
    pairs = sorted((place[x], place[o], odds) for (x, o), odds in results.items() if x != o)
    most = max((odds.samples or 0 for _, _, odds in pairs), default=0) or _GAMES_IF_ALL_EXACT
    meetings = []
    for x, o, odds in pairs:
        mean = float(score(odds.x, odds.draw))
        spread = max(0.0, _variance(mean) - float(odds.draw) / 4)
        squares = odds.samples * spread if odds.samples else None
        meetings.append(_Meeting(x, o, odds.samples or most, mean, squares))
    return meetings


def _fit(meetings: Sequence[_Meeting], count: int) -> tuple[list[float], list[list[float]]]:
    """Strengths in logits, by Newton's method, and how each responds to a point more for anyone."""
    strengths = [0.0] * count
    for _ in range(200):
        surplus = [0.0] * count
        # Starting from ones, not zeros, pins the mean strength at 0.
        curvature = [[1.0] * count for _ in range(count)]
        for one in meetings:
            expected = _expected(strengths, one)
            for own, other, sign in (one.first, one.second, 1), (one.second, one.first, -1):
                surplus[own] += sign * one.games * (one.score - expected)
                curvature[own][own] += one.games * _variance(expected)
                curvature[own][other] -= one.games * _variance(expected)
        response = _inverse(curvature)
        steps = [sum(a * b for a, b in zip(row, surplus, strict=True)) for row in response]
        if (longest := max(map(abs, steps))) < 1e-10:
            break
        damping = math.log1p(2 * longest) / (2 * longest)  # a long step could overshoot
        strengths = [now + damping * step for now, step in zip(strengths, steps, strict=True)]
    return strengths, response


def _expected(strengths: Sequence[float], meeting: _Meeting) -> float:
    return (1 + math.tanh((strengths[meeting.first] - strengths[meeting.second]) / 2)) / 2


def _variance(chance: float) -> float:
    return chance * (1 - chance)


def _inverse(matrix: list[list[float]]) -> list[list[float]]:
    """Gauss-Jordan elimination. The matrix is positive definite, so no rows need swapping."""
    size = len(matrix)
    rows = [row + [float(i == j) for j in range(size)] for i, row in enumerate(matrix)]
    for i in range(size):
        pivot = [value / rows[i][i] for value in rows[i]]
        rows = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return [row[size:] for row in rows]

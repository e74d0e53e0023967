"""The statistics of pairs of games: an Elo difference, its interval, and the sequential test.

The two games of a pair share an opening, so they are not independent, and the pair is the unit.
Everything follows from one function: the greatest likelihood of the five counts, among the
distributions that have a given mean score.
"""

import math
from collections.abc import Callable, Sequence
from typing import Literal

Counts = Sequence[int]
"""The pairs in which a player scored 0, 1/2, 1, 3/2 and 2."""
Decision = Literal["stronger", "not-stronger"] | None

LLR_BOUND = math.log(0.95 / 0.05)
"""Wald's bound for 5% of each kind of error."""
_MOST_ELO = 1200  # a clean sweep has no finite rating
_SCORES = 0, 0.25, 0.5, 0.75, 1
# How far the log-likelihood may fall within an interval. The second is set by simulation.
_FIXED_DROP, _SEQUENTIAL_DROP = 1.96**2 / 2, 3.1
_BISECTIONS = 30


def score_of(elo: float) -> float:
    return (1 + math.tanh(elo * math.log(10) / 800)) / 2


def elo_of(score: float) -> float:
    if not score_of(-_MOST_ELO) < score < score_of(_MOST_ELO):
        return math.copysign(_MOST_ELO, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def mean_score(counts: Counts) -> float:
    total = sum(count * score for count, score in zip(counts, _SCORES, strict=True))
    return total / sum(counts) if any(counts) else 0.5


def interval(counts: Counts, *, is_sequential: bool = False) -> tuple[float, float]:
    """The Elo differences that a likelihood-ratio test at 5% does not rule out.

    A sequential test stops on a lucky run, so its interval must be wider to be right as often.
    """
    most_drop = _SEQUENTIAL_DROP if is_sequential else _FIXED_DROP

    def is_possible(score: float) -> bool:
        return _log_likelihood(counts, score) > -most_drop

    mean = mean_score(counts)
    low, high = (_boundary(is_possible, mean, end) if mean != end else end for end in (0, 1))
    return elo_of(low), elo_of(high)


def llr(counts: Counts, bounds: tuple[float, float]) -> float:
    """The log-likelihood ratio of the higher Elo bound to the lower."""
    low, high = (_log_likelihood(counts, score_of(elo)) for elo in bounds)
    return high - low


def decision(counts: Counts, bounds: tuple[float, float] | None) -> Decision:
    """That of the sequential test between `bounds`, or else of whether the interval excludes 0."""
    if bounds:
        ratio = llr(counts, bounds)
        is_stronger, is_not = ratio >= LLR_BOUND, ratio <= -LLR_BOUND
    else:
        low, high = interval(counts)
        is_stronger, is_not = low > 0, high < 0
    return "stronger" if is_stronger else "not-stronger" if is_not else None


def _log_likelihood(counts: Counts, mean: float) -> float:
    """The greatest with this mean, less the greatest of all.

    The best distribution divides each observed share by 1 + t(score - mean), for the Lagrange
    multiplier t that gives it that mean.
    """
    gaps = [(count, score - mean) for count, score in zip(counts, _SCORES, strict=True) if count]

    def is_too_low(t: float) -> bool:
        return sum(count * gap / (1 + t * gap) for count, gap in gaps) > 0

    t = _boundary(is_too_low, -1 / (1 - mean), 1 / mean)
    return -sum(count * math.log1p(t * gap) for count, gap in gaps)


def _boundary(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """Bisection for where `holds` stops being true. It never tries either end."""
    for _ in range(_BISECTIONS):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return (inside + outside) / 2

"""The error rates of `compare`'s statistics, on simulated pairs of games."""

import functools
import random

from reporting import report

from tttcore._tournament import pentanomial
from tttcore._tournament.pentanomial import score_of

RUNS = 2000
BOUNDS = 0, 30
FIXED_PAIRS = 100
# In Elo: how wide the band of draws is, and how much each opening favours X.
SETTINGS = {
    "even openings, no draws": (0, [0]),
    "even openings, half drawn": (190, [0]),
    "one-sided openings, some draws": (60, [0, 200, 400, 600]),
}
decision = functools.cache(pentanomial.decision)


def chances(lead, draw_band, biases):
    """Those of each of the five pair scores, for a player who is `lead` Elo better in a game."""

    def game(advantage):
        win, loss = score_of(advantage - draw_band), score_of(-advantage - draw_band)
        return enumerate([loss, max(0, 1 - win - loss), win])

    found = [0.0] * 5
    for bias in biases:
        for as_x, first in game(lead + bias):
            for as_o, second in game(lead - bias):
                found[as_x + as_o] += first * second / len(biases)
    return found


def chances_at(elo, setting):
    """Those whose mean score is that of `elo`. Draws and one-sided openings shrink a lead."""
    low, high = -1000, 1000
    for _ in range(50):
        found = chances(lead := (low + high) / 2, *setting)
        low, high = (lead, high) if pentanomial.mean_score(found) < score_of(elo) else (low, lead)
    return found


def simulate(weights, rng, bounds=None):
    """The counts when the test stops, or without `bounds` after `FIXED_PAIRS`."""
    counts = [0] * 5
    while not (decision(tuple(counts), bounds) if bounds else sum(counts) == FIXED_PAIRS):
        counts[rng.choices(range(5), weights)[0]] += 1
    return tuple(counts)


def coverage(runs, elo, **options):
    intervals = (pentanomial.interval(counts, **options) for counts in runs)
    return sum(low <= elo <= high for low, high in intervals) / len(runs)


def error_rates():
    rng = random.Random(1)
    for name, setting in SETTINGS.items():
        for elo, wrong in zip(BOUNDS, ("stronger", "not-stronger"), strict=True):
            weights = chances_at(elo, setting)
            stopped = [simulate(weights, rng, BOUNDS) for _ in range(RUNS)]
            rate = sum(decision(counts, BOUNDS) == wrong for counts in stopped) / RUNS
            measured = f"{rate:.1%} wrong, in {2 * sum(map(sum, stopped)) / RUNS:.0f} games a run"
            report(f"{name}, {elo} Elo", measured, "6%", rate <= 0.06)
            fixed = [simulate(weights, rng) for _ in range(RUNS)]
            for title, covered in (
                ("  its interval", coverage(stopped, elo, is_sequential=True)),
                (f"  the interval of {2 * FIXED_PAIRS} games", coverage(fixed, elo)),
            ):
                report(title, f"covers {covered:.1%}", "93 to 97%", 0.93 <= covered <= 0.97)

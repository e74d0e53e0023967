"""Elo and the intervals around scores."""

import itertools
import math
import random

import pytest
from pytest import approx  # noqa: PT013

from tttcore._model.odds import odds_from_counts
from tttcore._tournament.ratings import ratings, score_interval


def sampled(x, o, draws=0):
    return odds_from_counts(x, o, draws, sampled=True)


def exact(x, o, draws=0):
    return odds_from_counts(x, o, draws, sampled=False)


def test_three_to_one_is_191_points():
    for results in {("a", "b"): exact(3, 1)}, {("b", "a"): sampled(0, 5000, 5000)}:
        a, b = ratings(results).values()
        assert (a.elo - b.elo, a.elo + b.elo) == approx((400 * math.log10(3), 0), abs=0.5)


def test_only_sampling_leaves_a_margin():
    assert ratings({("a", "b"): exact(3, 1)})["a"].margin == 0
    assert score_interval("a", {("a", "b"): exact(3, 1)}) == (0.75, 0.75)
    # Half the margin of the difference, which is 1.96 * 400 / ln 10 / sqrt(games / 4).
    assert ratings({("a", "b"): sampled(5000, 5000)})["a"].margin == approx(3.405, abs=0.01)


def test_a_clean_sweep_is_finite_and_grows_with_the_games():
    few, many = (ratings({("a", "b"): sampled(games, 0)})["a"] for games in (10, 1000))
    assert few.margin < few.elo < many.elo < 1000
    assert few.margin > 150


def test_pairs_weigh_by_games_and_self_play_not_at_all():
    results = {("a", "b"): sampled(90, 0), ("b", "a"): sampled(10, 0)}
    assert ratings(results)["a"].elo == approx(ratings({("a", "b"): sampled(90, 10)})["a"].elo)
    with_self = results | {("a", "a"): sampled(0, 500)}
    assert ratings(with_self) == ratings(results)
    assert score_interval("a", with_self) == score_interval("a", results)
    assert ratings({("a", "b"): sampled(9, 0), ("b", "a"): exact(1, 0)})["a"].elo == 0


def test_few_results():
    assert ratings({}) == {}
    assert ratings({("a", "a"): exact(1, 0)}) == {"a": (0, 0)}
    assert score_interval("a", {}) == (0, 1)
    apart = ratings({("a", "b"): sampled(5, 0), ("c", "d"): sampled(5, 0)})
    assert apart["a"].elo == apart["c"].elo > 0


def test_a_long_ladder_of_sweeps_keeps_its_order():
    names = "abcdefghijkl"
    found = ratings(dict.fromkeys(itertools.combinations(names, 2), sampled(10_000, 0)))
    elos = [found[name].elo for name in names]
    assert all(better > worse + 500 for better, worse in itertools.pairwise(elos))
    assert elos[0] == approx(-elos[-1])


def test_intervals_follow_the_data():
    # Wilson's intervals.
    assert score_interval("a", {("a", "b"): sampled(10, 0)}) == (approx(0.7225, abs=1e-4), 1)
    assert score_interval("b", {("a", "b"): sampled(10, 0)}) == (0, approx(0.2775, abs=1e-4))
    assert score_interval("a", {("a", "b"): sampled(50, 50)}) == approx((0.4038, 0.5962), abs=1e-4)
    assert score_interval("a", {("a", "b"): sampled(0, 0, 100)}) == approx((0.48, 0.52), abs=0.002)
    mixed = {("a", "b"): sampled(10, 0), ("b", "a"): exact(1, 0)}
    assert score_interval("a", mixed) == approx((0.3612, 0.5), abs=1e-4)


@pytest.mark.parametrize("drawish", [0, 0.7])
def test_intervals_hold_the_truth_about_95_times_in_100(drawish):
    rng, true = random.Random(0), {"a": -200, "b": 50, "c": 150}
    scores = {
        (x, o): 1 / (1 + 10 ** ((true[o] - true[x]) / 400))
        for x, o in itertools.permutations(true, 2)
    }

    def play(score):
        draw = drawish * 2 * min(score, 1 - score)
        games = rng.choices("xod", [score - draw / 2, 1 - score - draw / 2, draw], k=20)
        return sampled(*map(games.count, "xod"))

    elo_hits = score_hits = 0
    for _ in range(200):
        results = {pair: play(score) for pair, score in scores.items()}
        for name, (elo, margin) in ratings(results).items():
            low, high = score_interval(name, results)
            elo_hits += abs(elo - true[name]) <= margin
            score_hits += low <= sum(s for (x, _), s in scores.items() if x == name) / 2 <= high
    assert 0.92 < elo_hits / 600 < 0.985
    assert 0.92 < score_hits / 600 < 0.99


def test_a_short_pair_makes_a_score_less_sure():
    low, high = score_interval("a", {("a", "b"): sampled(1, 1), ("a", "c"): sampled(500, 500)})
    assert high - low > 0.5


def test_single_games_show_no_spread_but_are_not_sure():
    results = dict.fromkeys(itertools.permutations("abcd", 2), sampled(1, 0))
    rating = ratings(results)["a"]
    assert rating.elo == 0
    assert 190 < rating.margin < 230  # six tosses of a coin give 209


def zermelo(meetings):
    """Elo by Zermelo's iteration, from rows of two names, their games and the first's points."""
    strengths = {name: 1.0 for row in meetings for name in row[:2]}
    for _ in range(300):
        for name in strengths:
            own = [row for row in meetings if name in row[:2]]
            won = sum(points if x == name else games - points for x, _, games, points in own)
            strengths[name] = won / sum(n / (strengths[x] + strengths[o]) for x, o, n, _ in own)
    elos = {name: 400 * math.log10(strength) for name, strength in strengths.items()}
    return {name: elo - sum(elos.values()) / len(elos) for name, elo in elos.items()}


@pytest.mark.parametrize("names", ["abc", "abcde"])
def test_several_players_agree_with_another_method(names):
    rng = random.Random(0)
    pairs = [pair for pair in itertools.permutations(names, 2) if set(pair) != {"a", "c"}]
    counts = {pair: (rng.randint(1, 9), rng.randint(0, 4), rng.randint(0, 3)) for pair in pairs}
    found = ratings({pair: sampled(*count) for pair, count in counts.items()})

    # The prior: each player has one more game, half won and half lost, shared among the others.
    half = 0.5 / (len(names) - 1)
    rows = [*counts.items(), *((two, (half, half, 0)) for two in itertools.combinations(names, 2))]
    meetings = [(*pair, x + o + draws, x + draws / 2) for pair, (x, o, draws) in rows]
    elos = zermelo(meetings)
    assert {name: one.elo for name, one in found.items()} == approx(elos, abs=1e-4)

    # The margins by the delta method: nudge each pair's points, and see how far the ratings move.
    variances, nudge = dict.fromkeys(names, 0.0), 1e-5
    for at, (x, o, games, points) in enumerate(meetings):
        moved = zermelo([*meetings[:at], (x, o, games, points + nudge), *meetings[at + 1 :]])
        wins, _, draws = rows[at][1]
        expected = 1 / (1 + 10 ** ((elos[o] - elos[x]) / 400))
        spread = wins + draws / 4 - points**2 / games + min(games, 1) * expected * (1 - expected)
        for name in names:
            variances[name] += spread * ((moved[name] - elos[name]) / nudge) ** 2
    margins = {name: 1.96 * math.sqrt(variance) for name, variance in variances.items()}
    assert {name: one.margin for name, one in found.items()} == approx(margins, rel=1e-4)


def test_an_exact_pair_weighs_as_the_largest_sampled_one():
    results = {("a", "b"): sampled(3, 1), ("b", "c"): sampled(15, 5), ("c", "a"): exact(1, 1)}
    prior = [(x, o, 0.5, 0.25) for x, o in itertools.combinations("abc", 2)]
    elos = zermelo([("a", "b", 4, 3), ("b", "c", 20, 15), ("c", "a", 20, 10), *prior])
    assert {name: one.elo for name, one in ratings(results).items()} == approx(elos, abs=1e-4)

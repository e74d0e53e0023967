"""`compare`, its statistics and its command."""

import json
import math
import pickle
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import STRATEGIES, tttcli

from tttcore import Board, Game, PluginError, Shape, Strategy, compare, matchup
from tttcore._tournament import pentanomial
from tttcore._tournament.openings import FreshOpenings
from tttcore._tournament.runner import Runner
from tttcore.records import RecordError

HARD, MEDIUM = STRATEGIES["hard"], STRATEGIES["medium"]
FIRST = Strategy.exact(lambda board: board.legal_moves[:1], name="first")
LAST = Strategy.exact(lambda board: board.legal_moves[-1:], name="last")
RANDOM = Strategy.exact(lambda board: board.legal_moves, name="any")
START = Board(Shape.parse("6x6:4"))
CLOSE = {"start": START, "seed": 1, "sprt": (0, 60)}


def test_two_outcomes_give_the_binomial_likelihood_ratio():
    low, high = pentanomial.score_of(0), pentanomial.score_of(100)
    assert high == pytest.approx(1 / (1 + 10**-0.25))
    expected = 30 * math.log(high / low) + 20 * math.log((1 - high) / (1 - low))
    assert pentanomial.llr((20, 0, 0, 0, 30), (0, 100)) == pytest.approx(expected)


def test_many_pairs_give_the_normal_interval_of_the_pairs_variance():
    counts = 100, 2000, 5000, 2500, 400
    mean = pentanomial.mean_score(counts)
    variance = sum(n * (i / 4 - mean) ** 2 for i, n in enumerate(counts)) / sum(counts)
    margin = 1.96 * math.sqrt(variance / sum(counts))
    expected = [pentanomial.elo_of(mean + sign * margin) for sign in (-1, 1)]
    assert pentanomial.interval(counts) == pytest.approx(expected, abs=0.02)
    low, high = pentanomial.interval(counts, is_sequential=True)
    assert high - low == pytest.approx(1.27 * (expected[1] - expected[0]), rel=0.01)


@pytest.mark.parametrize(
    ("counts", "bounds", "decision"),
    [
        ((0, 0, 0, 0, 0), None, None),
        ((0, 0, 0, 0, 2), None, None),
        ((0, 0, 0, 0, 3), None, "stronger"),
        ((3, 0, 0, 0, 0), None, "not-stronger"),
        ((0, 0, 99, 0, 0), None, None),
        # 30 Elo is a score of 0.5431, at which at most 0.9138 of pairs are even: -0.090 each.
        ((0, 0, 32, 0, 0), (0, 30), None),
        ((0, 0, 33, 0, 0), (0, 30), "not-stronger"),
        # A pair won twice gives log(0.5431 / 0.5), which is 0.083.
        ((0, 0, 0, 0, 35), (0, 30), None),
        ((0, 0, 0, 0, 36), (0, 30), "stronger"),
    ],
)
def test_decisions(counts, bounds, decision):
    assert pentanomial.decision(counts, bounds) == decision


def test_pairs_share_a_fresh_opening_and_are_counted_for_the_new_player():
    result = compare(HARD, MEDIUM, start=START, games=41, seed=1)
    openings = [one.game.moves[: int(one.tags["opening"])] for one in result.records]
    assert (openings[::2], len(set(openings))) == (openings[1::2], 20)
    assert [one.x for one in result.records] == ["hard", "medium"] * 20
    won = [
        one.outcome.winner and [one.x, one.o][str(one.outcome.winner) == "O"]
        for one in result.records
    ]
    points = [{"hard": 2, None: 1, "medium": 0}[name] for name in won]
    totals = [a + b for a, b in zip(points[::2], points[1::2], strict=True)]
    assert result.pairs == tuple(map(totals.count, range(5)))
    assert 0 < result.interval[0] < result.elo <= result.interval[1]
    assert (result.decision, pickle.loads(pickle.dumps(result))) == ("stronger", result)


def test_a_player_is_not_stronger_than_itself_with_any_workers():
    alone = compare(MEDIUM, MEDIUM, **CLOSE)
    assert (alone.new, alone.old, alone.decision) == ("medium-new", "medium-old", "not-stronger")
    with ThreadPoolExecutor(4) as executor:
        shared = compare(MEDIUM, MEDIUM, executor=executor, **CLOSE)
    assert (shared, shared.records) == (alone, alone.records)
    shorter = compare(MEDIUM, MEDIUM, games=len(alone.records) - 2, **CLOSE)
    assert shorter.decision is None


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_same_decision(tmp_path):
    path = tmp_path / "games.jsonl"
    words = ["compare", "medium", "medium", "--shape", "6x6:4", "--sprt", "0,30", "--seed", "1"]
    run = subprocess.Popen([sys.executable, "-m", "tttcli", *words, "--save", path, "--jobs", "2"])
    while not (path.exists() and path.stat().st_size > 5000):
        assert run.poll() is None
        time.sleep(0.002)
    run.kill()
    run.wait()
    resumed = tttcli(*words[:-2], "--save", path, "--resume", "--json")
    assert (resumed.exit_code, resumed.stdout) == (1, tttcli(*words, "--json").stdout)


@pytest.mark.slow
def test_a_finished_run_is_carried_on_without_playing_its_games_again(tmp_path):
    path, options = tmp_path / "games.jsonl", {"start": START, "seed": 1}
    compare(HARD, MEDIUM, games=10, save=path, **options)
    longer = compare(HARD, MEDIUM, games=400, save=path, resume=True, start=START)
    assert longer.records == compare(HARD, MEDIUM, games=400, **options).records
    assert len(path.read_text().splitlines()) == 400
    with pytest.raises(RecordError, match="other players"):
        compare(HARD, FIRST, save=path, resume=True, **options)


def test_ctrl_c_has_the_pairs_so_far():
    def interrupt(done, total):
        if done == 6:
            raise KeyboardInterrupt

    updates = []
    with pytest.raises(KeyboardInterrupt) as caught:
        compare(HARD, MEDIUM, start=START, progress=interrupt, on_update=updates.append)
    assert (sum(caught.value.result.pairs), updates[0].new) == (3, "hard")


def test_games_that_only_repeat_do_not_count():
    openings = [Game(START, [cell]) for cell in (8, 9, 15)]
    result = compare(FIRST, LAST, start=START, openings=openings, games=200)
    assert (sum(result.pairs), len(result.records)) == (3, 6)
    assert "only repeated" in result.notes[0]
    varied = compare(RANDOM, LAST, start=START, openings=openings, games=20, seed=1)
    assert (sum(varied.pairs), "played again" in varied.notes[0]) == (10, True)


def compared_on(*openings, **options):
    games = [Game(START, moves) for moves in openings]
    return compare(FIRST, LAST, start=START, openings=games, **options)


@pytest.mark.parametrize("options", [{}, {"games": 200}, {"sprt": (0, 30)}])
def test_listing_an_opening_again_adds_no_evidence(options):
    result = compared_on(*[[36]] * 9, [35], **options)
    assert result.pairs == compared_on([36], [35]).pairs
    assert (sum(result.pairs), result.decision) == (2, None)


def test_repeats_do_not_keep_later_openings_from_being_played():
    result = compared_on(*[[8]] * 11, [9], [10], [15], [16])
    assert [one.game.moves[0] for one in result.records[::2]] == [8, 9, 10, 15, 16]
    assert result.notes == ("it left out 10 pairs whose games had been played before",)


def test_an_opening_in_another_order_is_a_repeat():
    assert sum(compared_on([8, 9, 15], [15, 9, 8], [9, 8, 15]).pairs) == 2


def test_an_opening_that_only_starts_the_same_games_is_a_repeat():
    openings = [Game(START, moves) for moves in ([8], [8, 1], [8, 1, 2])]
    assert sum(compare(FIRST, FIRST, start=START, openings=openings).pairs) == 1


def test_a_chance_repeat_is_left_out_but_is_no_reason_to_stop():
    done = []
    options = {"openings": [Game(moves=[5, 1, 9, 3])], "games": 400, "seed": 1}
    result = compare(RANDOM, RANDOM, progress=lambda games, _: done.append(games), **options)
    moves = [one.game.moves for one in result.records]
    assert len(set(zip(moves[::2], moves[1::2], strict=True))) == sum(result.pairs) < 200
    assert done[-1] == 400


def test_an_interrupted_test_is_called_unfinished(monkeypatch):
    def interrupt(result):
        raise KeyboardInterrupt

    monkeypatch.setattr("tttcli._commands.compare.progress_line", interrupt)
    result = tttcli("compare", "hard", "medium", "--shape", "6x6:4", "--sprt", "0,30")
    assert (result.exit_code, "the test is unfinished" in result.stdout) == (130, True)
    assert "do not tell" not in result.stdout


def test_a_test_for_no_loss_does_not_call_an_equal_player_stronger():
    result = tttcli("compare", "hard", "hard", "--sprt", "-30,0")
    assert (result.exit_code, "not as much as 30 Elo weaker" in result.stdout) == (0, True)


def test_fresh_openings_run_out_only_when_all_are_used():
    openings = FreshOpenings(Board(), 1)
    assert len({openings.get(number) for number in range(200)}) == 129


def test_exact_players_on_a_small_board_are_computed():
    as_x, as_o = matchup(HARD, MEDIUM), matchup(MEDIUM, HARD)
    score = (as_x.x + as_o.o + (as_x.draw + as_o.draw) / 2) / 2
    result = compare(HARD, MEDIUM)
    assert result.elo == pytest.approx(400 * math.log10(score / (1 - score)))
    assert (result.interval, result.records) == ((result.elo,) * 2, ())
    assert compare(HARD, HARD).decision == "not-stronger"
    assert len(compare(FIRST, LAST, start=START).records) == 200


@pytest.mark.slow
@pytest.mark.parametrize("seconds", [None, 30])
def test_a_player_that_fails_in_a_game_loses_it(seconds):
    broken = Strategy.sampled(lambda board, _: 1 / 0, name="broken")
    result = compare(broken, HARD, games=4, seconds=seconds, seed=1)
    assert (result.pairs, "broken forfeited 4 games" in result.notes[0]) == ((2, 0, 0, 0, 0), True)


def test_a_player_that_fails_while_it_is_computed_is_an_error():
    with pytest.raises(PluginError, match=r"broken dropped out.*ZeroDivision"):
        compare(Strategy.exact(lambda board: 1 / 0, name="broken"), HARD)


@pytest.mark.parametrize(
    "wrong", [{"sprt": (5, 5)}, {"sprt": 30}, {"games": 1}, {"clock": (0, 1)}, {"resume": True}]
)
def test_bad_arguments(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        compare(HARD, MEDIUM, **wrong)


@pytest.mark.slow
def test_the_exit_status_is_the_decision(tmp_path):
    for version, body in [
        ("v1", "def choose(board): return board.legal_moves[0]"),
        ("v2", "1 / 0"),
    ]:
        (tmp_path / version).mkdir()
        (tmp_path / version / "bot.py").write_text(body)
    good, bad = (f"{tmp_path / version / 'bot.py'}:choose" for version in ("v1", "v2"))
    runs = [("hard", "medium"), ("medium", "hard"), (bad, good), (good, good, "--games", 4)]
    results = [tttcli("compare", *words) for words in runs]
    assert [one.exit_code for one in results] == [0, 1, 2, 3]
    assert "Undecided" in results[3].stdout
    document = json.loads(tttcli("compare", good, good, "--games", 4, "--json").stdout)
    assert (document["pairs"], document["new"] != document["old"]) == ([0, 0, 2, 0, 0], True)


def test_a_doubled_signal_does_not_cost_the_report(monkeypatch):
    monkeypatch.setattr("tttcli._main._REPEAT_SECONDS", 600)
    for step in "admit", "close":
        monkeypatch.setattr(Runner, step, lambda _: signal.raise_signal(signal.SIGTERM))
    result = tttcli("compare", "medium", "hard")
    assert (result.exit_code, "Undecided" in result.stdout) == (130, True)

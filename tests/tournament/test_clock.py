"""Clocks, time factors, gauntlets and distinct games."""

import sys
import time

import pytest
from helpers import STRATEGIES, tttcli

from tttcore import BadPlayerError, Board, Registry, Shape, Strategy, as_json, tournament
from tttcore.records import RecordError

pytestmark = pytest.mark.slow

FIRST = Strategy.exact(lambda board: board.legal_moves[:1], name="first")
LAST = Strategy.exact(lambda board: board.legal_moves[-1:], name="last")
LONG = Board(Shape.parse("10x2:10"))  # neither side can fill a row
ECHO = """\
import sys
cells = (f"{x},{y}" for y in (1, 3) for x in range(15))
for line in sys.stdin:
    print(line.strip(), file=sys.stderr, flush=True)
    word = line.split()[0]
    if word in ("START", "RESTART", "ABOUT", "st3p"):
        print("st3p version 1 ok" if word == "st3p" else "OK", flush=True)
    elif word in ("BEGIN", "TURN", "DONE", "move"):
        print("best a1" if word == "move" else next(cells), flush=True)
"""


def sleeper(seconds):
    return Strategy.sampled(lambda b, _: time.sleep(seconds) or b.legal_moves[0], name="slow")


def told(**options):
    spy = Strategy.sampled(lambda b, c: print(c.seconds, c.clock) or b.legal_moves[0], name="spy")
    lines = tournament([spy, FIRST], start=LONG, games=1, **options).output["spy"].splitlines()
    return [tuple(map(eval, line.split())) for line in lines]


def test_a_strategy_is_told_its_share_and_its_clock():
    (share, clock), (_, later), *_ = times = told(clock=(100, 10))
    assert (share, clock) == (100 / 10 + 9, 100)
    assert 105 < later < 110
    assert times[10][1] == 100  # the next game


def test_seconds_cap_a_move_and_a_factor_scales_both():
    assert told(clock=(100, 0), seconds=4, time_factors={"spy": 0.5})[0] == (2, 50)
    assert told(seconds=4, time_factors={"first": 0.5})[0] == (4, None)


def test_a_bot_that_overspends_loses_on_time_though_each_move_is_within_the_grace(monkeypatch):
    monkeypatch.setattr("tttcore._remote.python_player.GRACE_SECONDS", 60)  # that of one move
    times = {"clock": (0.1, 0), "time_factors": {"first": 1000}}
    result = tournament([sleeper(0.1), FIRST], start=LONG, games=1, **times)
    (forfeit,) = result.forfeits
    assert (forfeit.name, forfeit.ending, forfeit.games) == ("slow", "time", 2)
    assert "used up its clock of 0.1+0 s" in forfeit.reason


def test_a_move_may_pass_its_share_but_not_the_cap():
    def slow(board, context):
        if len(board.legal_moves) == 20:
            time.sleep(600 if context.seconds == 0.2 else 2 * context.seconds)
        return board.legal_moves[0]

    players = [Strategy.sampled(slow, name="slow"), FIRST]
    options = {"start": LONG, "games": 1, "clock": (6, 0), "time_factors": {"first": 100}}
    assert tournament(players, **options).forfeits == ()
    assert tournament(players, **options, seconds=0.2).forfeits[0].name == "slow"


@pytest.mark.parametrize(
    ("protocol", "shape", "seconds", "lines"),
    [
        ("gomocup", "15x15", None, ["timeout_match 60000", "turn 60000", "time_left 60000"]),
        ("gomocup", "15x15", 20, ["timeout_turn 20000", "time_left 60000"]),
        ("st3p", "3x3", 30, ["x time ms:12900"]),
        ("st3p", "3x3", None, ["x time-remaining ms:60000"]),
        ("st3p", "3x3", 2, ["x time ms:2000"]),
    ],
)
def test_an_engine_is_told_through_its_protocol(tmp_path, protocol, shape, seconds, lines):
    (tmp_path / "echo.py").write_text(ECHO)
    engine = Registry.builtin().resolve(
        f'echo={protocol}:"{sys.executable}" "{tmp_path}/echo.py"', trusted=True
    )
    start = Board(Shape.parse(shape))
    result = tournament([engine, LAST], start=start, games=1, clock=(60, 1), seconds=seconds)
    assert [line for line in lines if line not in result.output["echo"]] == []


def test_a_file_is_not_resumed_with_another_clock(tmp_path):
    options = {"games": 1, "save": tmp_path / "games.jsonl", "resume": True}
    tournament([FIRST, LAST], clock=(60, 1), **options)
    with pytest.raises(RecordError, match=r"another clock \(60\+1\)"):
        tournament([FIRST, LAST], clock=(60, 2), **options)


@pytest.mark.parametrize("seconds", [None, 5])
def test_a_gauntlet_plays_only_its_players_pairs(seconds):
    players = [FIRST, LAST, STRATEGIES["hard"]]
    result = tournament(players, gauntlet="last", games=1, seconds=seconds)
    assert set(result.results) == {
        pair for other in ("first", "hard") for pair in [("last", other), (other, "last")]
    }
    with pytest.raises(BadPlayerError, match="they are first, last, hard"):
        tournament(players, gauntlet="lats")


def test_repeated_games_are_counted_and_warned_of(tmp_path):
    result = tournament([FIRST, LAST], games=100)
    assert (result.distinct_games, as_json(result)["distinct_games"]) == (4, 4)
    assert "only 2 of 200 games were distinct" in result.notes[0]
    result.save(tmp_path / "report.html")
    assert "400 games, 4 distinct" in (tmp_path / "report.html").read_text("utf-8")
    assert tournament([FIRST, LAST], openings=20, seed=1).notes == ()
    assert tournament([STRATEGIES["hard"], LAST], games=200, seed=1).notes == ()


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--clock", "1:30"], "such as 60+1"),
        (["--clock", "60+"], "such as 60+1"),
        (["--time-factor", "hard=0.5"], "needs --seconds or --clock"),
        (["--clock", "5", "--time-factor", "hard=2", "--time-factor", "hard=3"], "twice"),
        (["--clock", "5", "--time-factor", "hard=0"], "such as old=0.5"),
        (["--clock", "5", "--time-factor", "hrad=2"], "they are hard, easy"),
    ],
)
def test_bad_options(options, complaint):
    result = tttcli("tournament", "hard", "easy", *options)
    assert (result.exit_code, complaint in result.stderr) == (2, True)

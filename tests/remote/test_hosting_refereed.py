"""Engines in a refereed tournament."""

import re

import pytest
from engine_helpers import FIRST, heard, is_alive, moody, moody_player, position, resolve

from tttcore import InvalidBoardError, play_game, tournament
from tttcore._players.strategy import connect

pytestmark = pytest.mark.slow

START = position("6x5")


@pytest.fixture
def refereed(tmp_path_factory):
    """The games of a player against a sound engine, which starts sooner than a Python player."""
    rival = resolve("rival=" + moody_player(tmp_path_factory.mktemp("rival"), "st3p"))

    def records(player, start=START, games=2, seconds=60):
        times = {"seconds": seconds, "time_factors": {"rival": 60 / seconds}}
        return tournament([player, rival], start=start, games=games, **times).records

    return records


@pytest.mark.parametrize("protocol", ["gomocup", "st3p"])
def test_one_process_plays_every_game(refereed, tmp_path, protocol):
    records = refereed(moody(tmp_path, protocol))
    assert [record.game for record in records] == [play_game(FIRST, FIRST, start=START)] * 4
    [(pid, lines)] = heard(tmp_path).items()
    assert lines[-1] in ("END", "quit")
    assert not is_alive(pid)


@pytest.mark.parametrize(
    ("habits", "ending", "reason"),
    [
        (["hangs"], "time", "no answer within"),
        (["exits"], "error", "out of cheese"),
        (["say=" + b"9,9\n".hex()], "error", "< 9,9"),
        (["hangs", "say=" + b"pass\n".hex()], "time", "'pass' is not a move"),
    ],
)
def test_a_fault_is_a_forfeit(refereed, tmp_path, habits, ending, reason):
    seconds = 0.05 if ending == "time" else 60
    records = refereed(moody(tmp_path, "gomocup", *habits), seconds=seconds, games=1)
    assert len(records) == 2
    for record in records:
        winner = record.x if str(record.outcome.winner) == "X" else record.o
        assert (winner, record.ending, reason in record.reason) == ("rival", ending, True)


def test_a_missing_program_drops_out():
    result = tournament([resolve("st3p:./nothing")], seconds=60)
    assert "cannot be started: './nothing'" in result.failures["nothing"]


def test_a_size_that_the_engine_refuses_stops_it_before_any_game(refereed, tmp_path):
    with pytest.raises(InvalidBoardError, match=r"'moody'.*21x21.*too large"):
        refereed(moody(tmp_path, "gomocup"), start=position("21x21"))


def test_an_engine_that_died_between_games_loses_none(tmp_path):
    engine = connect(moody(tmp_path, "st3p"), START.shape)
    engine.new_game()
    engine.child.stop()
    engine.new_game()
    assert engine.child.is_running
    engine.close()


def _allowed(record):
    return float(re.search(r"no answer within (\S+) s", record.reason)[1])


def test_an_engine_has_its_budget_and_the_grace_period_and_is_told_only_the_budget(
    refereed, tmp_path
):
    records = refereed(moody(tmp_path, "st3p", "hangs"), seconds=0.05, games=1)
    assert [0.25 < _allowed(record) <= 0.3 for record in records] == [True, True]
    told = [int(line.split("ms:")[1].split()[0]) for [*_, line] in heard(tmp_path).values()]
    assert [0 < ms <= 50 for ms in told] == [True, True]

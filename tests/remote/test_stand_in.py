"""`verify` and `grade` with the bot in a process of its own."""

import os
import time

import pytest

import tttcore
from tttcore import Board, Mark, PluginError, Shape, Strategy, grade, verify
from tttcore._players.origin import FromFile
from tttcore._players.plugin_file import PluginFile
from tttcore._players.strategy import with_origin
from tttcore._remote.python_player import isolate
from tttcore._remote.stand_in import stand_in
from tttcore.export import PolicyTable

LATE = Board.parse("XO./.X./..O")
FIRST = Strategy.exact(lambda board: board.legal_moves[:2], name="first")
ANY = Strategy.sampled(lambda board, context: context.rng.choice(board.legal_moves), name="any")


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "bot.py").touch()
    return PluginFile.read(str(path))


@pytest.mark.parametrize("strategy", [FIRST, ANY])
def test_the_grade_is_that_of_one_process(strategy):
    assert grade(strategy, start=LATE, samples=4, seconds=30) == grade(
        strategy, start=LATE, samples=4
    )


def test_a_table_may_lack_entries():
    table = PolicyTable.build(tttcore.Registry.builtin().strategies["rulebook"], mark=Mark.X)
    assert grade(table.as_strategy(name="table"), seconds=30) == grade(
        table.as_strategy(name="table")
    )


def test_an_isolated_bot_tells_its_kind_and_samples(file):
    usual = with_origin(ANY, FromFile(file, samples=6))
    assert verify(isolate(lambda: usual, name="any"), start=LATE).samples == 6
    assert verify(isolate(lambda: FIRST, name="first"), start=LATE) == verify(FIRST, start=LATE)


@pytest.mark.parametrize("make", [Strategy.exact, Strategy.sampled])
def test_a_hang_has_a_position_and_a_line(make, capfd):
    def stuck(*_):
        print("thinking")
        time.sleep(60)

    with pytest.raises(PluginError, match="no answer within") as caught:
        verify(make(stuck, name="stuck"), start=LATE, samples=2, seconds=0.1)
    assert f"on {LATE}" in str(caught.value)
    assert f"{__file__}, line {stuck.__code__.co_firstlineno + 2}" in str(caught.value)
    assert capfd.readouterr() == ("", "")


def test_a_bot_that_exits_is_a_fault():
    with pytest.raises(PluginError, match="ended with status 0"):
        verify(Strategy.exact(lambda _: os._exit(0), name="gone"), seconds=30)


def test_the_walk_has_no_time_limit_when_each_answer_has(monkeypatch):
    monkeypatch.setattr("tttcore._judging.walk._TimeForecast.is_too_slow", lambda *_: True)
    start = Board(Shape(3, 3, 2))
    with pytest.raises(tttcore.SearchLimitError):
        verify(FIRST, start=start)
    assert not verify(FIRST, start=start, seconds=30)
    assert grade(FIRST, start=start, seconds=30).mistakes
    assert not verify(ANY, start=start, samples=2, seconds=30)


def test_a_files_check_runs_in_the_child_under_a_limit(file):
    calls = iter([0, 1])

    def check():
        assert next(calls), "result() is wrong"
        time.sleep(60)

    with stand_in(with_origin(ANY, FromFile(file, check=check)), LATE.shape, None) as child:
        with pytest.raises(AssertionError, match=r"result\(\) is wrong"):
            child.check_file(30)
        with pytest.raises(PluginError, match=r"no answer within 0.3 s \(.*test_stand_in.py"):
            child.check_file(0.3)
        assert child.strategy.choose(LATE) in LATE.legal_moves
    assert not child.player.child.is_running

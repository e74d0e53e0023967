"""`verify` and `grade` with the bot in a process of its own."""

import contextlib
import os
import time

import pytest

import tttcore
from tttcore import Board, Context, Mark, PluginError, Shape, Strategy, grade, verify
from tttcore._players.connection import TimeControl
from tttcore._players.faults import Fault, Kind
from tttcore._players.strategy import Source, connect, with_source
from tttcore._remote.python_player import in_own_process, load_isolated
from tttcore.export import PolicyTable

pytestmark = pytest.mark.slow

LATE = Board.parse("XO./.X./..O")
FIRST = Strategy.exact(lambda board: board.legal_moves[:2], name="first")
ANY = Strategy.sampled(lambda board, context: context.rng.choice(board.legal_moves), name="any")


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


def test_an_isolated_bot_tells_its_kind_and_samples():
    usual = with_source(ANY, Source(samples=6))
    assert verify(load_isolated(lambda: usual, "any"), start=LATE).samples == 6
    assert verify(load_isolated(lambda: FIRST, "first"), start=LATE) == verify(FIRST, start=LATE)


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


def test_a_files_check_runs_in_the_child_under_a_limit():
    calls = iter([0, 1])

    def check():
        if not next(calls):
            raise AssertionError("result() is wrong")
        time.sleep(60)

    checked = in_own_process(with_source(ANY, Source(checks={"rules": check})), isolated=True)
    with contextlib.closing(connect(checked, LATE.shape)) as player:
        assert player.check(30, "rules") == ["result() is wrong"]
        with pytest.raises(Fault, match=r"no answer within 0.3 s \(.*test_isolated_bots.py"):
            player.check(0.3, "rules")
        assert player.move(LATE, Context()) in LATE.legal_moves
    assert not player.child.is_running


@pytest.mark.parametrize(
    ("move", "kind", "isolated"),
    [
        (lambda board, _: 1 / 0, Kind.ERROR, False),
        (lambda board, _: 1 / 0, Kind.ERROR, True),
        (lambda board, _: 1, Kind.ILLEGAL_MOVE, False),
        (lambda board, _: 1, Kind.ILLEGAL_MOVE, True),
        (lambda board, _: time.sleep(60), Kind.TIME, True),
    ],
)
def test_a_fault_has_its_culprit_and_kind_wherever_the_player_runs(move, kind, isolated):
    bot = Strategy.sampled(move, name="ann")
    bot = in_own_process(bot, isolated=True) if isolated else bot
    seconds = 0.1 if kind is Kind.TIME else 30
    with contextlib.closing(connect(bot, LATE.shape, TimeControl(seconds))) as player:
        player.new_game()
        with pytest.raises(Fault) as caught:
            player.move(LATE, Context())
    assert (caught.value.culprit, caught.value.kind) == ("ann", kind)
    assert caught.value.message.startswith(f"strategy 'ann' on {LATE}: ")
    assert type(caught.value.as_error()) is PluginError

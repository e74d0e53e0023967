"""A served strategy and the manager's clock."""

import math

import pytest
from helpers import tttcli, write_plugin
from hypothesis import given
from hypothesis import strategies as st

from tttcore._base import limits
from tttcore._remote.serving import allot

# It uses up its budget, on a clock that stands still otherwise.
SPENDER = """
from tttcore._base import limits
def spend(board, context):
    print(context.seconds)
    limits.time_used += context.seconds or 0
    return board.legal_moves[0]
bot = Strategy.sampled(spend, name="bot")
"""


@pytest.fixture
def budgets(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "time_used", 0.0, raising=False)
    monkeypatch.setattr(limits, "now", lambda: limits.time_used)
    bot = write_plugin(tmp_path, SPENDER)

    def given_to_the_strategy(protocol, commands, *options):
        typed = commands.replace("; ", "\n")
        result = tttcli("serve", bot, "--protocol", protocol, *options, typed=typed)
        return [None if word == "None" else float(word) for word in result.stderr.split()]

    return given_to_the_strategy


@pytest.mark.parametrize(
    ("info", "least", "most"),
    [
        ("timeout_turn 10000", 7, 9),
        ("timeout_turn 10000; INFO timeout_match 0; INFO time_left 2147483647", 7, 9),
        ("timeout_turn 0", 0, 0),
        ("timeout_match 200000", 9, 10),
        ("timeout_turn 30000; INFO timeout_match 200000; INFO time_left 100000", 4, 5),
    ],
)
def test_gomocup_budgets(budgets, info, least, most):
    [budget] = budgets("gomocup", f"INFO {info}; START 15; BEGIN")
    assert least <= budget <= most


def test_st3p_budgets(budgets):
    options = ["", "time ms:10000", "time-remaining ms:100000.5"]
    none, turn, match = budgets("st3p", "; ".join(f"move 3_/3_/3_ x {one}" for one in options))
    assert (none, round(turn), round(match)) == (None, 7, 20)


def test_seconds_caps_the_budget(budgets):
    commands = "START 9; BEGIN; INFO timeout_turn 60000; TURN 5,5; INFO timeout_turn 0; TURN 6,6"
    assert budgets("gomocup", commands, "--seconds", 2) == [2, 2, 0]


def test_it_counts_down_for_a_manager_that_does_not(budgets):
    commands = "INFO timeout_match 400000; INFO time_left 200000; START 15; BEGIN; TURN 9,9"
    first, second, afresh = budgets("gomocup", f"{commands}; RESTART; BEGIN")
    assert (second, afresh) == pytest.approx((first * 0.95, first * 2), rel=0.01)


@given(st.floats(0.02, 1e6) | st.just(math.inf), st.floats(1.5, 1e6))
def test_a_whole_game_at_the_cutoff_stays_within_both_limits(turn, match):
    for free in range(225, 0, -2):
        budget, cutoff = allot(free, turn, match)
        assert 0 <= budget < cutoff < 0.9 * turn
        match -= cutoff + 0.003
        assert match > 0


@pytest.mark.parametrize(
    "dawdling",
    [
        "time.sleep(600)",
        "while True: pass",
        "try: time.sleep(600)\n        except: pass\n        time.sleep(600)",
    ],
)
def test_a_late_strategy_is_replaced_for_one_move(tmp_path, dawdling):
    bot = write_plugin(
        tmp_path,
        f"import time\ndef f(board):\n    if board.turn is Mark.O:\n        {dawdling}\n"
        "    return board.legal_moves[-1:]\nbot = Strategy.exact(f, name='bot')",
    )
    typed = "START 9\nINFO time_left -5\nTURN 0,0\nINFO time_left 9000000\nRESTART\nBEGIN\n"
    result = tttcli("serve", bot, "--protocol", "gomocup", typed=typed)
    replies = result.stdout.splitlines()
    assert replies[1] == f"MESSAGE {result.stderr.strip()}"
    assert replies[1].startswith("MESSAGE strategy 'bot' had no move after")
    assert replies[2:] == ["4,4", "OK", "8,8"]

    typed = "move xx_/oo_/x2_ o time ms:20\nmove x_x/3_/_o_ o time ms:20\n"
    result = tttcli("serve", bot, "--protocol", "st3p", typed=typed)
    assert result.stdout.split() == ["best", "c2", "best", "b1"]  # a win, and a block
    assert result.stderr.count("stopgap") == 2


def test_ctrl_c_during_a_timed_move_is_no_cutoff(tmp_path):
    body = "import signal\nbot = Strategy.exact(lambda b: signal.raise_signal(2), name='bot')"
    typed = "move 3_/3_/3_ x time ms:60000"
    result = tttcli("serve", write_plugin(tmp_path, body), "--protocol", "st3p", typed=typed)
    assert (result.exit_code, result.stdout) == (130, "")


def test_a_late_strategy_may_clean_up(tmp_path):
    bot = write_plugin(
        tmp_path,
        "import time\ndef f(board):\n    try: time.sleep(600)\n"
        "    finally: time.sleep(0.05); print('tidy')\nbot = Strategy.exact(f, name='bot')",
    )
    result = tttcli("serve", bot, "--protocol", "st3p", typed="move 3_/3_/3_ x time ms:400")
    assert (result.stdout, result.stderr[:4]) == ("best b2\n", "tidy")

"""Files as players: through an adapter, or by the name of a function."""

import random
import sys
from pathlib import Path

import pytest

import tttcore
from tttcore import BadPlayerError, Board, Context, PluginError, Registry, Shape
from tttcore._plugins.descriptions import Description

REGISTRY = Registry.builtin()
FIRST_FREE = """\
X, O, EMPTY = 1, -1, 0
def minimax(board):
    action = next((i, j) for i in range(3) for j in range(3) if board[i][j] == EMPTY)
    board.clear()
    return action
if __name__ == "__main__":
    input()
"""
RANDOM = """\
from random import choice
from tttcore import Strategy
def choose(board):
    return choice(board.legal_moves)
bot = Strategy.sampled(lambda board, _: choose(board), name="bot")
"""
TEACHER = """\
import tttcore
from tttcore._players.adapter import Adapter
def adapt(module):
    return tttcore.Strategy.sampled(lambda board, _: module.move(board.cells) + 1, name="flat")
@tttcore.hookimpl
def ttt_adapters():
    return [Adapter(adapt, name="flat")]
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def player(text, source, registry=REGISTRY, *, trusted=True, **keywords):
    Path("bot.py").write_text(source)
    return registry.resolve(text, trusted=trusted, **keywords)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("ann=CS50:a/t.py", ("ann", "a/t.py", "", "cs50", None)),
        (r"cs50:C:\a\t.py:n=1", (None, r"C:\a\t.py", "n=1", "cs50", None)),
        (r"C:\a\t.py:choose", (None, r"C:\a\t.py", "", None, "choose")),
        ("t.py:choose:n=1", (None, "t.py", "n=1", None, "choose")),
        ("t.py:choose,n=1", (None, "t.py", "n=1", None, "choose")),
        ("t.py:n=1", (None, "t.py", "n=1", None, None)),
        ("cs50:book=t.py", (None, "cs50", "book=t.py", None, None)),
        ("st3p:t.py", (None, "st3p", "t.py", None, None)),
    ],
)
def test_descriptions(text, parts):
    assert Description.parse(text) == parts


@pytest.mark.parametrize("isolated", [False, True])
def test_cs50_gets_a_board_of_its_own_in_its_own_symbols(isolated):
    bot = player("ann=cs50:bot.py", FIRST_FREE, isolated=isolated)
    assert bot.name == "ann"
    assert tttcore.play_game(bot, bot).moves == (1, 2, 3, 4, 5, 6, 7)


@pytest.mark.parametrize("text", ["cs50:bot.py", "bot.py:minimax"])
def test_a_stranger_cannot_name_a_file(text):
    with pytest.raises(BadPlayerError, match="not a registered name"):
        player(text, FIRST_FREE, trusted=False)


@pytest.mark.parametrize(
    ("answer", "why"),
    [("None", "not an action"), ("(-1, 0)", "off the board"), ("[0, 1]", "already taken")],
)
def test_cs50_names_a_bad_answer(answer, why):
    bot = player("cs50:bot.py", f"def minimax(board): return {answer}")
    with pytest.raises(PluginError, match=f"minimax returned .*{why}"):
        bot.choose(Board().play(2))


def test_kaggle_plays_by_column_under_gravity_and_else_by_cell():
    source = "def other(): pass\ndef act(obs, config): return obs.mark + config['inarow']"
    bot = player("kaggle:bot.py", source)
    assert bot.choose(Board(Shape.parse("connect4"))) == 41
    assert bot.choose(Board().play(1)) == 6
    with pytest.raises(PluginError, match="act returned 4, which is b2, and that is taken"):
        bot.choose(Board().play(5).play(1))
    bot = player("kaggle:bot.py", "def act(obs): return obs.board.index(0)")
    assert bot.choose(Board().play(1)) == 2


def test_a_function_may_take_a_context():
    source = "def choose(board, context, *, n=0): return context.seed + n"
    assert player("bot.py:choose:n=2", source).choose(Board(), Context(seed=5)) == 7
    with pytest.raises(
        PluginError, match="must take the board, or the board and a parameter named context"
    ):
        player("bot.py:choose", "def choose(a, b, c): pass")


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("depth=3", r"'ann' has no option 'depth'; .* add `\*,` before depth"),
        ("width=3", "'ann' has no option 'width'; its options are n=1$"),
        ("n=x", "'ann': n must be"),
    ],
)
def test_a_wrong_option_names_the_bot(option, message):
    with pytest.raises(BadPlayerError, match=message):
        player(f"ann=bot.py:choose:{option}", "def choose(board, depth=2, *, n=1): pass")


def test_a_function_takes_options_and_a_file_says_how_to_name_it():
    source = "def choose(board, *, n=0): return board.legal_moves[n]"
    assert player("bot.py:choose:n=2", source).choose(Board()) == 3
    with pytest.raises(PluginError, match=r"as in bot\.py:choose"):
        player("bot.py", source)
    with pytest.raises(PluginError, match="no function or strategy chose; it has choose"):
        player("bot.py:chose", source)


@pytest.mark.parametrize("text", ["bot.py:choose", "bot.py:bot"])
def test_a_seed_reaches_the_random_module_and_leaves_the_programs_stream(text):
    here, apart = (player(text, RANDOM, isolated=one) for one in (False, True))
    state = random.getstate()
    games = [tttcore.play_game(here, here, seed=seed) for seed in range(4)]
    assert random.getstate() == state
    assert len(set(games)) == 4
    assert games == [tttcore.play_game(apart, apart, seed=seed) for seed in range(4)]
    context = Context(seed=1)
    assert len({here.choose(Board(), context) for _ in range(100)}) == 9


@pytest.mark.parametrize("isolated", [False, True])
def test_a_plugins_adapter_is_not_blamed(isolated):
    Path("teacher.py").write_text(TEACHER)
    Path("sums.py").write_text("def share():\n    return 1 / 0")
    registry = REGISTRY.with_plugin("teacher.py")
    assert not registry.problems
    assert tttcore.as_json(registry)["adapters"][-1]["plugin"] == "teacher.py"
    source = "import sums\ndef move(cells): return sums.share()"
    with pytest.raises(PluginError, match=r"ZeroDivisionError.*sums\.py, line 2"):
        player("flat:bot.py", source, registry, isolated=isolated).choose(Board())


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("while True:\n  try: input()\n  except Exception: pass", r"input\(\).*line 2.*__main__"),
        ("import sys\nsys.exit()", "SystemExit.*line 2.*__main__"),
        ("def minimax(board):\n  input()", r"input\(\).*line 2"),
        ("", "no function minimax"),
    ],
)
def test_a_file_that_cannot_play_says_why(source, message):
    keyboard = sys.stdin
    with pytest.raises(PluginError, match=message):
        player("cs50:bot.py", source).choose(Board())
    assert sys.stdin is keyboard


@pytest.mark.parametrize(
    ("text", "source", "message"),
    [
        ("flat:bot.py", "def mvoe(cells): pass", "bot.py has no move"),
        ("bot.py:choose", "def choose(board): return 0", "cells count from 1"),
        ("bot.py", FIRST_FREE, "name its adapter, as in cs50:"),
    ],
)
def test_a_beginners_slip_is_named(text, source, message):
    Path("course.py").write_text(TEACHER)
    with pytest.raises(PluginError, match=message):
        player(text, source, REGISTRY.with_plugin("course.py")).choose(Board())


def test_only_a_parameter_named_for_the_context_is_given_it():
    source = "def choose(board, context=None): return context.seed"
    assert player("bot.py:choose", source).choose(Board(), Context(seed=7)) == 7
    with pytest.raises(PluginError, match="a parameter named context"):
        player("bot.py:choose", "def choose(board, depth): return depth")

"""Kaggle agents run as they do under kaggle-environments."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tttcore import Board, Context, PluginError, Registry, Shape, grade_all, play_game

REGISTRY = Registry.builtin()
COUNTER = """\
calls = 0
def agent(obs):
    global calls
    calls += 1
    assert calls == obs.step // 2 + 1
    return obs.board.index(0)
"""


def agent(source, path="bot.py", **keywords):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(source)
    return REGISTRY.resolve(f"kaggle:{path}", trusted=True, **keywords)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("isolated", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_each_game_and_side_has_its_own_globals(isolated):
    bot = agent(COUNTER, isolated=isolated)
    assert [play_game(bot, bot).moves for _ in range(2)] == [(1, 2, 3, 4, 5, 6, 7)] * 2


def test_each_thread_has_its_own_globals():
    bot = agent(COUNTER)
    bot.choose(Board())
    with ThreadPoolExecutor(1) as pool:
        pool.submit(play_game, bot, bot).result()
    assert bot.choose(Board().play(1).play(2)) == 3


@pytest.mark.parametrize("moves", [(2, 3), (3, 1), (1, 2, 3, 4)])
def test_a_position_that_does_not_follow_starts_it_afresh(moves):
    bot, board = agent("cells = [0, 7]\ndef agent(obs): return cells.pop()"), Board()
    assert bot.choose(board) == 8
    for move in moves:
        board = board.play(move)
    assert bot.choose(board) == 8


def test_running_again_keeps_its_own_helper_the_path_and_the_seed():
    source = "import helper, random, sys\nsys.path.append('lib')\nrandom.seed(0)\n"
    source += "def agent(obs): return helper.LEAST + random.randrange(4)"
    bots = []
    for folder, least in (("a", 0), ("b", 5)):
        Path(folder).mkdir()
        Path(folder, "helper.py").write_text(f"LEAST = {least}")
        bots.append(agent(source, f"{folder}/bot.py"))
    path, state = sys.path[:], random.getstate()
    moves = [{bot.choose(Board(), Context(seed=seed)) for seed in range(40)} for bot in bots]
    assert moves == [{1, 2, 3, 4}, {6, 7, 8, 9}]
    assert (sys.path, random.getstate()) == (path, state)


@pytest.mark.parametrize(
    ("limits", "told"),
    [({}, (2, 60)), ({"seconds": 0}, (0, 0)), ({"seconds": 3, "clock": 40}, (3, 40))],
)
def test_it_is_told_the_time_and_kaggles_settings(limits, told):
    source = f"""\
import copy
def agent(obs, config):
    assert (config.actTimeout, obs.remainingOverageTime) == {told}
    assert (config.episodeSteps, config.runTimeout, config.agentTimeout) == (1000, 1200, 60)
    assert config["__raw_path__"].endswith("bot.py")
    other = copy.deepcopy(obs)
    other.mark = other.board[0] = 2
    assert (other["mark"], obs.mark, obs.board[0]) == (2, 1, 0)
    return 0
"""
    assert agent(source).choose(Board(Shape.parse("connect4")), Context(**limits)) == 36


def test_a_numpy_integer_is_played_with_one_warning(capsys):
    pytest.importorskip("numpy")
    bot = agent("import numpy\ndef agent(obs): return numpy.argmin(obs.board)")
    assert play_game(bot, bot).moves == (1, 2, 3, 4, 5, 6, 7)
    out, err = capsys.readouterr()
    assert (out, err.count("Kaggle rejects the int64")) == ("", 1)


@pytest.mark.slow
def test_marking_reports_a_numpy_integer_as_one_problem():
    pytest.importorskip("numpy")
    bot = agent("import numpy\ndef agent(obs): return numpy.argmin(obs.board)")
    (row,) = grade_all([bot], start=Board().play(5).play(1)).rows
    assert row.problems == ("Kaggle rejects the int64 from agent; use int()",)
    assert row.checks == {"answer_type": row.problems[0]}


@pytest.mark.parametrize(("body", "end"), [("[]", "$"), ("1 / 0", r" \(bot.py, line 2\)")])
def test_a_helper_that_is_defined_last_is_named_as_the_cause(body, end):
    with pytest.raises(PluginError, match=f"score is taken for the agent .* last callable{end}"):
        agent(f"def agent(obs): return 0\ndef score(grid): return {body}").choose(Board())


def test_an_agents_own_error_has_only_its_line():
    with pytest.raises(PluginError, match=r"by zero \(bot.py, line 2\)"):
        agent("def score(grid): pass\ndef agent(obs): return 1 / 0").choose(Board())

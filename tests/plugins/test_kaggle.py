"""Kaggle agents run as they do under kaggle-environments."""

import itertools
import math
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tttcore import Board, Context, PluginError, Puzzle, Registry, Shape, grade_all, play_game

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
    assert row.checks == {"answer_type": row.problems[0], "file_variable": None, "imports": None}


def failed_checks(bot):
    failed = {}
    for name, check in bot._source.checks.items():
        try:
            check()
        except AssertionError as error:
            failed[name] = str(error)
    return failed


NUMBERS = itertools.count()
NO_FILE = 'Kaggle does not define __file__; use configuration["__raw_path__"] (bot.py, line {})'
LATE = "Kaggle cannot import beside during a move; import at the top of the file"


@pytest.mark.parametrize(
    ("top", "in_a_move", "failed"),
    [
        ("__file__", "pass", {"file_variable": NO_FILE.format(1)}),
        ("", "obs.step > 3 and __file__", {"file_variable": NO_FILE.format(3)}),
        ("try: __file__\nexcept NameError: pass", "pass", {}),
        ("if __name__ == '__main__': __file__", "pass", {}),
        ("", "import beside", {"imports": LATE}),
        ("import importlib", "importlib.import_module('beside')", {"imports": LATE}),
        ("import beside", "import beside", {}),
        ("", "import colorsys", {}),
    ],
)
def test_what_fails_on_kaggle_is_played_and_reported(top, in_a_move, failed):
    name = f"beside{next(NUMBERS)}"  # a bot whose helper's name is in use would be run apart
    Path(f"{name}.py").touch()
    source = f"{top}\ndef agent(obs):\n    {in_a_move}\n    return obs.board.index(0)"
    bot = agent(source.replace("beside", name))
    assert play_game(bot, bot).moves == (1, 2, 3, 4, 5, 6, 7)
    assert failed_checks(bot) == {key: text.replace("beside", name) for key, text in failed.items()}


def test_no_check_passes_before_a_move_is_seen():
    failed = failed_checks(agent(COUNTER))
    assert (
        list(failed.values())
        == ["not checked: it played no move, or none since it hung or died"] * 3
    )


def test_the_answer_type_does_not_pass_after_an_answer_that_is_no_integer():
    bot = agent("def agent(obs): return None if obs.step else 0")
    with pytest.raises(PluginError):
        play_game(bot, bot)
    assert failed_checks(bot) == {"answer_type": "not checked: some of its answers were invalid"}


@pytest.mark.parametrize(
    ("seconds", "told"),
    [(2.0, "2 2"), (1.75, "1 1.75"), (math.inf, f"{sys.maxsize} {sys.maxsize}")],
)
def test_timeout_is_an_integer(seconds, told, capsys):
    bot = agent("def agent(obs, config): return print(config.timeout, config.actTimeout) or 0")
    bot.choose(Board(), Context(seconds=seconds))
    assert capsys.readouterr().out.strip() == told


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (3, "is column 4, and that is full"),
        (7, "would be column 8, and that is off the board"),
        (-1, "would be column 0, and that is off the board"),
        (None, "is not an integer"),
    ],
)
def test_a_fault_counts_columns_as_the_picture_does(answer, why):
    board = Board(Shape.parse("connect4"))
    for _ in range(6):
        board = board.play(board.landing(4))
    with pytest.raises(PluginError, match=f"agent returned {answer}, which {why}"):
        agent(f"def agent(obs): return {answer}").choose(board)


@pytest.mark.parametrize(("body", "end"), [("[]", "$"), ("1 / 0", r" \(bot.py, line 2\)")])
def test_a_helper_that_is_defined_last_is_named_as_the_cause(body, end):
    with pytest.raises(PluginError, match=f"score is taken for the agent .* last callable{end}"):
        agent(f"def agent(obs): return 0\ndef score(grid): return {body}").choose(Board())


def test_an_agents_own_error_has_only_its_line():
    with pytest.raises(PluginError, match=r"by zero \(bot.py, line 2\)"):
        agent("def score(grid): pass\ndef agent(obs): return 1 / 0").choose(Board())


@pytest.mark.slow
@pytest.mark.parametrize("crashes_at", [1, 9])
def test_points_do_not_depend_on_when_it_crashed(crashes_at):
    bot = agent(f"def agent(obs):\n    assert not obs.board[{crashes_at - 1}]\n    return 4\n")
    (row,) = grade_all([bot], puzzles=[Puzzle.of(Board().play(cell)) for cell in (1, 9)]).rows
    assert (row.quiz.invalid, row.points) == (1, 3.5)

"""Every command but `play`."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from helpers import ESTIMATORS, tttcli, write_plugin

from tttcore import Board, Mark
from tttcore.export import PolicyTable

LOWEST = "bot = Strategy.exact(lambda b: print('noise') or b.legal_moves[:1], name='bot')"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())


def as_json(*arguments):
    return json.loads(tttcli(*arguments, "--json").stdout)


def test_analyze_draws_the_values_on_the_board(tmp_path):
    output = tttcli("analyze", "XXO/OX./O..", "--svg", "out.svg").stdout
    assert "With perfect play: X wins" in output
    assert "O     |  win in 1  |  win in 1" in output
    assert "win in 3" in [node.text for node in ElementTree.parse(tmp_path / "out.svg").iter()]


def test_analyze_gives_each_side_its_own_column():
    rows = [line.split() for line in tttcli("analyze", "XO./.X./...").stdout.splitlines()]
    odds = ESTIMATORS["random-play"].estimate(Board.parse("XO./.X./..O"))
    assert ["Move", "Perfect", "play", "O", "wins", "Draw", "X", "wins"] in rows
    assert [
        "9",
        "loss",
        "in",
        "4",
        *(f"{float(p):.1%}" for p in (odds.o, odds.draw, odds.x)),
    ] in rows


@pytest.mark.slow
def test_analyze_shows_what_it_proved_when_time_runs_out(ticking_clock):
    arguments = ["analyze", "--shape", "9x9", "--moves", "e5 a1 f5 b1 g5 c1 h5", "--seconds", 3]
    result = tttcli(*arguments, "--json")
    document = json.loads(result.stdout)
    assert {(one["outcome"], one["plies"]) for one in document["moves"]} == {("x_wins", 2)}
    assert (len(document["moves"]), document["unproved"]) == (74, [])
    arguments[4] = "e5 d5 f5 b1 g5 c1 h5"
    assert as_json(*arguments)["unproved"] == [45]
    assert "The other 71 moves: 71 lost." in tttcli(*arguments).stdout


def test_analyze_shows_a_proved_win_whose_length_it_could_not_find(ticking_clock):
    moves = "h8 a1 i8 a15 j9 o1 j10 o15"
    result = tttcli("analyze", "--shape", "15x15", "--moves", moves, "--seconds", 1)
    assert (result.exit_code, "1. j8  proved win" in result.stdout) == (0, True)
    assert "The other 214 moves" in result.stdout


def test_analyze_json():
    certain = {"x": "1", "o": "0", "draw": "0", "overlap": "0", "samples": None, "margin": 0.0}
    assert as_json("analyze", "XOO/XOX/.XO") == {
        "position": "XOO/XOX/.XO",
        "shape": "3x3:3",
        "turn": "X",
        "outcome": "x_wins",
        "move": 7,
        "estimator": "random-play",
        "moves": [{"move": 7, "outcome": "x_wins", "plies": 1, "odds": certain}],
        "unproved": [],
        "candidates": [{"move": 7, "line": [7], "score": 1, "outcome": "x_wins"}],
        "game": None,
    }


@pytest.mark.parametrize("moves", ["1,5,9,3,7,4,8", " 1, 5 9,3 ,7,4,8,"])
def test_a_review_marks_the_mistake(moves):
    output = tttcli("analyze", "--moves", moves).stdout
    assert "4.  O at 3  ? turned a draw into a loss; 2 was better" in output
    assert output.count("?") == 1
    game = as_json("analyze", "--moves", moves)["game"]
    assert game.pop("turning_point") == game["lost_at"]
    assert (game.pop("unreviewed"), [game.pop("lost_at")]) == (0, game.pop("remarks"))
    assert game.pop("scores") == [0.5] * 4 + [1] * 4
    assert game == {
        "start": ".../.../...",
        "moves": [1, 5, 9, 3, 7, 4, 8],
        "board": "X.O/OO./XXX",
        "mistakes": [
            {
                "number": 4,
                "mark": "O",
                "board": "X../.O./..X",
                "move": 3,
                "better": 2,
                "before": "draw",
                "after": "x_wins",
            }
        ],
    }


@pytest.mark.parametrize(
    ("arguments", "position"),
    [
        (["--X/-O-/---"], "..X/.O./..."),
        (["-x-------"], ".X./.../..."),
        (["X.../..../....", "--shape", "4x3"], "X.../..../....:3"),
        (["X../.../...", "--moves", "5"], "X../.O./..."),
    ],
)
def test_ways_to_give_a_position(arguments, position):
    assert as_json("analyze", *arguments)["position"] == position


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_position_on_standard_input(encoding):
    typed = "XO \r\n  X\r\n   \r\n".encode(encoding)
    assert "XO./..X/..." in tttcli("analyze", "-", typed=typed).stdout


def test_analyze_says_what_it_had_no_time_for():
    result = tttcli("analyze", "--shape", "9x9", "--seconds", 0.01)
    assert result.exit_code == 0
    assert "The other 78 moves: 78 unproved." in result.stdout


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["analyze", "X0......."], "cell 2 is a zero"),
        (["analyze", "--moves", "1,1"], "move 2: cell 1 is already taken"),
        (["analyze", "--moves", "1,,2"], "move 2: '' is not a cell"),
        (["analyze", "--moves", "1,²"], "move 2:"),
        (["analyze", "--jsno"], "No such option"),
        (["analyze", "1,5,9"], "--moves"),
        (["analyse"], "Did you mean 'analyze'"),
        (["play", "--plugin", "bot.py"], "goes before the command"),
        (["verify", "bot.py"], "no file 'bot.py'"),
        (["analyze", "a1 b2"], "--moves"),
        (["new-plugin", "builtin"], "stock plugin"),
        (["new-plugin", "monte-carlo"], "already installed"),
        (["analyze", "X../.../...:3", "--shape", "4x4"], "but the shape is 4x4:4"),
        (["analyze", "--svg", "missing/a.svg"], "No such file"),
        (["verify", "mcts"], "tournament --games"),
        (["verify", "human"], "no strategy is named"),
        (["tournament", "hard", "HARD"], "two of the strategies"),
        (["tournament", "--games", "0"], "--games"),
        (["export", "hard", "-o", "t.txt"], "must end in"),
        (["export", "hard", "-o", "t.png", "--shape", "4x4"], "3x3:3 only"),
        (["export", "hard", "-o", "t.c", "--codel-size", "2"], "only to a .png"),
        (["export", "hard", "-o", "missing/t.c"], "No such file"),
        (["new-plugin", "../up"], "cannot be a name"),
        (["new-plugin", "hard"], "already installed"),
        (["--plugin", "missing.py", "plugins"], "no file"),
    ],
)
def test_bad_input_exits_2_with_the_cause(arguments, complaint, tmp_path):
    result = tttcli(*arguments)
    assert result.exit_code == 2
    assert complaint in result.stderr
    assert not list(tmp_path.iterdir())


def test_verify_proves():
    result = tttcli("verify", "rulebook", "--mark", "X")
    assert result.exit_code == 0
    assert "As X it never loses: proved over 408 games and 398 positions." in result.stdout
    verdict = {"unbeatable": True, "games": 408, "positions": 398}
    verdict |= {"counterexample": None, "samples": None}
    assert as_json("verify", "rulebook", "--mark", "x") == {
        "strategy": "rulebook",
        "shape": "3x3:3",
        "unbeatable": True,
        "sides": [{"mark": "X", **verdict}],
        "name": "rulebook",
        "grade": None,
        "verdict": verdict,
        "problems": [],
        "source": None,
        "checks": {},
        "quiz": None,
        "id": None,
        "is_late": None,
        "points": None,
    }


def test_verify_beats_a_loose_file_whose_prints_stay_out_of_the_json(tmp_path):
    path = write_plugin(tmp_path, LOWEST)
    result = tttcli("--plugin", path, "verify", "bot")
    assert result.exit_code == 1
    assert "As O it can be beaten in 5 moves" in result.stdout
    assert "turned a draw into a loss" in result.stdout
    for side in as_json("--plugin", path, "verify", "bot")["sides"]:
        game = Board.from_moves(side["counterexample"]["moves"])
        assert game.outcome.winner is Mark(side["mark"]).opponent


def test_an_authors_error_gives_their_file_and_line(tmp_path):
    write_plugin(tmp_path, "def f(b):\n    return b.nope\nbot = Strategy.exact(f, name='bot')")
    result = tttcli("--plugin", "./bot.py", "verify", "bot")
    assert result.exit_code == 1
    assert "(bot.py, line 3)" in result.stderr


def test_a_plugin_that_does_not_load(tmp_path):
    write_plugin(tmp_path, "import not_there")
    [problem] = as_json("--plugin", "bot.py", "plugins")["problems"]
    assert (problem["plugin"], problem["source"]) == ("bot.py", "bot.py")
    assert problem["reason"] in tttcli("--plugin", "bot.py", "plugins").stdout
    other = tttcli("--plugin", "bot.py", "verify", "rulebook")
    assert (other.exit_code, other.stderr.count("Warning")) == (0, 1)
    assert tttcli("--plugin", "bot.py", "verify", "bot").exit_code == 1


def test_a_name_that_two_plugins_offer_is_not_guessed(tmp_path):
    old, new = (write_plugin(tmp_path, LOWEST, name=name) for name in ("old.py", "new.py"))
    result = tttcli("--plugin", old, "--plugin", new, "verify", "bot")
    assert (result.exit_code, result.stdout) == (2, "")


def test_export_spares_the_plugins_own_file(tmp_path):
    source = write_plugin(tmp_path, LOWEST).read_text()
    assert tttcli("--plugin", "bot.py", "export", "bot", "-o", "bot.py").exit_code == 2
    assert (tmp_path / "bot.py").read_text() == source


def test_a_large_game_is_reviewed_from_the_end(ticking_clock):
    moves = "41,1,42,2,43,3,44,4,80,5"
    result = tttcli("analyze", "--shape", "9x9", "--moves", moves, "--seconds", 1)
    assert "there may be other mistakes" in result.stdout
    assert "9.  X at h1  ? turned a win into a loss; d5 was better" in result.stdout
    assert "Lost at move 9" in result.stdout
    assert result.exit_code == 0


def test_a_plugin_by_module_name(tmp_path):
    write_plugin(tmp_path, LOWEST, name="loose_module.py")
    listed = as_json("--plugin", "loose_module", "plugins")["strategies"][-1]
    assert listed == {
        "name": "bot",
        "summary": "",
        "exact": True,
        "plugin": "loose_module",
        "options": {},
    }


def test_fractions_too_long_to_print_are_rounded(tmp_path):
    weights = "{m: 10**600 + b.base3 * m for m in b.legal_moves[:2]}"
    path = write_plugin(tmp_path, f"bot = Strategy.exact(lambda b: {weights}, name='bot')")
    odds = as_json("--plugin", path, "tournament", "bot")["results"][0]["odds"]
    assert (len(odds["x"]) < 40, odds["margin"], odds["samples"]) == (True, 1e-12, None)


@pytest.mark.parametrize("ending", ["yaml", "json", "py", "c", "png"])
@pytest.mark.slow
def test_the_same_export_gives_the_same_bytes(tmp_path, ending):
    for name in "ab":
        command = ["export", "mcts", "--mark", "x", "-o", f"{name}.{ending}"]
        subprocess.run([sys.executable, "-m", "tttcli", *command], check=True)
    assert (tmp_path / f"a.{ending}").read_bytes() == (tmp_path / f"b.{ending}").read_bytes()


def test_a_table_brings_its_shape_and_sides_and_converts():
    tttcli("export", "hard", "--shape", "3x3:2", "--mark", "x", "-o", "t.yaml")
    assert tttcli("verify", "t.yaml").exit_code == 0
    assert tttcli("verify", "t.yaml", "--mark", "o").exit_code == 2
    assert "X wins!" in tttcli("play", "--x", "t.yaml", "--o", "medium").stdout
    tttcli("export", "t.yaml", "-o", "t.json")
    assert PolicyTable.load("t.json") == PolicyTable.load("t.yaml")


def test_new_plugin_overwrites_nothing(tmp_path):
    (tmp_path / "mine").mkdir()
    assert tttcli("new-plugin", "mine").exit_code == 2
    assert not list((tmp_path / "mine").iterdir())

"""`verify` and `grade` on files that were written to someone else's interface."""

import csv
import json
import signal
import subprocess
import sys
from pathlib import Path

import manual
import pytest
from helpers import ROOT, tttcli

from tttcore._judging.marking import mark_all

RIGHT = manual.blocks(ROOT / "docs/guides/marking.md", "python")[0]
LOWEST = "def choose(board):\n    return board.legal_moves[0]\n"
SMALL = ("--shape", "3x2:2")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


@pytest.mark.slow
def test_no_loss_of_a_sampled_player_is_not_called_a_proof():
    result = tttcli("verify", "cs50:" + write("ann.py", RIGHT), "--samples", 3, "--mark", "x")
    assert result.exit_code == 0
    assert "not a proof: it was asked up to 3 times" in result.stdout
    assert "Exploitability" in result.stdout
    assert "proved" not in result.stdout


@pytest.mark.slow
def test_a_wrong_rule_function_fails_an_unbeaten_file():
    write("ann.py", RIGHT.replace("if action not in actions(board)", "if False"))
    result = tttcli("verify", "cs50:ann.py", "--samples", 2, "--mark", "x", "--json")
    document = json.loads(result.stdout)
    assert (result.exit_code, document["unbeatable"]) == (1, True)
    assert [(side["mark"], side["samples"]) for side in document["sides"]] == [("X", 2)]
    assert "result" in document["problems"][0]


@pytest.mark.slow
def test_grade_checks_one_adapted_file_for_longer_than_a_move_may_take():
    slow = RIGHT.replace("if action not in actions(board)", "if action == (-1, 0) and nap()")
    once = "import functools, time\nnap = functools.cache(lambda: time.sleep(3))"
    write("ann.py", f"{once}\n{slow}")
    result = tttcli("grade", "cs50:ann.py", "--samples", 1, "--mark", "x", "--seconds", 2.5)
    assert "Problems:\n  result(" in result.stdout


def test_a_file_that_does_not_load_is_not_unbeatable():
    result = tttcli("verify", "cs50:" + write("ann.py", "def minimax(board)"), "--json")
    document = json.loads(result.stdout)
    assert (result.exit_code, document["unbeatable"], document["sides"]) == (1, False, [])
    assert "SyntaxError" in document["problems"][0]


@pytest.mark.slow
def test_each_submission_gets_a_row_and_runs_elsewhere():
    files = [
        write("ann/bot.py", "def agent(obs):\n    return obs.board.index(0)\n"),
        write("bob/bot.py", "import os\nos._exit(0)\n"),
        write("cy/bot.py", "def agent(obs)"),
    ]
    result = tttcli("grade", "--as", "kaggle", *files, "easy", *SMALL, "--csv", "m.csv", "--json")
    rows = json.loads(result.stdout)["rows"]
    assert [row["name"] for row in rows] == ["ann-bot", "bob-bot", "cy-bot", "easy"]
    assert [bool(row["problems"]) for row in rows] == [False, True, True, False]
    assert len(list(csv.reader(Path("m.csv").read_text("utf-8-sig").splitlines()))) == 5


def test_as_keeps_a_given_name_and_refuses_an_unknown_adapter():
    write("bot.py", "def agent(obs):\n    return obs.board.index(0)\n")
    players = ["one=bot.py", "kaggle:bot.py"]
    result = tttcli("tournament", "--as", "kaggle", *players, "--games", 2, "--json")
    assert {one["name"] for one in json.loads(result.stdout)["ranking"]} == {"one", "bot"}
    result = tttcli("grade", "--as", "cs5", "bot.py")
    assert result.exit_code == 2
    assert "cs50" in result.stderr


@pytest.mark.slow
def test_prints_do_not_flood_the_report():
    write("bot.py", LOWEST.replace("return", "return print('noise') or"))
    result = tttcli("grade", "bot.py:choose")
    assert result.stderr.count("noise") < 1000
    assert "not shown" in result.stderr
    assert "noise" not in result.stdout


def test_a_hang_ends_after_its_seconds():
    write("bot.py", "def choose(board):\n    while True: pass\n")
    result = tttcli("verify", "bot.py:choose", "--seconds", 0.1)
    assert result.exit_code == 1
    assert "bot.py" in result.stderr


def command(*arguments):
    return [sys.executable, "-m", "tttcli", "--no-plugins", *arguments]


PLUGIN = """import atexit, os, tttcore
{top}
def moves(board):
    {move}
    return board.legal_moves
def supports(shape):
    {supports}
    return True
@tttcore.hookimpl
def ttt_strategies():
    return [tttcore.Strategy.exact(moves, name="bot", supports=supports)]
"""
EXIT = "os._exit(0)"


@pytest.mark.parametrize(
    ("code", "arguments"),
    [
        ({"move": EXIT}, "verify bot.py:moves"),
        ({"top": EXIT}, "verify bot.py"),
        ({"move": EXIT}, "grade bot.py"),
        ({"move": EXIT}, "grade bot.py --json"),
        ({"move": EXIT}, "grade bot.py --puzzles 1"),
        ({"move": EXIT}, "--plugin bot.py verify bot"),
        ({"supports": EXIT}, "--plugin bot.py verify bot --seconds 9"),
        ({"top": EXIT}, "--plugin bot.py verify bot"),
        ({"top": EXIT}, "--plugin bot.py grade bot easy"),
        ({"top": "atexit.register(os._exit, 0)"}, "--plugin bot.py verify bot"),
    ],
)
def test_code_that_ends_its_process_is_a_failure(code, arguments):
    write("bot.py", PLUGIN.format_map({"top": "", "move": "", "supports": ""} | code))
    result = subprocess.run(command(*arguments.split()), capture_output=True, text=True)
    assert result.returncode == 1
    assert "bot" in result.stderr
    assert "status 0" in result.stderr


def test_an_exact_file_stays_exact():
    write("bot.py", PLUGIN.format(top="", move="", supports=""))
    document = json.loads(tttcli("verify", "bot.py", *SMALL, "--json").stdout)
    assert [side["samples"] for side in document["sides"]] == [None, None]


def test_json_has_an_adapters_checks_in_both_commands():
    write("bot.py", "def minimax(board): return 9, 9")
    verified = json.loads(tttcli("verify", "cs50:bot.py", "--json").stdout)
    [row] = json.loads(tttcli("grade", "cs50:bot.py", "--json").stdout)["rows"]
    assert row["checks"]["winner"] == "the function winner is missing"
    assert row.items() <= verified.items()


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
def test_ctrl_c_says_where_the_player_was():
    wait = "time.sleep(0.5); print('ready'); time.sleep(60)"
    write("bot.py", f"import time\ndef choose(board):\n    {wait}\n")
    with subprocess.Popen(
        command("verify", "bot.py:choose"),
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        stderr = process.stderr.read()
    assert process.returncode == 130
    assert ".../.../..." in stderr
    assert "bot.py" in stderr


@pytest.mark.slow
def test_ctrl_c_keeps_the_finished_rows(monkeypatch):
    def interrupted(entries, *options):
        interrupt = KeyboardInterrupt()
        interrupt.result = mark_all(entries[:1], *options)
        raise interrupt

    monkeypatch.setattr("tttcli._commands.grade.mark_all", interrupted)
    result = tttcli("grade", "easy", "hard", *SMALL, "--csv", "m.csv")
    assert result.exit_code == 130
    assert "easy" in result.stdout
    assert "easy" in Path("m.csv").read_text("utf-8-sig")


def test_plugins_lists_the_adapters():
    assert "cs50" in tttcli("plugins").stdout.partition("Adapters")[2]


@pytest.mark.slow
def test_puzzles_cannot_earn_the_points_of_minimax():
    result = tttcli("grade", "cs50:" + write("ann.py", RIGHT), "--puzzles", 2, "--json")
    [row] = json.loads(result.stdout)["rows"]
    assert row["checks"]["minimax"] == "not checked: only puzzles were asked"
    assert (row["points"], row["problems"]) == (8, [])

"""Whole commands that need files, pipes and processes. They must pass on every system."""

import json
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from bots import VICES, survivors, write_bot

from tttcore import records

pytestmark = pytest.mark.slow

TTTCLI = [sys.executable, "-m", "tttcli", "--no-plugins"]
NOTES_ITS_PID = "open(f'{os.getpid()}.pid', 'w').close()"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, typed=""):
    return subprocess.run([*TTTCLI, *arguments], input=typed, capture_output=True, text=True)


def noted_pids():
    return [int(path.stem) for path in Path().glob("*.pid")]


def test_a_saved_game_resumes():
    first = run("play", "--x", "human", "--o", "human", "--save", "g.jsonl", typed="1\n4\n2\nq\n")
    second = run("play", "--resume", "g.jsonl", typed="5\n3\nn\n")
    assert (first.stderr, second.stderr) == ("", "")
    assert [record.game.moves for record in records.load("g.jsonl")] == [(1, 4, 2, 5, 3)]


def test_a_referee_ranks_faulty_bots_and_leaves_no_process():
    vices = {"hangs": VICES["loop"], "crashes": VICES["quitter"], "prints": "print('hello')"}
    bots = [write_bot(Path(), name, vice, top=NOTES_ITS_PID) for name, vice in vices.items()]
    options = ["--seconds", "0.5", "--games", "1", "--seed", "1", "--save", "g.jsonl", "--json"]
    ran = run("tournament", *bots, *options)
    result = json.loads(ran.stdout)
    forfeits = {one["name"]: (one["ending"], one["games"]) for one in result["forfeits"]}
    assert forfeits == {"hangs": ("time", 2), "crashes": ("error", 2)}
    assert (result["ranking"][0]["name"], len(result["ranking"])) == ("prints", 3)
    assert ("hello" in ran.stderr, len(records.load("g.jsonl"))) == (True, 6)
    assert (len(noted_pids()) >= 3, survivors(noted_pids())) == (True, [])


@pytest.mark.parametrize("option", ["--seconds=600", "--jobs=2"])
def test_a_killed_tournament_leaves_no_process(option):
    write_bot(Path(), "stuck", f"{NOTES_ITS_PID}; sum(range(10**12))")
    command = [*TTTCLI, "tournament", "stuck.py", "hard", "--games=4", option]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as owner:
        while not noted_pids() and owner.poll() is None:
            time.sleep(0.05)
        family = [one.pid for one in psutil.Process(owner.pid).children(recursive=True)]
        owner.kill()
    assert (set(noted_pids()) <= set(family), survivors(family)) == (True, [])


def test_a_bot_that_exits_in_a_worker_forfeits_its_games():
    write_bot(Path(), "quits", VICES["quitter"])
    ran = run("tournament", "quits.py", "hard", "medium", "--games=1", "--jobs=2", "--json")
    result = json.loads(ran.stdout)
    assert [one["name"] for one in result["forfeits"]] == ["quits"]
    assert (ran.returncode, len(result["ranking"])) == (0, 3)


def test_serve_is_hosted_through_both_protocols():
    engines = [
        f'{protocol}={protocol}:"{sys.executable}" -m tttcli serve hard --protocol {protocol}'
        for protocol in ("gomocup", "st3p")
    ]
    ran = run("tournament", *engines, "--shape=6x6:5", "--seconds=10", "--games=1", "--json")
    result = json.loads(ran.stdout)
    assert (result["games"], result["forfeits"], result["failures"]) == (2, [], [])

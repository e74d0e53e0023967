"""Two files never share a helper, however they import it."""

import json
import subprocess
import sys

import pytest
from helpers import tttcli

from tttcore import Board, Match, Registry, Shape, Strategy, compare, matchup, play_game, records

START = Board(Shape.parse("6x6:4"))
FIRST = Strategy.exact(lambda board: board.legal_moves[:1], name="first")
CHOOSE = "def choose(board):\n    return board.legal_moves[search.INDEX]\n"
ADDS_FOLDER = "import os, sys\nsys.path.{}os.path.join(os.path.dirname(__file__), 'lib'))\n"
LAYOUTS = {
    "beside": ("search.py", "import search\n" + CHOOSE),
    "late": ("search.py", CHOOSE.replace("    return", "    import search\n    return")),
    "namespace": ("eng/search.py", "from eng import search\n" + CHOOSE),
    "importlib": (
        "search.py",
        "import importlib\nsearch = importlib.import_module('search')\n" + CHOOSE,
    ),
    "inserted": ("lib/search.py", ADDS_FOLDER.format("insert(0, ") + "import search\n" + CHOOSE),
    "appended": ("lib/search.py", ADDS_FOLDER.format("append(") + "import search\n" + CHOOSE),
}
V1_AGAINST_V2 = (1, 36, 2, 35, 3, 34, 4)  # v1 takes the first free cell, and v2 the last


@pytest.fixture(params=LAYOUTS)
def bots(request, tmp_path, monkeypatch):
    """The descriptions of v1 and v2, and the path of v2's helper."""
    helper, source = LAYOUTS[request.param]
    for version, index in ("v1", 0), ("v2", -1):
        (path := tmp_path / version / helper).parent.mkdir(parents=True)
        path.write_text(f"INDEX = {index}")
        (tmp_path / version / "bot.py").write_text(source)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield *(f"{one}={tmp_path / one / 'bot.py'}:choose" for one in ("v1", "v2")), path
    for name in "search", "eng", "eng.search":
        sys.modules.pop(name, None)


def assert_own_helpers(games):
    assert games
    for record in games:
        first = int(record.tags["opening"])
        for board, move in zip(record.game.boards[first:], record.game.moves[first:], strict=False):
            name = record.x if str(board.turn) == "X" else record.o
            assert move == board.legal_moves[0 if name == "v1" else -1]


@pytest.mark.slow
@pytest.mark.parametrize(("folder", "jobs"), [("v1", "1"), ("v2", "2")])
def test_the_console_run_from_one_bots_folder(bots, tmp_path, folder, jobs):
    options = ["--shape", "6x6:4", "--games", "2", "--jobs", jobs, "--save", tmp_path / "g.jsonl"]
    command = [sys.executable, "-m", "tttcli", "compare", *bots[:2], *options]
    subprocess.run(command, cwd=tmp_path / folder)
    assert_own_helpers(records.load(tmp_path / "g.jsonl"))


@pytest.mark.slow
def test_files_that_this_process_has_loaded(bots):
    v1, v2 = (Registry.builtin().resolve(bot, trusted=True) for bot in bots[:2])
    assert_own_helpers(compare(v2, v1, start=START, games=2, seed=1).records)
    assert play_game(v1, v2, start=START).moves == V1_AGAINST_V2
    assert matchup(v1, v2, start=START, games=1).x == 1
    assert [play_game(one, FIRST, start=START).moves[0] for one in (v1, v2)] == [1, 36]
    match = Match(v1, v2, start=START)
    assert (match.player is v1, match.step(), match.step()) == (True, 1, 36)


@pytest.mark.slow
@pytest.mark.parametrize("timed", [[], ["--seconds", "30"]])
def test_a_run_is_not_resumed_with_an_edited_helper(bots, tmp_path, timed):
    command = "compare", *bots[:2], "--shape", "6x6:4", "--save", tmp_path / "g.jsonl", *timed
    tttcli(*command, "--games", 2)
    assert json.loads(tttcli(*command, "--games", 4, "--resume", "--json").stdout)["games"] == 4
    bots[2].write_text("INDEX = 1")
    result = tttcli(*command, "--games", 6, "--resume")
    assert (result.exit_code, result.stderr.split()[-2:]) == (2, ["changed:", "v2"])


@pytest.mark.parametrize("bots", ["namespace"], indirect=True)
def test_two_files_in_a_console_game(bots):
    result = tttcli("play", "--x", bots[0], "--o", bots[1], "--shape", "3x3", "--no-odds")
    assert "1,9,2,8,3" in result.stdout


@pytest.mark.parametrize(
    ("source", "status"), [("os._exit(0)", 2), ("def choose(board): os._exit(0)", 1)]
)
def test_a_bots_own_exit_is_not_the_verdict(tmp_path, source, status):
    (tmp_path / "bot.py").write_text(f"import os\n{source}")
    result = tttcli("compare", f"{tmp_path / 'bot.py'}:choose", "hard", "--games=6", "--seed=1")
    assert (result.exit_code, "status 0" in result.stderr) == (status, True)


def test_a_file_that_is_kept_apart_stays_exact_and_is_heard(tmp_path):
    (tmp_path / "bot.py").write_text(
        "from tttcore import Strategy\nprint('loading')\n"
        "bot = Strategy.exact(lambda board, *, n=1: board.legal_moves[:n], name='bot')"
    )
    result = tttcli("compare", f"{tmp_path / 'bot.py'}:bot", "hard", "--json")
    assert (json.loads(result.stdout)["games"], "loading" in result.stderr) == (0, True)
    result = tttcli("compare", f"{tmp_path / 'bot.py'}:bot:m=2", "hard")
    assert (result.exit_code, "has no option 'm'" in result.stderr) == (2, True)

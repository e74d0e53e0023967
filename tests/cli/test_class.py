"""`--class` in `tttcli grade` and `tttcli tournament`."""

import csv
import io
import json
import os
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import manual
import pytest
from helpers import ROOT, tttcli

RIGHT = manual.blocks(ROOT / "docs/guides/marking.md", "python")[0]


def zipped(contents):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in contents.items():
            archive.writestr(name, text)
    return data.getvalue()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--class", "."], "needs --as"),
        (["--class", ".", "--as", "cs50"], "no submission"),
        (["--class", "missing.zip", "--as", "cs50"], "missing.zip"),
        (["--class", __file__, "--as", "cs50"], "cannot be opened as a zip"),
        (["hard", "--puzzles", 5, "--mark", "x"], "no --mark"),
        ([], "PLAYER"),
    ],
)
def test_bad_options(tmp_path, monkeypatch, options, words):
    monkeypatch.chdir(tmp_path)
    result = tttcli("grade", *options)
    assert result.exit_code
    assert words in result.stderr


@pytest.mark.slow
def test_marks_name_each_student_function_and_fault(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blind = RIGHT.replace(', "246"', "").replace(', "036"', "")
    contents = {
        "José_1_2_tictactoe-1.py": "from helpers import *",
        "José_1_3_helpers.py": blind,
        "李伟_4_5_tictactoe.py": RIGHT.replace("return random.choice", "return 1 / 0 or"),
        "प्रिया_6_7_a.ipynb": "",
    }
    Path("c.zip").write_bytes(zipped(contents))
    options = "--mark", "x", "--samples", 2, "--csv", "m.csv", "--html", "m.html"
    result = tttcli("grade", "--class", "c.zip", "--as", "cs50", *options)
    page = Path("m.html").read_text("utf-8")
    table = list(csv.DictReader(Path("m.csv").read_text("utf-8-sig").splitlines()))
    for name, row in zip(("José", "प्रिया", "李伟"), table, strict=True):
        assert row["name"] == name
        assert name in result.stdout
        assert f" of 3: {name}: " in result.stderr
        assert f"<bdi>{name}</bdi>" in page
    jose, priya, wei = table
    assert list(jose)[8:12] == ["problems", "source", "initial_state", "player"]
    assert (jose["source"], jose["player"], priya["player"]) == (
        "c.zip/José_1_2_tictactoe-1.py",
        "ok",
        "not checked: only a notebook was handed in",
    )
    assert len(jose["winner"].split(" | ")) == 2
    assert "minimax loses as X in the game (" in jose["minimax"]
    assert set(jose["minimax"].split(" | ")) < set(jose["problems"].split(" | "))
    assert wei["minimax"].startswith("minimax([[None, None, None], [None, None, None], [None")
    assert "(tictactoe.py, line" in wei["problems"]
    for words in "3x3, 3 in a row, rule: freestyle, playing only X", "beaten as X", "failed here":
        assert words in page


@pytest.mark.slow
def test_an_adapter_of_ones_own_names_its_file_and_checks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("course.py").write_text(
        """from tttcore import *
def play(module): return Strategy.exact(lambda board: board.legal_moves, name="any")
def signed(module): assert module.__doc__, "it is not signed"
@hookimpl
def ttt_adapters():
    checks = {"signed": signed, "runs": lambda module: module.main()}
    return [Adapter(play, name="mine", checks=checks, file_name="bot.py")]"""
    )
    Path("c.zip").write_bytes(zipped({"a/BOT.py": "'Ann'", "a/b.py": "", "b/b.py": "main = int"}))
    options = "--class", "c.zip", "--as", "mine", "--puzzles", 3, "--json"
    ann, bob = json.loads(tttcli("--plugin", "course.py", "grade", *options).stdout)["rows"]
    assert ann["checks"]["signed"] is None
    assert "BOT.py has no main" in ann["checks"]["runs"]
    assert (bob["checks"], len(bob["quiz"]["answers"])) == (
        {"signed": "it is not signed", "runs": None},
        3,
    )


FIRST_FREE = "def agent(obs, config):\n    return obs.board.index(0)\n"


def test_a_tournament_has_own_names_and_can_be_resumed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    contents = {"Ann Lee/a.py": FIRST_FREE, "ann-lee/a.py": FIRST_FREE, "李 伟/essay.pdf": ""}
    Path("c.zip").write_bytes(zipped(contents | {"Cy/a.py": "def ("}))
    options = (
        "--class",
        "c.zip",
        "--as",
        "kaggle",
        "--shape",
        "3x3",
        "--games",
        1,
        "--jobs",
        1,
        "--save",
        "g.jsonl",
    )
    options += "--gauntlet", "Ann Lee", "--json", "--html", "t.html", "--csv", "t.csv"
    first = tttcli("tournament", *options)
    assert "A folder for each student, 4 students" in first.stderr
    assert first.exit_code == 0
    result, saved = json.loads(first.stdout), Path("g.jsonl").read_bytes()
    assert [one["name"] for one in result["ranking"]] == ["Ann Lee", "ann-lee"]
    failures = {one["name"]: one["reason"] for one in result["failures"]}
    assert "no Python file" in failures["李 伟"]
    assert failures["Cy"].startswith("a.py did not load")
    assert (result["seconds"], result["games"]) == (None, 2)
    assert "李 伟" in Path("t.csv").read_text("utf-8-sig")
    assert b"Ann Lee" in saved
    assert json.loads(tttcli("tournament", *options, "--resume").stdout) == result
    assert Path("g.jsonl").read_bytes() == saved


@pytest.mark.parametrize("command", ["grade", "tournament"])
def test_a_class_of_kaggle_agents_needs_a_shape(command):
    result = tttcli(command, "--class", "c.zip", "--as", "kaggle")
    assert (result.exit_code, "--shape connect4" in result.stderr) == (2, True)


def test_an_archive_is_a_player(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bot.zip").write_bytes(zipped({"main.py": "from rest import *", "rest.py": FIRST_FREE}))
    result = tttcli("tournament", "kaggle:bot.zip", "easy", "--games", 1, "--json")
    ranking = json.loads(result.stdout)["ranking"]
    assert {one["name"]: one["forfeits"] for one in ranking} == {"bot": 0, "easy": 0}
    assert "needs an adapter" in tttcli("verify", "bot.zip").stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGHUP")
def test_the_temporary_folder_goes_when_the_terminal_closes(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    (tmp_path / "c.zip").write_bytes(zipped(dict.fromkeys(["a.py", "b.py"], "while True: pass")))
    command = [sys.executable, "-m", "tttcli", "tournament", "--class", "c.zip", "--as", "kaggle"]
    command += ["--shape", "3x3"]
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may run under `nohup`
    try:
        environment = os.environ | {"TMPDIR": str(scratch)}
        process = subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE)
    finally:
        signal.signal(signal.SIGHUP, before)
    with process:
        assert b"2 students" in process.stderr.readline()
        assert list(scratch.rglob("a.py"))
        process.send_signal(signal.SIGHUP)
        process.communicate()
    assert not list(scratch.rglob("a.py"))


@pytest.mark.slow
def test_a_looper_in_a_tournament_is_late_three_times_and_nobody_is_told_the_limit(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tttcore._remote.deadline.SUBMISSION_SECONDS", 0.5)
    ann = "def agent(obs, conf):\n    assert conf.actTimeout == 2\n    return obs.board.index(0)\n"
    Path("d.zip").write_bytes(
        zipped({"Ann/a.py": ann, "Bob/a.py": "def agent(obs, conf):\n    while True: pass\n"})
    )
    options = (
        "--class",
        "d.zip",
        "--as",
        "kaggle",
        "--shape",
        "3x3",
        "--games",
        4,
        "--jobs",
        1,
        "--json",
    )
    options += "--gauntlet", "Ann"
    forfeits = json.loads(tttcli("tournament", *options).stdout)["forfeits"]
    assert {one["name"] for one in forfeits} == {"Bob"}
    assert [(one["games"], "not asked" in one["reason"]) for one in forfeits] == [
        (5, True),
        (3, False),
    ]

"""Keeping console games: --save, --resume, --from and --moves, and reviewing a saved game."""

import json
import shlex
import subprocess
import sys

import pytest
from helpers import tttcli, write_plugin

from tttcore import Game, Outcome, Shape, records
from tttcore.records import Record

GOMOKU = Shape(15, 15, 5)
LOST = Game(moves=[1, 5, 9, 3, 7, 4, 8])


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())


@pytest.fixture
def quick(tmp_path):
    """Options that make the odds of a large board instant."""
    write_plugin(tmp_path, "bot = Estimator.exact(lambda b: Odds(x=0, o=0, draw=1), name='even')")
    return "--plugin", "bot.py", "play", "--estimator", "even"


@pytest.mark.slow
def test_one_game_killed_resumed_finished_and_converted(tmp_path, quick):
    command = [sys.executable, "-m", "tttcli", *quick, "--x", "human", "--shape", "15x15"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*command, "--save", "g.jsonl"], **pipes) as process:
        process.stdin.write(b"h8\nA1\ni8\na2\n")
        process.stdin.flush()
        for _ in range(5):
            while b"'s turn" not in (line := process.stdout.readline()):
                assert line
        process.kill()
    result = tttcli(*quick, "--resume", "g.jsonl", typed="j8\na3\nk8\na4\nl8\n")
    assert "Winning line: h8-i8-j8-k8-l8" in result.stdout

    [record] = records.load("g.jsonl")
    assert record.game == Game.parse("h8 a15 i8 a14 j8 a13 k8 a12 l8", shape=GOMOKU)
    assert (record.x, record.outcome, None in record.times) == ("human", Outcome.X_WINS, False)
    for source, target in [("g.jsonl", "g.sgf"), ("g.sgf", "back.jsonl")]:
        assert tttcli("convert", source, "-o", target).exit_code == 0
    assert list(records.load("back.jsonl")) == [record]


@pytest.mark.parametrize("name", ["g.jsonl", "g.sgf"])
def test_saving_adds_games_and_follows_undo(name):
    records.save([Record(LOST, "a", "b")], name)
    typed = "1\n4\n2\n5\n3\ny\n9\n8\n7\nu\nu\n"
    result = tttcli("play", "--x", "human", "--save", name, typed=typed)
    assert [one.game.moves for one in records.load(name)] == [LOST.moves, (1, 4, 2, 5, 3), (9,)]
    assert f"--resume {name}" in result.stdout


def test_a_player_comes_back_with_its_options():
    tttcli("play", "--o", "ace=medium:skill=1", "--save", "g.jsonl", typed="1\n")
    assert "O (ace) played 3." in tttcli("play", "--resume", "g.jsonl", typed="2\n").stdout
    assert records.load("g.jsonl")[0].o == "ace=medium:skill=1"


@pytest.mark.parametrize("name", ["bot.py", "gomocup:touch ran", "Ann\x1b[2J", "", "hard:a=1"])
def test_a_file_never_picks_a_program_to_run(tmp_path, name):
    write_plugin(tmp_path, "open('ran', 'w')")
    records.save([Record(Game(moves=[5]), "human", name)], "g.jsonl")
    result = tttcli("play", "--resume", "g.jsonl")
    assert (result.exit_code, "--o" in result.stderr, "\x1b" in result.stderr) == (2, True, False)
    assert tttcli("play", "--resume", "g.jsonl", "--o", "human", typed="1\n").exit_code == 0
    assert not (tmp_path / "ran").exists()
    assert records.load("g.jsonl")[0].o == (name or "human")


def test_leaving_prints_the_command_that_continues(quick):
    start = "X...../....../....../....../....../.....O:4"
    first = tttcli(*quick, "--from", start, "--moves", "c3", "--x", "human", typed="d4\n").stdout
    command = shlex.split(first.partition("To continue this game:\n")[2].splitlines()[0])
    assert command[-6:] == ["--shape", "6x6:4", "--from", start, "--moves", "c3,d4"]
    again = tttcli(*command[1:]).stdout
    assert again.rpartition("To continue")[2].startswith(first.rpartition("To continue")[2][:200])
    assert "To continue" not in tttcli("play", "--x", "human").stdout


def test_the_command_never_continues_a_game_that_was_added_meanwhile(monkeypatch):
    update, other = records.Autosave.update, Record(Game(moves=[1]), "Ann", "Bob")

    def update_then_another_game_begins(self, record):
        update(self, record)
        update(records.Autosave("g.jsonl", other), other)

    monkeypatch.setattr(records.Autosave, "update", update_then_another_game_begins)
    result = tttcli("play", "--x", "human", "--save", "g.jsonl", typed="1\n")
    assert "--o human --moves 1 --save g.jsonl\n" in result.stdout


def test_the_command_goes_on_saving_a_game_left_before_its_first_move():
    result = tttcli("play", "--x", "human", "--moves", "5", "--save", "g.jsonl")
    assert "--moves 5 --save g.jsonl\n" in result.stdout


def test_a_failed_save_costs_one_warning_and_the_game_can_be_continued(monkeypatch):
    def full(self, record):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(records.Autosave, "update", full)
    result = tttcli("play", "--x", "human", "--save", "g.jsonl", typed="1\n2\n")
    assert (
        result.stderr
        == "Warning: the game is not being saved in g.jsonl: No space left on device\n"
    )
    assert "--moves 1,2\n" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["play", "--resume", "g.jsonl"], "is over"),
        (["play", "--resume", "none.jsonl"], "none.jsonl"),
        (["play", "--resume", "g.jsonl", "--moves", "1"], "takes its game from the file"),
        (["play", "--save", "g.txt"], ".jsonl"),
        (["play", "--save", "no/g.jsonl"], "no/g.jsonl: No such file"),
        (["play", "--moves", "1 4 2 5 3"], "over already"),
        (["analyze", "g.jsonl", "--game", "2"], "has 1 game"),
        (["play", "--from", "g.jsonl"], "put --resume before it"),
        (["play", "--from", "1,5"], "put --moves before it"),
        (["analyze", "1. H8 I9 2. J10"], "put --moves before it"),
        (["analyze", "1,2,1,2,1,2,1,2,1"], "either side"),
        (["analyze", "x1./.../..."], "cell 2 is '1'"),
        (["analyze", "--game", "1"], "none was given"),
        (["analyze", "g.jsonl", "--svg", "g.jsonl"], "must end in .svg"),
        (["analyze", "g.jsonl", "--html", "page.sgf"], "must end in .html"),
    ],
)
def test_refusals_come_first_and_change_nothing(tmp_path, arguments, complaint):
    records.save([Record(LOST)], "g.jsonl")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = tttcli(*arguments)
    assert (result.exit_code, complaint in result.stderr) == (2, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_plain_game_loads_no_reader_and_no_records():
    command = [sys.executable, "-X", "importtime", "-m", "tttcli", "play", "--o", "hard"]
    loaded = subprocess.run(command, input=b"5\n", capture_output=True, check=True).stderr.split()
    assert b"tttcli._play.setup" in loaded
    unwanted = {b"tttcore.records", b"tttcore._model.paste", b"tttcore._model.move_list"}
    assert not unwanted.intersection(loaded)


def test_a_bad_game_costs_analyze_no_other(tmp_path):
    games = ["(;GM[1]SZ[3];B[aa];W[ba])", "(;GM[4]SZ[3];B[bb])", "(;GM[4]SZ[3];B[aa];W[aa])"]
    (tmp_path / "g.sgf").write_text("".join(games))
    last = tttcli("analyze", "g.sgf")
    assert (last.exit_code, "Game 2 of 3" in last.stdout, "game 3" in last.stderr) == (
        0,
        True,
        True,
    )
    first = tttcli("analyze", "g.sgf", "--game", 1, "--json")
    assert (json.loads(first.stdout)["game"]["moves"], "Go" in first.stderr) == ([1, 2], True)
    assert tttcli("analyze", "g.sgf", "--game", 3).exit_code == 2


def test_a_review_is_saved_as_a_page(tmp_path):
    records.save([Record(LOST)], "g.jsonl")
    assert "Lost at move 4: O at 3" in tttcli("analyze", "g.jsonl", "--html", "g.html").stdout
    assert "b1 was better" in (tmp_path / "g.html").read_text()


def test_a_forfeited_game_is_finished():
    game = Game.parse("h8 i9", shape=GOMOKU)
    records.save([Record(game, outcome=Outcome.O_WINS, ending="time")], "g.jsonl")
    result = tttcli("analyze", "g.jsonl", "--seconds", 0.1)
    assert (result.exit_code, "O wins (time)" in result.stdout) == (0, True)

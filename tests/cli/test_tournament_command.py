"""`tttcli tournament`."""

import json
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import time
from fractions import Fraction

import psutil
import pytest
from bots import survivors, write_bot
from helpers import ROOT, tttcli, write_plugin

pytestmark = pytest.mark.slow

COMMAND = [sys.executable, "-m", "tttcli", "--no-plugins"]
QUITTER = "import os\nbot = Strategy.sampled(lambda *_: os._exit(0), name='bot')"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())


def document(*arguments):
    return json.loads(tttcli("tournament", *arguments, "--json").stdout)


def names(document):
    return sorted(standing["name"] for standing in document["ranking"])


def wait_for(path):
    deadline = time.monotonic() + 60
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_an_exact_tournament():
    output = tttcli("tournament", "medium", "trapper").stdout
    assert "99.5% (191/192)" in output
    assert "1.  trapper  97.8%  exact\n" in output
    # Each row is X: the trapper scores 99.7% moving first, and lets medium have 4.2%.
    assert re.search(r"1  trapper +50.0% +99.7%\n +2  medium +4.2% +64.8%", output)
    result = document("medium", "trapper")
    assert (result["shape"], result["seed"], result["failures"]) == ("3x3:3", None, [])
    assert [one["odds"]["x"] for one in result["results"]] == ["737/1260", "0", "191/192", "0"]
    score = (Fraction(191, 192) + Fraction(866, 945) + 2) / 4
    assert result["ranking"][0].items() > {"score": str(score), "margin": 0}.items()


def test_a_clean_sweep_stays_within_100_percent(tmp_path):
    write_bot(tmp_path, "ann", "1 / 0", when="True")
    result = tttcli("tournament", "ann.py", "hard", "--games", 1, "--seconds", 20)
    assert re.search(r"hard +100.0% +34.2-100.0% +\+\d+ +\+/-\d+ +2 +0 +0\n", result.stdout)
    assert "ann lost 2 games by an error\n    ZeroDivisionError" in result.stdout
    assert result.exit_code == 0


@pytest.mark.parametrize("count", [12, 20])
def test_a_class_fits_in_80_columns(count):
    players = [f"a-student-with-a-long-name-{n}={'easy' if n else 'hard'}" for n in range(count)]
    output = tttcli("tournament", *players, "--games", 1, "--seed", 1).stdout
    assert max(map(len, output.splitlines())) <= 80
    assert "1.  a-student-with-a-long-name-0 " in output
    assert re.search(r"\n +1  a-student\.\.\. +\d+( 100){11}", output)
    assert re.search(r"\n +2  a-student\.\.\. +0 ", output)


def test_the_teachers_command(tmp_path):
    write_bot(tmp_path, "subs/ann", "print('thinking \\x1b[2J')")
    write_bot(tmp_path, "subs/bob", "return 0", top="open(f'imported-by-{os.getpid()}', 'w')")
    write_bot(tmp_path, "subs/cat", top="import nope")
    files = ["subs/ann.py", "subs/bob.py", "subs/cat.py"]
    options = "--seconds 20 --jobs 4 --games 1 --save g.jsonl --html r.html --csv s.csv --json"
    result = tttcli("tournament", *files, "hard", "--shape", "9x9", *options.split())
    shown = json.loads(result.stdout)
    assert (names(shown), shown["games"], result.exit_code) == (["ann", "bob", "hard"], 6, 1)
    assert [(one["name"], one["games"]) for one in shown["forfeits"]] == [("bob", 2)]
    assert "cat dropped out: subs/cat.py did not load" in result.stderr
    assert "ann printed, at the last:\n  thinking \\x1b[2J\n" in result.stderr
    assert result.stderr.count("thinking") == 3
    assert len((tmp_path / "g.jsonl").read_text().splitlines()) == 6
    assert "not a legal move" in (tmp_path / "r.html").read_text("utf-8")
    assert len((tmp_path / "s.csv").read_text("utf-8").splitlines()) >= 4
    assert not (tmp_path / f"imported-by-{os.getpid()}").exists()


def test_files_with_one_name_are_told_apart(tmp_path):
    files = ["ann/bot", "bob/bot", "old/bob/bot", "subs/hard", "subs/a b", "subs/a-b"]
    paths = [write_bot(tmp_path, name) for name in files]
    write_bot(tmp_path, "cat/bot", top="import nope")
    result = document(*paths, "cat/bot.py", "hard", "--games", 1)
    assert {"ann-bot", "old-bob-bot", "subs-hard", "hard"} < set(names(result))
    assert len(set(names(result))) == 7
    assert [one["name"] for one in result["failures"]] == ["cat-bot"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("hard HARD", "two of the strategies"),
        ("ann.py ./ann.py", "two of the strategies"),
        ("hard missing.py --seconds 1", "missing.py"),
        ("hard --resume", "needs --save"),
        ("hard --save g.txt", ".jsonl"),
        ("hard --html ann.py", "must end in .html"),
        ("hard --csv missing/s.csv", "No such file"),
        ("hard --openings 0", "1 to 10,000"),
        ("hard --openings 500", "found only"),
        ("hard --openings missing.txt", "No such file"),
        ("hard --jobs 2 --scheduler 127.0.0.1:1", "does not go with"),
        ("hard --scheduler 127.0.0.1", "no scheduler answers"),
        ("hard rulebook --shape 4x4 --seconds 1", "does not support"),
    ],
)
def test_bad_input_exits_2_with_the_cause(tmp_path, arguments, complaint):
    bot = write_bot(tmp_path, "ann")
    result = tttcli("tournament", *arguments.split())
    assert (result.exit_code, result.stdout, list(tmp_path.iterdir())) == (2, "", [bot])
    assert complaint in result.stderr


@pytest.mark.parametrize("timed", [[], ["--seconds", 20]])
def test_no_bot_plays_with_another_bots_helper(tmp_path, timed):
    for name, cell in (("u", 1), ("v", 9)):
        write_bot(tmp_path, f"{name}/lazy", "import late; return late.CELL", when="not board.base3")
        (tmp_path / name / "late.py").write_text(f"CELL = {cell}")
    command = ["tournament", "u/lazy.py", "v/lazy.py", "--games", 1]
    tttcli(*command, *timed, "--save", "g.jsonl")
    games = map(json.loads, (tmp_path / "g.jsonl").read_text().splitlines())
    assert {game["x"]: game["moves"][0] for game in games} == {"u-lazy": 1, "v-lazy": 9}


@pytest.mark.parametrize("refereed", [[], ["--seconds", "20"]])
@pytest.mark.parametrize("source", ["ann.py", "aide.py"])
def test_a_report_spares_a_bots_code(tmp_path, source, refereed):
    write_bot(tmp_path, "ann", "import aide")
    (tmp_path / "aide.py").write_text("# kept")
    (tmp_path / "r.html").symlink_to(source)
    kept = (tmp_path / source).read_text()
    result = tttcli("tournament", "ann.py", "hard", "--games", 1, "--html", "r.html", *refereed)
    assert (result.exit_code, (tmp_path / source).read_text()) == (2, kept)


def test_a_pair_too_large_is_sampled_with_a_word(monkeypatch):
    monkeypatch.setattr("tttcore._judging.walk.MAX_POSITIONS", 100)
    result = tttcli("tournament", "medium", "--seed", 1)
    assert (result.exit_code, "~ sampled: 100 games" in result.stdout) == (0, True)
    assert "too large to compute exactly" in result.stderr


def test_jobs_change_nothing_even_for_loose_plugins_and_tables(tmp_path):
    body = (
        "bot = Strategy.sampled(lambda b, c: c.rng.choice(b.legal_moves), name='bot')\n"
        "bad = Strategy.exact(lambda b: 1 / 0, name='bad')"
    )
    path = write_plugin(tmp_path, body, offers="bot, bad")
    players = ["bot", "bad", "hard", ROOT / "tests/compat/tables/version-1.yaml"]
    command = ["--plugin", path, "tournament", "--json", "--seed=3", *players, "--jobs"]
    one, two = (tttcli(*command, jobs) for jobs in "12")
    assert (one.exit_code, one.stdout, one.stderr) == (two.exit_code, two.stdout, two.stderr)
    result = json.loads(two.stdout)
    assert [one["name"] for one in result["ranking"]] == ["version-1-yaml", "hard", "bot"]
    assert ([one["name"] for one in result["failures"]], two.exit_code) == (["bad"], 1)


@pytest.mark.parametrize(
    "words",
    ["tournament bot.py", "tournament bot.py --jobs 2", "--plugin bot.py tournament bot"],
)
def test_a_bot_that_exits_forfeits_its_game(tmp_path, words):
    write_plugin(tmp_path, QUITTER, "bot.py")
    command = [*COMMAND, *words.split(), "hard", "--games=1", "--json"]
    run = subprocess.run(command, capture_output=True)
    result = json.loads(run.stdout)
    assert (run.returncode, result["failures"]) == (0, [])
    assert [one["forfeits"] for one in result["ranking"]] == [0, 2]
    assert "status 0" in result["forfeits"][0]["reason"]


@pytest.mark.parametrize("words", ["compare bot.py", "--plugin bot.py compare bot"])
def test_a_bot_that_exits_is_not_called_stronger(tmp_path, words):
    write_plugin(tmp_path, QUITTER, "bot.py")
    command = [*COMMAND, *words.split(), "hard", "--games=2", "--json"]
    run = subprocess.run(command, capture_output=True)
    assert (run.returncode, json.loads(run.stdout)["pairs"]) == (3, [1, 0, 0, 0, 0])


def test_a_worker_is_deaf_to_ctrl_c_from_its_very_start(tmp_path):
    # Each new Python sends itself a Ctrl-C, before any code of ours can ignore it.
    (tmp_path / "sitecustomize.py").write_text(
        "import signal, sys\n"
        "if 'loky.backend.popen_loky_posix' in sys.orig_argv:\n"
        "    open('interrupted', 'w').close(); signal.raise_signal(signal.SIGINT)\n"
    )
    command = [*COMMAND, "tournament", "hard", "--games=1", "--jobs=2"]
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    run = subprocess.run(command, env=env, capture_output=True, text=True)
    assert (run.returncode, run.stderr, (tmp_path / "interrupted").exists()) == (0, "", True)


@pytest.mark.parametrize(
    ("refereed", "ending"),
    [
        ([], signal.SIGINT),
        ([], signal.SIGKILL),
        (["--seconds", "600"], signal.SIGTERM),  # the players never hear a Ctrl-C
        (["--seconds", "600"], signal.SIGKILL),
    ],
)
def test_a_stopped_run_leaves_no_process_and_resumes(tmp_path, refereed, ending):
    # The bot hangs once some games are saved, unless it is told to go on.
    late = "os.path.exists('g.jsonl') and len(open('g.jsonl').readlines()) > 3"
    when = f"not os.path.exists('go') and {late}"
    write_bot(tmp_path, "ann", "open('stuck', 'w'); sum(range(10**12))", when=when)
    arguments = ["ann.py", "hard", "--games", "6", *refereed]
    command = [*COMMAND, "tournament", *arguments, "--jobs", "2", "--save", "g.jsonl"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes) as run:
        try:
            wait_for(tmp_path / "stuck")
            family = [one.pid for one in psutil.Process(run.pid).children(recursive=True)]
            (os.killpg if ending == signal.SIGINT else os.kill)(run.pid, ending)
            output, complaints = run.communicate(timeout=60)
        finally:
            run.kill()
    assert (len(family) >= 2, survivors(family)) == (True, [])
    if ending != signal.SIGKILL:
        assert (run.returncode, complaints) == (130, "")
        assert "Stopped early" in output
        assert "--resume" in output
    else:
        (tmp_path / "go").touch()
        resumed = document(*arguments, "--save", "g.jsonl", "--resume")
        assert resumed == document(*arguments, "--seed", resumed["seed"])
        assert len((tmp_path / "g.jsonl").read_text().splitlines()) == resumed["games"]


@pytest.mark.parametrize(("step", "is_written"), [("advance", True), ("__init__", False)])
def test_ctrl_c_writes_the_reports_if_any_game_counts(tmp_path, monkeypatch, step, is_written):
    def interrupt(_progress, pair, *_):
        if step == "__init__" or pair == ("hard", "easy"):
            raise KeyboardInterrupt

    tttcli("tournament", "hard", "--html=r.html")
    monkeypatch.setattr(f"tttcore._tournament.schedule.Progress.{step}", interrupt)
    result = tttcli("tournament", "hard", "easy", "--games=1", "--html=r.html", "--csv=s.csv")
    assert result.exit_code == 130
    assert ("stopped early" in (tmp_path / "r.html").read_text("utf-8")) == is_written
    assert (tmp_path / "s.csv").exists() == is_written


def test_the_reports_are_written_though_nobody_reads_the_standings(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    run = subprocess.run([*COMMAND, "tournament", "hard", "--csv=s.csv"], stdout=writing)
    os.close(writing)
    assert (run.returncode, (tmp_path / "s.csv").exists()) == (141, True)


def test_stopping_spares_processes_that_are_not_the_tournaments(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("tttcore._tournament.schedule.Progress.advance", interrupt)
    other = multiprocessing.get_context("spawn").Process(target=time.sleep, args=(600,))
    other.start()
    try:
        assert tttcli("tournament", "hard", "--games", 9, "--jobs", 2).exit_code == 130
        other.join(0.1)
        assert other.is_alive()
    finally:
        other.kill()
        other.join()

"""The console as a process: its streams, signals, completion, and the files that it writes."""

import errno
import json
import os
import resource
import signal
import subprocess
import sys

import pexpect
import pytest
from click.testing import CliRunner
from helpers import tttcli, write_plugin

from tttcli._main import main
from tttcore._base import files

TTTCLI = [sys.executable, "-m", "tttcli", "--no-plugins"]
WRITERS = [("export", "hard", "-o", "out.json"), ("analyze", "--svg", "out.svg")]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())


def run(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.run([*TTTCLI, *map(str, arguments)], text=True, **pipes | options)


@pytest.mark.parametrize("command", WRITERS, ids=lambda command: command[0])
@pytest.mark.parametrize("obstacle", ["read-only", "pipe", "loop"])
def test_a_file_that_must_not_be_replaced_is_named_and_left(tmp_path, command, obstacle):
    path = tmp_path / command[-1]
    if obstacle == "read-only":
        path.touch(0o444)
    elif obstacle == "pipe":
        os.mkfifo(path)
    else:
        path.symlink_to(path.name)
    before = path.lstat()
    result = tttcli(*command)
    assert (result.exit_code, result.stderr.startswith(f"Error: {path.name}: ")) == (2, True)
    assert (path.lstat()[:7], list(tmp_path.iterdir())) == (before[:7], [path])


@pytest.mark.parametrize("command", WRITERS, ids=lambda command: command[0])
def test_a_full_disk_leaves_the_old_file(tmp_path, command):
    path = tmp_path / command[-1]
    assert run(*command).returncode == 0  # only a file of the same kind is ever replaced
    old = path.read_bytes()
    result = run(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)))
    assert (result.returncode, f"{path.name}: File too large" in result.stderr) == (2, True)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (old, [path])


def test_a_failed_append_is_taken_back(tmp_path):
    (tmp_path / "log").write_text("old")
    script = (
        "import resource; from tttcore._base import files\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9)); files.append('log', b'x' * 20)"
    )
    assert (
        f"[Errno {errno.EFBIG}]"
        in subprocess.run([sys.executable, "-Bc", script], capture_output=True, text=True).stderr
    )
    assert (tmp_path / "log").read_text() == "old"


def test_a_write_goes_through_a_link_and_keeps_the_permissions(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    files.write("link", b"new")
    assert ((tmp_path / "real").read_text(), (tmp_path / "real").stat().st_mode & 0o777) == (
        "new",
        0o600,
    )


@pytest.mark.parametrize("body", ["bot = Strategy.exact(list, name='bot')", "def ("])
def test_no_output_replaces_a_plugins_source(tmp_path, body):
    source = write_plugin(tmp_path, body).read_text()
    assert tttcli("--plugin", "bot.py", "analyze", "--svg", "./bot.py").exit_code == 2
    assert (tmp_path / "bot.py").read_text() == source


def test_a_picture_can_go_to_standard_output():
    assert "</svg>" in run("analyze", "--svg", "/dev/stdout").stdout


def test_what_a_plugins_children_print_stays_out_of_the_json(tmp_path):
    body = (
        "import atexit, os\nos.system('echo child')\natexit.register(print, 'late')\n"
        "bot = Strategy.exact(list, name='bot')"
    )
    result = run("--plugin", write_plugin(tmp_path, body), "plugins", "--json")
    assert json.loads(result.stdout)["problems"] == []
    assert result.stderr.split() == ["child", "late"]


@pytest.mark.parametrize("arguments", [["verify", "rulebook"], ["--help"], ["play", "--help"]])
@pytest.mark.slow
def test_a_closed_or_full_output_is_not_mistaken_for_a_verdict(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed, open("/dev/full", "wb") as full:  # noqa: PTH123
        piped, filled = run(*arguments, stdout=closed), run(*arguments, stdout=full)
    assert (piped.returncode, piped.stderr) == (141, "")
    assert (filled.returncode, filled.stderr.count("\n")) == (2, 1)
    assert "No space left" in filled.stderr


@pytest.mark.parametrize(("terminal", "has_escapes"), [("dumb", False), ("xterm", True)])
@pytest.mark.slow
def test_a_dumb_terminal_gets_plain_text(tmp_path, terminal, has_escapes):
    slow = "lambda b: time.sleep(0.2) or Odds(x=0, o=0, draw=1)"
    path = write_plugin(tmp_path, f"import time\nbot = Estimator.exact({slow}, name='bot')")
    arguments = ["--plugin", str(path), "analyze", "XOX/O../...", "--estimator", "bot"]
    screen = pexpect.spawn(TTTCLI[0], [*TTTCLI[1:], *arguments], env={"TERM": terminal}).read()
    assert (b"Perfect play" in screen, b"\x1b" in screen) == (True, has_escapes)


def test_sigterm_ends_a_game_like_ctrl_c():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*TTTCLI, "play", "--x", "human", "--moves", "5"], **pipes) as process:
        while b"'s turn" not in (line := process.stdout.readline()):
            assert line
        process.send_signal(signal.SIGTERM)
        rest = process.stdout.read()
    assert (process.returncode, b"Summary" in rest, b"--moves 5" in rest) == (130, True, True)


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("verify h", ["plain,hard", "plain,hard.yaml"]),
        ("tournament easy tr", ["plain,trapper"]),
        ("play --o hu", ["plain,human"]),
        ("play --estimator m", ["plain,monte-carlo"]),
        ("--plugin bot.py export bo", ["plain,bot", "plain,bot.py"]),
        ("--plugin b", ["file,b"]),
        ("verify subs/", ["file,subs/"]),
        ("verify cs", ["plain,cs50:"]),
        ("verify cs50:b", ["plain,cs50:bot.py"]),
        ("grade --as k", ["plain,kaggle"]),
    ],
)
def test_tab_offers_names_and_files(tmp_path, line, offered):
    (tmp_path / "hard.yaml").touch()
    write_plugin(tmp_path, "print('noise')\nbot = Strategy.exact(list, name='bot')")
    words = f"tttcli --no-plugins {line}"
    environment = {
        "_TTTCLI_COMPLETE": "bash_complete",
        "COMP_WORDS": words,
        "COMP_CWORD": str(len(words.split()) - 1),
    }
    assert CliRunner().invoke(main, env=environment, prog_name="tttcli").stdout.split() == offered


@pytest.mark.parametrize("arguments", [["nosuch"], ["--bad"], ["bot.py"], ["rulebook"]])
@pytest.mark.slow
def test_nor_is_a_closed_or_full_standard_error(tmp_path, arguments):
    write_plugin(
        tmp_path, "print('noise', flush=True)\nbot = Registry.builtin().resolve('rulebook')"
    )
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed, open("/dev/full", "wb") as full:  # noqa: PTH123
        results = [run("verify", *arguments, stdout=one, stderr=one) for one in (closed, full)]
    assert [result.returncode for result in results] == [141, 2]

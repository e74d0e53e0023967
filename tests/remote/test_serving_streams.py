"""Nothing but protocol passes between a manager and a real serving process."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from engine_helpers import FIRST, SERVE, windows_only
from helpers import write_plugin

import tttcore

NOISY = """
import atexit, os, subprocess, sys, warnings
def noise():
    print("print"); print("real", file=sys.__stdout__); print("error", file=sys.stderr)
    os.write(1, b"descriptor\\n"); warnings.warn("warning")
    child = "import sys; print('child'); print('child', file=sys.stderr); print(sys.stdin.read())"
    subprocess.run([sys.executable, "-ISc", child])
    assert sys.stdin.read() == ""
noise(); atexit.register(noise)
bot = Strategy.exact(lambda board: noise() or board.legal_moves[:1], name="bot")
"""
GAME = "START 5\nBEGIN\nTURN 1,0\nEND\n"


def run(command, stderr):
    return subprocess.run(
        command, input=GAME, stdout=subprocess.PIPE, stderr=stderr, text=True, timeout=60
    )


@pytest.mark.parametrize("stderr", [subprocess.STDOUT, subprocess.PIPE], ids=["merged", "apart"])
def test_a_noisy_plugin(tmp_path, stderr):
    bot, broken = write_plugin(tmp_path, NOISY), write_plugin(tmp_path, "1 / 0", "broken.py")
    result = run([*SERVE[:-1], "--plugin", broken, "serve", bot, "--protocol", "gomocup"], stderr)
    assert (result.returncode, result.stdout) == (0, "OK\n0,0\n2,0\n")
    if stderr == subprocess.PIPE:
        for word in ("print", "real", "error", "descriptor", "warning", "child", "ZeroDivision"):
            assert word in result.stderr


@windows_only
def test_one_handle_for_both_streams_as_piskvork_gives_it(tmp_path):
    # `subprocess` gives each stream a copy of the handle, so it only starts the manager.
    manager = (
        "import _winapi as win, subprocess, sys; out = win.GetStdHandle(win.STD_OUTPUT_HANDLE)\n"
        "info = subprocess.STARTUPINFO(dwFlags=win.STARTF_USESTDHANDLES, hStdOutput=out,\n"
        "    hStdError=out, hStdInput=win.GetStdHandle(win.STD_INPUT_HANDLE))\n"
        "line = subprocess.list2cmdline(sys.argv[1:])\n"
        "brain = win.CreateProcess(None, line, None, None, True, 0, None, None, info)[0]\n"
        "win.WaitForSingleObject(brain, win.INFINITE)"
    )
    brain = [*SERVE, write_plugin(tmp_path, NOISY), "--protocol", "gomocup"]
    assert run([sys.executable, "-c", manager, *brain], subprocess.PIPE).stdout == "OK\n0,0\n2,0\n"


def test_a_player_that_does_not_load_is_reported_even_to_a_merged_pipe():
    result = run([*SERVE, "nobody", "--protocol", "gomocup"], subprocess.STDOUT)
    assert (result.returncode, result.stdout[:6], "nobody" in result.stdout) == (2, "Error:", True)


def test_from_python():
    script = (
        "import tttcore; hard = tttcore.Registry.builtin().strategies['hard']; "
        "tttcore.serve(hard, protocol='gomocup')"
    )
    assert run([sys.executable, "-c", script], subprocess.STDOUT).stdout.startswith("OK\n2,2\n")


def test_a_manager_that_goes_away_ends_it_quietly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*SERVE, "hard", "--protocol", "st3p"], **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"identify\n")
        process.stdin.flush()
        assert (process.stderr.read(), process.wait(60)) == (b"", 0)


def test_a_wrong_call_leaves_the_streams_alone():
    script = (
        "import tttcore\ntry: tttcore.serve(lambda: None, protocol='st3p', seconds=-1)\n"
        "except ValueError: print(input())"
    )
    assert run([sys.executable, "-c", script], subprocess.PIPE).stdout == "START 5\n"


def test_wrong_calls():
    with pytest.raises(ValueError, match="'gomocup' or 'st3p'"):
        tttcore.serve(FIRST, protocol="uci")
    with pytest.raises(TypeError, match="a Strategy"):
        tttcore.serve("hard", protocol="st3p")
    with ThreadPoolExecutor(1) as pool, pytest.raises(RuntimeError, match="main thread"):
        pool.submit(tttcore.serve, FIRST, protocol="st3p").result()

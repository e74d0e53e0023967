"""Entering and leaving `tttcli play --tui`, in a real terminal."""

import os
import re
import signal
import sys

import pexpect
import pytest
from helpers import ROOT, tttcli, write_plugin

NOISY_AND_SLOW = """import os, pathlib, time
def move(board):
    print("noise")
    os.write(1, b"noise")
    os.write(2, b"noise")
    pathlib.Path("asked").touch()
    time.sleep(600)
bot = Strategy.exact(move, name="slow")"""


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
@pytest.mark.parametrize(("leave", "status"), [("\x11", 0), ("\x03", 130), (signal.SIGTERM, 130)])
@pytest.mark.slow
def test_leaving_restores_the_terminal_while_a_plugin_sleeps(tmp_path, leave, status):
    write_plugin(tmp_path, NOISY_AND_SLOW)
    words = ["-m", "tttcli", "--no-plugins", "play", "--tui", "--o", "bot.py", "--moves", "5"]
    env = os.environ | {"TERM": "xterm", "COLUMNS": "80", "LINES": "24"}
    game = pexpect.spawn(sys.executable, words, cwd=tmp_path, env=env, encoding="utf-8", timeout=60)
    try:
        game.expect("thinking")
        shown = game.before
        while not (tmp_path / "asked").exists():
            game.expect(pexpect.TIMEOUT, timeout=0.05)
        assert not game.getecho()
        game.send(leave) if isinstance(leave, str) else game.kill(leave)
        game.expect(pexpect.EOF)
        assert game.getecho()
    finally:
        game.close(force=True)
    on_the_screen, afterwards = game.before.split("\x1b[?1049l")
    assert "noise" not in shown + on_the_screen
    assert "\x1b[?1000l" in game.before  # the mouse is given back
    assert "play --tui --x human --o bot.py --moves 5" in afterwards
    assert "Game 1: abandoned" in afterwards
    assert game.exitstatus == status


def test_a_pipe_is_told_what_to_do():
    result = tttcli("play", "--tui")
    assert result.exit_code == 2
    assert "leave out --tui" in result.stderr


def test_a_missing_extra_is_named(monkeypatch):
    for name in [name for name in sys.modules if name.startswith("tttcli._play.screen.")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "textual.app", None)
    result = tttcli("play", "--tui")
    assert result.exit_code == 2
    assert 'pip install ".[tui]"' in result.stderr


def test_the_readmes_picture_fetches_nothing():
    svg = (ROOT / "docs/screen.svg").read_text("utf-8")
    assert re.findall(r"https?://[^\"]*", svg) == ["http://www.w3.org/2000/svg"]

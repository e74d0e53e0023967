"""What the tests of hosted and served engines share."""

import functools
import shlex
import sys
from pathlib import Path

import psutil
import pytest

from tttcore import Board, Registry, Shape, Strategy

ENGINES = Path(__file__).parent / "engines"
SERVE = [sys.executable, "-m", "tttcli", "--no-plugins", "serve"]
FIRST = Strategy.exact(lambda board: board.legal_moves[:1], name="first")
LAST = Strategy.exact(lambda board: board.legal_moves[-1:], name="last")
resolve = functools.partial(Registry.builtin().resolve, trusted=True)
WINDOWS = sys.platform == "win32"
posix_only = pytest.mark.skipif(WINDOWS, reason="Windows has no such thing")
windows_only = pytest.mark.skipif(not WINDOWS, reason="only Windows has such a thing")


def position(shape, *moves):
    return Board.from_moves(moves, shape=Shape.parse(shape))


def moody_player(folder, protocol, *habits):
    """The test engine as a PLAYER. It keeps what it is told in `folder`."""
    words = [sys.executable, "-IS", ENGINES / "moody.py", folder, protocol, *habits]
    return f"{protocol}:{shlex.join(map(str, words))}"


def moody(folder, protocol, *habits):
    return resolve(moody_player(folder, protocol, *habits))


def heard(folder, but=("INFO", "ABOUT")):
    """The lines that each of the test engine's processes got, by process id."""
    logs = {int(log.name): log.read_text() for log in folder.iterdir() if log.name.isdigit()}
    return {
        pid: [line for line in text.splitlines() if not line.startswith(but)]
        for pid, text in logs.items()
    }


def is_alive(pid):
    return psutil.pid_exists(pid)

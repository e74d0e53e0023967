"""Engines that misbehave."""

import shlex
import signal
import sys

import pytest
from engine_helpers import (
    SERVE,
    heard,
    is_alive,
    moody,
    position,
    posix_only,
    resolve,
    windows_only,
)
from helpers import write_plugin
from hypothesis import given, settings
from hypothesis import strategies as st

from tttcore import Context, PluginError
from tttcore._remote import engine
from tttcore._remote import engine as conversation
from tttcore._remote import gomocup as host

pytestmark = pytest.mark.slow

QUICK = Context(seconds=0.01)
BOARD = position("5x5", 25)


def says(text):
    return f"say={text.hex()}"


@pytest.mark.parametrize(
    ("protocol", "habit", "complaint"),
    [
        ("gomocup", "exits", "ended with status 1; .*out of cheese"),
        ("st3p", "exits", "ended with status 1; .*out of cheese"),
        ("gomocup", says(b"4,4\n"), "at e5 is illegal: cell 25 is already taken.*< 4,4"),
        ("gomocup", says(b"5,0\n"), "'5,0' is not a point from 0,0 to 4,4"),
        ("gomocup", says(b"0,-1\n"), "'0,-1' is not a point"),
        ("gomocup", says(b"ERROR no memory\n"), "it answered 'ERROR no memory'"),
        ("st3p", says(b"best e5\n"), "at e5 is illegal: cell 25 is already taken.*< best e5"),
        ("st3p", says(b"best f1\n"), "'f1' is not a cell"),
        ("st3p", says(b"best 3\n"), "'3' is not a point"),
        ("st3p", says(b"best\n"), "'' is not a point"),
        ("gomocup", says(b"\xff\x1b[2J\n"), r"not UTF-8.*< \ufffd\\x1b\[2J"),
        ("st3p", says(b"best \xff\n"), "not UTF-8"),
        ("gomocup", "floods=" + b"x".hex(), "a line of more than"),
        ("gomocup", "floods=" + b"MESSAGE hi\n".hex(), "5,000 lines, but not a move"),
        ("st3p", "floods=" + b"info\n".hex(), "5,000 lines, but not a move"),
    ],
)
def test_a_fault_is_named_with_the_last_lines(tmp_path, monkeypatch, protocol, habit, complaint):
    monkeypatch.setattr(conversation, "MOST_LINES", 5000)
    with pytest.raises(PluginError, match=complaint) as caught:
        moody(tmp_path, protocol, habit).choose(BOARD, Context(seconds=60))
    assert caught.value.culprit == "moody"
    assert "last lines: " in str(caught.value)
    assert len(str(caught.value)) < 1000
    assert not any(map(is_alive, heard(tmp_path)))


@pytest.mark.parametrize("protocol", ["gomocup", "st3p"])
@pytest.mark.parametrize(
    ("habit", "complaint"),
    [
        ("", "no answer within 0.21 s .*does not flush.*> (TURN 4,4|move 6_)"),
        ("floods=0a", "no answer within"),
        (says(b"1;1\n"), "no answer within .*'1;1' is not a move"),
        (says(b"thinking\n0,0"), "no answer within .*'0,0' has no newline after it"),
    ],
)
def test_no_move_comes(tmp_path, monkeypatch, protocol, habit, complaint):
    monkeypatch.setattr(engine, "UNTIMED_GRACE_SECONDS", 0.2)
    with pytest.raises(PluginError, match=complaint):
        moody(tmp_path, protocol, habit, "hangs").choose(position("6x5", 29), QUICK)


def test_a_brain_that_never_listens(tmp_path, monkeypatch):
    monkeypatch.setattr(host, "START_SECONDS", 0.5)
    with pytest.raises(PluginError, match=r"no answer within .*> START 5"):
        moody(tmp_path, "gomocup", "ignores=START").choose(BOARD)


def test_a_brain_that_stops_listening(tmp_path, monkeypatch):
    monkeypatch.setattr(host, "_ABOUT_SECONDS", 60)
    brain = moody(tmp_path, "gomocup", "deaf=600")
    brain.choose(BOARD)
    monkeypatch.setattr(host, "START_SECONDS", 0.5)
    with pytest.raises(PluginError, match="took no commands"):
        brain.choose(BOARD.play(1).play(2))


@pytest.mark.parametrize("protocol", ["gomocup", "st3p"])
def test_a_program_that_does_not_start(protocol):
    with pytest.raises(PluginError, match=r"'nothing' .*cannot be started: './nothing': "):
        resolve(f"{protocol}:./nothing").choose(BOARD)
    with pytest.raises(PluginError, match="status 1"):
        resolve(f"{protocol}:{shlex.quote(sys.executable)} -c exit(1)").supports(BOARD.shape)


@windows_only
@pytest.mark.parametrize(
    ("command", "ending"),
    [
        ("bot.py", "put its interpreter before it"),
        ("bot.exe", "a build for this system"),
        (r".\a b.exe --fast", r"put quotes around '.\a b.exe'"),
        ("DEPTH=3 bot.exe", "set the variable first"),
    ],
)
def test_a_wrong_command_gets_its_remedy_for_windows(tmp_path, monkeypatch, command, ending):
    for name in ("bot.py", "bot.exe", "a b.exe"):
        (tmp_path / name).write_text("print()")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(PluginError, match="cannot be started") as caught:
        resolve(f"st3p:{command}").choose(BOARD)
    assert str(caught.value).endswith(ending)


def test_the_error_of_a_served_bot_comes_first_whole_and_once(tmp_path):
    bot = write_plugin(tmp_path, "bot = Strategy.exact(lambda board: 1 / 0, name='bot')")
    player = resolve(f"gomocup:{shlex.join([*SERVE, str(bot), '--protocol', 'gomocup'])}")
    ending = r"it answered 'ERROR .*division by zero .*line 2\)'; last lines: > TURN 4,4$"
    with pytest.raises(PluginError, match=ending):
        player.choose(BOARD, Context(seconds=60))


@posix_only
@pytest.mark.parametrize(
    ("command", "text", "mode", "ending"),
    [
        ("bot", "#!/bin/sh\n", 0o755, "write ./bot"),
        ("./bot", "#!/bin/sh\n", 0o644, "put its interpreter before it"),
        ("./bot", "#!/bin/sh\r\n", 0o755, "must not end in CRLF"),
        ("./bot", "echo OK\n", 0o755, "a build for this system"),
        ("./a b  --fast", "", 0o755, "put quotes around './a b'"),
        ("DEPTH=3 ./bot", "", 0o755, "put env before a variable"),
        ("./other " + "x" * 300, "", 0o755, "No such file or directory"),
    ],
)
def test_a_wrong_command_gets_its_remedy(tmp_path, monkeypatch, command, text, mode, ending):
    for name in ("bot", "a b"):
        (tmp_path / name).write_bytes(text.encode())
        (tmp_path / name).chmod(mode)
    monkeypatch.chdir(tmp_path)
    player = resolve(f"st3p:{command}")
    monkeypatch.undo()
    with pytest.raises(PluginError, match="cannot be started") as caught:
        player.choose(BOARD)
    assert str(caught.value).endswith(ending)


def test_a_crash_is_quoted_in_whole_lines_and_only_once(tmp_path):
    script = tmp_path / "bot.py"
    script.write_text(
        "import sys\nprint('noise\\n' * 50, file=sys.stderr)\nhöhe = 1 / 0\n", "utf-8"
    )
    player = resolve(f"st3p:{shlex.join([sys.executable, '-ISXutf8', str(script)])}")
    ending = r"line 3, in <module> \| höhe = 1 / 0 \| ZeroDivisionError: division by zero$"
    with pytest.raises(PluginError, match=ending):
        player.choose(BOARD)
    script.write_text("")
    with pytest.raises(PluginError, match="status 0") as caught:
        player.choose(BOARD)
    assert "printed" not in str(caught.value)


@pytest.mark.parametrize("protocol", ["gomocup", "st3p"])
def test_it_is_started_again_after_a_fault(tmp_path, protocol):
    player, later = moody(tmp_path, protocol, "exits", "after=1"), BOARD.play(1).play(2)
    assert player.choose(BOARD) == 1
    with pytest.raises(PluginError):
        player.choose(later)
    assert player.choose(later) == 3


def test_an_interrupted_question_is_not_answered_later(tmp_path, monkeypatch):
    player = moody(tmp_path, "st3p")
    assert player.supports(BOARD.shape)
    with monkeypatch.context() as patch:
        patch.setattr(conversation.BaseHost, "_read", lambda _: signal.default_int_handler(2, None))
        with pytest.raises(KeyboardInterrupt):
            player.choose(BOARD)
    assert player.choose(position("5x5", 1)) == 2


PIECES = b"OK ERROR SUGGEST MESSAGE best identify , - 0 1 4 99 a e \n \r \0 \xff".split(b" ")


@pytest.mark.parametrize("protocol", ["gomocup", "st3p"])
def test_junk_from_an_engine_is_a_legal_move_or_a_plugin_error(tmp_path, protocol):
    outcomes = set()

    @settings(max_examples=12)
    @given(st.lists(st.sampled_from([*PIECES, b" "]), max_size=40))
    def feed(pieces):
        try:
            cell = moody(tmp_path, protocol, says(b"".join(pieces) + b"\n")).choose(BOARD)
            outcomes.add(cell in BOARD.legal_moves)
        except PluginError as error:
            outcomes.add("refused" if str(error).isprintable() else str(error))

    feed()
    assert outcomes == {True, "refused"}

"""Engines that behave, hosted through real pipes."""

import gc
import multiprocessing
import pickle
import shlex
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from engine_helpers import (
    ENGINES,
    FIRST,
    LAST,
    SERVE,
    WINDOWS,
    heard,
    is_alive,
    moody,
    moody_player,
    position,
    posix_only,
    resolve,
    windows_only,
)
from helpers import STRATEGIES, tttcli, write_plugin

from tttcore import (
    BadPlayerError,
    Board,
    Context,
    InvalidBoardError,
    Registry,
    Shape,
    Strategy,
    TTTError,
    play_game,
    tournament,
)
from tttcore._remote import gomocup as host
from tttcore._remote.engine import words_of

pytestmark = pytest.mark.slow

both_protocols = pytest.mark.parametrize("protocol", ["gomocup", "st3p"])


def assert_plays_like(engine, twin, shape, seconds=None):
    """Whole games as either side and as both, from the empty board and from openings."""
    medium = STRATEGIES["medium"]
    for seed, opening in enumerate([(), (7,), (8, 3, 9)]):
        start = position(shape, *opening)
        for sides in (lambda p: (p, medium), lambda p: (medium, p), lambda p: (p, p)):
            played = play_game(*sides(engine), start=start, seed=seed, seconds=seconds)
            assert played == play_game(*sides(twin), start=start, seed=seed)


@pytest.fixture(scope="module")
def c_brain(tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("no C compiler")
    program = tmp_path_factory.mktemp("c") / "pbrain-strict"
    subprocess.run(["cc", "-o", program, ENGINES / "strict_brain.c"], check=True)
    return resolve(f"gomocup:{shlex.quote(str(program))}")


@pytest.mark.parametrize("shape", ["6x6", "8x5", "5x7", "15x15"])
def test_games_against_a_brain_in_c(c_brain, shape):
    assert_plays_like(c_brain, FIRST, shape)


@pytest.mark.parametrize("shape", ["3x3", "5x3", "3x4", "12x12:4"])
def test_games_against_an_st3p_engine(tmp_path, shape):
    assert_plays_like(moody(tmp_path, "st3p", "banner"), FIRST, shape)
    assert len(heard(tmp_path)) == 1


@pytest.mark.parametrize(
    ("protocol", "shapes"), [("gomocup", ["6x6", "7x5"]), ("st3p", ["3x3", "5x3", "4x4:3"])]
)
def test_games_against_ourselves(tmp_path, protocol, shapes):
    bot = write_plugin(tmp_path, "bot = Strategy.exact(lambda b: b.legal_moves[-1:], name='bot')")
    served = resolve(f"{protocol}:{shlex.join([*SERVE, str(bot), '--protocol', protocol])}")
    for shape in shapes:
        assert_plays_like(served, LAST, shape, seconds=60)


@pytest.mark.parametrize(
    "habits",
    [
        ["banner", "end=cr", "suggests"],
        ["end=crlf", "say=" + b"message \xd6\xd0\nDEBUG 1,1\n\n \n12 nodes\n".hex()],
        ["ignores=ABOUT,RESTART", "banner"],
    ],
)
def test_habits_of_real_brains(tmp_path, monkeypatch, habits):
    patience = 0.2 if "ignores=ABOUT,RESTART" in habits else 60
    monkeypatch.setattr(host, "_RESTART_SECONDS", patience)
    monkeypatch.setattr(host, "_ABOUT_SECONDS", patience)
    assert_plays_like(moody(tmp_path, "gomocup", *habits), FIRST, "6x5")
    assert len(heard(tmp_path)) <= 2


@pytest.mark.parametrize("habits", [["deaf=0.03"], ["yawns=0.015", "about=ERROR what?"]])
def test_a_brain_that_is_slow_to_listen_after_its_move(tmp_path, habits):
    engine, start = moody(tmp_path, "gomocup", *habits), position("6x6")
    for _ in range(2):
        assert play_game(engine, LAST, start=start) == play_game(FIRST, LAST, start=start)


def test_a_brain_that_cannot_be_reset_is_started_again(tmp_path, monkeypatch):
    monkeypatch.setattr(host, "_RESTART_SECONDS", 600)  # its refusal must not pass for silence
    engine = moody(tmp_path, "gomocup", "one-game", "about=UNKNOWN")
    assert [engine.choose(position("6x6", *moves)) for moves in ([1, 2], [9, 8])] == [3, 1]
    assert sorted(lines[-1] for lines in heard(tmp_path).values()) == ["DONE", "END"]


def test_a_brain_is_told_only_what_is_new(tmp_path):
    engine = moody(tmp_path, "gomocup")
    for moves in ([], [1, 9], [1, 10], [1, 10, 2, 20], [30], [30, 1, 29, 28, 27]):
        engine.choose(position("7x5", *moves))
    engine.choose(position("5x5", 1, 25, 2, 24))
    assert sorted(" ".join(lines) for lines in heard(tmp_path).values()) == [
        "RECTSTART 7,5 BEGIN TURN 1,1 "
        "RESTART BOARD 0,0,1 2,1,2 DONE TURN 5,2 "  # after an undo
        "RESTART TURN 1,4 "  # a new game
        "RESTART BOARD 5,3,2 0,0,1 0,4,2 6,3,1 1,4,2 DONE",  # in turns, X first
        "START 5 BOARD 0,0,1 3,4,2 1,0,1 4,4,2 DONE",  # each shape has a process
    ]


def test_one_stone_more_is_not_enough_if_the_others_changed_hands(tmp_path):
    engine = moody(tmp_path, "gomocup")
    assert engine.choose(position("6x6", 9)) == 1
    engine.choose(position("6x6", 1, 9, 20))
    assert [lines[2:4] for lines in heard(tmp_path).values()] == [["RESTART", "BOARD"]]


def test_what_an_st3p_engine_is_told(tmp_path):
    engine = moody(tmp_path, "st3p")
    engine.choose(Board.parse("..O/.X./..."))
    engine.choose(position("12x2:4", 1, 24, 2), Context(seconds=1e300))
    assert sorted(heard(tmp_path).values()) == [
        [
            "st3p version 1",
            "move 2_o/_x_/3_ x time ms:1000",
        ],
        [
            "st3p version 2",
            "identify",
            "move 2x10_/11_o o time ms:1000000000 win-length 4",
        ],
    ]


def test_a_brain_gets_the_budget_but_does_not_pay_for_starting(tmp_path, monkeypatch):
    now = [0.0]
    monkeypatch.setattr("tttcore._base.limits.now", lambda: now[0])
    engine = moody(tmp_path, "gomocup")

    def dawdle(board, context):
        now[0] += 2
        return engine.choose(board, context)

    dawdler = Strategy.sampled(dawdle, name="dawdler")
    dawdler.choose(position("6x6"), Context(seconds=5))  # it starts after the 2 s
    dawdler.choose(position("6x6", 1, 9), Context(seconds=5))
    engine.choose(position("6x6", 1, 9, 2, 10))
    engine.choose(position("6x6"))
    [lines] = heard(tmp_path, but=()).values()
    told = [int(line.split()[2]) for line in lines if "timeout_turn" in line]
    assert told == [5000, 3000, 1000, 1000]
    assert {"INFO rule 0", "INFO timeout_match 0", "INFO time_left 2147483647"} <= set(lines)


@pytest.mark.parametrize(
    ("protocol", "habit", "shape", "starts"),
    [
        ("gomocup", "", "3x3", 0),
        ("gomocup", "", "15x15:6", 0),
        ("gomocup", "", "21x21", 1),
        ("gomocup", "ignores=RECTSTART", "7x5", 1),
        ("gomocup", "ignores=RECTSTART banner", "7x5", 1),
        ("st3p", "version=1", "4x4:3", 1),
    ],
)
def test_shapes_are_refused_by_name(tmp_path, monkeypatch, protocol, habit, shape, starts):
    if "ignores" in habit:
        monkeypatch.setattr(host, "START_SECONDS", 0.5)
    engine = moody(tmp_path, protocol, *habit.split())
    with pytest.raises(InvalidBoardError, match=f"'moody' does not support {shape}"):
        tournament([engine, FIRST], start=position(shape))
    assert not engine.supports(Shape.parse(shape))
    assert len(heard(tmp_path)) == 2 * starts  # for `supports`, and for the tournament
    monkeypatch.undo()
    assert engine.choose(position("5x5")) == 1


@both_protocols
def test_threads_have_a_process_each(tmp_path, protocol):
    engine, together = moody(tmp_path, protocol), threading.Barrier(3)

    def wait_and_move(board):
        together.wait(60)
        return board.legal_moves[-1:]

    def play(cell):
        rival = Strategy.exact(wait_and_move, name="rival")
        return play_game(rival, engine, start=position("6x6", cell))

    with ThreadPoolExecutor(3) as pool:
        games = list(pool.map(play, [13, 14, 15]))
    assert games == [play_game(LAST, FIRST, start=game.start) for game in games]
    assert len(heard(tmp_path)) == 3
    assert not any("RESTART" in lines for lines in heard(tmp_path).values())


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_worker_keeps_its_own_engine_between_tasks(tmp_path):
    engine = pickle.loads(pickle.dumps(moody(tmp_path, "gomocup")))
    assert engine.choose(position("6x6")) == 1
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        assert list(pool.map(engine.choose, [position("6x6", 1), position("6x6", 2)])) == [2, 1]
    assert engine.choose(position("6x6", 1, 2)) == 3
    assert sorted(heard(tmp_path, but=("INFO", "ABOUT", "END")).values()) == [
        ["START 6", "BEGIN", "TURN 1,0"],
        ["START 6", "TURN 0,0", "RESTART", "TURN 1,0"],
    ]


@both_protocols
def test_an_engine_ends_with_its_strategy(tmp_path, protocol):
    moody(tmp_path, protocol).choose(position("5x5"))
    gc.collect()
    [(pid, lines)] = heard(tmp_path).items()
    assert lines[-1] in ("END", "quit")
    assert not is_alive(pid)


@pytest.mark.parametrize("ending", ["", "os.kill(os.getpid(), 9)"])
def test_an_engine_ends_with_us(tmp_path, ending):
    script = (
        "import os, sys; from tttcore import *; "
        "engine = Registry.builtin().resolve(sys.argv[1], trusted=True); "
        f"engine.choose(Board()); {ending}"
    )
    player = moody_player(tmp_path, "st3p", "lingers")
    assert not subprocess.run([sys.executable, "-c", script, player], capture_output=True).stderr
    [(pid, lines)] = heard(tmp_path).items()
    assert (lines[-1] == "quit") == (not ending)
    deadline = time.monotonic() + 30
    while is_alive(pid):
        assert time.monotonic() < deadline
        time.sleep(0.02)


@posix_only
def test_the_end_of_a_fork_leaves_our_engine_alone(tmp_path):
    script = (
        "import os, sys; from tttcore import *; "
        "engine = Registry.builtin().resolve(sys.argv[1], trusted=True); "
        "engine.choose(Board()); os.fork() or sys.exit(); os.wait(); engine.choose(Board())"
    )
    subprocess.run([sys.executable, "-c", script, moody_player(tmp_path, "st3p")], check=True)
    assert [len(lines) for lines in heard(tmp_path).values()] == [4]


def test_a_plugin_offers_an_engine_without_starting_it(tmp_path):
    player = "mine=" + moody_player(tmp_path, "gomocup")
    plugin = write_plugin(tmp_path, f"bot = Registry.builtin().resolve({player!r}, trusted=True)")
    assert "mine" in tttcli("--plugin", plugin, "plugins").stdout
    engine = Registry.builtin().with_plugin(str(plugin)).strategies["mine"]
    assert not heard(tmp_path)
    assert engine.choose(position("5x5", 1)) == 2


def test_a_command_is_run_where_it_was_given_and_by_no_shell(tmp_path, monkeypatch):
    (folder := tmp_path / "a b;$HOME%OS%&").mkdir()
    monkeypatch.chdir(tmp_path)
    engine = moody(folder.name, "st3p")
    monkeypatch.chdir(folder)
    assert engine.choose(Board()) == 1
    assert len(heard(folder)) == 1


def test_a_tilde_is_the_home_folder_in_any_word(tmp_path, monkeypatch):
    monkeypatch.setenv("USERPROFILE" if WINDOWS else "HOME", str(tmp_path))
    assert moody("~", "st3p").choose(Board()) == 1
    assert len(heard(tmp_path)) == 1


@pytest.mark.parametrize(
    ("player", "name"),
    [
        ("gomocup:./pbrain-Rapfi --level=3", "rapfi"),
        ("gomocup:wine ~/pbrain-yixin.exe", "yixin"),
        ("gomocup:bin/wine", "wine"),
        ("st3p:env A=1 python3.12 -u 'my bot.py'", "my-bot"),
        ("st3p:java -jar step.jar", "step"),
        ("st3p:python.exe bot.py", "bot"),
        ("st3p:cmd /c bot.bat", "bot"),
        ("st3p:./human", "st3p"),
        ("ann=st3p:./bot x=1", "ann"),
    ],
)
def test_names(player, name):
    assert resolve(player).name == name


@windows_only
@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r"C:\x\pbrain-a.exe", [r"C:\x\pbrain-a.exe"]),
        (r'"C:\my bots\pbrain-a.exe" "C:\x\" #1', [r"C:\my bots\pbrain-a.exe", "C:\\x\\", "#1"]),
        (r"C:\x\python.exe 'C:\my bots\a.py'", [r"C:\x\python.exe", r"C:\my bots\a.py"]),
    ],
)
def test_a_windows_path_keeps_its_backslashes(command, words):
    assert list(words_of(command, "gomocup")) == words
    assert resolve(f"gomocup:{command}").name == "a"


@pytest.mark.parametrize(
    ("player", "complaint"),
    [
        (r"C:\x\nobot.py", r"there is no file 'C:\x\nobot.py'"),
        (r"a=C:\x=y\nobot.py:book=C:\a.json", r"there is no file 'C:\x=y\nobot.py'"),
        ("12:30/nobot.py:depth=3", "there is no file '12:30/nobot.py'"),
        ("nobot.py:depth", "there is no file 'nobot.py'"),
        (r"C:\x\pbrain-a.exe", r"'C:\x\pbrain-a.exe' is no plugin file"),
        ("mcts:book=a.json", "book"),
    ],
)
def test_a_mistyped_path_is_not_taken_for_options(player, complaint):
    with pytest.raises(BadPlayerError) as caught:
        resolve(player)
    assert complaint in str(caught.value)


def test_unknown_words_from_an_st3p_engine_are_passed_over(tmp_path):
    talk = b"the best is yet to come\nfoo best bar b2 baz\n"
    assert moody(tmp_path, "st3p", "wordy", f"say={talk.hex()}").choose(Board()) == 5


@pytest.mark.parametrize("player", ["gomocup:", "st3p: ''", "st3p:'bot", "st3p:a\0b"])
def test_unreadable_commands(player):
    with pytest.raises(TTTError, match="command"):
        resolve(player)

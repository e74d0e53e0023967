"""Refereed tournaments: no bot can stop one, and a fault costs its owner one game."""

import gc
import itertools
import math
import os
import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from bots import DEF_LINE, VICE_LINE, VICES, write_bot
from helpers import STRATEGIES

from tttcore import (
    Board,
    Context,
    InvalidBoardError,
    Outcome,
    PluginError,
    Registry,
    Shape,
    Strategy,
    TTTError,
    play_game,
    records,
    tournament,
)
from tttcore._base import limits
from tttcore._players.faults import Fault
from tttcore._remote.child import Child
from tttcore._remote.connection import ChildConnection
from tttcore._remote.python_player import PythonConnection, load_isolated
from tttcore._remote.strategy import RemoteSource, remote_strategy

pytestmark = pytest.mark.slow

HARD, MEDIUM = STRATEGIES["hard"], STRATEGIES["medium"]
AMPLE, HOUR = 20, 3600
REASONS = {
    "loop": ("time", "no answer within", VICE_LINE),
    "deaf": ("time", "no answer within", VICE_LINE),
    "masked": ("time", "no answer within", VICE_LINE),
    "rapt": ("time", "no answer within", DEF_LINE),
    "chatter": ("time", "no answer within", VICE_LINE),
    "crash": ("error", "ZeroDivisionError", VICE_LINE),
    "quitter": ("error", "ended with status 3", DEF_LINE),
    "segfault": ("error", "signal 11", VICE_LINE),
    "cheat": ("error", "not a legal move", DEF_LINE),
    "reader": ("error", "EOFError", VICE_LINE),
    "hog": ("error", "cap of 2 GiB", VICE_LINE),
}


class Resident(ChildConnection):
    """An opponent that is never late, and saves the start of a process."""

    def __init__(self, *arguments):
        super().__init__(Child(["never-started"]), *arguments)

    def _prepare(self):
        pass

    def _move(self, board, context, cutoff):
        return MEDIUM.choose(board, context)


RIVAL = remote_strategy(RemoteSource(connect=Resident), "rival")


def entrant(path):
    return Registry.builtin().resolve(str(path), isolated=True, trusted=True)


def player_processes():
    return {one.pid for one in psutil.Process().children() if "python_child" in str(one.cmdline())}


@pytest.fixture(autouse=True)
def no_process_is_left():
    before = player_processes()
    yield
    gc.collect()
    assert player_processes() <= before


@pytest.mark.parametrize("name", VICES)
def test_a_vice_costs_one_game_and_is_named(tmp_path, name):
    if name == "hog" and sys.platform != "linux":
        pytest.skip("only Linux caps memory")
    if name in ("masked", "segfault") and os.name != "posix":
        pytest.skip("Windows has no such signals")
    ending, words, line = REASONS[name]
    path = write_bot(tmp_path / "é", name, VICES[name])
    seconds = 0.2 if ending == "time" else AMPLE
    result = tournament([RIVAL, entrant(path)], seconds=seconds, games=1)
    lost, played = result.records
    assert (lost.o, lost.outcome, lost.ending) == (name, Outcome.X_WINS, ending)
    assert words in lost.reason
    assert lost.reason.endswith(f"({path}, line {line})")
    assert (len(lost.game.moves), played.game.board.is_over, result.failures) == (1, True, {})
    [forfeit] = result.forfeits
    assert (forfeit.name, forfeit.ending, forfeit.games) == (name, ending, 1)
    assert {one.name: one.forfeits for one in result.ranking} == {"rival": 0, name: 1}
    assert list(result.output) == ["chatter"] * (name == "chatter")
    assert all("blah" in text and len(text) < 5000 for text in result.output.values())


def test_the_games_are_those_of_an_unrefereed_run_on_any_number_of_threads(tmp_path):
    path = write_bot(tmp_path, "ann")
    options = {"games": 3, "seed": 5, "start": Board(Shape(4, 4, 3)), "openings": 2}
    plain = tournament([HARD, Registry.builtin().resolve(str(path), trusted=True)], **options)
    expected = [one.game for one in plain.records if one.x != one.o]
    with ThreadPoolExecutor(8) as threads:
        for more in ({}, {"executor": threads}):
            result = tournament([HARD, entrant(path)], seconds=AMPLE, **options, **more)
            assert [one.game for one in result.records] == expected
            assert list(result.results) == [("hard", "ann"), ("ann", "hard")]


def test_a_bot_that_uses_the_random_module_is_repeatable():
    bot = Strategy.sampled(lambda board, _: random.choice(board.legal_moves), name="bot")
    one, two = (tournament([bot, RIVAL], seconds=AMPLE, games=4, seed=1, jobs=n) for n in (1, 2))
    assert one.records == two.records
    assert len({record.game.moves[0] for record in one.records[:4]}) > 1


def test_a_file_that_hangs_on_import_is_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr("tttcore._remote.python_player.START_SECONDS", 0.5)
    result = tournament([entrant(write_bot(tmp_path, "hangs", top="time.sleep(600)"))], seconds=1)
    assert "did not start within 0.5 s" in result.failures["hangs"]


def test_a_file_that_fails_on_import_is_left_out(tmp_path):
    tops = {"fails": "import nope", "exits": "os._exit(0)"}
    files = [entrant(write_bot(tmp_path, name, top=top)) for name, top in tops.items()]
    result = tournament(files, seconds=1, jobs=2)
    assert list(result.failures) == list(tops)
    assert "fails.py, line 3" in result.failures["fails"]
    assert (result.ranking, len(result.records)) == ((), 0)


@pytest.fixture
def taking_an_hour(monkeypatch):
    """Wraps a function so that, by the referee's clock, each call of it takes an hour."""
    calls, now = [], limits.now
    monkeypatch.setattr(limits, "now", lambda: now() + HOUR * len(calls))
    monkeypatch.setattr("tttcore._remote.deadline._SUSPENSION_SECONDS", math.inf)

    def wrap(function):
        def slowly(*arguments):
            result = function(*arguments)
            calls.append(function)
            return result

        return slowly

    return wrap


def test_no_start_or_restart_is_charged_to_a_move(tmp_path, monkeypatch, taking_an_hour):
    monkeypatch.setattr(PythonConnection, "load", taking_an_hour(PythonConnection.load))
    top = f"assert os.getpid() != {os.getpid()}; print('loaded')"
    slow = entrant(write_bot(tmp_path, "slow", "1 / 0", top=top))
    result = tournament([MEDIUM, slow], seconds=AMPLE, clock=(AMPLE, 0), games=1)
    assert [one.ending == "error" for one in result.records] == [True, False]
    assert result.records[1].game.board.is_over
    assert max(result.records[1].times) < HOUR
    assert result.output == {"slow": "loaded\nloaded\n"}


def test_a_delay_of_the_referees_is_not_charged_to_a_move(monkeypatch, taking_an_hour):
    monkeypatch.setattr(random.Random, "getstate", taking_an_hour(random.Random.getstate))
    slow = Strategy.sampled(lambda board, _: time.sleep(0.1) or board.legal_moves[0], name="slow")
    far = load_isolated(lambda: slow, "far")
    assert far.choose(Board(), Context(seconds=AMPLE)) == 1


def test_what_a_bot_prints_is_kept_though_it_is_read_late(tmp_path, monkeypatch):
    def late_copy(pipe, log):
        with pipe:
            log.add(pipe.read())  # which returns only when the process has ended

    monkeypatch.setattr("tttcore._remote.child._copy", late_copy)
    bot = entrant(write_bot(tmp_path, "ann", top="print('hello')"))
    assert tournament([RIVAL, bot], seconds=AMPLE, games=1).output == {"ann": "hello\n"}


def test_a_bot_that_no_longer_starts_is_not_waited_for_in_every_game(tmp_path):
    starts = tmp_path / "starts"
    top = f"log = open({str(starts)!r}, 'a'); log.write('.'); assert log.tell() == 1"
    result = tournament(
        [RIVAL, entrant(write_bot(tmp_path, "once", "1 / 0", top=top))], seconds=AMPLE, games=10
    )
    assert [one.games for one in result.forfeits] == [19, 1]  # failed starts, and the crash
    assert starts.read_text() == "...."


def test_only_failed_starts_in_a_row_count():
    starts = itertools.count()

    class Flaky(Resident):
        def _prepare(self):
            if next(starts) % 3:
                raise Fault("it did not start")

    flaky = remote_strategy(RemoteSource(connect=Flaky), "flaky")
    result = tournament([RIVAL, flaky], seconds=AMPLE, games=6)
    assert result.forfeits[0].games == 8  # of 12


def test_no_more_games_run_at_once_than_there_are_cores(tmp_path, monkeypatch):
    monkeypatch.setattr("tttcore._remote.pool.cores", lambda: 1)
    starts = tmp_path / "starts"
    bot = entrant(write_bot(tmp_path, "ann", top=f"open({str(starts)!r}, 'a').write('.')"))
    assert len(tournament([bot, RIVAL], seconds=AMPLE, games=6, jobs=6).records) == 12
    assert starts.read_text() == "."


def test_a_shape_is_refused_for_a_strategy_but_only_leaves_out_a_file():
    rulebook, start = STRATEGIES["rulebook"], Board(Shape(4, 4, 4))
    with pytest.raises(InvalidBoardError, match=r"'rulebook'.*does not support 4x4"):
        tournament([rulebook, RIVAL], start=start, seconds=AMPLE)
    result = tournament([load_isolated(lambda: rulebook, "file")], start=start, seconds=AMPLE)
    assert "does not support 4x4" in result.failures["file"]


def test_what_cannot_be_sent_and_a_missing_engine_are_left_out():
    lock = threading.Lock()
    locked = Strategy.exact(lambda board: lock and board.legal_moves, name="locked")
    engine = Registry.builtin().resolve("gone=st3p:./no-such-engine", trusted=True)
    result = tournament([locked, engine, RIVAL], seconds=AMPLE, games=2)
    assert "cannot be pickled" in result.failures["locked"]
    assert "cannot be started" in result.failures["gone"]


def test_ctrl_c_ends_the_games_under_way(tmp_path, monkeypatch):
    monkeypatch.setattr("tttcore._remote.pool.cores", lambda: 2)  # one for the sleeper

    def progress(done, total):
        raise KeyboardInterrupt

    bot, began = entrant(write_bot(tmp_path, "ann", "time.sleep(600)")), time.monotonic()
    with pytest.raises(KeyboardInterrupt) as stop:
        tournament([bot, RIVAL], seconds=600, jobs=2, progress=progress)
    assert [(one.x, one.game.board.is_over) for one in stop.value.result.records] == [("ann", True)]
    assert time.monotonic() - began < 300


def test_an_isolated_strategy_plays_like_the_original_outside_a_tournament():
    far, before = load_isolated(lambda: MEDIUM, "far"), player_processes()
    assert play_game(far, far, seed=3) == play_game(MEDIUM, MEDIUM, seed=3)
    here, there = Context(seed=1), Context(seed=1)
    assert MEDIUM.choose(Board(), here) == far.choose(Board(), there)
    assert here.rng.random() == there.rng.random()
    [supervisor] = player_processes() - before
    [process] = psutil.Process(supervisor).children() or [psutil.Process(supervisor)]
    process.kill()
    with pytest.raises(
        PluginError, match=r"'far'.*process ended" if os.name == "nt" else r"'far'.*signal 9"
    ):
        far.choose(Board())
    assert far.choose(Board.parse("XOX/XOO/OX.")) == 9


def test_each_move_is_told_its_budget():
    def move(board, context):
        return board.legal_moves[0] if context.seconds == AMPLE and not context.expired() else 0

    result = tournament([Strategy.sampled(move, name="bot"), RIVAL], seconds=AMPLE, games=1)
    assert (len(result.records), result.forfeits) == (2, ())


def test_the_games_go_round_by_round(tmp_path):
    players = [RIVAL, RIVAL.with_options("twin")]
    tournament(players, seconds=AMPLE, games=2, save=tmp_path / "g.jsonl")
    assert [one.x for one in records.load(tmp_path / "g.jsonl")] == ["rival", "twin"] * 2


def test_only_so_many_processes_stay_idle(monkeypatch):
    monkeypatch.setattr("tttcore._remote.pool.MOST_IDLE", 1)
    before, alive = player_processes(), []
    tournament(
        [HARD, MEDIUM],
        seconds=AMPLE,
        games=1,
        progress=lambda *_: alive.append(player_processes() - before),
    )
    assert list(map(len, alive)) == [1, 1]


@pytest.mark.parametrize("options", [{"jobs": 2}, {"seconds": 1}])
def test_pyodide_is_told_that_it_has_no_processes(monkeypatch, options):
    monkeypatch.setattr(sys, "platform", "emscripten")
    with pytest.raises(TTTError, match=r"needs other processes.*emscripten"):
        tournament([HARD, MEDIUM], **options)

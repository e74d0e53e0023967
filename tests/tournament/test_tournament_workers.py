"""Tournaments on other processes: pools of every kind, and a Dask cluster on loopback."""

import multiprocessing
import os
import shutil
import signal
import sys
import threading
import time
from collections import Counter
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor

import loky
import psutil
import pytest
from bots import survivors, write_bot
from helpers import tttcli, write_plugin

from tttcore import Board, Registry, Strategy, as_json, records, tournament
from tttcore._remote.loader import Loader

pytestmark = pytest.mark.slow

FIRST = Strategy.exact(lambda b: b.legal_moves[:1], name="first")
_lock = threading.Lock()
LOCKED = Strategy.exact(lambda b, lock=_lock: b.legal_moves, name="locked")
PLUGIN = """
import functools, threading, helper
lock = threading.Lock()
@functools.cache
def pick(board):
    return helper.pick(board)
bot = Strategy.exact(lambda board: lock and pick(board), name="bot")
"""
POOLS = {
    "threads": lambda: ThreadPoolExecutor(3),
    "spawn": lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn")),
    "forkserver": lambda: ProcessPoolExecutor(2, multiprocessing.get_context("forkserver")),
    "loky": lambda: loky.ProcessPoolExecutor(2),
}


@pytest.fixture(autouse=True)
def own_imports(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    sys.modules.pop("helper", None)


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs=50,
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def vanished_plugins(folder, *, isolated=False):
    """Two bots, each with a neighbour called helper, whose files no worker can see."""
    players = []
    for name, choice in (("ann", ":2"), ("bob", "-2:")):
        (home := folder / "subs" / name).mkdir(parents=True)
        (home / "helper.py").write_text(f"def pick(board): return board.legal_moves[{choice}]")
        text = f"{name}={write_plugin(home, PLUGIN)}"
        players.append(Registry.builtin().resolve(text, isolated=isolated, trusted=True))
    shutil.rmtree(folder / "subs")
    return players


def assert_same(result, expected):
    assert (as_json(result), result.records) == (as_json(expected), expected.records)


def assert_own_helpers(result):
    openers = {(one.x, one.game.moves[0] < 5) for one in result.records if one.x in ("ann", "bob")}
    assert (openers, result.failures) == ({("ann", True), ("bob", False)}, {})


@pytest.mark.parametrize("kind", POOLS)
def test_the_result_does_not_depend_on_the_executor(tmp_path, kind):
    players = [*vanished_plugins(tmp_path), FIRST]
    with POOLS[kind]() as pool:
        for options in ({"games": 13, "seed": 1}, {}):
            result = tournament(players, **options, executor=pool)
            assert_same(result, tournament(players, **options))
            assert result.notes == ()
            if options:
                assert_own_helpers(result)


def test_no_game_parses_a_plugin_again(tmp_path, monkeypatch):
    """It is slow, and some releases of Python fail when two threads do it at once."""
    players, parsed = vanished_plugins(tmp_path), []
    monkeypatch.setattr("tttcore._players.plugin_file._parsed", parsed.append)
    assert (len(tournament(players, games=1).records), parsed) == (4, [])


def test_a_worker_follows_an_edited_plugin(tmp_path):
    with loky.ProcessPoolExecutor(1) as pool:
        for cell in (1, 5):
            path = write_bot(tmp_path, "ann", f"return {cell}", when="board == tttcore.Board()")
            bot = Registry.builtin().resolve(str(path), trusted=True)
            assert tournament([bot], games=1, executor=pool).records[0].game.moves[0] == cell


def test_a_plugins_closure_keeps_its_cells_defaults_and_module(tmp_path):
    body = """
import threading
lock = threading.RLock()
def make(first):
    def pick(board, skip=1, *, again=True):
        with lock:
            return pick(board, again=False) if again else board.legal_moves[first:][skip:]
    return pick
bot = Strategy.exact(make(6), name="bot")
"""
    bot = Registry.builtin().resolve(str(write_plugin(tmp_path, body)), trusted=True)
    copy = Loader.calling(lambda: bot)()
    assert (copy._fn is bot._fn, list(copy.distribution(Board()))) == (False, [8, 9])


def test_only_what_no_plugin_can_make_again_drops_out_unpickled(tmp_path):
    body = (
        "from threading import Lock\n"
        "bot = Strategy.exact(lambda b, _=Lock(), *, n=1: b.legal_moves[:n], name='bot')"
    )
    remade = Registry.builtin().resolve(f"two={write_plugin(tmp_path, body)}:n=2", trusted=True)
    result = tournament([remade, LOCKED, FIRST], jobs=2)
    assert "pickle" in result.failures["locked"]
    assert result.results == tournament([remade, FIRST]).results


@pytest.mark.parametrize("games", [None, 1])
def test_a_worker_that_dies_in_a_mixed_pair_costs_only_the_culprit(games):
    start = Board.from_moves([5, 1])
    opener = Strategy.exact(lambda b: b.legal_moves[-1:], name="opener")
    killer = Strategy.exact(
        lambda b: os._exit(3) if b == start.play(9) else b.legal_moves[:1], name="killer"
    )
    options = {"start": start, "games": games, "seed": 1}
    with POOLS["spawn"]() as pool:
        result = tournament([opener, killer, FIRST], **options, executor=pool)
    if games:
        [forfeit] = result.forfeits
        assert (forfeit.name, forfeit.games, result.failures) == ("killer", 1, {})
        assert "status 3" in forfeit.reason
    else:
        assert list(result.failures) == ["killer"]
        assert "status 3" in result.failures["killer"]
    assert result.results.items() >= tournament([opener, FIRST], **options).results.items()


def test_the_failure_that_is_reported_is_the_first_in_order():
    def bad(board, context):
        if context.seed == seeds[0]:
            later.wait(10)
            time.sleep(0.1)
        later.set()
        raise ValueError(context.seed)

    later, seeds = threading.Event(), []
    spy = Strategy.sampled(lambda b, c: seeds.append(c.seed) or b.legal_moves[0], name="bad")
    tournament([spy], games=1, seed=1)
    with ThreadPoolExecutor(2) as pool:
        result = tournament([Strategy.sampled(bad, name="bad")], seed=1, executor=pool)
    assert str(seeds[0]) in result.forfeits[0].reason


@pytest.mark.parametrize("seconds", [None, 20])
def test_dask_loses_no_game_with_a_worker(tmp_path, client, seconds):
    client.wait_for_workers(2)
    victim = next(iter(client.run(os.getpid).values()))
    orphans = []

    def progress(done, total):
        if done == total // 2:
            orphans.extend(one.pid for one in psutil.Process(victim).children(recursive=True))
            os.kill(victim, signal.SIGKILL)

    players = vanished_plugins(tmp_path, isolated=bool(seconds))
    options, path = {"games": 8, "seed": 1, "seconds": seconds}, tmp_path / "games.jsonl"
    result = tournament(
        players, **options, executor=client.get_executor(), save=path, progress=progress
    )
    assert_same(result, tournament(players, **options))
    assert_own_helpers(result)
    assert Counter(records.load(path)) == Counter(result.records)
    for pid in client.run(os.getpid).values():
        orphans += [one.pid for one in psutil.Process(pid).children(recursive=True)]
    assert survivors(orphans) == []


def test_on_dask_a_strategy_that_cannot_be_pickled_drops_out_alone(client):
    result = tournament([LOCKED, FIRST], executor=client)
    assert "pickle" in result.failures["locked"]
    assert list(result.results) == [("first", "first")]


def test_a_dask_executor_gives_the_same_result(client):
    assert tournament([FIRST], executor=client.get_executor(retries=1)) == tournament([FIRST])


def test_a_future_that_is_never_settled_after_a_workers_death_is_not_waited_for(monkeypatch):
    monkeypatch.setattr("tttcore._tournament.workers._AT_RISK_SECONDS", 0.1)

    class Unreliable(ThreadPoolExecutor):
        """As Dask's executor, when a result is lost with a worker that another task killed."""

        def submit(self, *arguments):
            return next(futures, None) or super().submit(*arguments)

    killed = Future()
    killed.set_exception(OSError("the worker died"))
    futures, options = iter([None, Future(), killed]), {"games": 3, "seed": 1}
    with Unreliable(1) as pool:
        result = tournament([FIRST], **options, executor=pool)
    assert result.records == tournament([FIRST], **options).records
    assert "the worker died" in result.notes[0]


def test_the_console_plays_on_a_scheduler(client):
    def tasks_seen():
        return client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)

    command, before = ["tournament", "hard", "medium", "--games", 3, "--seed", 1], tasks_seen()
    far = tttcli(*command, "--scheduler", client.scheduler.address)
    assert (far.exit_code, far.stdout) == (0, tttcli(*command).stdout)
    assert tasks_seen() > before

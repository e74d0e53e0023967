"""The compiled kernel gives what the Python search gives, and can be stopped."""

import functools
import itertools
import os
import re
import signal
import subprocess
import sys
import threading
from random import Random
from unittest import mock

import pytest
from helpers import ROOT, STRATEGIES
from hypothesis import given, settings
from hypothesis import strategies as st

from tttcore import Board, Context, Game, Mark, Rule, Shape, tactics
from tttcore._base.limits import Limit
from tttcore._model.board import position_of
from tttcore._search import kernel
from tttcore._search.expert import alpha_beta, native, opinion
from tttcore._search.expert.decision import IterativeDeepening
from tttcore._search.expert.move_order import by_open_lines

IS_PURE = os.environ.get("TTTCORE_PURE", "") not in ("", "0")
pytestmark = pytest.mark.skipif(
    IS_PURE or not (kernel.load() or os.environ.get("CI")), reason="the kernel is not in use"
)
OPEN_GAME = position_of(Game.parse("h8 h9 i9 g7", shape=Shape(15, 15, 5)).board)


@st.composite
def quiet_boards(draw):
    """Positions with fights in them, but no win in one."""
    rng = Random(draw(st.integers(0, 10**9)))
    sides = [rng.choice([1, 2, 5, 6, 7, 9, 15, 15, 20, 25]), rng.randint(5, 25)]
    k, rule = rng.choice([2, 3, 4, 4, 5, 5, 5, 5]), rng.choice(["freestyle", "exact", "renju"])
    board = Board(Shape(*rng.sample(sides, 2), 5 if rule == "renju" else k, rule=Rule(rule)))
    quiet = board
    for _ in range(rng.randrange(60)):
        careless = rng.choice(board.legal_moves)
        careful = STRATEGIES["hard"].choose(board, Context(seed=careless))
        if (board := board.play(careless if rng.random() < 0.2 else careful)).is_over:
            break
        if not any(tactics.winning_moves(board, mark) for mark in Mark):
            quiet = board
    return quiet


def both_ways(search):
    assert kernel.load()
    with mock.patch.object(kernel, "load", return_value=None):
        in_python = search()
    return search(), in_python


def searched(position, nodes):
    search = IterativeDeepening(position, by_open_lines(position, Random(0)))
    with Limit(nodes=nodes) as limit:
        search.run(limit)
    return search.best, search.score, search.moves, limit.nodes_spent


@pytest.mark.slow
@settings(max_examples=int(os.environ.get("KERNEL_POSITIONS", 60)))
@given(quiet_boards(), st.integers(0, 3000))
def test_the_two_searches_agree(board, nodes):
    compiled, in_python = both_ways(lambda: searched(position_of(board), nodes))
    assert compiled == in_python


@pytest.mark.parametrize(
    "moves",
    [
        "h8 h9 i9 g7",
        "h12 e10 k13",  # a stored bound equals alpha
        "b6 b5 e9 d5 f9 c7 d9 c9 g9 h9 c5 e7 f7 f8 g6 e8",  # a failed run of fours comes up again
    ],
)
@pytest.mark.parametrize(("entries", "longest_run"), [(7, 1), (100_000, 40)])
def test_they_agree_in_a_long_search_also_at_its_limits(
    monkeypatch, request, moves, entries, longest_run
):
    monkeypatch.setattr(alpha_beta, "_TABLE_ENTRIES", entries)
    monkeypatch.setattr(alpha_beta, "_VCF_ENTRIES", entries)
    monkeypatch.setattr(alpha_beta, "_LONGEST_VCF", longest_run)
    native._tables.cache_clear()
    request.addfinalizer(native._tables.cache_clear)
    position = position_of(Game.parse(moves, shape=Shape(15, 15, 5)).board)
    compiled, in_python = both_ways(lambda: searched(position, 30_000))
    assert (compiled, compiled[-1]) == (in_python, 30_001)


def crowded_boards(rule):
    """Quiet positions in which X's stones lie thick, as they do around fouls and overlines."""
    rng = Random(1)
    while True:
        board, middle = (
            Board(Shape(9, 9, 5, rule=rule)),
            [9 * y + x for y in range(1, 8) for x in range(2, 9)],
        )
        for _ in range(rng.randint(10, 40)):
            near = board.turn is Mark.X or rng.random() < 0.4
            moves = [move for move in board.legal_moves if (move in middle) == near]
            after = board.play(rng.choice(moves or board.legal_moves))
            if not after.is_over and not any(tactics.winning_moves(after, mark) for mark in Mark):
                board = after
        yield board


@pytest.mark.slow
@pytest.mark.parametrize("rule", [Rule.EXACT, Rule.RENJU])
def test_they_agree_among_forbidden_points_and_overlines(rule):
    count, with_fouls = int(os.environ.get("KERNEL_POSITIONS", 60)), 0
    for board in itertools.islice(crowded_boards(rule), count):
        compiled, in_python = both_ways(functools.partial(searched, position_of(board), 1000))
        assert compiled == in_python, board
        with_fouls += len(board.legal_moves) < board.cells.count(None)
    assert with_fouls >= count / 10 or rule is Rule.EXACT


def test_they_agree_on_a_four_that_x_may_not_block():
    board = Game.parse("f8 f6 g8 e5 h9 d4 h10 a15 c3", shape=Shape.parse("renju")).board
    compiled, in_python = both_ways(lambda: searched(position_of(board), 1000))
    assert compiled == in_python
    assert compiled[1] > alpha_beta.DECIDED


@pytest.mark.parametrize("shape", ["9x9:6", "9x9:6:exact"])
def test_what_it_does_not_cover_is_searched_in_python(monkeypatch, shape):
    monkeypatch.setattr(native, "NativeSearch", None)
    board = Game.parse("e5 d4 f6", shape=Shape.parse(shape)).board
    assert STRATEGIES["expert"].with_options(nodes=300).choose(board) in board.legal_moves


def test_it_looks_at_the_clock_every_few_thousand_nodes(ticking_clock):
    limit = Limit(0.05)  # fifty looks
    with limit:
        native.NativeSearch(OPEN_GAME, limit).after(None, 0, 9999, -(10**6), 10**6)
    assert 40 * 4096 < limit.nodes_spent <= 51 * 4096


def test_another_thread_runs_meanwhile_and_ctrl_c_stops_it():
    """With so long a switch interval, the thread gets a turn only if the GIL is released."""
    search, go = native.NativeSearch(OPEN_GAME, Limit(60)), threading.Event()
    thread = threading.Thread(target=lambda: go.wait() and signal.raise_signal(signal.SIGINT))
    thread.start()
    interval = sys.getswitchinterval()
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs ignore it
    sys.setswitchinterval(600)
    try:
        go.set()
        with pytest.raises(KeyboardInterrupt):
            search.after(None, 0, 9999, -(10**6), 10**6)
    finally:
        sys.setswitchinterval(interval)
        signal.signal(signal.SIGINT, handler)


def test_a_seed_gives_the_same_opinion_with_the_kernel_left_out():
    script = (
        "import random, tttcore; from tttcore._search import expert; "
        "from tttcore._model.board import position_of; from tttcore._base.limits import Limit; "
        "board = tttcore.Game.parse('h8 h9 i9 g7', shape=tttcore.Shape(15, 15, 5)).board; "
        "print(expert.native.kernel.load(), "
        "expert.opinion(position_of(board), random.Random(1), Limit(nodes=2000)))"
    )
    pure = {**os.environ, "TTTCORE_PURE": "1"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=pure, text=True)
    assert printed == f"None {opinion(OPEN_GAME, Random(1), Limit(nodes=2000))}\n"


@pytest.mark.slow
def test_a_deep_search_fits_a_small_stack():
    script = (
        "import threading, tttcore; threading.stack_size(2**17); "
        "board = tttcore.Game.parse('h8 h9 i9 g7', shape=tttcore.Shape(15, 15, 5)).board; "
        "expert = tttcore.Registry.builtin().resolve('expert:nodes=5000000'); "
        "threading.Thread(target=lambda: print(expert.choose(board))).start()"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip().isdigit()


def test_a_free_threaded_python_does_not_try_to_load_it(monkeypatch):
    monkeypatch.setattr("sysconfig.get_config_var", lambda name: name == "Py_GIL_DISABLED")
    module, why = kernel._loaded.__wrapped__()
    assert (module, "free-threaded" in why) == (None, True)


def test_it_uses_nothing_that_newer_headers_compile_differently():
    code = re.sub(
        r"/\*.*?\*/", "", (ROOT / "src/tttcore/_search/kernel/module.c").read_text(), flags=re.S
    )
    assert re.findall(r'"[^"\n]*#[^"\n]*"|Py_RETURN_\w+', code) == []

"""Each shortcut of the gravity search against a plain minimax, and the kernel against Python."""

import functools
import os
import signal
import threading
from collections import defaultdict
from random import Random

import pytest

from tttcore import Shape
from tttcore._base.limits import Limit
from tttcore._search import kernel
from tttcore._search.gravity.null_window import bitboard_of
from tttcore._search.gravity.null_window import KernelSearch, PythonSearch
from tttcore._search.solver.budget import Budget
from tttcore.rules._grid import grid_of

IS_PURE = os.environ.get("TTTCORE_PURE", "") not in ("", "0")
needs_kernel = pytest.mark.skipif(
    IS_PURE or not (kernel.load() or os.environ.get("CI")), reason="the kernel is not in use"
)
SHAPES = ["4x4:4", "5x4:4", "4x5:4", "7x6:4", "6x3:4", "5x3:3", "8x7:4", "6x5:5"]


def board_of(shape):
    return bitboard_of(grid_of(Shape.parse(f"{shape}:gravity")))


@functools.cache
def minimax(board, mine, taken):
    free = board.size - taken.bit_count()
    if board.winning_moves(mine, taken):
        return (free + 1) // 2
    children = board.children(mine, taken, board.legal_moves(taken))
    return max((-minimax(board, *child[:2]) for _, child in children), default=0)


def games(board, count):
    """The positions of random games, in which nobody lets the other win at once."""
    rng = Random(0)
    for _ in range(count):
        mine = taken = threats = 0
        while moves := board.safe_moves(taken, threats):
            yield mine, taken
            mine, taken, threats = rng.choice(board.children(mine, taken, moves))[1]


def late(board, count=150, free=8):
    return [one for one in games(board, count) if board.size - one[1].bit_count() <= free]


def python_search(board, limit=None):
    return PythonSearch(board, Budget(limit or Limit(), 300))


@pytest.mark.parametrize("shape", SHAPES)
def test_every_bound_is_true(shape):
    board = board_of(shape)
    search = python_search(board)
    for mine, taken in late(board, 40, free=11):  # enough free cells for the table to be used
        value = minimax(board, mine, taken)
        for target in range(-4, 5):
            bound = search.bound(mine, taken, target)
            assert target <= bound <= value or value <= bound < target


def test_answering_in_the_same_column_bounds_the_value():
    found = defaultdict(int)
    for board in map(board_of, SHAPES):
        search = python_search(board)
        for mine, taken in late(board):
            node = search.node_of(mine, taken)
            if node.free % 2 == 0 and (bound := search._follow_up_bound(node)) is not None:
                assert minimax(board, mine, taken) <= bound
                found[bound] += 1
    assert min(found[0], found[-1]) > 50


@pytest.mark.parametrize("shape", ["4x4:4", "4x3:3"])
def test_positions_with_one_key_have_one_value(shape):
    board, values, positions = board_of(shape), {}, set()
    search = python_search(board)
    for mine, taken in late(board, 1500, free=7):
        value = minimax(board, mine, taken)
        assert values.setdefault(search._key(search.node_of(mine, taken)), value) == value
        positions.add(min(mine + taken, board.mirrored(mine + taken)))
    assert len(values) < len(positions)  # so some differ in the owners of their dead marks


def test_mirror_images_have_one_key():
    board = board_of("7x6:4")
    search = python_search(board)
    left, right = search.node_of(1, 0b11), search.node_of(1 << 42, 0b11 << 42)
    assert search._key(left) == search._key(right)


def answers(kind, board, positions):
    limit = Limit()
    budget = Budget(limit, 300)
    search, rng = kind(board, budget), Random(1)
    for mine, taken in positions:
        ask = functools.partial(search.bound, mine, taken, rng.choice([-2, 0, 0, 1, 1, 3]))
        yield budget.attempt(400, ask), limit.nodes_spent


@needs_kernel
@pytest.mark.parametrize("shape", ["7x6", "8x7", "4x15", "16x3", "21x2", "25x1", "2x25", "5x4"])
def test_the_kernel_gives_the_same_bounds_and_node_counts(shape):
    board = board_of(f"{shape}:4")
    positions = list(games(board, int(os.environ.get("KERNEL_POSITIONS", 60)) // 40))
    compiled = list(answers(KernelSearch, board, positions))
    assert compiled == list(answers(PythonSearch, board, positions))


@needs_kernel
@pytest.mark.slow
def test_they_agree_while_the_kernels_table_grows():
    board, found = board_of("6x4:4"), []
    for kind in KernelSearch, PythonSearch:
        limit = Limit()
        found.append((kind(board, Budget(limit, 300)).bound(0, 0, 0), limit.nodes_spent))
    assert found[0] == found[1]
    assert found[0][1] > 20_000


@needs_kernel
def test_another_thread_can_stop_the_kernel_with_ctrl_c():
    search = KernelSearch(board_of("8x7:4"), Budget(Limit(60), 300))
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs ignore it
    try:
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            search.bound(0, 0, 1)
    finally:
        signal.signal(signal.SIGINT, handler)

"""Each shortcut of the gravity search against a plain minimax."""

import functools
from collections import defaultdict
from random import Random

import pytest
from builds import uncompiled

from tttcore import Shape
from tttcore._base.limits import Limit
from tttcore._search.budget import Budget
from tttcore._search.gravity import null_window
from tttcore.rules._grid import grid_of

SOURCE = uncompiled("tttcore._search.gravity.null_window")
SHAPES = ["4x4:4", "5x4:4", "4x5:4", "7x6:4", "6x3:4", "3x6:4", "8x7:4", "6x5:4"]


def board_of(shape, module=SOURCE):
    return module.bitboard_of(grid_of(Shape.parse(f"{shape}:gravity")))


def children(board, mine, taken, moves):
    return [(mine ^ taken, taken | moves & one) for one in board.columns if moves & one]


@functools.cache
def minimax(board, mine, taken):
    free = board.size - taken.bit_count()
    if board.legal_moves(taken) & board.threats(mine, taken):
        return (free + 1) // 2
    following = children(board, mine, taken, board.legal_moves(taken))
    return max((-minimax(board, *child) for child in following), default=0)


def games(board, count):
    """The positions of random games, in which nobody lets the other win at once."""
    rng = Random(0)
    for _ in range(count):
        mine = taken = 0
        while moves := board.safe_moves(taken, board.threats(mine ^ taken, taken)):
            yield mine, taken
            mine, taken = rng.choice(children(board, mine, taken, moves))


def late(board, count=150, free=8):
    return [one for one in games(board, count) if board.size - one[1].bit_count() <= free]


def search_of(board):
    return SOURCE.NullWindowSearch(board, SOURCE.Budget(Limit()))


def node_of(search, mine, taken):
    node = SOURCE.Node()
    search._set_up(node, mine, taken)
    search._set_key(node)
    return node


@pytest.mark.parametrize("shape", SHAPES)
def test_every_bound_is_true(shape):
    board = board_of(shape, null_window)
    search = null_window.NullWindowSearch(board, Budget(Limit()))
    for mine, taken in late(board, 15, free=11):  # enough free cells for the table to be used
        value = minimax(board, mine, taken)
        for target in range(-4, 5):
            bound = search.bound(mine, taken, target)
            assert target <= bound <= value or value <= bound < target


def test_answering_in_the_same_column_bounds_the_value():
    found = defaultdict(int)
    for board in map(board_of, SHAPES):
        search = search_of(board)
        for mine, taken in late(board):
            node = node_of(search, mine, taken)
            if node.free % 2 == 0 and (bound := search._follow_up_bound(node)) <= 0:
                assert minimax(board, mine, taken) <= bound
                found[bound] += 1
    assert min(found[0], found[-1]) > 50


@pytest.mark.parametrize("shape", ["4x4:4", "5x3:4"])
def test_positions_with_one_key_have_one_value(shape):
    board, values, positions = board_of(shape), {}, set()
    search = search_of(board)
    for mine, taken in late(board, 1500, free=7):
        value = minimax(board, mine, taken)
        node = node_of(search, mine, taken)
        assert values.setdefault((node.key, node.dead), value) == value
        positions.add(min(mine + taken, board.mirrored(mine + taken)))
    assert len(values) < len(positions)  # so some differ in the owners of their dead marks


def test_mirror_images_have_one_key():
    board = board_of("7x6:4")
    search = search_of(board)
    left, right = node_of(search, 1, 0b11), node_of(search, 1 << 42, 0b11 << 42)
    assert (left.key, left.dead) == (right.key, right.dead)

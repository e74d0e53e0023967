"""What the expert reads off a board, against the rules."""

import random
from itertools import combinations_with_replacement

import pytest
from builds import uncompiled
from hypothesis import given, settings
from hypothesis import strategies as st

from tttcore import Shape
from tttcore._search import patterns
from tttcore._search.pattern_state import TWO_WINS
from tttcore._search.patterns import CODES, THREATS
from tttcore._search.state import NO_MOVE, PASS
from tttcore.rules._grid import grid_of, indexes
from tttcore.rules._position import Position

PatternState = uncompiled("tttcore._search.pattern_state").PatternState
MoveOrder = uncompiled("tttcore._search.expert.move_order").MoveOrder


def state_of(shape, mine=(), theirs=()):
    state = PatternState(shape)
    state.load(Position(grid_of(shape), *(sum(1 << one for one in own) for own in (mine, theirs))))
    return state


@pytest.mark.parametrize(
    ("segment", "k", "pattern"),
    [
        ("XX*XX", 5, patterns.WIN),
        ("XXX*.", 5, patterns.FOUR),
        ("X.XX*..", 5, patterns.FOUR),
        (".XXX*.", 5, patterns.OPEN_FOUR),
        ("X.X*X.X", 5, patterns.OPEN_FOUR),
        ("XX*...", 5, patterns.THREE),
        ("X..X*..X", 5, patterns.THREE),
        (".XX*..", 5, patterns.OPEN_THREE),
        ("..X.X*..", 5, patterns.OPEN_THREE),
        ("..XX*..", 5, patterns.WIDE_THREE),
        ("X*....", 5, patterns.TWO),
        (".X*...", 5, patterns.OPEN_TWO),
        ("...X*...", 5, patterns.WIDE_TWO),
        ("*.....", 5, patterns.ONE),
        ("....*....", 5, patterns.WIDE_ONE),
        (".X*.", 3, patterns.OPEN_FOUR),
        ("...*...", 4, patterns.WIDE_ONE),
        (".XXXX*..", 7, patterns.OPEN_THREE),
    ],
)
def test_patterns(segment, k, pattern):
    state = PatternState(Shape(len(segment), 1, k))
    lane, first = state.lane_of[0], state.place_of[0]
    x = sum(1 << first + at for at, cell in enumerate(segment) if cell == "X")
    found = state.patterns_at(x, 0, state.inside[lane], first + segment.index("*"))
    assert found & 15 == pattern


def test_a_code_fits_a_byte_and_tells_the_threat():
    for four in combinations_with_replacement(range(patterns.WIN), 4):
        fours = four.count(patterns.FOUR) + 2 * four.count(patterns.OPEN_FOUR)
        threes = four.count(patterns.OPEN_THREE) + four.count(patterns.WIDE_THREE)
        if fours == 1:
            expected = (
                patterns.FOUR_AND_MORE if threes or patterns.THREE in four else patterns.ONE_FOUR
            )
        else:
            expected = (
                patterns.TWO_FOURS
                if fours
                else [patterns.NO_THREAT, patterns.TWO_THREES][threes > 1]
            )
        assert THREATS[sum(CODES[pattern] for pattern in four)] == expected


@st.composite
def shapes(draw):
    width, height = draw(st.integers(1, 9)), draw(st.integers(2, 9))
    return Shape(width, height, draw(st.integers(2, min(7, max(width, height)))))


def winning_cells(grid, own, free):
    missing = (line & ~own for line in grid.lines)
    return {cell.bit_length() - 1 for cell in missing if cell.bit_count() == 1 and cell & free}


def features_of(state):
    threats = [state.threats(side, one) for side in range(2) for one in range(1, 5)]
    codes = bytes(state.codes[: 2 * state.size])
    return codes, list(state.counts[:24]), threats, state.key, state.check


@settings(max_examples=40)
@given(shapes(), st.integers(0, 10**6))
def test_the_patterns_keep_up_with_the_rules(shape, seed):
    grid, state, rng = grid_of(shape), state_of(shape), random.Random(seed)
    sides, free, earlier = [0, 0], grid.all_cells, []
    while free and state.block() == NO_MOVE:
        side = state.side
        for index in indexes(free):
            wins = len(winning_cells(grid, sides[side] | 1 << index, free))
            threat = state.threat_at(side, index)
            assert (threat >= patterns.ONE_FOUR) + (threat == patterns.TWO_FOURS) == min(wins, 2)
        index = rng.choice(indexes(free))
        sides[side] |= 1 << index
        free ^= 1 << index
        earlier.append(features_of(state))
        state.play(index)
        afresh = state_of(shape, indexes(sides[1 - side]), indexes(sides[side]))
        assert features_of(state) == features_of(afresh)
        wins = winning_cells(grid, sides[side], free)
        assert state.block() == (TWO_WINS if len(wins) > 1 else min(wins, default=NO_MOVE))
    while earlier:
        state.undo()
        assert features_of(state) == earlier.pop()


RANKED = patterns.OPEN_TWO, patterns.OPEN_THREE, patterns.FOUR


def order_among(mine, theirs):
    """After a pass by each side, on a row whose cells have these codes and priors to match."""
    state = state_of(Shape(len(mine), 1, 5))
    state.play(PASS)
    state.play(PASS)
    for cell, codes in enumerate(zip(mine, theirs, strict=True)):
        state.codes[2 * cell], state.codes[2 * cell + 1] = codes
    order, ranks = MoveOrder(state), {CODES[one]: n for n, one in enumerate(RANKED)}
    order.evaluation.prepare_priors = lambda: None
    order.evaluation.prior = lambda cell: 50 * ranks.get(mine[cell], 0)
    return order


def test_moves_come_best_first_and_once_each():
    two, three, four = (CODES[pattern] for pattern in RANKED)
    order = order_among([0, two, four, two, three, 0], [0] * 6)

    def moves(tried=NO_MOVE):
        order.list_moves(tried, False)
        return list(iter(lambda: order.lists.pop(2), NO_MOVE))

    assert moves() == [2, 4, 1, 3]
    assert moves(tried=3) == [2, 4, 1]
    order.note_cutoff(3, is_late=True)
    assert [index for index in moves() if index in (1, 3)] == [3, 1]
    order.note_cutoff(5, is_late=True)
    assert 5 not in moves()


def test_the_cells_in_line_with_a_corner():
    order = MoveOrder(state_of(Shape(5, 4, 3)))
    order._follow_up(0)
    assert [index for index in range(1, 20) if order._bonuses[index]] == [1, 2, 5, 6, 10, 12]


def test_against_an_open_three_only_fours_and_their_blocks_have_a_prior():
    four, three = CODES[patterns.FOUR], CODES[patterns.OPEN_THREE]
    order = order_among([0, four, three, 0, 0], [0, 0, three, four, three])
    assert [bool(order.prior(cell, True)) for cell in range(5)] == [0, 1, 0, 1, 0]
    assert [bool(order.prior(cell, False)) for cell in range(5)] == [0, 1, 1, 1, 1]

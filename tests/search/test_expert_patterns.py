"""What the expert reads off a board, against the rules."""

import random
from itertools import combinations_with_replacement

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tttcore import Shape
from tttcore._base.limits import Limit
from tttcore._search.expert import move_order, position, weights
from tttcore._search.expert.evaluation import evaluate
from tttcore._search.expert.move_order import MoveOrder, priors_of
from tttcore._search.expert.patterns import CODES, NAMES, THREATS, Pattern, Threat, patterns_along
from tttcore._search.expert.position import ONE_WIN, SUMS_AT, WINS, Encoder
from tttcore.rules._grid import grid_of, indexes

MOST_BONUS = move_order._FOLLOW_UP_BONUS + move_order._COUNTERMOVE_BONUS + move_order._MOST_HISTORY


@pytest.mark.parametrize(
    ("segment", "k", "pattern"),
    [
        ("XX*XX", 5, Pattern.WIN),
        ("XXX*.", 5, Pattern.FOUR),
        ("X.XX*..", 5, Pattern.FOUR),
        (".XXX*.", 5, Pattern.OPEN_FOUR),
        ("X.X*X.X", 5, Pattern.OPEN_FOUR),
        ("XX*...", 5, Pattern.THREE),
        ("X..X*..X", 5, Pattern.THREE),
        (".XX*..", 5, Pattern.OPEN_THREE),
        ("..X.X*..", 5, Pattern.OPEN_THREE),
        ("..XX*..", 5, Pattern.WIDE_THREE),
        ("X*....", 5, Pattern.TWO),
        (".X*...", 5, Pattern.OPEN_TWO),
        ("...X*...", 5, Pattern.WIDE_TWO),
        ("*.....", 5, Pattern.ONE),
        ("....*....", 5, Pattern.WIDE_ONE),
        (".X*.", 3, Pattern.OPEN_FOUR),
        ("...*...", 4, Pattern.WIDE_ONE),
        (".XXXX*..", 7, Pattern.OPEN_THREE),
    ],
)
def test_patterns(segment, k, pattern):
    assert patterns_along(k, [cell == "X" for cell in segment])[segment.index("*")] is pattern


def test_a_code_fits_a_byte_and_tells_the_threat():
    for four in combinations_with_replacement(list(Pattern)[: Pattern.WIN], 4):
        fours = four.count(Pattern.FOUR) + 2 * four.count(Pattern.OPEN_FOUR)
        threes = four.count(Pattern.OPEN_THREE) + four.count(Pattern.WIDE_THREE)
        if fours == 1:
            expected = Threat.FOUR_AND_MORE if threes or Pattern.THREE in four else Threat.FOUR
        else:
            expected = Threat.TWO_FOURS if fours else Threat(threes > 1)
        assert THREATS[sum(CODES[pattern] for pattern in four)] == expected


def test_the_priors_of_a_cell_fit_a_byte():
    assert set(weights.CELLS) == set(NAMES.values())
    assert all(
        0 <= 2 * prior <= 255 - MOST_BONUS for row in weights.CELLS.values() for prior in row[2:]
    )


@st.composite
def shapes(draw):
    width, height = draw(st.integers(1, 9)), draw(st.integers(2, 9))
    return Shape(width, height, draw(st.integers(2, min(7, max(width, height)))))


def winning_cells(grid, own, free):
    missing = (line & ~own for line in grid.lines)
    return {cell.bit_length() - 1 for cell in missing if cell.bit_count() == 1 and cell & free}


@settings(max_examples=60, derandomize=True, deadline=None)
@given(shapes(), st.integers(0, 10**6))
def test_the_features_keep_up_with_the_rules(shape, seed):
    grid, encoder, rng = grid_of(shape), Encoder(shape), random.Random(seed)
    marks, features, sides, free = 0, encoder.features_of(0, Limit()), [0, 0], grid.all_cells
    while free:
        side = marks.bit_count() % 2
        threats = features.to_bytes(encoder.n_bytes, "little")[encoder.codes_of[side]].translate(
            THREATS
        )
        for index in indexes(free):
            wins = len(winning_cells(grid, sides[side] | 1 << index, free))
            assert (threats[index] >= Threat.FOUR) + (threats[index] == Threat.TWO_FOURS) == min(
                wins, 2
            )
        index = rng.choice(indexes(free))
        sides[side] |= 1 << index
        free ^= 1 << index
        marks, features = encoder.play(marks, features, side, index)
        assert features == encoder.features_of(marks, Limit())
        if wins := winning_cells(grid, sides[side], free):
            assert features & WINS == sum(ONE_WIN + index for index in wins)
            return
        assert not features & WINS


def guess(shape, mine, theirs, side=0):
    encoder = Encoder(shape)
    marks = sum(1 << side * encoder.size + index for index in mine)
    marks += sum(1 << (1 - side) * encoder.size + index for index in theirs)
    data = encoder.features_of(marks, Limit()).to_bytes(encoder.n_bytes, "little")
    return evaluate(
        data, SUMS_AT[side], data[encoder.codes_of[side]], data[encoder.codes_of[1 - side]]
    )


def test_the_evaluation_favours_marks_that_work_together_for_either_side():
    shape, together, scattered = Shape(15, 15, 5), (112, 113, 127), (0, 14, 210)
    assert guess(shape, together, scattered) > 200
    assert guess(shape, scattered, together) < -200
    assert guess(shape, together, scattered, side=1) == guess(shape, together, scattered)


def test_an_empty_board_scores_the_same_at_any_size():
    assert guess(Shape(25, 25, 5), (), ()) == guess(Shape(7, 9, 5), (), ())


def test_moves_come_best_first_and_once_each():
    order = MoveOrder(Encoder(Shape(6, 1, 5)), Limit())
    order.path[0] = 0
    two, three, four = (CODES[p] for p in (Pattern.OPEN_TWO, Pattern.OPEN_THREE, Pattern.FOUR))

    def moves(first=None):
        return list(order.moves(bytes([0, two, four, two, three, 0]), bytes(6), False, 1, 1, first))

    assert [index for index, _ in moves()] == [2, 4, 1, 3]
    assert 0 == moves()[0][1] < moves()[1][1] < moves()[2][1] == moves()[3][1]
    assert [index for index, _ in moves(first=3)] == [3, 2, 4, 1]
    order.note_cutoff(1, 1, 3, is_late=True)
    assert [index for index, _ in moves() if index in (1, 3)] == [3, 1]
    order.note_cutoff(1, 1, 5, is_late=True)
    assert 5 not in dict(moves())


def test_the_cells_in_line_with_a_corner():
    in_line = Encoder(Shape(5, 4, 3)).in_line_with(0).to_bytes(20, "little")
    assert [index for index in range(20) if in_line[index]] == [1, 2, 5, 6, 10, 12]


def test_against_an_open_three_only_fours_and_their_blocks_have_a_prior():
    four, three = CODES[Pattern.FOUR], CODES[Pattern.OPEN_THREE]
    mine, theirs = bytes([0, four, three, 0, 0]), bytes([0, 0, three, four, three])
    assert [bool(prior) for prior in priors_of(mine, theirs, True)] == [0, 1, 0, 1, 0]
    assert [bool(prior) for prior in priors_of(mine, theirs, False)] == [0, 1, 1, 1, 1]


def test_a_lane_remembers_only_so_much(monkeypatch):
    monkeypatch.setattr(position, "_CACHE_BYTES", 10**6)
    lane = Encoder(Shape(15, 15, 5)).lanes[0]
    sizes = [len(lane) for marks in range(100) if lane[marks]]
    assert 1 < max(sizes) < 20

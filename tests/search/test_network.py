"""The expert's network, and the files of its weights."""

import random

import pytest
from builds import printed_by, uncompiled
from hypothesis import given, settings
from hypothesis import strategies as st

from tttcore import Board, Game, Shape
from tttcore._model.board import position_of
from tttcore._search.expert.weights import FOLDER, weights_of
from tttcore._search.state import NO_MOVE, PASS
from tttcore.rules._grid import grid_of, indexes
from tttcore.rules._position import Position

PatternState = uncompiled("tttcore._search.pattern_state").PatternState
Evaluation = uncompiled("tttcore._search.expert.evaluation").Evaluation
GOMOKU = Shape(15, 15, 5)


def loaded(position):
    state = PatternState(position.grid.shape)
    state.load(position)
    evaluation = Evaluation(state)
    evaluation.load()
    return state, evaluation


def outputs(evaluation, cells=()):
    evaluation.prepare_priors()
    return evaluation.points(), [evaluation.prior(cell) for cell in cells]


def points_of(moves, shape):
    return loaded(position_of(Game.parse(moves, shape=Shape.parse(shape)).board))[1].points()


def position_with(shape, mine, theirs):
    return Position(grid_of(shape), *(sum(1 << one for one in own) for own in (mine, theirs)))


@pytest.mark.parametrize("shape", ["9x7:5", "8x8:exact", "9x9:renju", "6x7:4", "8x3:6", "5x1:5"])
@settings(max_examples=3)
@given(seed=st.integers(0, 10**6))
def test_moves_and_undos_give_what_a_fresh_load_does(shape, seed):
    rng, line = random.Random(seed), [position_of(Board(Shape.parse(shape)))]
    state, evaluation = loaded(line[0])
    for _ in range(40):
        if len(line) > 1 and (rng.random() < 0.3 or state.block() != NO_MOVE or not line[-1].moves):
            state.undo()
            line.pop()
        else:
            state.play(index := rng.choice(indexes(line[-1].moves)))
            line.append(line[-1].play(index))
        if rng.random() < 0.3:  # so it must catch up with several moves at once
            free = indexes(line[-1].free)
            assert outputs(evaluation, free) == outputs(loaded(line[-1])[1], free)


def test_a_pass_only_changes_the_mover():
    state, evaluation = loaded(position_with(GOMOKU, (112, 113), (127, 98)))
    before = outputs(evaluation, [111])
    state.play(PASS)
    swapped = loaded(position_with(GOMOKU, (127, 98), (112, 113)))[1]
    assert outputs(evaluation, [111]) == outputs(swapped, [111]) != before
    state.undo()
    assert outputs(evaluation, [111]) == before


@pytest.mark.parametrize("shape", [GOMOKU, Shape(15, 15, 4)])
def test_a_turned_or_mirrored_board_looks_the_same(shape):
    def seen(turn):
        mine, theirs, cells = (
            [turn(*divmod(index, 15)) for index in some]
            for some in ((17, 33, 20), (18, 32, 4), (1, 49, 19, 46))
        )
        return outputs(loaded(position_with(shape, mine, theirs))[1], cells)

    plain = seen(lambda row, column: 15 * row + column)
    assert seen(lambda row, column: 15 * column + row) == plain
    assert seen(lambda row, column: 15 * row + 14 - column) == plain


@pytest.mark.parametrize("shape", ["15x15", "15x15:exact", "renju", "15x15:4", "15x15:6"])
def test_marks_that_work_together_are_worth_more(shape):
    assert points_of("h8 a1 i8 o1 h9 a15", shape) > 150
    assert points_of("a1 h8 o1 i8 a15 h9", shape) < -150


@pytest.mark.parametrize("k", [4, 5])
def test_the_empty_part_of_a_board_counts_for_nothing(k):
    assert points_of("j10 k11 k10", f"25x25:{k}") == points_of("j10 k11 k10", f"20x21:{k}")


def test_under_renju_two_crossing_twos_are_worth_less_to_x_than_to_o():
    """Where they cross, O would make two open threes, and X a foul."""
    for_x, for_o = (
        points_of(moves, "15x15") - points_of(moves, "renju")
        for moves in ("f8 f7 g8 g6 h6 i9 h7 e10", "f7 f8 g6 g8 i9 h6 e10 h7 a1")
    )
    assert for_x > max(0, for_o) + 100


def test_the_weights_are_small_and_read_only_when_needed():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 1_000_000
    script = """
import sys
sys.addaudithook(lambda event, a: event == "open" and str(a[0]).endswith(".bin") and print(a[0]))
import tttcore
tttcore.hint(tttcore.Board())
print("large")
tttcore.hint(tttcore.Board(tttcore.Shape(15, 15, 5)).play(1), seconds=0.1)
"""
    assert printed_by(script).splitlines() == ["large", str(FOLDER / "five.bin")]


def test_a_damaged_file_is_refused(monkeypatch, tmp_path):
    (tmp_path / "five.bin").write_bytes((FOLDER / "five.bin").read_bytes()[:-1])
    monkeypatch.setattr("tttcore._search.expert.weights.FOLDER", tmp_path)
    with pytest.raises(OSError, match="damaged"):
        weights_of.__wrapped__("five")

"""Puzzles on boards that are too large to solve."""

import pickle

import pytest
from builds import needs_compiled
from plain_wins import moves_that_win

from tttcore import Board, Puzzle, Shape, Strategy, puzzles, quiz

GOMOKU, RENJU = Shape.parse("gomoku"), Shape.parse("renju")


def board_after(points, shape=GOMOKU):
    return Board.from_moves(map(shape.cell, points.split()), shape=shape)


def answer(points, shape=GOMOKU):
    puzzle = Puzzle.of(board_after(points, shape))
    return puzzle.plies, {shape.point(move) for move in puzzle.moves}


def test_only_the_soonest_wins_are_right():
    assert answer("f8 a1 g8 a3 h8 a5 i8 a7") == (1, {"e8", "j8"})
    assert answer("f8 e8 g8 a3 h8 a5 i8 a7") == (1, {"j8"})
    assert answer("f8 a1 g8 a15 h8 o1") == (3, {"e8", "i8"})


def test_a_forbidden_point_is_no_answer():
    two_fours = "e8 d8 f8 h4 g8 a1 h5 a15 h6 o1 h7 o15"
    assert answer(two_fours) == (3, {"h8"})
    assert RENJU.cell("h8") not in board_after(two_fours, RENJU).legal_moves
    # X may not block at h8, so one four is enough for O.
    x_cannot_block = "f8 k11 g8 j10 h6 a1 h7 i9 m13 a15 o1"
    plies, points = answer(x_cannot_block, RENJU)
    assert (plies, "l12" in points) == (3, True)


def test_to_miss_a_win_in_one_is_wrong():
    puzzle = Puzzle.of(board_after("f8 a1 g8 a3 h8 a5 i8 a7"))
    assert quiz(Strategy.exact(lambda _: [GOMOKU.cell("o15")], name="slow"), [puzzle]).wrong == 1
    assert pickle.loads(pickle.dumps(puzzle)).plies == 1


@needs_compiled
@pytest.mark.parametrize("shape", ["gomoku", "renju", "9x9:4:exact"])
def test_a_plain_search_finds_the_same_moves(shape):
    found = puzzles(Board(Shape.parse(shape)), count=12, seed=1)
    short = {one.plies: one for one in found if one.plies <= 5}
    assert 5 in short
    for plies, one in short.items():
        assert one.outcome.winner is one.board.turn
        assert moves_that_win(one.board, plies) == one.moves
        assert plies == 1 or not moves_that_win(one.board, plies - 2)


@pytest.mark.parametrize(
    ("outcome", "plies"),
    [("x_wins", 2), ("x_wins", -1), ("x_wins", "3"), ("draw", 3), ("o_wins", 3)],
)
def test_plies_are_those_of_a_win_for_the_mover(outcome, plies):
    with pytest.raises(ValueError, match="plies"):
        Puzzle(Board(GOMOKU), outcome, [113], plies)

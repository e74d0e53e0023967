"""Openings under the other rules."""

import pytest

from tttcore import Board, IllegalMoveError, Shape
from tttcore._tournament.openings import random_openings, read_openings

CONNECT4 = Board(Shape.parse("connect4"))


@pytest.mark.parametrize(
    "shape", ["connect4", "9x12:4:gravity", "5x5:4:misere", "7x7:exact", "renju"]
)
def test_made_up_openings_are_distinct_and_of_the_usual_length(shape):
    start = Board(Shape.parse(shape))
    games = random_openings(10, start, seed=1)
    assert len({game.board for game in games}) == 10
    assert {(game.start, len(game.moves)) for game in games} == {(start, start.shape.k - 1)}


def test_numbers_in_a_gravity_file_are_columns(tmp_path):
    (path := tmp_path / "openings.txt").write_text("4453\n4,4,5,3\nd d e c\n4,4, 5,3\n")
    assert [game.moves for game in read_openings(path, CONNECT4)] == [(39, 32, 40, 38)] * 4


@pytest.mark.parametrize("line", ["0,2", "+1,2"])
def test_offsets_are_refused_under_gravity(tmp_path, line):
    (path := tmp_path / "openings.txt").write_text(line)
    with pytest.raises(IllegalMoveError, match="line 1"):
        read_openings(path, CONNECT4)

"""Under gravity, a list of moves is a list of columns."""

import pytest

from tttcore import Board, Game, IllegalMoveError, Shape

CONNECT4, WIDE = Shape.parse("connect4"), Shape.parse("12x4:4:gravity")


@pytest.mark.parametrize(
    "text",
    [
        "4453",
        "4,4,5,3",
        "44 53",
        "d d e c",
        "DDEC",
        "d6 d5 e6 c6",
        "1. d d 2. 5 c6",
        "[4, 4, 5, 3]",
    ],
)
def test_columns_are_read_as_players_write_them(text):
    assert Game.parse(text, shape=CONNECT4).moves == (39, 32, 40, 38)


def test_columns_land_on_the_marks_of_the_start():
    assert Game.parse("4", start=Board(CONNECT4).play(39)).moves == (32,)


@pytest.mark.parametrize(
    ("text", "moves"), [("12", (48,)), ("1,12", (37, 48)), ("445", (40, 28, 41))]
)
def test_a_wide_board_has_columns_of_two_digits(text, moves):
    assert Game.parse(text, shape=WIDE).moves == moves


@pytest.mark.parametrize(
    ("text", "shape", "message"),
    [
        ("444", Shape.parse("4x2:3:gravity"), "move 3: column 4 is full"),
        ("440", CONNECT4, "move 3: 0 is not a column: they go from 1 to 7"),
        ("d h", CONNECT4, "move 2: 'h' is not a column"),
        ("4,,4", CONNECT4, "move 2: '' is not a column"),
        ("4 d1", CONNECT4, "move 2: .* has a free cell below it"),
        ("12121212", CONNECT4, "move 8: .* the game is over"),
        ("1 d 2 e", CONNECT4, "could be cells or count the moves"),
        ("4112", WIDE, "move 1: '4112' can be read in two ways"),
        ("13", WIDE, "move 1: 13 is not a column"),
    ],
)
def test_a_bad_column_is_named(text, shape, message):
    with pytest.raises(IllegalMoveError, match=message):
        Game.parse(text, shape=shape)

"""Under gravity, a list of moves is a list of columns."""

import pytest
from helpers import tttcli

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
        "d1 d2 e1 c1",
        "1. d1 d2 2. e1 c1",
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
        ("440", CONNECT4, "move 3: '0' is not a column: columns go from 1 to 7"),
        ("d h", CONNECT4, "move 2: 'h' is not a column"),
        ("4,,4", CONNECT4, "move 2: '' is not a column"),
        ("4 d1", CONNECT4, "move 2: d1 is not legal, counting rows from the top"),
        ("d1 d2 e6", CONNECT4, "move 3: e6 is not legal, counting rows from the bottom"),
        ("d6 d5 e1", CONNECT4, "move 3: e1 is not legal, counting rows from the top"),
        ("742234173564 1", CONNECT4, "the 1 at the end is ambiguous"),
        ("742234173564\t11", CONNECT4, "the 11 at the end is ambiguous"),
        ("13712 -3", CONNECT4, "the -3 at the end is ambiguous"),
        ("12121212", CONNECT4, "move 8: .* the game is over"),
        ("1 d 2 e", CONNECT4, "could be cells or count the moves"),
        ("4112", WIDE, "move 1: '4112' can be read in two ways"),
        ("13", WIDE, "move 1: '13' is not a column"),
    ],
)
def test_a_bad_column_is_named(text, shape, message):
    with pytest.raises(IllegalMoveError, match=message):
        Game.parse(text, shape=shape)


@pytest.mark.parametrize("text", ["742234173564,1", "4453 1", "74223 41 7", "74223 41"])
def test_a_number_that_is_no_score_is_played(text):
    joined = text.replace(",", "").replace(" ", "")
    assert Game.parse(text, shape=CONNECT4) == Game.parse(joined, shape=CONNECT4)


@pytest.mark.parametrize(("text", "is_game"), [("4453", True), ("ddec", True), ("4409", False)])
def test_columns_given_as_a_position_point_to_the_option(text, is_game):
    result = tttcli("analyze", "--shape", "connect4", text)
    assert (result.exit_code, "put --moves before it" in result.stderr) == (2, is_game)

"""Naming and reading a move under every kind of labels, and diagrams that have their own."""

import random
from string import ascii_lowercase

import pytest

from tttcore import Board, Game, IllegalMoveError, InvalidBoardError, Rule, Shape
from tttcore._model import drawing, notation
from tttcore._model.board import read_move
from tttcore._model.labels import Labels, has_edges
from tttcore._model.move_list import read_moves

CONNECT4, GOMOKU = Shape.parse("connect4"), Shape.parse("gomoku")
COUNTS = (range(25), range(1, 26), ascii_lowercase, ascii_lowercase.replace("i", ""))


@pytest.mark.parametrize("seed", range(4))
def test_every_name_is_read_back_under_every_kind_of_labels(seed):
    rng = random.Random(seed)
    for _ in range(50):
        width, height = rng.randint(3, 25), rng.randint(3, 25)
        shape = Shape(width, height, rule=rng.choice([Rule.FREESTYLE, Rule.GRAVITY]))
        columns = tuple(map(str, rng.choice(COUNTS)))[:width]
        rows = tuple(map(str, rng.choice(COUNTS)))[:height][:: rng.choice([1, -1])]
        labels, game = Labels.of(shape).with_edges(columns, rows), Game(Board(shape))
        for _ in range(4):
            game = game.play(rng.choice(game.board.legal_moves))
        board = game.board
        for cell in board.legal_moves:
            assert read_move(board, labels.name(cell).upper(), labels) == cell
            assert board.parse_move(board.move_name(cell)) == cell
        text = "".join(f"{labels.name(move)}; " for move in game.moves)
        assert tuple(read_moves(text, game.start, labels)) == game.moves
        has_red_row = shape.rule is Rule.GRAVITY and "r" in rows  # there R is a colour
        if has_edges(shape) and not has_red_row:
            drawn = drawing.draw(labels, board.labels, (), None, board.legal_moves)
            assert Board.parse(drawn) == board
            assert notation.edges(drawn, None, shape.rule) == (columns, rows)


def test_a_move_is_read_as_a_player_types_it():
    assert {Board(GOMOKU).parse_move(one) for one in ("a2", " A 2", "a02", "a002", "16")} == {16}
    board = Board(CONNECT4).play(39)
    assert (board.parse_move("4"), board.parse_move("D"), board.move_name(32)) == (32, 32, "4")


@pytest.mark.parametrize(
    ("board", "text", "message"),
    [
        (Board().play(5), "b2", "cell 5 is already taken by X"),
        (Board(), "d1", "'d1' is not a cell: write a point from a1 to c3"),
        (Board(CONNECT4), "44", "'44' is not a column"),
        (Game.parse("444444", shape=CONNECT4).board, "d", "column 4 is full"),
    ],
)
def test_a_bad_move_is_refused(board, text, message):
    with pytest.raises(IllegalMoveError, match=message):
        board.parse_move(text)


def test_an_error_names_the_move_by_its_labels():
    renju = Shape.parse("renju")
    with pytest.raises(IllegalMoveError, match="move 9: h9 makes two threes"):
        read_moves("f9 a1 g9 c1 h7 e1 h6 g1 h9", Board(renju), Labels.of(renju, rows_up=True))
    from_0 = tuple(map(str, range(15)))
    with pytest.raises(IllegalMoveError, match=r"'7' is not a cell: .* from r0c0 to r14c14$"):
        read_moves("7,8", Board(renju), Labels.of(renju).with_edges(from_0, from_0))
    with pytest.raises(IllegalMoveError, match="move 7: column 0 is full"):
        read_moves("0000000", Board(CONNECT4), Labels.of(CONNECT4).with_edges(from_0[:7], ()))


def test_stones_on_the_crossings_of_a_grid():
    text = "4 ┌─┬─┬─┐\n3 ├─●─○─┤\n2 ├─┼─●─┤\n1 ○─┴─┴─┘\n  A B C D"
    assert Board.parse(text) == Board.parse("..../.XO./..X./O...:4")


def test_stones_numbered_in_the_order_of_play():
    text = "   a b c d e f\n3  1 2 3 4 . .\n2  . . 6 5 8 7\n1 11 10 . . 9 .\n:4"
    assert Board.parse(text) == Board.parse("XOXO../..OXOX/XO..X.:4")
    with pytest.raises(InvalidBoardError):
        Board.parse(text.replace("11", "12"))


@pytest.mark.parametrize("sides", ["RY.", "YR.", "ry_", "120", "210", "21."])
@pytest.mark.parametrize("columns", ["445", "44", "44353", "1122"])
@pytest.mark.parametrize("gap", ["", " "])
def test_counts_or_gravity_say_which_colour_began(sides, columns, gap):
    board = Game.parse(columns, shape=CONNECT4).board
    rows = str(board).split(":")[0].translate(str.maketrans("XO.", sides)).split("/")
    text = "\n".join(map(gap.join, rows))
    assert Board.parse(text, shape=CONNECT4) == board
    assert Board.parse(text + "\n1 2 3 4 5 6 7", shape=CONNECT4) == board


def test_only_the_order_of_drops_may_say_who_began():
    # Each colour tops a column, but Y cannot have begun: it has no mark on the floor.
    assert Board.parse(".../Y../Y../RR.:4:gravity") == Board.parse(".../O../O../XX.:4:gravity")


@pytest.mark.parametrize(
    ("bottom", "message"),
    [("..RY...", "either R or Y could"), ("0012000", "either 1 or 2"), ("RRR....", "unreachable")],
)
def test_nobody_is_guessed_to_have_begun(bottom, message):
    with pytest.raises(InvalidBoardError, match=message):
        Board.parse("......./" * 5 + bottom, shape=CONNECT4)


def test_bars_and_blanks_above_the_numbers_of_the_columns():
    text = "| | | | | | | |\n" * 5 + "| | |o|x|x| | |\n 1 2 3 4 5 6 7"
    assert Board.parse(text, shape=CONNECT4) == Game.parse("435", shape=CONNECT4).board


def test_a_quoted_diagram_takes_renju_from_its_caption():
    rows = ["X" + "." * 14, *["." * 15] * 13, "." * 14 + "O"]
    text = "Renju, black to move\n" + "\n".join("> " + " ".join(row) for row in rows)
    assert Board.parse(text) == Board.from_moves([1, 225], shape=Shape.parse("renju"))

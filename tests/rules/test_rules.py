"""What a rule changes in `Shape`, `Board` and plugins."""

import pickle
import re

import naive_rules
import pytest
from naive import text_of

from tttcore import Board, Game, IllegalMoveError, InvalidBoardError, Rule, Shape, Strategy

CONNECT4, RENJU = Shape.parse("connect4"), Shape.parse("renju")
# The moves, and the points then forbidden to X: engine-labelled by Rapfi.
FORBIDDEN = [
    ("m7n7k10g14k9i4j8d13m10l5m5m4f4j11g9o10j7f5", "k7 k8 j10 l10"),
    ("e9m6g9h12g7b9b7h3h9g11g3b14f7h5d9h8h4g1c3d5d6d1", "e7 f8 g8"),
    ("h12e6f12i5h11i6g11c11d10b8e10b2f11o10e11e13g10c10", "e8 f10 g12"),
    ("h4o14i4d10i9n12h7l13j6e4g4l12e9b13f9j8h5o2e8j15f7j4", "i6 e7 e10"),
    ("k9c8n8d6n10h6m5d4o9e5j8o5l8o6j5m4k5l11n7i4j9m7l7b15", "l6 k7 l9"),
    ("f6i15f9f12d9d14e5m4j10e13h11k10e10k6g5l8", ""),
]


def renju(moves):
    return Board.from_moves(map(RENJU.cell, re.findall(r"[a-o]\d+", moves)), shape=RENJU)


@pytest.mark.parametrize("rule", Rule)
def test_the_rule_travels_in_text_and_pickles(rule):
    shape = Shape(6, 5, 5, rule=rule)
    board = Board(shape).play(27)
    suffix = "" if rule is Rule.FREESTYLE else f":{rule}"
    assert str(shape) == f"6x5:5{suffix}"
    assert str(board).endswith(f"..X...:5{suffix}")
    assert Shape.parse(str(shape)) == shape
    assert Board.parse(str(board)) == Board.parse(board.to_text()) == board
    assert pickle.loads(pickle.dumps((rule, shape, board))) == (rule, shape, board)
    assert (board == Board(Shape(6, 5, 5)).play(27)) == (rule is Rule.FREESTYLE)


def test_named_shapes():
    assert Shape(7, 6, 4, rule=Rule.GRAVITY) == CONNECT4
    assert Shape(15, 15, 5, rule=Rule.RENJU) == RENJU
    assert Shape.parse("3x3:Misère") == Shape(rule=Rule.MISERE)


@pytest.mark.parametrize(("text", "why"), [("3x3:caro", "not a rule"), ("9x9:4:renju", "not 4")])
def test_bad_shapes(text, why):
    with pytest.raises(InvalidBoardError, match=why):
        Shape.parse(text)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (".../.X./...:3:gravity", "column 2 has a free cell below"),
        (".../X../O..:3:gravity", "top of its column"),
        ("XXX/OO./O..:3:misere", "O moved after X had lost"),
        ("XXXXXX./OO.OO.O:5:renju", "six or more"),
    ],
)
def test_unreachable_boards(text, why):
    with pytest.raises(InvalidBoardError, match=why):
        Board.parse(text)


def test_a_mark_lands_on_the_last_until_the_column_is_full():
    board = Board(CONNECT4)
    for cell in range(42, 0, -7):
        assert board.landing(7) == cell
        board = board.play(cell)
    for attempt in (board.landing, board.play):
        with pytest.raises(IllegalMoveError, match="column 7 is full"):
            attempt(7)
    with pytest.raises(IllegalMoveError, match="from 1 to 7"):
        board.landing(8)
    with pytest.raises(IllegalMoveError, match="free cell below"):
        board.play(1)
    with pytest.raises(InvalidBoardError, match="only under gravity"):
        Board().landing(1)


def test_gravity_has_only_the_mirror():
    assert Shape(2, 2, 2, rule=Rule.GRAVITY).symmetries == ((1, 2, 3, 4), (2, 1, 4, 3))
    assert Board(CONNECT4).play(36).canonical() == Board(CONNECT4).play(42)


@pytest.mark.slow
def test_the_known_counts_of_connect_four():
    layer = {Board(CONNECT4)}
    for count in (7, 49, 238, 1120, 4263, 16_422, 54_859):
        layer = {board.play(move) for board in layer for move in board.legal_moves}
        assert len(layer) == count


@pytest.mark.parametrize(("moves", "points"), FORBIDDEN)
def test_forbidden_points(moves, points):
    board = renju(moves)
    free = {cell for cell in range(1, 226) if not board.at(cell)}
    assert free - set(board.legal_moves) == set(map(RENJU.cell, points.split()))
    assert list(board.legal_moves) == naive_rules.moves(text_of(board), RENJU)


@pytest.mark.parametrize(
    ("moves", "why"),
    [
        ("f8 a1 g8 c1 h6 e1 h7 g1", "two threes"),
        ("e8 a1 f8 c1 g8 e1 h5 g1 h6 i1 h7 k1", "two fours"),
        ("e8 a1 g8 c1 i8 e1 k8 g1", "two fours"),
        ("e8 a1 f8 c1 g8 e1 i8 g1 j8 i1", "six or more"),
    ],
)
def test_a_forbidden_move_says_why(moves, why):
    with pytest.raises(IllegalMoveError, match=f"h8 makes {why}"):
        renju(moves).play(RENJU.cell("h8"))


@pytest.mark.parametrize(
    ("claim", "played"),
    [({}, [Rule.FREESTYLE]), ({"rules": [Rule.MISERE]}, [Rule.MISERE]), ({"rules": Rule}, Rule)],
)
def test_a_plugin_plays_only_the_rules_that_it_names(claim, played):
    last = Strategy.exact(
        lambda board: [board.legal_moves[-1]], name="last", summary="Last.", **claim
    )
    for rule in Rule:
        board = Board(Shape(5, 5, 5, rule=rule))
        if rule in played:
            assert last.choose(board) == 25
        else:
            with pytest.raises(ValueError, match=f"does not support {board.shape}"):
                last.choose(board)


def test_an_overline_is_excused_only_by_a_five_that_crosses_it():
    rows = ["XXXXXX.", ".......", "XXXXX..", "OO.OO.O", ".......", "OO.OO.O", "......."]
    with pytest.raises(InvalidBoardError, match="six or more"):
        Board.parse("/".join(rows) + ":5:renju")


def test_a_caption_with_an_unknown_rule_is_refused():
    with pytest.raises(InvalidBoardError, match="'caro' is not a rule"):
        Board.parse("X..\n...\n...\n3 in a row, rule: caro")


def test_cells_do_not_pass_for_pairs_of_columns():
    with pytest.raises(IllegalMoveError, match="36 could be a cell or two columns"):
        Game.parse("36,37", shape=Shape.parse("connect4"))

"""Points, symmetries, and games that are read, played and taken back."""

import pickle
import random

import numpy as np
import pytest

from tttcore import Board, Game, IllegalMoveError, InvalidBoardError, Mark, Shape

GOMOKU = Shape(15, 15, 5)
OBLONG = Shape(4, 2, 2)


def test_points():
    assert [GOMOKU.point(cell) for cell in (1, 9, np.int64(113), 225)] == ["a1", "i1", "h8", "o15"]
    assert [OBLONG.cell(text) for text in ("d1", " A2\n", "b 2", "7", " 08 ")] == [4, 5, 6, 7, 8]
    largest = Shape(25, 24, 5)
    assert all(largest.cell(largest.point(cell)) == cell for cell in range(1, 601))


@pytest.mark.parametrize(
    "text", ["", "e1", "a3", "a0", "0", "9", "-1", "a", "1a", "1 2", "a²", "K1"]
)
def test_what_names_no_cell(text):
    with pytest.raises(IllegalMoveError, match="is not a cell"):
        OBLONG.cell(text)


@pytest.mark.parametrize("cell", [0, 9, True, "a1"])
def test_what_has_no_point(cell):
    with pytest.raises(IllegalMoveError):
        OBLONG.point(cell)


@pytest.mark.parametrize(("text", "count"), [("4x4:3", 8), ("4x3", 4), ("1x5:3", 2), ("1x1", 1)])
def test_symmetries_keep_lines_and_move_marks(text, count):
    shape = Shape.parse(text)
    cells, lines = Board(shape).legal_moves, set(map(frozenset, shape.lines))
    assert shape.symmetries[0] == cells
    assert len(shape.symmetries) == len(set(shape.symmetries)) == count
    for symmetry in shape.symmetries:
        assert {frozenset(symmetry[cell - 1] for cell in line) for line in lines} == lines
        moved = Board.from_moves([symmetry[cell - 1] for cell in cells[:3]], shape=shape)
        assert Board.from_moves(cells[:3], shape=shape).transformed(np.array(symmetry)) == moved


@pytest.mark.parametrize("symmetry", [(2, 1, *range(3, 10)), range(9), OBLONG.symmetries[1]])
def test_any_other_shuffle_is_refused(symmetry):
    with pytest.raises(InvalidBoardError, match="no symmetry of 3x3:3"):
        Board().transformed(symmetry)


def test_cells():
    assert Board.parse("X.O.:2").cells == (Mark.X, None, Mark.O, None)


@pytest.mark.parametrize(
    "text",
    [
        "h8 i9 j10",
        "H8I9J10",
        "h8-i9-j10",
        "113,129,145",
        " 113, i9;145,\r\n",
        "[113, 129, 145]",
        "\ufeff1. h8 i9 2. j10",
        "1.h8\n2.i9\n3.j10",
        "1) 113 129 2) 145",
        "1: h8\n2: i9\n3: j10",
        "113,129\n145",
        str(["h8", "i9", "j10"]),
    ],
)
def test_moves_as_people_write_them(text):
    assert Game.parse(text, shape=GOMOKU) == Game(Board(GOMOKU), [113, 129, 145])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,,2", "move 2: '' is not a cell"),
        ("1.5", "move 1: '1.5' is not a cell"),
        ("1. 5. 9.", "move 1: '1.' is not a cell"),
        ("h8i9z1", "move 3: 'z1' is not a cell: write a point from a1 to o15"),
        ("7,8 9,10", "x,y pairs"),
        ("7, 8\r\n9, 10\r\n", "x,y pairs"),
        ("1 h8 2 i9", "count the moves"),
        ("1 h8 i9 2 j10", "count the moves"),
        ("1 226", "move 2: 226 is not a cell"),
        ("h8 i9 h8", r"move 3: cell 113 \(h8\) is already taken by X"),
        ("a1 a2 b1 b2 c1 c2 d1 d2 e1 e2", "move 10: .* the game is over"),
    ],
)
def test_a_bad_move_is_named(text, cause):
    with pytest.raises(IllegalMoveError, match=cause):
        Game.parse(text, shape=GOMOKU)


def test_cells_may_come_in_pairs():
    assert Game.parse("1,5 9,3").moves == (1, 5, 9, 3)
    assert Game.parse("1 2 3").moves == (1, 2, 3)


def test_no_move_follows_a_finished_start():
    with pytest.raises(IllegalMoveError, match=r"move 1: .* the game is over"):
        Game(Board.parse("XXX./OO..:3"), [8])


def test_moves_after_a_start():
    start = Board.parse("X.../....:3")
    assert Game.parse("1... d2", start=start).board == Board.parse("X.../...O:3")
    assert Game.parse(" ", start=start, shape=start.shape) == Game(start)
    with pytest.raises(InvalidBoardError, match="but the shape is"):
        Game.parse("", start=start, shape=GOMOKU)


@pytest.mark.parametrize("text", ["3x3", "4x4", "3x2:3", "9x7:4", "2x2:1"])
def test_every_way_through_a_game_agrees(text):
    def state(board):
        return board, board.turn, board.legal_moves, board.outcome

    rng = random.Random(0)
    for _ in range(20):
        games = [Game(Board(Shape.parse(text)))]
        while moves := games[-1].board.legal_moves:
            games.append(games[-1].play(np.int64(rng.choice(moves))))
        whole = games[-1]
        assert whole.boards == tuple(game.board for game in games)
        assert {type(move) for move in whole.moves} == {int}
        assert pickle.loads(pickle.dumps(whole)).board == whole.board
        for played, game in enumerate(games):
            undone = whole.undo(len(whole.moves) - played)
            assert (undone, state(undone.board)) == (game, state(game.board))
            assert state(Game(game.board, whole.moves[played:]).board) == state(whole.board)


def test_what_cannot_be_played_or_undone():
    game = Game(Board(GOMOKU), [1])
    for cell in 1, True, 2.0:
        with pytest.raises(IllegalMoveError):
            game.play(cell)
        with pytest.raises(IllegalMoveError, match="move 1"):
            Game(game.board, [cell])
    with pytest.raises(IllegalMoveError, match="take back 2 of the 1"):
        game.undo(2)
    for plies in -1, 0.5:
        with pytest.raises(ValueError, match="whole number"):
            game.undo(plies)


@pytest.mark.parametrize(
    "shape", ["3x3", "5x5", "gomoku", "renju", "connect4", "12x4:4:gravity", "10x1:3:gravity"]
)
def test_notation_is_read_back(shape):
    rng, empty = random.Random(0), Board(Shape.parse(shape))
    for start in empty, empty.play(empty.legal_moves[0]):
        game = Game(start)
        while not game.board.is_over:
            assert Game.parse(game.notation, start=start) == game
            game = game.play(rng.choice(game.board.legal_moves))

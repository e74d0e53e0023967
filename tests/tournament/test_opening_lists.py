"""Openings read from a file or made from a seed."""

import pytest

import tttcore
from tttcore import Board, IllegalMoveError, InvalidBoardError, Outcome, Shape
from tttcore._tournament.openings import random_openings, read_openings

GOMOKU = Board(Shape(15, 15, 5))


@pytest.fixture
def read(tmp_path):
    def moves(text, start=GOMOKU, encoding="utf-8"):
        (tmp_path / "book.txt").write_bytes(text.encode(encoding))
        return [game.moves for game in read_openings(tmp_path / "book.txt", start)]

    return moves


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "h8i6g7\nj8",
        "# Mine\r\n\r\n1. H8 I6 2. G7  # sharp\r\nj8\r\n",
        "113,84,97\r115",
        '"h8","i6","g7"\n"j8",,\n,,',
        "0,0, 1,-2, -1,-1\n2,0",
        "0\t0\t1\t\u22122\t-1\t-1\nj8",
    ],
)
def test_a_file_as_people_save_it(read, text, encoding):
    assert read(text, encoding=encoding) == [(113, 84, 97), (115,)]


def test_numbers_are_offsets_only_if_some_line_shows_it(read):
    assert read("1,2,3,4\n10, 20") == [(1, 2, 3, 4), (10, 20)]
    assert read("1,2, 3,4\n1,1") == [(144, 176), (129,)]
    assert read("0,0, -2,-1", Board(Shape(4, 2, 2))) == [(7, 1)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("h8\n\nh8 h8", "book.txt, line 3: move 2: .* already taken"),
        ("0,0, 8,0", "line 1: move 2: the offset 8,0 is off"),
        ("0,0\n1,2,3", "line 2: .* in pairs"),
        ("a1 a2 b1 b2 c1 c2 d1 d2 e1", "line 1: this opening ends the game"),
        ("# nothing\n", "book.txt has 0 openings"),
    ],
)
def test_a_refusal_names_file_and_line(read, text, cause):
    with pytest.raises((IllegalMoveError, InvalidBoardError), match=cause):
        read(text)


@pytest.mark.parametrize("start", [GOMOKU, GOMOKU.play(113), Board(Shape(7, 4, 4)), Board()])
def test_made_openings_differ_and_follow_their_seed(start):
    games = random_openings(30, start, seed=1)
    assert len({game.board.canonical() for game in games}) == 30
    assert all(game.start == start and game.moves and not game.board.is_over for game in games)
    assert games == random_openings(30, start, seed=1) != random_openings(30, start, seed=2)


def test_gomoku_openings_are_four_central_stones():
    for game in random_openings(20, GOMOKU, seed=0):
        assert len(game.moves) == 4
        assert all(4 <= n <= 10 for cell in game.moves for n in divmod(cell - 1, 15))


def test_on_3x3_they_are_exactly_the_draws_that_someone_could_still_lose():
    def is_alive(board):
        return any(later.winning_lines for later in tttcore.positions(board))

    drawn = {
        board
        for board in {board.canonical() for board in tttcore.positions()} - {Board()}
        if not board.is_over and tttcore.solve(board).outcome is Outcome.DRAW and is_alive(board)
    }
    assert {game.board.canonical() for game in random_openings(len(drawn), seed=0)} == drawn
    with pytest.raises(InvalidBoardError, match=f"only {len(drawn)} openings on 3x3:3"):
        random_openings(len(drawn) + 1, seed=0)


@pytest.mark.parametrize("count", [0, 1.5, 10_001])
def test_a_bad_count(count):
    with pytest.raises(ValueError, match="openings must be"):
        random_openings(count, seed=0)

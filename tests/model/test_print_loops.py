"""Boards as ordinary print loops draw them are read rightly, or refused."""

import random

import pytest

from tttcore import Board, InvalidBoardError, Shape

# Each is the start of a row, the format of a cell, what stands between cells, and the end.
COMMON = [
    ("", "{}", "|", ""),
    ("", "{}", " | ", ""),
    ("", " {} ", "|", ""),
    ("|", "{}", "|", "|"),
    ("| ", "{}", " | ", " |"),
    ("", "[{}]", "", ""),
]
BARE = [("", "{}", "", ""), ("", "{}", " ", ""), ("", "{} ", "", ""), ("", "{}", ", ", "")]
ODD = [
    ("", "| {} |", "", ""),
    ("", "| {} |", " ", ""),
    ("", "|{}|", "", ""),
    ("", "{} | ", "", ""),
    ("", "{}|", "", ""),
    ("", " {} |", "", ""),
    ("", "| {} ", "", ""),
    ("", "{}", " || ", ""),
    ("", "[{}]", " ", ""),
    ("", "[ {} ]", "", ""),
    ("|", "{} ", "", "|"),
    ("|", " {}", "", "|"),
    ("| ", "{}", "", "|"),
    ("|", "{}", "", " |"),
]


def random_board(rng, side):
    board = Board(Shape.parse(f"{side}x{side}"))
    for _ in range(rng.randrange(side * side)):
        if not board.is_over:
            board = board.play(rng.choice(board.legal_moves))
    return board


def printed(rng, board, style, empty):
    start, cell, between, end = style
    side = board.shape.width
    symbols = [
        mark.name if mark else empty or str(number) for number, mark in enumerate(board.cells, 1)
    ]
    rows = [
        start + between.join(map(cell.format, symbols[first : first + side])) + end
        for first in range(0, side * side, side)
    ]
    rules = ["", "-" * len(rows[0]), "-" * (2 * side + 3), "=" * (4 * side + 1)]
    if "|" in rows[0]:
        rules += ["-----", "".join("+" if char == "|" else "-" for char in rows[0])]
    rule = rng.choice(rules) if "|" in rows[0] or empty != "-" else ""
    lines = [line for row in rows for line in (rule, row)]
    lines = rng.choice([lines[1:], [*lines, rule]] if "|" in rows[0] else [lines[1:]])
    indent = rng.choice(["", "", " ", "    ", "\t"])
    lines = [indent + line for line in lines if line]
    if rng.random() < 0.5:
        lines = [line.rstrip() for line in lines]
    return "\n".join([rng.choice(["", "", "Board:", "Current board", "Turn 3"]), *lines])


def readings(count):
    """The text, the board that it shows, and the board that is read or None."""
    rng = random.Random(17)
    for _ in range(count):
        board = random_board(rng, rng.choice([3, 3, 3, 3, 4, 5, 7]))
        style = rng.choice(COMMON + BARE + ODD)
        # Spaces with nothing between them do not show which cell they stand for.
        empty = rng.choice(["_", "-", ".", None] + ([] if style in BARE else [" "] * 3))
        text = printed(rng, board, style, empty)
        k, shape = rng.choice([("", None), (f"\n:{board.shape.k}", None), ("", board.shape)])
        try:
            yield text + k, board, Board.parse(text + k, shape=shape)
        except InvalidBoardError:
            yield text + k, board, None


@pytest.mark.slow
def test_no_print_loop_is_misread():
    assert [text for text, board, read in readings(3000) if read not in (board, None)] == []


@pytest.mark.parametrize("style", COMMON, ids="".join)
@pytest.mark.parametrize("empty", [" ", "_", "-", ".", None])
def test_a_common_loop_is_read(style, empty):
    rng = random.Random(17)
    for _ in range(30):
        board = random_board(rng, 3)
        text = printed(rng, board, style, empty)
        if "|" in text or not ("--" in text or "==" in text):
            assert Board.parse(text) == board, text
        if style[0]:
            assert Board.parse(f"{text}\n:3") == board, text


@pytest.mark.parametrize("k", ["", "\n:3"])
@pytest.mark.parametrize("cell", ["| {} |", "{} | "])
def test_spare_bars_are_not_columns(cell, k):
    rows = ["".join(map(cell.format, row)) for row in ("X O", " X ", "   ")]
    with pytest.raises(InvalidBoardError, match=r"write \. for empty"):
        Board.parse("\n-----\n".join(rows) + k)


@pytest.mark.parametrize("text", ["|    X |\n|    O |\n|      |", "|   X|\n|   O|\n|    |"])
def test_an_uneven_frame_is_not_a_middle_column(text):
    with pytest.raises(InvalidBoardError, match="columns within the frame are unclear"):
        Board.parse(text)


@pytest.mark.parametrize("slip", [".OQZ", ".oqz", "QZ..", "OQZX", ".OQZZ"])
def test_a_row_with_a_slip_is_not_prose(slip):
    for rows in ["XO..", ".X..", "....", slip], [slip, "XO..", ".X..", "...."]:
        with pytest.raises(InvalidBoardError, match=r"'[Qq]' is not a cell"):
            Board.parse("\n".join(rows) + ":3")


def test_a_word_as_long_as_a_row_is_prose():
    assert str(Board.parse("Game\nXO..\n.X..\n....:3")) == "XO../.X../....:3"

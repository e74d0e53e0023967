import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tttcore import Board, InvalidBoardError

CLEAN = Board.from_moves([1, 2, 6])


@pytest.mark.parametrize(
    "text",
    [
        "XO./..X/...",
        "XO./..X/...:3",
        " XO./..X/... \n",
        "XO./..X/.../",
        "xo...x...",
        "XO_/__X/___",
        "XO-\n--X\n---",
        "x,o,b,b,b,x,b,b,b",
        "X,O,,,,X,,,",
        "x;o;b\nb;b;x\nb;b;b",
        "XO345X789",
        "X O 3\n4 5 X\n7 8 9",
        "X O . / . . X / . . .",
        "X\tO\t.\n.\t.\tX\n.\t.\t.",
        "X\u00a0O\u00a0.\n.\u00a0.\u00a0X\n.\u00a0.\u00a0.",
        "XO. ..X ...",
        "XO.|..X|...",
        "X|O|-\n-|-|X\n-|-|-",
        "X|O| \n-----\n | |X\n-----\n | | ",
        "XO \n  X\n   ",
        "\nXO \n  X\n   \n\n",
        "XO /  X/   ",
        "\ufeff\r\n\r\nXO.\r\n..X\r\n...\r\n\r\n",
        " X | O | 3\n---+---+---\n 4 | 5 | X\n---+---+---\n 7 | 8 | 9\n",
        "2026-12-25 14:03:07.123\n X | O | 3\n---+---+---\n 4 | 5 | X\n---+---+---\n 7 | 8 | 9",
        " X | O |\n---|---|---\n   |   | X\n---|---|---\n   |   |",
        "+---+---+---+\n| X | O |   |\n|   |   | X |\n|   |   |   |\n+---+---+---+",
    ],
)
def test_a_position_as_people_write_it(text):
    assert Board.parse(text) == CLEAN


def test_blank_outer_columns_are_not_a_frame():
    assert Board.parse(" |X| \n |O| \n | | ") == Board.from_moves([2, 5])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("X0./.../...", "cell 2 is a zero"),
        ("X3./.../...", "cell 2 is '3'"),
        ("X\x1b./.../...", r"'\\x1b' is not a cell"),
        ('"XO./..X/..."', "'\"' is not a cell"),
        ("XO../..../..../....", "end it with :k"),
        ("XO......", "9 cells, not 8"),
        ("XO./..X/..", "row 3 has 2 cells"),
        ("XO./..X/...:", "after ':' comes k"),
        ("XO./..X/...:4", "does not fit"),
        ("." * 26 + ":3", "from 1 to 25"),
        ("XX./.../...", "2 X and 0 O"),
        ("O../.../...", "X starts"),
        ("XXX/OOO/...", "both X and O"),
        ("O.O/XXX/.O.", "O moved after X had won"),
        ("OOO/XX./X.X", "X moved after O had won"),
        ("XXX./OO.O/XXX./OO..:3", "no single last move"),
        pytest.param("XO./..X/..." + " " * 2**16, "64 KiB", id="huge"),
    ],
)
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(InvalidBoardError, match=cause):
        Board.parse(text)


@settings(derandomize=True, max_examples=300)
@given(st.text("XOxo._-abw0123456789/|,+:[]()' \t\n\r\x1c\ufeff²●", max_size=40))
def test_any_text_is_read_or_refused(text):
    try:
        board = Board.parse(text)
    except InvalidBoardError:
        return
    assert Board.parse(str(board)) == board


def test_base3():
    assert CLEAN.base3 == 15363
    assert Board.from_base3(15363) == CLEAN


@pytest.mark.parametrize("number", [-1, 3**9, True, 2.0, "2"])
def test_bad_base3_is_refused(number):
    with pytest.raises(InvalidBoardError, match="whole number"):
        Board.from_base3(number)

"""Positions as other programs draw and print them."""

import numpy as np
import pytest

from tttcore import Board, Game, InvalidBoardError, Mark, Shape

DIAGONAL = Board.parse("X../.O./..X")
LOPSIDED = Board.parse("XO./..X/...")  # no rotation or reflection of it is the same
WIDE = Board.parse("X..../...O./.X.../.....:4")
SIGNS = [[1, -1, 0], [0, 0, 1], [0, 0, 0]]
LETTERS = [["X", "O", " "], [" ", " ", "X"], [" ", " ", " "]]
PAD, FLOOR = "     |     |     ", "_____|_____|_____"


def lines(*rows):
    return "\n".join(rows)


@pytest.mark.parametrize(
    "text",
    [
        "  0 1 2\n2 X _ _\n1 _ O _\n0 _ _ X",
        "❌⬜⬜\n⬜⭕⬜\n⬜⬜❌",
        "1,0,0,0,-1,0,0,0,1",
        "X\t\t\n\tO\t\n\t\tX",
    ],
)
def test_the_diagonal(text):
    assert Board.parse(text) == DIAGONAL


FORMS = {
    "letters and numbers": "  a b c\n1 X O .\n2 . . X\n3 . . .",
    "numbers and letters": "   1  2  3\nA  X  O  -\nB  -  -  X\nC  -  -  -",
    "labels below": "3 X O .\n2 . . X\n1 . . .\n  A B C",
    "labels all round": "  a b c\n3 X O . 3\n2 . . X 2\n1 . . . 1\n  a b c",
    "tight labels": " 012\n0XO.\n1..X\n2...",
    "colons": "   0 1 2\n0: X O .\n1: . . X\n2: . . .",
    "columns only": "a b c\nX O .\n. . X\n. . .",
    "numbered columns only": "1 2 3\nX O .\n. . X\n. . .",
    "rows only": "1 X O .\n2 . . X\n3 . . .",
    "labelled boxes": "  0   1   2\n0 X | O |\n ---+---+---\n1   |   | X\n ---+---+---\n2   |   |",
    "labelled frame": lines(
        "    a   b   c",
        "  +---+---+---+",
        "1 | X | O |   |",
        "  +---+---+---+",
        "2 |   |   | X |",
        "  +---+---+---+",
        "3 |   |   |   |",
        "  +---+---+---+",
    ),
    "axes": "  | a b c\n--+------\n1 | X O .\n2 | . . X\n3 | . . .",
    "data frame": "   0  1  2\n0  1 -1  0\n1  0  0  1\n2  0  0  0",
    "labelled csv": ",a,b,c\n1,X,O,\n2,,,X\n3,,,",
    "labelled csv, padded": ",a,b,c,\n1,X,O,,\n,,,,\n2,,,X,\n3,,,,",
    "labelled tabs": "\ta\tb\tc\n1\tX\tO\t\n2\t\t\tX\n3\t\t\t",
    "pettingzoo": lines(
        *(PAD, "  X  |  O  |  -  ", FLOOR),
        *(PAD, "  -  |  -  |  X  ", FLOOR),
        *(PAD, "  -  |  -  |  -  ", PAD),
    ),
    "tall and blank": lines(
        *(PAD, "  X  |  O  |", FLOOR), *(PAD, "     |     |  X", FLOOR), *(PAD, PAD, PAD)
    ),
    "tall with dashes": lines(
        *("   |   |", " X | O |", "   |   |", "-----------"),
        *("   |   |", "   |   | X", "   |   |", "-----------"),
        *("   |   |", "   |   |", "   |   |"),
    ),
    "floors": "_X_|_O_|___\n___|___|_X_\n   |   |   ",
    "framed floors": " ___ ___ ___\n|_X_|_O_|___|\n|___|___|_X_|\n|___|___|___|",
    "rules without bars": "X O .\n-----\n. . X\n-----\n. . .",
    "light box": "┌───┬───┬───┐\n│ X │ O │   │\n├───┼───┼───┤\n│   │   │ X │\n"
    "├───┼───┼───┤\n│   │   │   │\n└───┴───┴───┘",
    "double box": " X ║ O ║ 3\n═══╬═══╬═══\n 4 ║ 5 ║ X\n═══╬═══╬═══\n 7 ║ 8 ║ 9",
    "round frame": "╭───────╮\n│ X O · │\n│ · · X │\n│ · · · │\n╰───────╯",
    "markdown": "| X | O |   |\n|:-:|:-:|:-:|\n|   |   | X |\n|   |   |   |",
    "markdown, blank heading": "| | | |\n|---|---|---|\n| X | O | |\n| | | X |\n| | | |",
    "markdown, labelled": "| | a | b | c |\n| --- | :-- | --: | :-: |\n"
    "| **1** | X | O | |\n| **2** | | | X |\n| **3** | | | |",
    "markdown, short rule": "|X|O|.|\n|-|-|-|\n|.|.|X|\n|.|.|.|",
    "markdown, bold": "| **X** | **O** | |\n|-|-|-|\n| | | **X** |\n| | | |",
    "inline code": "`XO./..X/...`",
    "reply": "> X O .\n> . . X\n> . . .",
    "comment": "# X | O |\n#   |   | X\n#   |   |",
    "crossings": "X O +\n+ + X\n+ + +",
    "talk of lines": "I want 2 in a row next\nXO.\n..X\n...",
    "code fence": "```text\nXO.\n..X\n...\n```",
    "emoji variants": "✖️⭕️⬛\n⬛⬛✖️\n⬛⬛⬛",
    "keycaps": "❌⭕3️⃣\n4️⃣5️⃣❌\n7️⃣8️⃣9️⃣",
    "circles": "✕ ○ ·\n· · ✕\n· · ·",
    "white circle for empty": "❌⭕⚪\n⚪⚪❌\n⚪⚪⚪",
    "stones": "●○·\n··●\n···",
    "shortcodes": ":x::o:.\n.:white_large_square::x:\n...",
    "full width": "ＸＯ．\n．．Ｘ\n．．．",  # noqa: RUF001
    "ellipsis": "XO./..X/…",
    "colour": "\x1b[31mX\x1b[0m\x1b[1;36mO\x1b[0m./..X/...",
    "brackets": "[X][O][ ]\n[ ][ ][X]\n[ ][ ][ ]",
    "from zero": "X | O | 2\n3 | 4 | X\n6 | 7 | 8",
    "keypad": "X O 9\n4 5 X\n1 2 3",
    "tabs": "X\tO\t\r\n\t\tX\r\n\t\t\r\n",
    "quoted csv": '"X","O",""\n"","","X"\n"","",""',
    "padded csv": "X,O,.,,\n.,.,X,,\n.,.,.,,\n,,,,",
    "signs": " 1 -1  0\n 0  0  1\n 0  0  0",
    "openspiel": "xo.\n..x\n...",
    "openspiel, quoted": repr("xo.\n..x\n..."),
    "openspiel gomoku": "W\nbw.\n..b\n...\n",
    "repr": repr(LOPSIDED),
    "prose": "My board:\n\nXO.\n..X\n...\nO to move. Any ideas?",
    "list": str(SIGNS),
    "flat list": str([sign for row in SIGNS for sign in row]),
    "tuples": str(tuple(map(tuple, LETTERS))),
    "a list a line": lines(*map(str, LETTERS)),
    "list of strings": str(["XO.", "..X", "..."]),
    "list with numbers": str(["X", "O", 3, 4, 5, "X", 7, 8, 9]),
    "list with None": str([[sign or None for sign in row] for row in SIGNS]),
    "json": '[\n  ["X", "O", null],\n  [null, null, "X"],\n  ["", "", ""]\n]',
    "assignment": f"board = {LETTERS}",
    "cells": str(LOPSIDED.cells),
    "array": str(np.array(SIGNS)),
    "array of floats": str(np.array(SIGNS, float)),
    "negated array": str(-np.array([[-1.0, 1, 0], [0, 0, -1], [0, 0, 0]])),
    "array of letters": str(np.array(LETTERS)),
    "array's repr": repr(np.array(SIGNS, np.int8)),
    "repr of letters": f">>> board\n{np.array(LETTERS)!r}",
    "numpy's scalars": str(list(np.array(SIGNS).flat)),
    "tensor": "tensor([[ 1., -1.,  0.],\n [ 0.,  0.,  1.],\n [ 0.,  0.,  0.]], device='cuda:0')",
    "matlab": "[1 -1 0; 0 0 1; 0 0 0]",
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_a_form(text):
    assert Board.parse(text) == LOPSIDED
    assert Board.parse(text.replace("\n", "\r\n") + "\n\n") == LOPSIDED
    assert Board.parse(text, shape=Shape()) == LOPSIDED


@pytest.mark.parametrize(
    "text",
    [
        "  a b c d e\n1 X . . . .\n2 . . . O .\n3 . X . . .\n4 . . . . .",
        "  A B C D E\n4 B . . . .\n3 . . + W .\n2 . B . . .\n1 . . . . .",
        "[[1 0 0 0 0]\n [0 0 0 -1 0]\n [0 1 0 0 0]\n [0 0 0 0 0]]",
        "X..../...O./.X.../.....\nFour? Yes, 4 in a row.",
        "+-+-+-+-+-+\n|X| | | | |\n| | | |O| |\n| |X| | | |\n| | | | | |\n+-+-+-+-+-+\n:4",
        "X\t\t\t\t\n\t\t\tO\t\n\tX\t\t\t\n\t\t\t\t\n:4",
    ],
)
def test_another_shape(text):
    assert Board.parse(text) == WIDE


@pytest.mark.parametrize("gap", ["", " ", "\t", "   "])
@pytest.mark.parametrize("margin", ["", " "])
@pytest.mark.parametrize("rule", ["", "---------", "+-------+"])
def test_a_mark_keeps_its_place_in_a_frame(gap, margin, rule):
    for text in "X../.../...", ".X./.O./...", "X../.O./..X", "XO./..X/...", "X.../..../..../..O.:3":
        rows, colon, k = text.replace(".", " ").partition(":")
        framed = [f"|{margin}{gap.join(row)}{margin}|" for row in rows.split("/")]
        assert str(Board.parse(lines(rule, *framed, rule, colon + k))) == text


@pytest.mark.parametrize(
    ("gap", "free", "margin"), [(" | ", " ", " "), ("|", " ", ""), (" ", " ", ""), ("", "-", "")]
)
@pytest.mark.parametrize("indent", ["", "    "])
def test_a_frame_adds_no_columns_and_hides_no_rows(gap, free, margin, indent):
    board = Game.parse("c1 d4 e6", shape=Shape(7, 7, 4)).board
    rows = str(board).removesuffix(":4").replace(".", free).split("/")
    framed = [f"{indent}|{margin}{gap.join(row)}{margin}|" for row in rows]
    rule = indent + "-" * len(framed[0].strip())
    assert Board.parse(lines(rule, *framed, rule, ":4")) == board


def test_the_middle_of_a_tall_drawing_is_no_frame():
    pad, marked, rule = "         |         |", "         |    X    |", "-" * 29
    text = lines(pad, pad, pad, rule, pad, marked, pad, rule, pad, pad, pad)
    assert Board.parse(text) == Board().play(5)


@pytest.mark.parametrize(
    "talk", ["Can X get 4 in a row?", "I have three in a row here", "An open 4 in a row wins"]
)
def test_talk_of_a_line_is_not_the_rule(talk):
    board = Board(Shape(9, 9, 5)).play(2)
    text = lines(talk, board.to_text())
    with pytest.raises(InvalidBoardError, match=r"speaks of [34] in a row, but 5 is usual"):
        Board.parse(text)
    assert Board.parse(text, shape=board.shape) == Board.parse(f"{text}\n:5") == board
    assert Board.parse(lines("How do I get 5 in a row?", board.to_text())) == board
    assert Board.parse(lines("Four in a row wins.", text)).shape.k == 4


def test_go_labels_skip_i_and_count_upwards():
    rows = [
        f"{10 - n:2} " + " ".join("X" if (n, i) == (1, 8) else "." for i in range(10))
        for n in range(10)
    ]
    board = Board.parse(lines("   A B C D E F G H J K", *rows))
    assert board == Board(Shape(10, 10, 5)).play(19)


@pytest.mark.parametrize("game", ["gomoku", "gomoku(size=3,connect=3)", "mnk(m=6,n=4,k=3)"])
def test_openspiel_itself(game):
    game = pytest.importorskip("pyspiel").load_game(game)
    shape = {225: Shape(15, 15, 5), 9: Shape(), 24: Shape(6, 4, 3)}[game.num_distinct_actions()]
    state, board = game.new_initial_state(), Board(shape)
    for cell in (2, 7, 4):
        state.apply_action(cell - 1)
        board = board.play(cell)
        assert Board.parse(f"{state}:{shape.k}") == board


@pytest.mark.parametrize(
    ("text", "board"),
    [
        ("---|---|---", ".../.../..."),
        ("___|___|___", ".../.../..."),
        ("...:\x1c1", "...:1"),
        ("|X|O|/|O|X|:3", ".XO./.OX.:3"),
        ("| | | /| | X| /| | | :2", "..../..X./....:2"),
        ("   | X |   |   \n   |   | O |   \n:2", ".X../..O.:2"),
        ("bbb/bbb/bbb", ".../.../..."),
        ("W\nb..\n...\n...", "X../.../..."),
        ("0 0 0\n0 0 0\n0 0 0", ".../.../..."),
        ("[1, None, None, None, None, None, None, None, None]", "X../.../..."),
        ("1 2 3\nX O X\nO . .", ".../XOX/O.."),
        ("1|2|3\n-+-+-\nX|O|X\n-+-+-\nX|O|X\n-+-+-\nO|X|O", ".../XOX/XOX/OXO:3"),
        ("1\n---\nX\n---\n3\n:2", "./X/.:2"),
        ("\tX\tO\n\tO\tX\n\tO\tX:3", "XO/OX/OX:3"),
        ("_X_|___\n___|_O_\n___|___:3", ".X..../....O./......:3"),
        ("X..\n---\n.O.\n:3", "X../.../.O."),
        ("XO.\n..X\n...\nMove [3 4, Q = quit]: 2", "XO./..X/..."),
    ],
)
def test_forms_that_look_like_others(text, board):
    assert str(Board.parse(text)) == board


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("+|", "empty"),
        ("|  X      |\n|    O    |\n|         |", "columns within the frame are unclear"),
        ("b../.../...", "'b' could be a mark or an empty cell"),
        ("⬛⬜⬜\n⬜⬜⬜\n⬜⬜⬜", "could be a mark"),
        ("1,2,.,.,.,.,.,.,.", "'1' could be a mark"),
        ("1,0,0,0,2,0,0,0,1", r"from_cells\(cells, x=1, o=2\)"),
        ("[[1, 2, None], [None, None, None], [None, None, None]]", "either side"),
        ("0 0 0\n1 0 0\n2 0 0", "either side"),
        ("Xw./.../...", "cell 2 is 'w'"),
        ("O../.X./..O", "if O started this game, swap every X and O"),
        ("XO./.../...\nO to move", "if O started"),
        ("  a b c\n1 X O\n2 . .\n3 . .", "3 columns are labelled, but the rows have 2"),
        ("  a b c\n1 X O .\n3 . . X\n4 . . .", "row|cell"),
        ("XO.\n..X\n...\nand then\nXO.\n..X\nO..", "'and then' stands between rows"),
        ("  a b c\n1 X O .\n2 . . X\n3 . . .\n4", "4 rows are labelled, but 3 have cells"),
        ("XO.\n..X\n...\n. . oops", "'p' is not a cell"),
        ("X|O|.|\n-----\n.|.|X|\n-----\n.|.|.|.", "end it with :k"),
        ("1 X O\n2 . .\n:2", "cell 4 is '2'"),
        ("|XO|\n-+-+-\n|OX|\n-+-+-\n|OX|", "end it with :k"),
        ("XO.\n..X\n...\n..oops", "'p' is not a cell"),
        ("X|O|.\n--|-|-\n.|.|X\n.|.|.\n.|.|.", "end it with :k"),
        ("XO../..../....:3\n4 in a row", "both 3 and 4"),
        (str(np.zeros((3, 3, 2), int)), "cells, or rows of cells"),
        ("[[1, 0, 0], [0, 0, 0], [0, 0, 0]", "close its brackets"),
        ("[1, 0, 0, 0, 0, 0]", "no square"),
        ("[0.5, 0, 0, 0, 0, 0, 0, 0, 0]", "cell 1 is '0.5'"),
    ],
)
def test_what_is_doubtful_is_refused(text, cause):
    with pytest.raises(InvalidBoardError, match=cause):
        Board.parse(text)


def test_a_shape_stands_in_for_k():
    for text in "X..../...O./.X.../.....", "X.......O..X........", str(WIDE), str(WIDE.cells):
        assert Board.parse(text, shape=WIDE.shape) == WIDE
    assert Board.parse("X../.../...", shape=Shape(3, 3, 2)).shape.k == 2
    for text in "X../.../...", "X..../...O./.X.../.....:3", "X.../..../..../..../....":
        with pytest.raises(InvalidBoardError, match="but the shape is 5x4:4"):
            Board.parse(text, shape=WIDE.shape)


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        (SIGNS, {}),
        (LETTERS, {}),
        (LOPSIDED.cells, {}),
        (iter(LOPSIDED.cells), {}),
        (["xo.", "..x", "..."], {}),
        ("XO...X...", {}),
        (np.array(SIGNS, np.int8), {}),
        (np.array(SIGNS, np.float32).ravel(), {}),
        (list(np.array(LETTERS)), {}),
        (np.array(SIGNS) % 3, {"x": 1, "o": np.int64(2)}),
        (-np.array(SIGNS), {"x": -1, "o": 1}),
        ([1, 0, None, None, None, 1, None, None, None], {"x": 1, "o": 0}),
        ([True, False, "", "", "", True, "", "", ""], {"x": True, "o": False}),
        (["black", "white", 0, 0, 0, "black", 0, 0, 0], {"x": "black", "o": "white"}),
        (["ox.", "..o", "..."], {"x": "o", "o": "x"}),
    ],
)
def test_from_cells(cells, codes):
    assert Board.from_cells(cells, **codes) == LOPSIDED


def test_from_cells_takes_k():
    assert Board.from_cells(np.zeros((15, 15))).shape == Shape(15, 15, 5)
    assert Board.from_cells([[Mark.X, 0, 0, 0], [0] * 4], k=3) == Board(Shape(4, 2, 3)).play(1)


@pytest.mark.parametrize(
    ("cells", "codes", "cause"),
    [
        (np.array(SIGNS) % 3, {}, "cell 2 is 2.*x=1, o=2"),
        (np.array(SIGNS) > 0, {}, "cell 1 is True"),
        (SIGNS, {"x": 2}, "cell 1 is 1"),
        (SIGNS, {"x": 1, "o": 1.0}, "must differ"),
        (np.zeros((3, 3, 2)), {}, r"cell 1 is \[0.0, 0.0\]"),
        ([0] * 6, {}, "no square"),
        ([[0, 0], [0]], {}, "row 2 has 1 cells"),
        ([[0, 0], 0], {}, "among rows"),
        ([], {}, "empty"),
        (iter(int, 1), {}, "at most 25 by 25"),
        ([1] * 9, {}, "unreachable"),
    ],
)
def test_from_cells_refuses(cells, codes, cause):
    with pytest.raises(InvalidBoardError, match=cause):
        Board.from_cells(cells, **codes)


@pytest.mark.parametrize("cells", [None, 5, {1: "x"}, {"x"}])
def test_from_cells_needs_cells_in_order(cells):
    with pytest.raises(TypeError, match="list or array"):
        Board.from_cells(cells)

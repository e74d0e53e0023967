import types

import pytest

from tttcore import Registry

SOLUTION = """\
LINES = [[(i, j) for j in range(3)] for i in range(3)]
LINES += [[(j, i) for i, j in line] for line in LINES]
LINES += [[(0, 0), (1, 1), (2, 2)], [(0, 2), (1, 1), (2, 0)]]
def initial_state():
    return [[None] * 3 for _ in range(3)]
def player(board):
    return "X" if sum(row.count(None) for row in board) % 2 else "O"
def actions(board):
    return {(i, j) for i in range(3) for j in range(3) if board[i][j] is None}
def result(board, action):
    i, j = action
    if min(action) < 0 or board[i][j]:
        raise ValueError(action)
    after = [row[:] for row in board]
    after[i][j] = player(board)
    return after
def winner(board):
    for line in LINES:
        a, b, c = [board[i][j] for i, j in line]
        if a and a == b == c:
            return a
def terminal(board):
    return bool(winner(board)) or not actions(board)
def utility(board):
    return {"X": 1, "O": -1, None: 0}[winner(board)]
def minimax(board):
    return None if terminal(board) else min(actions(board), default=None)
"""
EMPTY = str([[None] * 3] * 3)


def problems(*changes):
    source = SOLUTION
    for old, new in changes:
        assert source.count(old) == 1
        source = source.replace(old, new)
    module = types.ModuleType("tictactoe")
    exec(compile(source, "tictactoe.py", "exec"), vars(module))
    lines = []
    for check in Registry.builtin().adapters["cs50"]._checks.values():
        try:
            check(module)
        except AssertionError as error:
            lines += str(error).splitlines()
    return lines


def test_what_the_course_accepts_passes_in_silence(capsys):
    frozen = "return {(i, j) for", "return frozenset({(i, j) for"
    prints = "    i, j = action", "    i, j = action; print(action)"
    late = "def player(board):", "def player(board):\n    if terminal(board): return None"
    assert problems(frozen, ("is None}", "is None})"), prints, late) == []
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("old", "new", "start", "end"),
    [
        ("[None] * 3 for", "[0] * 3 for", "initial_state() returned [[0,", EMPTY),
        ('"X" if sum', '"O" if sum', f"player({EMPTY})", "returned 'O', but should return 'X'"),
        ("for j in range(3) if", "for j in range(2) if", f"actions({EMPTY}) returned", "}"),
        ("[row[:] for row in board]", "board[:]", f"result({EMPTY}, (0, 0)) changed the", "]]"),
        ("min(action) < 0 or ", "", f"result({EMPTY}, (-1, 0)) should raise", "off the board"),
        ("i, j = action", "i, j = action[0] % 3, action[1]", f"result({EMPTY}, (3, 0))", "board"),
        (" or board[i][j]:", " or max(action) > 2:", "result([['X', None,", "cell is taken"),
        (", [(0, 2), (1, 1), (2, 0)]", "", "winner([[", "returned None, but should return 'X'"),
        (
            "    for line in LINES:",
            "    for line in LINES * any(actions(board)):",
            "winner(",
            "'X'",
        ),
        (" or not actions(board)", "", "terminal(", "returned False, but should return True"),
        (", None: 0", "", "utility(", "raised KeyError: None (tictactoe.py, line 25)"),
        ("None if terminal(board) else ", "", "minimax(", "but should return None"),
        ("bool(winner(board)) or", "winner(board) or", "terminal(", "return a bool"),
        ("not actions(board)", "not actions(board) or None", "terminal(", "return a bool"),
        ("min(actions(board), default=None)", "[*min(actions(board))]", "minimax(", "a tuple"),
        ("def utility", "def value", "the function utility is missing", ""),
    ],
)
@pytest.mark.slow
def test_one_bug_is_one_line(old, new, start, end):
    (line,) = problems((old, new))
    assert line.startswith(start)
    assert line.endswith(end)


@pytest.mark.slow
def test_actions_as_a_list_is_a_problem_that_hides_no_other():
    as_list = ("return {(i, j) for", "return [(i, j) for"), ("is None}", "is None]")
    actions, result = problems(*as_list, ("min(action) < 0 or ", ""))
    assert actions.startswith(f"actions({EMPTY}) returned [(0, 0), ")
    assert actions.endswith("but should return a set")
    assert result.startswith("result(")


def test_separate_bugs_each_get_a_line():
    lines = problems((", [(0, 2), (1, 1), (2, 0)]", ""), ('"O": -1', '"O": 2'))
    assert [line.partition("(")[0] for line in lines] == ["winner", "utility"]


def test_boards_hold_the_symbols_that_the_file_defines():
    symbols = "def initial_state", 'X, O = "x", "o"\ndef initial_state'
    player = '"X" if sum', "X if sum"
    assert problems(symbols, player, ('else "O"', "else O"), ('"X": 1, "O"', "X: 1, O")) == []

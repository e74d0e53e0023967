import contextlib
import types

import pytest

from tttcore import Board, PluginError, Registry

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
ADAPTER = Registry.builtin().adapters["cs50"]


def marks(*changes, names=ADAPTER._checks, plays=True):
    """Returns what each check that does not pass says, after minimax has played an early move."""
    source = SOLUTION
    for old, new in changes:
        assert source.count(old) == 1
        source = source.replace(old, new)
    module = types.ModuleType("tictactoe")
    exec(compile(source, "tictactoe.py", "exec"), vars(module))
    if plays:
        with contextlib.suppress(PluginError):
            ADAPTER._fn(module).choose(Board().play(5))
    failed = {}
    for name in names:
        try:
            ADAPTER._checks[name](module)
        except AssertionError as error:
            failed[name] = str(error)
    return failed


def problems(*changes):
    texts = [text for text in marks(*changes).values() if not text.startswith("not checked: ")]
    return [line for text in texts for line in text.splitlines()]


def test_what_the_course_accepts_passes_in_silence(capsys):
    frozen = "return {(i, j) for", "return frozenset({(i, j) for"
    prints = "    i, j = action", "    i, j = action; print(action)"
    late = "def player(board):", "def player(board):\n    if terminal(board): return None"
    assert marks(frozen, ("is None}", "is None})"), prints, late) == {}
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("old", "new", "start", "end"),
    [
        ("[None] * 3 for", "[0] * 3 for", "initial_state() returned [[0,", EMPTY),
        ('"X" if sum', '"O" if sum', f"player({EMPTY})", "returned 'O', but should return 'X'"),
        ("for j in range(3) if", "for j in range(2) if", f"actions({EMPTY}) returned", "}"),
        ("[row[:] for row in board]", "board[:]", f"result({EMPTY}, (0, 0)) changed the", "]]"),
        ("min(action) < 0 or ", "", f"result({EMPTY}, (-1, -1)) should raise", "off the board"),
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


def test_what_builds_on_a_wrong_function_is_not_checked():
    failed = marks((", [(0, 2), (1, 1), (2, 0)]", ""), names=["terminal", "utility", "minimax"])
    assert list(failed.values()) == ["not checked: it builds on winner, which is wrong"] * 3


@pytest.mark.slow
def test_the_starter_passes_only_initial_state():
    names = list(ADAPTER._checks)[1:]
    heads = [line for line in SOLUTION.splitlines() if line.startswith("def ")][1:]
    unwritten = [(head, f"{head}\n    raise NotImplementedError") for head in heads]
    assert list(marks(*unwritten)) == names


@pytest.mark.parametrize(
    ("name", "old", "new", "end"),
    [
        ("initial_state", "[[None] * 3 for", "[(None,) * 3 for", f"should return {EMPTY}"),
        ("result", "return after", "return tuple(after)", "[None, None, None]]"),
        ("result", "raise ValueError", "raise SystemExit", "exits, but should raise an exception"),
        ("result", "min(action) < 0", "sum(action) < 0", "off the board"),
    ],
)
def test_what_the_course_fails_is_wrong(name, old, new, end):
    assert marks((old, new), names=[name])[name].endswith(end)


def test_the_type_of_an_early_move_is_checked():
    early = (
        "def minimax(board):",
        "def minimax(board):\n    if len(actions(board)) > 7: return [0, 0]",
    )
    assert marks(early, names=["minimax"])["minimax"].endswith("[0, 0], but should return a tuple")


def test_a_minimax_that_never_played_is_not_checked():
    failed = marks(names=["minimax"], plays=False)
    assert failed == {"minimax": "not checked: it was not seen to play a move"}


@pytest.mark.parametrize(("symbol", "own", "usual"), [("EMPTY", "", None), ("X", "x", "X")])
def test_a_changed_symbol_is_one_problem_and_nothing_passes(symbol, own, usual):
    first, *rest = marks(("def initial_state", f"{symbol} = {own!r}\ndef initial_state")).values()
    assert first == f"{symbol} is {own!r}, but should be {usual!r}"
    assert rest == [f"not checked: it builds on {symbol}, which is wrong"] * 7


def test_a_winner_that_always_raises_has_one_problem():
    change = "def winner(board):\n", "def winner(board):\n    raise NotImplementedError\n"
    assert str(marks(change, names=["winner"], plays=False)).count("NotImplementedError") == 1

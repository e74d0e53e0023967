"""A class of CS50 submissions, each with one of the faults that students make."""

import pytest

from tttcore import Board, Registry, grade_all

pytestmark = pytest.mark.slow

# Two moves in, there are far fewer positions to ask about, and every fault still shows.
START = Board().play(1).play(5)

TEMPLATE = """\
import functools
import random

LINES = [[(i, j) for j in range(3)] for i in range(3)]
LINES += [[(i, j) for i in range(3)] for j in range(3)]
LINES += [[(0, 0), (1, 1), (2, 2)], [(0, 2), (1, 1), (2, 0)]]

def initial_state():
    return [[None] * 3 for _ in range(3)]

def player(board):
    return "X" if len(actions(board)) % 2 else "O"

def actions(board):
    return {(i, j) for i in range(3) for j in range(3) if board[i][j] is None}

def result(board, action):
    i, j = action
    if i < 0 or j < 0 or board[i][j]:
        raise ValueError("not a free cell")
    after = [list(row) for row in board]
    after[i][j] = player(board)
    return after

def winner(board):
    for (a, b), (c, d), (e, f) in LINES:
        if board[a][b] and board[a][b] == board[c][d] == board[e][f]:
            return board[a][b]

def terminal(board):
    return bool(winner(board)) or not actions(board)

def utility(board):
    return {"X": 1, "O": -1, None: 0}[winner(board)]

@functools.cache
def search(board):
    if terminal(board):
        return utility(board), None
    best = max if player(board) == "X" else min
    return best((search(frozen(result(thawed(board), one)))[0], one) for one in actions(board))

def frozen(board):
    return tuple(map(tuple, board))

def thawed(board):
    return list(map(list, board))

def minimax(board):
    return search(frozen(board))[1]
"""


def first_in(function, *lines):
    """The change that puts these lines at the top of a function."""
    head = f"def {function}(board):\n"
    return head, head + "".join(f"    {line}\n" for line in lines)


ANY_MOVE = "    return random.choice(sorted(actions(board)))"
CHANGES = {
    "right": ("", ""),
    "random-first": first_in("minimax", "if len(actions(board)) == 7:", ANY_MOVE),  # of START
    "diagonal": (", [(0, 2), (1, 1), (2, 0)]]", "]"),
    "ninth-move": first_in("winner", "if not actions(board):", "    return None"),
    "in-place": ("after = [list(row) for row in board]", "after = board"),
    "negative": ("i < 0 or j < 0 or ", ""),
    "swapped": ('max if player(board) == "X"', 'max if player(board) == "O"'),
    "blunder": first_in("minimax", "if random.random() < 0.005 and not terminal(board):", ANY_MOVE),
    "crash": first_in("minimax", "1 / (len(actions(board)) - 5)  # here"),
    "endless": first_in("minimax", "free = len(actions(board))", "while free == 7: pass  # here"),
    "syntax": ("def terminal(board):", "def terminal(board)  # here"),
    "game-loop": ("def minimax", "input('Your move: ')  # here\n\ndef minimax"),
}


def submit(folder, name, *changes):
    source = TEMPLATE
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    path = folder / name / "tictactoe.py"
    path.parent.mkdir()
    path.write_text(source)
    return (
        Registry.builtin().resolve(f"cs50:{path}", trusted=True, isolated=True).with_options(name)
    )


def graded(bot):
    return grade_all([bot], start=START).rows[0]


def place(folder, name):
    path = folder / name / "tictactoe.py"
    lines = path.read_text().splitlines()
    number = next(number for number, line in enumerate(lines, 1) if line.endswith("# here"))
    return f"{path}, line {number})"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("class")


@pytest.fixture(scope="module")
def rows(folder):
    bots = [submit(folder, name, change) for name, change in CHANGES.items()]
    book = grade_all(bots, start=START, seconds=3, jobs=2, seed=1)
    assert [row.name for row in book.rows] == list(CHANGES)
    return {row.name: row for row in book.rows}


@pytest.mark.parametrize("name", ["right", "random-first"])
def test_a_right_submission_passes_but_is_not_proved(rows, name):
    row = rows[name]
    assert row.problems == ()
    assert list(row.checks.values()) == [None] * 8
    assert row.verdict.unbeatable
    assert row.verdict.samples >= 2
    assert (row.grade.exploitability, row.grade.optimal_share) == (0, 1)


@pytest.mark.parametrize("name", ["diagonal", "ninth-move", "swapped", "blunder"])
def test_wrong_play_is_beaten(rows, name):
    assert rows[name].verdict.counterexample.board.outcome.winner
    assert rows[name].grade.exploitability > 0
    assert rows[name].problems


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("diagonal", "winner"),
        ("ninth-move", "winner"),
        ("in-place", "result"),
        ("negative", "result"),
    ],
)
def test_a_wrong_rule_is_named(rows, name, function):
    assert function in rows[name].problems[0]
    assert rows[name].grade is not None


@pytest.mark.parametrize("name", ["in-place", "negative"])
def test_a_wrong_rule_need_not_lose(rows, name):
    assert rows[name].verdict.unbeatable


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("crash", "ZeroDivisionError"),
        ("endless", "no answer within"),
        ("syntax", "SyntaxError"),
        ("game-loop", "input"),
    ],
)
def test_a_fault_is_blamed_on_the_students_line(rows, folder, name, cause):
    (problem,) = rows[name].problems
    assert cause in problem
    assert place(folder, name) in problem
    assert (rows[name].verdict, rows[name].grade) == (None, None)


@pytest.mark.parametrize("name", list(CHANGES)[2:])
def test_what_is_wrong_or_builds_on_it_does_not_pass(rows, name):
    failed = {"minimax"}
    if name in ("in-place", "negative"):
        failed = {"result"}
    elif name in ("diagonal", "ninth-move"):
        failed = {"winner", "utility", "minimax"} | ({"terminal"} if name == "diagonal" else set())
    elif name in ("syntax", "game-loop"):
        failed = set(rows["right"].checks)
    assert {check for check, text in rows[name].checks.items() if text} == failed


def test_the_rules_are_checked_even_if_minimax_fails(tmp_path):
    row = graded(submit(tmp_path, "ann", CHANGES["crash"], CHANGES["negative"]))
    assert "ZeroDivisionError" in row.problems[0]
    assert "result" in row.problems[1]


def test_minimax_is_graded_even_if_the_rule_check_kills_the_process(tmp_path):
    change = ('raise ValueError("not a free cell")', "import os; os._exit(3)")
    row = graded(submit(tmp_path, "ann", change))
    assert row.verdict.unbeatable
    assert "status 3" in row.problems[0]


def test_a_loss_that_was_found_before_a_crash_is_kept(tmp_path):
    late_crash = first_in("minimax", "1 / (len(actions(board)) != 3)")
    row = graded(submit(tmp_path, "ann", CHANGES["swapped"], late_crash))
    assert not row.verdict.unbeatable
    assert row.grade is None
    assert "ZeroDivisionError" in row.problems[0]

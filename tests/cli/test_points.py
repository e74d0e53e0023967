"""Points, private pages, the three states of a check, and the default time limit."""

import csv
import json
import sys
import time
from pathlib import Path

import pytest
from helpers import tttcli

from tttcore import Board, Gradebook, GradebookRow, Puzzle, Strategy, grade_all, tournament
from tttcore._judging.causes import by_cause
from tttcore._judging.feedback import page_names
from tttcore._judging.marking import Marking

COURSE = """from tttcore import Adapter, Strategy, hookimpl
def adapt(module):
    return Strategy.sampled(lambda board, context: module.choose(board), name="course")
checks = {"first": lambda module: module.first(), "second": lambda module: module.second()}
@hookimpl
def ttt_adapters():
    return [Adapter(adapt, name="course", checks=checks, file_name="bot.py")]
"""
RIGHT = "def choose(board): return board.legal_moves[0]\ndef first(): pass\ndef second(): pass\n"
LOOP = "    while True: pass\n"
PUZZLES = [Puzzle.of(Board().play(cell)) for cell in range(1, 10)]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("course.py").write_text(COURSE)


def grade_class(work, *options):
    for name, code in work.items():
        Path("class", name).mkdir(parents=True, exist_ok=True)
        Path("class", name, "bot.py" if code else "notes.txt").write_text(code)
    command = "--plugin course.py grade --class class --as course --shape 3x2:2"
    return tttcli(*command.split(), *options)


@pytest.mark.slow
def test_only_right_checks_earn_points_and_each_page_is_private():
    work = {
        "Annika": RIGHT,
        "Bobby": RIGHT + "def first(): assert False, 'not checked: it needs second'\n",
        "Cyril": RIGHT + "def second(): assert False, 'second is off'\n",
        "Deepa": "",
    }
    options = "--points first=2.5 --csv m.csv --html m.html --feedback out/pages"
    result = grade_class(work, *options.split())
    rows = list(csv.DictReader(Path("m.csv").read_text("utf-8-sig").splitlines()))
    assert [row["points"] for row in rows] == ["3.5", "1", "2.5", "0"]
    assert [row["problem_count"] for row in rows] == ["0", "0", "1", "1"]
    assert rows[1]["first"] == "not checked: it needs second"
    assert rows[3]["first"] == rows[3]["second"] != rows[0]["first"] == "ok"
    assert (
        "first, second: not checked: no Python file was handed in, only notes.txt" in result.stdout
    )
    assert "4 students" in Path("m.html").read_text("utf-8")
    for name in work:
        page = Path("out/pages", f"{name}.html").read_text("utf-8")
        assert [other for other in [*work, "4 students"] if other in page] == [name]
        assert ("first: not checked" in page) == (name in ("Bobby", "Deepa"))
    page = Path("out/pages/Cyril.html").read_text("utf-8")
    assert page.index("Cyril") < page.index("Points: 2.5 of 3.5") < page.index("2 in a row")
    assert "1. second is off" in page
    assert "Right moves" not in page
    assert "2.5 of 3.5" in result.stdout


@pytest.mark.slow
def test_a_stopped_run_gives_no_points_and_keeps_the_earlier_pages(monkeypatch):
    work, run = {"Ann": RIGHT, "Bob": RIGHT}, Marking.run
    grade_class(work, "--feedback", "pages")
    earlier = Path("pages/Bob.html").read_bytes()

    def stop_at_bob(self, pool):
        if self._entry.name == "Bob":
            raise KeyboardInterrupt
        return run(self, pool)

    monkeypatch.setattr(Marking, "run", stop_at_bob)
    grade_class(work, "--feedback", "pages", "--csv", "m.csv", "--jobs", 1)
    rows = csv.DictReader(Path("m.csv").read_text("utf-8-sig").splitlines())
    assert [row["points"] for row in rows] == ["2", ""]
    assert Path("pages/Bob.html").read_bytes() == earlier


def test_a_folder_of_feedback_pages_is_no_student():
    for _ in range(2):
        result = grade_class({"Ann": "", "Bob": ""}, "--feedback", "class/pages")
        assert "2 students" in result.stderr
    assert "class/pages: it holds only feedback pages" in result.stderr


def test_two_candidate_files_are_the_reason_given():
    Path("class/Ann").mkdir(parents=True)
    Path("class/Ann/bot (1).py").write_text("")
    ann, _ = json.loads(grade_class({"Ann": RIGHT, "Bob": ""}, "--json").stdout)["rows"]
    assert ann["checks"]["first"] == "not checked: 2 files could be the submission"
    assert "remove all but one of class/Ann/bot" in ann["problems"][0]


def test_points_without_a_name_say_what_is_expected():
    assert "expected NAME=N" in tttcli("grade", "hard", "--points", 2).stderr


@pytest.mark.parametrize(
    "points", ["frist=2", "first", "first=-1", "first=nan", "first=1,first=2", "puzzles=1", "3"]
)
def test_wrong_points_are_refused_before_any_work(points, monkeypatch):
    monkeypatch.delattr("tttcli._commands.grade.mark_all")
    result = grade_class({"Ann": RIGHT, "Bob": RIGHT}, "--points", points)
    assert result.exit_code == 2
    assert "--points" in result.stderr


def test_a_page_replaces_no_file_of_another_kind(monkeypatch):
    monkeypatch.delattr("tttcli._commands.grade.mark_all")
    work = {"Ann": RIGHT, "Bob": RIGHT}
    clash = grade_class(work, "--feedback", ".", "--html", "ann.html")
    assert "a student's page" in clash.stderr
    Gradebook([]).save("Bob.html")
    assert "another kind of file" in grade_class(work, "--feedback", ".").stderr


def test_page_names_are_valid_and_distinct_everywhere():
    students = ["ann", "Ann", "../x", "NUL", "con.x", "Zoë", "Zoe\u0308", "a:b", "..", "字" * 99]
    stems = [
        "ann",
        "Ann (2)",
        "_x",
        "_NUL",
        "_con.x",
        "Zoë",
        "Zoe\u0308 (2)",
        "a_b",
        "_",
        "字" * 33,
    ]
    assert list(page_names(students).values()) == [f"{stem}.html" for stem in stems]


def test_a_row_that_was_stored_without_points_has_one_for_each_right_check():
    assert GradebookRow("ann", checks={"a": None, "b": "off", "c": "not checked: x"}).points == 1


@pytest.fixture
def short_default(monkeypatch):
    monkeypatch.setattr("tttcore._remote.deadline.SUBMISSION_SECONDS", 0.5)
    monkeypatch.setattr("tttcore._judging.marking._LEAST_CHECK_SECONDS", 0.5)


@pytest.mark.slow
@pytest.mark.usefixtures("short_default")
def test_a_class_with_two_loopers_finishes_and_says_where_each_hung():
    work = dict.fromkeys(["Ann", "Bob", "Cy", "Dee"], RIGHT)
    work |= {"Eve": f"{RIGHT}def choose(board):\n{LOOP}", "Flo": f"{RIGHT}\ndef first():\n{LOOP}"}
    *others, eve, flo = json.loads(grade_class(work, "--json").stdout)["rows"]
    assert [(row["points"], row["problems"]) for row in others] == [(2, [])] * 4
    for row, line in (eve, 5), (flo, 6):
        [problem] = row["problems"]
        assert "no answer within 0.5 s" in problem
        assert sys.platform == "win32" or f"bot.py, line {line}" in problem
    assert flo["checks"]["second"] == "not checked: the check of first hung before it"


@pytest.mark.slow
@pytest.mark.usefixtures("short_default")
def test_the_default_is_no_budget_and_three_late_answers_end_a_quiz():
    def move(board, context):
        assert context.seconds is None
        time.sleep(0 if board.at(1) else 600)
        return 5

    bot = Strategy.sampled(move, name="slow")
    (row,) = grade_all([bot], puzzles=PUZZLES, points={"puzzles": 18}).rows
    assert row.points == 2
    assert [one.split(";")[0] for one in row.problems] == ["3 invalid answers", "5 invalid answers"]
    assert row.quiz.reasons[-1].startswith("it was not asked, after 3 late answers")


def two_faults(board, context):
    return {}[board.legal_moves[0]] if board.at(1) or board.at(2) else 77


@pytest.mark.slow
def test_each_cause_is_listed_with_its_count_and_a_board():
    bot = Strategy.sampled(two_faults, name="bot")
    (row,) = grade_all([bot], puzzles=PUZZLES).rows
    crashes, illegal = row.problems
    assert crashes.startswith("2 invalid answers; the first: strategy 'bot' on X../.../...: KeyE")
    assert illegal.startswith("7 invalid answers; the first: strategy 'bot' on ..X/.../...")
    first = Strategy.sampled(lambda board, _: board.legal_moves[0], name="first")
    forfeits = tournament([bot, first], games=2, seed=1).forfeits
    assert [(one.games, str(one.board), "KeyError" in one.reason) for one in forfeits] == [
        (2, ".../.../...", False),
        (2, "X../.../...", True),
    ]


def test_a_cause_is_a_sort_of_error_at_one_line():
    reasons = [
        "KeyError: 'a' (a.py, line 3)",
        "KeyError: (1, 2) (a.py, line 3)",
        "KeyError: 'a' (a.py, line 4)",
        "TypeError: no (a.py, line 4)",
        "it returned 7, but 1, 2 or 3 are free (a.py, line 1)",
        "it returned -1, but 4 are free (a.py, line 1)",
    ]
    assert [count for _, count in by_cause(reasons)] == [2, 1, 1, 2]


@pytest.mark.slow
def test_a_crash_is_listed_once():
    Path("crash.py").write_text("def minimax(board):\n    raise KeyError(3)\n")
    result = tttcli("grade", "cs50:crash.py", "--html", "m.html")
    assert (
        result.stdout.count("KeyError") == Path("m.html").read_text("utf-8").count("KeyError") == 1
    )

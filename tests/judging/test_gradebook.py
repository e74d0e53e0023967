"""`grade_all`, and the files that a gradebook writes."""

import _thread
import csv
import os
import pickle
import random
import re
import threading
import time

import attrs
import psutil
import pytest

from tttcore import (
    Adapter,
    Board,
    Gradebook,
    GradebookRow,
    Mark,
    Registry,
    Rule,
    Shape,
    Strategy,
    as_json,
    grade,
    grade_all,
    verify,
)

pytestmark = pytest.mark.slow

START = Board().play(5).play(1)
FIRST = Strategy.exact(lambda board: board.legal_moves[:1], name="first")
ANYWHERE = Strategy.sampled(lambda board, _: random.choice(board.legal_moves), name="anywhere")
BROKEN = Strategy.exact(lambda board: os._exit(3), name="broken")


@pytest.fixture(scope="module")
def book():
    perfect = Registry.builtin().strategies["unbeatable"]
    sampled = Strategy.sampled(perfect.choose, name="sampled")
    return grade_all([FIRST, BROKEN, perfect, sampled], start=START, samples=5, seed=1, jobs=2)


def test_a_row_is_what_grade_and_verify_find(book):
    first, broken, *_ = book.rows
    assert first.grade == grade(FIRST, start=START)
    assert first.verdict == verify(FIRST, start=START)
    assert "status 3" in broken.problems[0]


def test_one_side_can_be_graded():
    (row,) = grade_all([FIRST], start=START, mark=Mark.O).rows
    assert list(row.grade.sides) == [Mark.O]
    assert row.verdict == verify(FIRST, start=START, mark=Mark.O)


def test_it_pickles_and_has_a_json_form(book):
    data = pickle.dumps(book)
    assert pickle.loads(data) == book
    assert b"_grading" not in data
    assert list(as_json(book)) == ["rows"]
    assert list(as_json(book)["rows"][1]) == [
        "name",
        "grade",
        "verdict",
        "problems",
        "source",
        "checks",
        "quiz",
        "id",
        "is_late",
        "points",
    ]


def test_a_seed_gives_the_same_row_whoever_else_is_graded():
    def last(strategies, seed):
        return grade_all(strategies, start=START.play(9), samples=3, seed=seed).rows[-1]

    assert last([ANYWHERE], 1) == last([FIRST, ANYWHERE], 1) != last([ANYWHERE], 2)


@pytest.mark.parametrize("wrong", [{"jobs": 0}, {"samples": 0}, {"seconds": -1}])
def test_a_wrong_argument_is_not_blamed_on_a_submission(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        grade_all([FIRST], **wrong)


def test_ctrl_c_ends_every_process_and_keeps_the_rows_so_far():
    def interrupt(done, total):
        if done:
            assert (done, total) == (1, 4)
            raise KeyboardInterrupt

    asleep = [Strategy.exact(lambda board: time.sleep(600), name=name) for name in "abc"]
    before = set(psutil.Process().children(recursive=True))
    with pytest.raises(KeyboardInterrupt) as caught:
        grade_all([FIRST, *asleep], start=START, jobs=2, progress=interrupt)
    first, *rest = caught.value.result.rows
    assert first.grade == grade(FIRST, start=START)
    assert [row.problems for row in rest] == [("not graded: the run was stopped",)] * 3
    assert set(psutil.Process().children(recursive=True)) <= before


def test_ctrl_c_says_where_a_submission_was(tmp_path):
    asked, file = tmp_path / "asked", tmp_path / "stuck.py"
    file.write_text(
        f"import time\ndef choose(board):\n open({str(asked)!r}, 'w'); time.sleep(600)", "utf-8"
    )

    def ctrl_c():
        while not asked.exists():
            time.sleep(0.05)
        _thread.interrupt_main()

    threading.Thread(target=ctrl_c, daemon=True).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        grade_all(
            [Registry.builtin().resolve(f"{file}:choose", trusted=True, isolated=True)], start=START
        )
    (note,) = caught.value.__notes__
    assert f"choosing a move on {START}" in note
    assert "stuck.py, line" in note


def test_progress_moves_while_a_single_submission_is_graded():
    steps = []
    grade_all([FIRST], start=START, progress=lambda *step: steps.append(step))
    assert len(steps) > 10
    assert steps[-1][0] == steps[-1][1]


def saved_csv(book, path):
    book.save(path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_csv_has_plain_numbers(book, tmp_path):
    rows = saved_csv(book, tmp_path / "marks.CSV")
    assert [row["verdict"] for row in rows] == [
        "can be beaten",
        "not graded",
        "never loses",
        "no loss found",
    ]
    assert [row["samples"] for row in rows] == ["", "", "", "5"]
    assert [row["optimal_share"] for row in rows[1:3]] == ["", "1.000000"]
    assert rows[2]["exploitability"] == "0.000000"
    assert re.fullmatch(r"(X:\d O:\d ?)+(X:\d)?", rows[0]["lost_game"])


def test_a_students_text_stays_text(book, tmp_path):
    row = attrs.evolve(book.rows[1], name="=Zoë", problems=("@a;+b", "<script>\n"))
    (saved,) = saved_csv(Gradebook((row,)), tmp_path / "marks.csv")
    assert (saved["name"], saved["problems"]) == ("'=Zoë", "'@a;'+b | <script>\\n")
    Gradebook((row,)).save(tmp_path / "marks.html")
    assert "<script" not in (tmp_path / "marks.html").read_text("utf-8")


def test_each_part_of_the_page_has_a_link_and_only_a_proof_is_called_one(book, tmp_path):
    book.save(tmp_path / "marks.html")
    summary, *parts = (tmp_path / "marks.html").read_text("utf-8").split("<section")
    for row, part in zip(book.rows, parts, strict=True):
        assert f'href="#of-{row.name}"' in summary
        assert f'id="of-{row.name}"' in part
    assert [part.count("<svg") for part in parts] == [4, 1, 0, 0]
    assert ["proved" in part for part in parts] == [False, False, True, False]
    assert "status 3" in parts[1]
    assert "5 times" in parts[3]


def test_another_ending_is_refused(book, tmp_path):
    with pytest.raises(ValueError, match=r"\.html, \.htm, \.csv"):
        book.save(tmp_path / "marks.xlsx")


def test_a_board_too_large_to_solve_gets_a_verdict_and_no_grade(monkeypatch):
    monkeypatch.setattr("tttcore._judging.marking._SOLVING_SECONDS", 0.01)
    first = Strategy.exact(lambda board: board.legal_moves[:1], name="first", rules=Rule)
    (row,) = grade_all([first], start=Board(Shape.parse("8x7:4:gravity")), mark=Mark.O).rows
    assert (row.verdict.unbeatable, row.grade, row.problems) == (False, None, ())


def test_equality_leaves_out_no_field():
    assert GradebookRow("ann", source="a.py") != GradebookRow("ann", source="b.py")
    assert grade_all([], mark=Mark.X) != grade_all([], mark=Mark.O)
    one, other = (Adapter(repr, name="a", checks={"c": check}) for check in (repr, ascii))
    assert one != other
    assert len({Registry.builtin().adapters["cs50"] for _ in range(2)}) == 1


def test_rows_and_problems_are_checked():
    assert hash(Gradebook([GradebookRow("ann", problems=["late"])]))
    with pytest.raises(TypeError, match="list of lines"):
        GradebookRow("ann", problems="late")
    with pytest.raises(TypeError, match="GradebookRow"):
        Gradebook(["ann"])

"""The result of `grade_all`, and its CSV and page. gradebook.html lays out the page."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from urllib.parse import quote

import attrs

from tttcore._base import files, formats
from tttcore._base.errors import check_type
from tttcore._base.files import FilePath, text_cell, write_rows
from tttcore._base.frozen_map import FrozenMap
from tttcore._base.json_form import json_keys
from tttcore._base.pickling import pickled_in
from tttcore._base.text import plain
from tttcore._judging.grade_result import Grade
from tttcore._judging.quiz import Quiz, missed
from tttcore._judging.verify import Verdict
from tttcore._model.board import Board
from tttcore._model.drawing import cell_name, result_for
from tttcore.records._page import rule_text, template
from tttcore.rules import Mark, Shape

# The CSV's first columns: each heading, and how to get its cell. None is an empty cell.
_COLUMNS: dict[str, Callable[["GradebookRow"], object]] = {
    "name": lambda row: text_cell(row.name),
    "verdict": lambda row: row.summary,
    "samples": lambda row: None if row.verdict is None else row.verdict.samples,
    "exploitability": lambda row: row.grade and _number(row.grade.exploitability),
    "optimal_share": lambda row: row.grade and _number(row.grade.optimal_share),
    "mistakes": lambda row: row.grade and len(row.grade.mistakes),
    "lost_game": lambda row: _lost_game(row.verdict),
    "problem_count": lambda row: len(row.problems),
    "problems": lambda row: _joined(row.problems),
    "source": lambda row: row.source and _joined([row.source]),
}
_QUIZ_HEADER = "right", "wrong", "invalid", "share", "share_low", "share_high", "chance"


def _frozen(checks: Mapping[str, str | None]) -> Mapping[str, str | None]:
    return FrozenMap(checks)


def _lines(problems: Iterable[str]) -> tuple[str, ...]:
    if isinstance(problems, str):
        raise TypeError("problems must be a list of lines, not one str")
    return tuple(problems)


def _rows(rows: Iterable["GradebookRow"]) -> tuple["GradebookRow", ...]:
    given = tuple(rows)
    for row in given:
        check_type(row, GradebookRow, "a GradebookRow")
    return given


@json_keys("name", "grade", "verdict", "problems", "source", "checks", "quiz")
@pickled_in("tttcore", state=("_failed_on",))
@attrs.frozen
class GradebookRow:
    """What was found about the submission called `name`, from the file at the path `source`.

    `grade` and `verdict` are None if a fault, or the size of the board, kept them from being
    found. If it was given puzzles, it has a `quiz` in their place. `problems` has a line of text
    for each crash, hang or broken rule. `checks` has the names of its adapter's checks that were
    run, each with its problems, one to a line, or with None if it passed.
    """

    name: str
    grade: Grade | None = None
    verdict: Verdict | None = None
    problems: tuple[str, ...] = attrs.field(default=(), converter=_lines)
    source: str | None = attrs.field(default=None, kw_only=True)
    checks: Mapping[str, str | None] = attrs.field(default={}, kw_only=True, converter=_frozen)
    quiz: Quiz | None = attrs.field(default=None, kw_only=True)
    _failed_on: Board | None = attrs.field(default=None, init=False, repr=False)
    """The position of its first crash, hang or illegal move."""

    @property
    def summary(self) -> str:
        """The result in a few words, as the reports give it."""
        if self.quiz:
            return f"{self.quiz.right} of {len(self.quiz.answers)} right"
        if self.verdict is None:
            return "not graded"
        if not self.verdict.unbeatable:
            return "can be beaten"
        return "never loses" if self.verdict.samples is None else "no loss found"


def findings(row: GradebookRow) -> list[str]:
    """Its problems, and then whatever else its checks say."""
    checks = (line for text in row.checks.values() if text for line in text.splitlines())
    return list(dict.fromkeys([*row.problems, *checks]))


def ranked(rows: Sequence[GradebookRow]) -> list[GradebookRow]:
    """The rows with the most right answers first. Without quizzes, their order stays."""
    return sorted(rows, key=lambda row: -row.quiz.right if row.quiz else 1)


@json_keys("rows")
@pickled_in("tttcore", state=("_shape", "_mark"))
@attrs.frozen
class Gradebook:
    """What `grade_all` found. `rows` has a `GradebookRow` for each strategy, in the order given."""

    rows: tuple[GradebookRow, ...] = attrs.field(converter=_rows)
    _shape: Shape | None = attrs.field(default=None, init=False, repr=False)
    _mark: Mark | None = attrs.field(default=None, init=False, repr=False)
    """The board that was marked, and the side if it was only one."""

    _Row = GradebookRow  # older pickles have this name

    def save(self, path: FilePath) -> None:
        """Write the marks for a spreadsheet (`.csv`), or as a page with drawings (`.html`)."""
        formats.check_replaceable(path, "marks")
        if formats.is_named(path, "csv"):
            _write_csv(path, self.rows)
        elif formats.is_named(path, "html"):
            _write_page(path, self)
        else:
            raise ValueError(f"{os.fspath(path)} must end in one of {formats.endings('marks')}")


def _write_csv(path: FilePath, rows: Sequence[GradebookRow]) -> None:
    checks = list(dict.fromkeys(name for row in rows for name in row.checks))
    has_quiz = any(row.quiz for row in rows)
    lines: list[list[object]] = [[*_COLUMNS, *map(text_cell, checks), *_QUIZ_HEADER * has_quiz]]
    for row in rows:
        cells = [cell_of(row) for cell_of in _COLUMNS.values()]
        texts = (row.checks.get(name, "") for name in checks)
        results = ["ok" if text is None else _joined(text.splitlines()) for text in texts]
        lines.append([*cells, *results, *_quiz_cells(row.quiz) * has_quiz])
    write_rows(path, lines)


def _joined(lines: Sequence[str]) -> str:
    return text_cell(" | ".join(map(plain, lines)))


def _quiz_cells(quiz: Quiz | None) -> list[object]:
    if quiz is None:
        return [None] * len(_QUIZ_HEADER)
    shares = float(quiz.share), *quiz.interval, float(quiz.chance)
    return [quiz.right, quiz.wrong, quiz.invalid, *map(_number, shares)]


def _lost_game(verdict: Verdict | None) -> str | None:
    """Such as `X:1 O:5`, which no spreadsheet takes for a number or a date."""
    if verdict is None or (game := verdict.counterexample) is None:
        return None
    turns = zip(game.boards, game.moves, strict=False)
    return " ".join(f"{board.turn}:{cell_name(board.shape, move)}" for board, move in turns)


def _number(value: Fraction | float | None) -> str | None:
    return None if value is None else f"{float(value):.6f}"


def _write_page(path: FilePath, book: Gradebook) -> None:
    page = template("tttcore._judging", "gradebook.html").generate(
        rows=ranked(book.rows),
        shape=book._shape,
        mark=book._mark,
        anchor=_anchor,
        cell_name=cell_name,
        drawn=_drawn,
        findings=findings,
        missed=missed,
        plain=plain,
        result_for=result_for,
        rule_text=rule_text,
    )
    files.write(path, (piece.encode(errors="replace") for piece in page))


def _anchor(row: GradebookRow) -> str:
    """The row's link. It is made from the name, so that it survives a late submission."""
    return "of-" + quote(row.name, errors="replace")


def _drawn(board: Board, played: int | None, better: Sequence[int]) -> str:
    notes, fills = dict.fromkeys(better, "better"), dict.fromkeys(better, "#c8e6c9")
    if played:
        notes[played], fills[played] = "played", "#ffcdd2"
    return board.to_svg(notes=notes, fills=fills)

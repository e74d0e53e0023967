"""The result of `grade_all`, and its CSV and page. gradebook.html lays out the page."""

import math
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
from tttcore._judging.quiz import Quiz, invalid_by_cause, missed
from tttcore._judging.verify import Verdict
from tttcore._model.board import Board, picture
from tttcore._model.drawing import result_for
from tttcore._model.labels import Labels
from tttcore._players.adapter import NOT_CHECKED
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
_LAST_COLUMNS: dict[str, Callable[["GradebookRow"], object]] = {
    "id": lambda row: row.id and text_cell(row.id),
    "is_late": lambda row: None if row.is_late is None else str(row.is_late).lower(),
    "points": lambda row: None if row.points is None else _decimal(row.points, 6),
}
PUZZLES = "puzzles"
"""The name under which a quiz is given its points."""
STOPPED = "not graded: the run was stopped"
"""The problem of a row that Ctrl-C left unfinished."""


def _lines(problems: Iterable[str]) -> tuple[str, ...]:
    if isinstance(problems, str):
        raise TypeError("problems must be a list of lines, not one str")
    return tuple(problems)


def _rows(rows: Iterable["GradebookRow"]) -> tuple["GradebookRow", ...]:
    given = tuple(rows)
    for row in given:
        check_type(row, GradebookRow, "a GradebookRow")
    return given


@json_keys(
    "name", "grade", "verdict", "problems", "source", "checks", "quiz", "id", "is_late", "points"
)
@pickled_in("tttcore", state=("_failed_on", "_most_points"))
@attrs.frozen
class GradebookRow:
    """What was found about the submission called `name`, from the file at the path `source`.

    `grade` and `verdict` are None if a fault, or the size of the board, kept them from being
    found. If it was given puzzles, it has a `quiz` in their place. `problems` has a line of text
    for each crash, hang or finding of a check. `checks` has its adapter's checks by name: None if
    one is right, its problems one to a line if it is wrong, or else "not checked: " and the reason.
    `id` and `is_late` are from the class's download, or None if that does not give them.
    """

    name: str
    grade: Grade | None = None
    verdict: Verdict | None = None
    problems: tuple[str, ...] = attrs.field(default=(), converter=_lines)
    source: str | None = attrs.field(default=None, kw_only=True)
    checks: Mapping[str, str | None] = attrs.field(
        default={}, kw_only=True, converter=FrozenMap[str, str | None]
    )
    quiz: Quiz | None = attrs.field(default=None, kw_only=True)
    id: str | None = attrs.field(default=None, kw_only=True)
    is_late: bool | None = attrs.field(default=None, kw_only=True)
    _points: float | None = attrs.field(default=None, kw_only=True, repr=False)
    _most_points: float | None = attrs.field(default=None, init=False, repr=False, eq=False)
    _failed_on: Board | None = attrs.field(default=None, init=False, repr=False)
    """The position of its first crash, hang or illegal move."""

    @property
    def points(self) -> float | None:
        """What its right checks and its puzzles earn, or None if the run was stopped before it."""
        if STOPPED in self.problems:
            return None
        return earned(self.checks, self.quiz, {}) if self._points is None else self._points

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


def earned(
    checks: Mapping[str, str | None], quiz: Quiz | None, weights: Mapping[str, float]
) -> float:
    """Returns the weights of the right checks, plus the share of the puzzles' weight."""
    points = [weights.get(name, 1) for name, text in checks.items() if text is None]
    return math.fsum([*points, weights.get(PUZZLES, 1) * quiz.share if quiz else 0])


def points_text(row: GradebookRow) -> str:
    """Such as "3.5 of 14". A row that was stored without its maximum gives only its points."""
    return " of ".join(
        _decimal(one, 2) for one in (row.points, row._most_points) if one is not None
    )


def _decimal(points: float, digits: int) -> str:
    return f"{points:.{digits}f}".rstrip("0").removesuffix(".")


def state_of(check: str | None) -> str:
    """Returns "ok", "wrong" or "not checked", for a value in a row's `checks`."""
    if check is None:
        return "ok"
    return "not checked" if check.startswith(NOT_CHECKED) else "wrong"


def unchecked(row: GradebookRow) -> list[str]:
    """Returns a line for each reason why checks were not made, with the names of those checks."""
    names: dict[str, list[str]] = {}
    for name, text in row.checks.items():
        if text and text.startswith(NOT_CHECKED):
            names.setdefault(text, []).append(name)
    return [f"{', '.join(group)}: {text}" for text, group in names.items()]


def has_points(rows: Iterable[GradebookRow]) -> bool:
    return any(row.checks or row.quiz for row in rows)


def ranked(rows: Sequence[GradebookRow]) -> list[GradebookRow]:
    """The rows with the most right answers first. Without quizzes, their order stays."""
    return sorted(rows, key=lambda row: -row.quiz.right if row.quiz else 1)


@json_keys("rows")
@pickled_in("tttcore", state=("_shape", "_mark", "_summary", "_passed_over"))
@attrs.frozen
class Gradebook:
    """What `grade_all` found. `rows` has a `GradebookRow` for each strategy, in the order given."""

    rows: tuple[GradebookRow, ...] = attrs.field(converter=_rows)
    _shape: Shape | None = attrs.field(default=None, init=False, repr=False)
    _mark: Mark | None = attrs.field(default=None, init=False, repr=False)
    """The board that was marked, and the side if it was only one."""
    _summary: str = attrs.field(default="", init=False, repr=False, eq=False)
    _passed_over: tuple[str, ...] = attrs.field(default=(), init=False, repr=False, eq=False)
    """How the class's download was read, and what in it belongs to no student."""

    _Row = GradebookRow  # older pickles have this name

    def save(self, path: FilePath) -> None:
        """Write the marks for a spreadsheet (`.csv`), or as a page with drawings (`.html`)."""
        formats.check_replaceable(path, "marks")
        if formats.is_named(path, "csv"):
            _write_csv(path, self.rows)
        elif formats.is_named(path, "html"):
            write_page(path, self)
        else:
            raise ValueError(f"{os.fspath(path)} must end in one of {formats.endings('marks')}")


def _write_csv(path: FilePath, rows: Sequence[GradebookRow]) -> None:
    checks = list(dict.fromkeys(name for row in rows for name in row.checks))
    has_quiz = any(row.quiz for row in rows)
    header = [*_COLUMNS, *map(text_cell, checks), *_QUIZ_HEADER * has_quiz, *_LAST_COLUMNS]
    lines: list[Sequence[object]] = [header]
    for row in rows:
        first, last = ([cell(row) for cell in one.values()] for one in (_COLUMNS, _LAST_COLUMNS))
        texts = (row.checks.get(name, "not checked") for name in checks)
        results = ["ok" if text is None else _joined(text.splitlines()) for text in texts]
        lines.append([*first, *results, *_quiz_cells(row.quiz) * has_quiz, *last])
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
    return " ".join(f"{board.turn}:{board.move_name(move)}" for board, move in turns)


def _number(value: Fraction | float | None) -> str | None:
    return None if value is None else f"{float(value):.6f}"


def write_page(path: FilePath, book: Gradebook, only: GradebookRow | None = None) -> None:
    """Write the class's page, or one that has the card of `only` one student and nothing else."""
    rows = [only] if only else ranked(book.rows)
    page = template("tttcore._judging", "gradebook.html").generate(
        rows=rows,
        is_private=only is not None,
        has_points=has_points(rows),
        summary=book._summary,
        passed_over=book._passed_over,
        shape=book._shape,
        mark=book._mark,
        anchor=_anchor,
        cell_name=lambda shape, cell: Labels.of(shape, rows_up=True).name(cell),
        drawn=_drawn,
        invalid_by_cause=invalid_by_cause,
        points_text=points_text,
        state_of=state_of,
        unchecked=unchecked,
        missed=missed,
        plain=plain,
        result_for=result_for,
        rule_text=rule_text,
    )
    files.write(path, (piece.encode(errors="replace") for piece in page))


def _anchor(row: GradebookRow) -> str:
    """The row's link. It is made from the name, so that it survives a late submission."""
    return "of-" + quote(row.name, errors="replace")


def _drawn(
    board: Board, played: int | None, better: Sequence[int], moves: Sequence[int] = ()
) -> str:
    notes, fills = dict.fromkeys(better, "better"), dict.fromkeys(better, "#c8e6c9")
    if played:
        notes[played], fills[played] = "played", "#ffcdd2"
    return picture(board, Labels.of(board.shape, rows_up=True), notes, fills, moves)

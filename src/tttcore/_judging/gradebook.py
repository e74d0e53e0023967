"""The result of `grade_all`, and its CSV and page. gradebook.html lays out the page."""

import os
from collections.abc import Iterable, Sequence
from fractions import Fraction
from urllib.parse import quote

import attrs

from tttcore._base import files, formats
from tttcore._base.files import FilePath, text_cell, write_rows
from tttcore._base.json_form import json_keys
from tttcore._base.pickling import PublicName, pickled_in
from tttcore._base.text import plain
from tttcore._judging.grade_result import Grade, GradedMistake
from tttcore._judging.verify import Verdict
from tttcore._model.drawing import cell_name, result_for
from tttcore._model.game import Game
from tttcore.records._page import template

_HEADER = (
    "name",
    "verdict",
    "samples",
    "exploitability",
    "optimal_share",
    "mistakes",
    "lost_game",
    "problem_count",
    "problems",
)


@json_keys("name", "grade", "verdict", "problems")
@attrs.frozen
class Row:
    """What was found about the submission called `name`.

    `grade` and `verdict` are None if a fault, or the size of the board, kept them from being
    found. `problems` has a line of text for each fault, and for each of the file's other functions
    that is wrong.
    """

    name: str
    grade: Grade | None = None
    verdict: Verdict | None = None
    problems: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        """The verdict in two or three words, as the reports give it."""
        if self.verdict is None:
            return "not graded"
        if not self.verdict.unbeatable:
            return "can be beaten"
        return "never loses" if self.verdict.samples is None else "no loss found"

    def __reduce__(self) -> tuple[object, ...]:
        return PublicName("tttcore:Gradebook._Row"), attrs.astuple(self, recurse=False)


@json_keys("rows")
@pickled_in("tttcore")
@attrs.frozen
class Gradebook:
    """What `grade_all` found. `rows` has one row for each strategy, in the order given.

    A row has the strategy's `name`, its `grade` and its `verdict`, each None if a fault kept it
    from being found, and its `problems`: a line of text for each crash, hang or broken rule.
    """

    rows: tuple[Row, ...]

    _Row = Row  # for pickles, which name no private module

    def save(self, path: FilePath) -> None:
        """Write the marks for a spreadsheet (`.csv`), or as a page with drawings (`.html`)."""
        if formats.is_named(path, "csv"):
            _write_csv(path, self.rows)
        elif formats.is_named(path, "html"):
            _write_page(path, self.rows)
        else:
            raise ValueError(f"{os.fspath(path)} must end in one of {formats.endings('marks')}")


def _write_csv(path: FilePath, rows: Iterable[Row]) -> None:
    write_rows(path, [_HEADER, *map(_cells, rows)])


def moves_text(game: Game) -> str:
    """Such as `X:1 O:5`, which no spreadsheet takes for a number or a date."""
    turns = zip(game.boards, game.moves, strict=False)
    return " ".join(f"{board.turn}:{cell_name(board.shape, move)}" for board, move in turns)


def _cells(row: Row) -> list[object]:
    """None is written as an empty cell."""
    grade, verdict = row.grade, row.verdict
    lost = None if verdict is None else verdict.counterexample
    return [
        text_cell(row.name),
        row.summary,
        None if verdict is None else verdict.samples,
        grade and _number(grade.exploitability),
        grade and _number(grade.optimal_share),
        grade and len(grade.mistakes),
        lost and moves_text(lost),
        len(row.problems),
        text_cell(" | ".join(map(plain, row.problems))),
    ]


def _number(value: Fraction | None) -> str | None:
    return None if value is None else f"{float(value):.6f}"


def _write_page(path: FilePath, rows: Sequence[Row]) -> None:
    page = template("tttcore._judging", "gradebook.html").generate(
        rows=rows,
        anchor=_anchor,
        cell_name=cell_name,
        drawn=_drawn,
        moves_text=moves_text,
        plain=plain,
        result_for=result_for,
    )
    files.write(path, (piece.encode(errors="replace") for piece in page))


def _anchor(row: Row) -> str:
    """The row's link. It is made from the name, so that it survives a late submission."""
    return "of-" + quote(row.name, errors="replace")


def _drawn(mistake: GradedMistake) -> str:
    return mistake.board.to_svg(
        notes={mistake.move: "played", mistake.better: "better"},
        fills={mistake.move: "#ffcdd2", mistake.better: "#c8e6c9"},
    )

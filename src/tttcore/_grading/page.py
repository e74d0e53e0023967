"""Gathers what the gradebook's page shows. gradebook.html lays it out."""

from collections.abc import Sequence
from urllib.parse import quote

from tttcore._base import files
from tttcore._base.files import FilePath
from tttcore._base.text import cell_name, plain, result_for
from tttcore._exact.grade_result import GradedMistake
from tttcore._grading.csv_columns import moves_text
from tttcore._grading.row import Row
from tttcore.records._page.templates import template


def write_page(path: FilePath, rows: Sequence[Row]) -> None:
    page = template("tttcore._grading", "gradebook.html").generate(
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
    """It comes from the name, so that a link still holds after a late submission is added."""
    return "of-" + quote(row.name, errors="replace")


def _drawn(mistake: GradedMistake) -> str:
    return mistake.board.to_svg(
        notes={mistake.move: "played", mistake.better: "better"},
        fills={mistake.move: "#ffcdd2", mistake.better: "#c8e6c9"},
    )

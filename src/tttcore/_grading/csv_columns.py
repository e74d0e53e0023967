"""The marks as CSV. A new column goes in `_HEADER` and `_cells`."""

from collections.abc import Iterable
from fractions import Fraction

from tttcore._base.csv_file import text_cell, write_rows
from tttcore._base.files import FilePath
from tttcore._base.text import cell_name, plain
from tttcore._grading.row import Row
from tttcore._model.game import Game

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


def write_csv(path: FilePath, rows: Iterable[Row]) -> None:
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

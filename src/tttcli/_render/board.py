"""Boards in colour. Pure functions; the console drops the colour where it is unwanted."""

import functools
import itertools
import re
from collections.abc import Mapping, Sequence

import click

from tttcli._render.text import mark_name, percent, result_for
from tttcore import Board, MoveValue, Odds, Shape

_LONGEST_ROOMY_SIDE = 6
_BOX_WIDTH = 10
_MOST_WIDE_POINTS = 19  # that fit 80 columns
_RESULT_COLOURS = {"win": "green", "draw": "yellow", "loss": "red"}


def cell_name(shape: Shape, cell: int) -> str:
    """The cell as its board's drawing names it: `5` among boxes, `h8` within lettered edges."""
    return shape.point(cell) if is_lettered(shape) else str(cell)


@functools.lru_cache(maxsize=16)
def is_lettered(shape: Shape) -> bool:
    return Board(shape).to_text().split()[0] == "a"


def draw_board(board: Board, last_move: int | None = None) -> str:
    """The board's own drawing, in which the winning line and the last move stand out."""
    winning = {cell for line in board.winning_lines for cell in line}
    cells = itertools.count(1)

    def coloured(label: re.Match[str]) -> str:
        if (mark := board.at(cell := next(cells))) is None:
            return click.style(label[0], dim=True)
        return mark_name(mark, reverse=cell in winning, underline=cell == last_move)

    labels = "[XO.]" if is_lettered(board.shape) else "[XO]|[0-9]+"
    return re.sub(labels, coloured, board.to_text(last_move=last_move), count=len(board.cells))


def draw_analysis(board: Board, values: Mapping[int, MoveValue], odds: Mapping[int, Odds]) -> str:
    """The board with each move's value: in words if they fit, otherwise as `W3`.

    A search that ran out of time may leave any move out of `values` or `odds`.
    """
    is_roomy = max(board.shape.width, board.shape.height) <= _LONGEST_ROOMY_SIDE
    lines = _in_words(board, values, odds) if is_roomy else _in_codes(board, values)
    caption = [line for line in board.to_text().splitlines() if "in a row" in line]
    return "\n".join(line.rstrip() for line in lines + caption)


def value_text(board: Board, value: MoveValue) -> str:
    return f"{result_for(board.turn, value.outcome)} in {value.plies}"


def _in_words(board: Board, values: Mapping[int, MoveValue], odds: Mapping[int, Odds]) -> list[str]:
    def box(cell: int) -> Sequence[str]:
        if (mark := board.at(cell)) is not None:
            return "", mark_name(mark), ""
        value = values.get(cell)
        return (
            click.style(cell_name(board.shape, cell), dim=True),
            _in_colour(board, value, value_text(board, value) if value else "unknown"),
            percent(odds[cell].win(board.turn)) if cell in odds else "",
        )

    rule, lines = "+".join(["-" * (_BOX_WIDTH + 2)] * board.shape.width), []
    for row in _rows(board.shape):
        lines.append(rule)
        for texts in zip(*map(box, row), strict=True):
            lines.append("|".join(f" {_centred(text, _BOX_WIDTH)} " for text in texts))
    return lines[1:]


def _in_codes(board: Board, values: Mapping[int, MoveValue]) -> list[str]:
    shape = board.shape
    width = 3 if shape.width <= _MOST_WIDE_POINTS else 2

    def point(cell: int) -> str:
        if (mark := board.at(cell)) is not None:
            return mark_name(mark)
        value = values.get(cell)
        return _in_colour(board, value, _code(board, value, width) if value else ".")

    def line(label: object, texts: Sequence[str]) -> str:
        return f"{label:>3} " + " ".join(_centred(text, width) for text in texts)

    rows = _rows(shape)
    heading = line("", [shape.point(cell)[0] for cell in rows[0]])
    return [heading, *(line(n, list(map(point, row))) for n, row in enumerate(rows, start=1))]


def _code(board: Board, value: MoveValue, width: int) -> str:
    """`W3`, `D` or `L4`; `W+` if the number does not fit."""
    letter = result_for(board.turn, value.outcome)[0].upper()
    code = "D" if letter == "D" else f"{letter}{value.plies}"
    return code if len(code) <= width else f"{letter}+"


def _in_colour(board: Board, value: MoveValue | None, text: str) -> str:
    if value is None:
        return click.style(text, dim=True)
    return click.style(text, fg=_RESULT_COLOURS[result_for(board.turn, value.outcome)])


def _centred(text: str, width: int) -> str:
    spare = width - len(click.unstyle(text))
    return " " * (spare - spare // 2) + text + " " * (spare // 2)


def _rows(shape: Shape) -> list[range]:
    return [
        range(top * shape.width + 1, (top + 1) * shape.width + 1) for top in range(shape.height)
    ]

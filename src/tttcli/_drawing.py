"""Boards as ASCII art. Pure functions; the console drops the colour where it is unwanted."""

from collections.abc import Mapping, Sequence

import click

from tttcli._text import mark_name, percent, result_for
from tttcore import Board, MoveValue, Odds

_COLUMNS = 80
_MOST_BOXED_ROWS = 10
_RESULT_COLOURS = {"win": "green", "draw": "yellow", "loss": "red"}


def draw_board(board: Board, last_move: int | None = None) -> str:
    """Each box holds its mark or number. The winning line and the last move stand out."""
    labels = board.labels
    winning = {cell for line in board.winning_lines for cell in line}
    width = len(str(len(labels)))

    def box(cell: int) -> list[str]:
        label = labels[cell - 1]
        if (mark := board.at(cell)) is None:
            return [click.style(label.rjust(width), dim=True)]
        styled = mark_name(mark, reverse=cell in winning, underline=cell == last_move)
        return [_centred(styled, width)]

    return _grid(board, [box(cell) for cell in range(1, len(labels) + 1)], width)


def draw_analysis(board: Board, values: Mapping[int, MoveValue], odds: Mapping[int, Odds]) -> str:
    """The board with each move's value in its box: in words if they fit, otherwise as `W3`."""
    roomy = board.shape.width <= 6 and board.shape.height <= 6
    width = 10 if roomy else 4

    def box(cell: int) -> list[str]:
        if (mark := board.at(cell)) is not None:
            lines = ["", mark_name(mark), ""] if roomy else [mark_name(mark)]
        else:
            result = result_for(board.turn, values[cell].outcome)
            text = value_text(board, values[cell]) if roomy else _code(result, values[cell])
            lines = [click.style(text, fg=_RESULT_COLOURS[result])]
            if roomy:
                chance = percent(odds[cell].win(board.turn))
                lines = [click.style(str(cell), dim=True), *lines, chance]
        return [_centred(line, width) for line in lines]

    return _grid(board, [box(cell) for cell in range(1, len(board.labels) + 1)], width)


def value_text(board: Board, value: MoveValue) -> str:
    return f"{result_for(board.turn, value.outcome)} in {value.plies}"


def _code(result: str, value: MoveValue) -> str:
    return "D" if result == "draw" else f"{result[0].upper()}{value.plies}"


def _centred(text: str, width: int) -> str:
    spare = width - len(click.unstyle(text))
    return " " * (spare - spare // 2) + text + " " * (spare // 2)


def _grid(board: Board, boxes: Sequence[Sequence[str]], width: int) -> str:
    """Boxes of equal width and height, ruled if the rules leave the board fitting a terminal."""
    columns = board.shape.width
    ruled = columns * (width + 3) <= _COLUMNS and board.shape.height <= _MOST_BOXED_ROWS
    rows = [
        "\n".join(
            f" {(' | ' if ruled else ' ').join(line)}".rstrip()
            for line in zip(*boxes[start : start + columns], strict=True)
        )
        for start in range(0, len(boxes), columns)
    ]
    rule = "+".join(["-" * (width + 2)] * columns)
    return (f"\n{rule}\n" if ruled else "\n").join(rows)

"""Boards in colour. Pure functions; the console drops the colour where it is unwanted."""

from collections.abc import Callable, Mapping, Sequence

import click

from tttcli._render.text import mark_name
from tttcore import Board, MoveValue, Odds, Rule
from tttcore._base.text import percent
from tttcore._model import drawing
from tttcore._model.board import winning_cells
from tttcore._model.drawing import result_for
from tttcore._model.labels import Labels, has_edges

_LONGEST_SIDE_IN_WORDS = 6
_BOX_WIDTH = 10
_MOST_WIDE_POINTS = 19  # so many points of three characters fit in 80 columns
_RESULT_COLOURS = {"win": "green", "draw": "yellow", "loss": "red"}


def draw_board(board: Board, labels: Labels, last_move: int | None = None) -> str:
    """`Board.to_text` in colour, with the winning line and the last move marked."""
    winning = winning_cells(board)

    def coloured(cell: int, label: str) -> str:
        if (mark := board.at(cell)) is None:
            return label if label == drawing.FORBIDDEN else click.style(label, dim=True)
        return mark_name(mark, reverse=cell in winning, underline=cell == last_move)

    marked = winning, last_move, board.legal_moves
    return drawing.draw(labels, board.labels, *marked, coloured)


def draw_analysis(
    board: Board, labels: Labels, values: Mapping[int, MoveValue], odds: Mapping[int, Odds]
) -> str:
    """The board with each move's value: in words if they fit, otherwise as `W3`.

    A search that ran out of time may leave any move out of `values` or `odds`.
    """
    shape = board.shape
    is_small = max(shape.width, shape.height) <= _LONGEST_SIDE_IN_WORDS
    has_all_moves = len(board.legal_moves) in (0, board.cells.count(None))
    if is_small and has_all_moves and shape.rule not in (Rule.GRAVITY, Rule.RENJU):
        return _in_words(board, labels, values, odds)
    return _in_codes(board, labels, lambda cell, width: _code(board, values.get(cell), width))


def draw_ranks(board: Board, labels: Labels, moves: Sequence[int]) -> str:
    """The board with each of `moves` shown by its rank, as `#1` so as not to look like a cell."""
    shape = board.shape
    ranks = {move: click.style(f"#{n}", fg="green", bold=True) for n, move in enumerate(moves, 1)}
    if has_edges(shape):
        return _in_codes(
            board, labels, lambda cell, _: ranks.get(cell) or click.style(".", dim=True)
        )

    def box(cell: int) -> list[str]:
        name = mark_name(mark) if (mark := board.at(cell)) else click.style(str(cell), dim=True)
        return [name, ranks.get(cell, "")]

    return _boxed(board, box)


def value_text(board: Board, value: MoveValue) -> str:
    return f"{result_for(board.turn, value.outcome)} in {value.plies}"


def _in_words(
    board: Board, labels: Labels, values: Mapping[int, MoveValue], odds: Mapping[int, Odds]
) -> str:
    def box(cell: int) -> Sequence[str]:
        if (mark := board.at(cell)) is not None:
            return "", mark_name(mark), ""
        value = values.get(cell)
        return (
            click.style(labels.name(cell), dim=True),
            _in_colour(board, value, value_text(board, value) if value else "unknown"),
            percent(odds[cell].win(board.turn)) if cell in odds else "",
        )

    return _boxed(board, box)


def _boxed(board: Board, box: Callable[[int], Sequence[str]]) -> str:
    return drawing.boxed(
        board.shape, lambda cell: [_centred(text, _BOX_WIDTH) for text in box(cell)], _BOX_WIDTH
    )


def _in_codes(board: Board, labels: Labels, code: Callable[[int, int], str]) -> str:
    """`code(cell, width)` gives the text of a free cell."""
    shape = board.shape
    width = 3 if shape.width <= _MOST_WIDE_POINTS else 2
    forbidden = drawing.forbidden_cells(shape, board.labels, board.legal_moves)

    def point(cell: int) -> str:
        if (mark := board.at(cell)) is not None:
            return mark_name(mark)
        return drawing.FORBIDDEN if cell in forbidden else code(cell, width)

    picture = drawing.dotted(labels, lambda cell: _centred(point(cell), width), width, " ")
    return picture + drawing.legend(forbidden)


def _code(board: Board, value: MoveValue | None, width: int) -> str:
    """`W3`, `D` or `L4` in colour; `W+` if the number does not fit, and a dot if it is unknown."""
    if value is None:
        return click.style(".", dim=True)
    letter = result_for(board.turn, value.outcome)[0].upper()
    code = "D" if letter == "D" else f"{letter}{value.plies}"
    return _in_colour(board, value, code if len(code) <= width else f"{letter}+")


def _in_colour(board: Board, value: MoveValue | None, text: str) -> str:
    if value is None:
        return click.style(text, dim=True)
    return click.style(text, fg=_RESULT_COLOURS[result_for(board.turn, value.outcome)])


def _centred(text: str, width: int) -> str:
    spare = width - len(click.unstyle(text))
    return " " * (spare - spare // 2) + text + " " * (spare // 2)

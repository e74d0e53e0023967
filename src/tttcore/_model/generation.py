"""Generating every position that can follow a given one, and random legal games."""

import itertools
import random
from collections.abc import Iterator

from tttcore._base.errors import SearchLimitError
from tttcore._model.board import EMPTY, Board, check_board, position_of
from tttcore.rules import Rule, Shape
from tttcore.rules._grid import indexes

MAX_LAYER = 250_000
_DRAW_SHARE = 0.2  # of the finished games
_LAST_CELL_WIN_SHARE = 1 / 3  # of the wins
_MOVES_TRIED = 300


def positions(start: Board = EMPTY) -> Iterator[Board]:
    """Yield `start` and every position that can follow it, once each, fewest marks first.

    It raises `SearchLimitError` if over 250,000 positions have the same number of marks.
    """
    check_board(start)
    layer = [start]
    while layer:
        yield from layer
        following: dict[Board, None] = {}
        for board in layer:
            following.update(dict.fromkeys(map(board.play, board.legal_moves)))
            if len(following) > MAX_LAYER:
                raise SearchLimitError(
                    f"more than {MAX_LAYER:,} positions have the same number of marks, "
                    "the most that positions() holds; start from a later position"
                )
        layer = list(following)


def random_moves(shape: Shape, rng: random.Random, *, over: bool) -> list[int]:
    """The moves of a random game, finished if `over`. On some shapes it may stop too early."""
    size = shape.width * shape.height
    plan: list[int | None]
    if not over:
        plan = [None] * rng.randrange(size)
    elif rng.random() < _DRAW_SHARE:
        plan = [None] * size
    else:
        plan = _planned_win(shape, rng)
    play = _filled_in if shape.rule is Rule.FREESTYLE else _of_planned_length
    for _ in range(max(1, _MOVES_TRIED // size)):
        if len(moves := play(plan, shape, rng)) >= len(plan):
            break
    return moves


def moves_showing_rule(shape: Shape, rng: random.Random) -> list[int]:
    """The moves of an unfinished game that stops where its rule matters, or [] if none is found."""
    size = shape.width * shape.height
    for _ in range(max(1, _MOVES_TRIED // size)):
        moves = _of_planned_length([None] * size, shape, rng)
        boards = itertools.accumulate(moves[:-1], Board.play, initial=Board(shape))
        if lengths := [length for length, board in enumerate(boards) if _shows_rule(board)]:
            return moves[: rng.choice(lengths)]
    return []


def _shows_rule(board: Board) -> bool:
    """Whether a free cell is illegal, or a move completes a line and does not win by it."""
    grid, mine, _ = position = position_of(board)
    return position.moves != position.free or any(
        any(line & ~mine == 1 << index for line in grid.lines_through[index])
        and position.result_of(index) < 1
        for index in indexes(position.free)
    )


def _planned_win(shape: Shape, rng: random.Random) -> list[int | None]:
    """A plan with the winner's moves on one line, and None for every move that is left open."""
    directions = itertools.groupby(shape.lines, lambda line: line[-1] - line[0])
    lines = rng.choice([list(lines) for _, lines in directions])
    *earlier, last = rng.sample(rng.choice(lines), shape.k)
    size, shortest = shape.width * shape.height, 2 * shape.k - 1
    if shortest > size:  # nobody has enough moves
        return [None] * size
    length = size if rng.random() < _LAST_CELL_WIN_SHARE else rng.randint(shortest, size)
    turns = rng.sample(range(length - 3, -1, -2), len(earlier))
    moves = dict(zip(turns, earlier, strict=True)) | {length - 1: last}
    return [moves.get(turn) for turn in range(length)]


def _of_planned_length(plan: list[int | None], shape: Shape, rng: random.Random) -> list[int]:
    """Legal moves that win no sooner than the plan. Its cells are ignored: they may be illegal."""
    position, ends_in_line = position_of(Board(shape)), any(plan)
    moves: list[int] = []
    while (legal := indexes(position.moves)) and (ends_in_line or len(moves) < len(plan)):
        wants_line = ends_in_line and len(moves) + 1 >= len(plan)
        fitting = [index for index in legal if bool(position.result_of(index)) == wants_line]
        index = rng.choice(fitting or legal)
        moves.append(index + 1)
        if position.result_of(index):
            break
        position = position.play(index)
    return moves


def _filled_in(plan: list[int | None], shape: Shape, rng: random.Random) -> list[int]:
    """The plan with each None replaced by a move that does not win, until there is no such move."""
    board, moves = Board(shape), []
    spare = sorted(set(board.legal_moves) - set(plan))
    rng.shuffle(spare)
    for planned in plan:
        cell = planned or next((cell for cell in spare if not board.play(cell).winning_lines), None)
        if cell is None:
            break
        if planned is None:
            spare.remove(cell)
        moves.append(cell)
        if (board := board.play(cell)).is_over:
            break
    return moves

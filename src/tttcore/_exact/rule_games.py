"""The games on which `check_rules` compares two implementations."""

import itertools
import random
from collections.abc import Iterator

from tttcore._base.text import moves_are_columns
from tttcore._model.board import Board
from tttcore._model.random_games import random_moves
from tttcore._model.reachable import positions
from tttcore.rules import Mark, Shape

Moves = tuple[int, ...]
_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))  # as (down, right)
_RANDOM_GAMES = 60
_RANDOM_CELLS = 3_000  # fewer random games on a large board, where they are long
_LONGER_LINES = 200
_LAST_CELL_WINS = 4
_TRIES = 10


def every_move(shape: Shape) -> Iterator[Moves]:
    """The empty game, then one that ends with each move in each position, shortest first.

    One game for each position would not do: many programs look for a line through the last move.
    """
    games: dict[Board, Moves] = {Board(shape): ()}
    yield ()
    for board in positions(Board(shape)):
        for cell in board.legal_moves:
            moves = (*games[board], cell)
            games.setdefault(board.play(cell), moves)
            yield moves


def seeded_games(shape: Shape, seed: int) -> Iterator[Moves]:
    """Games that fill each line and near miss, then random ones, then some that fill the board."""
    rng = random.Random(seed)
    for line, mark in itertools.product(shape.lines, Mark):
        yield _game_taking(line, mark, shape, rng)
    # Taken in a random order, a line of k + 1 gives both k marks with a gap and an overline.
    longer = []
    if shape.k < max(shape.width, shape.height):
        longer = list(Shape(shape.width, shape.height, shape.k + 1).lines)
    for cells in [*_wrapped_lines(shape), *rng.sample(longer, min(len(longer), _LONGER_LINES))]:
        yield _game_taking(cells, rng.choice(list(Mark)), shape, rng)
    for _ in range(min(_RANDOM_GAMES, _RANDOM_CELLS // (shape.width * shape.height))):
        yield tuple(random_moves(shape, rng, over=True))
    yield _full_game((), shape, rng)
    for line in rng.choices(shape.lines, k=_LAST_CELL_WINS):
        yield _full_game(line, shape, rng)


def _wrapped_lines(shape: Shape) -> list[Moves]:
    """What a program takes for a line if it runs off an edge, of nested lists or of a flat one."""
    width, height = shape.width, shape.height
    runs = set()
    for row, column, (down, right) in itertools.product(range(height), range(width), _DIRECTIONS):
        points = [(row + down * step, column + right * step) for step in range(shape.k)]
        runs.add(frozenset(y % height * width + x % width + 1 for y, x in points))
        runs.add(frozenset((y * width + x) % (width * height) + 1 for y, x in points))
    return sorted(tuple(sorted(run)) for run in runs - set(map(frozenset, shape.lines)))


def _game_taking(cells: Moves, mark: Mark, shape: Shape, rng: random.Random) -> Moves:
    """A game whose last move gives `mark` all of `cells`, or else the last attempt at one."""
    for _ in range(_TRIES):
        board, moves, wanted = Board(shape), [], set(cells)
        while wanted and (cell := _next_move(board, wanted, mark, rng)):
            board = board.play(cell)
            moves.append(cell)
            wanted.discard(cell)
        if not wanted:
            break
    return tuple(moves)


def _next_move(board: Board, wanted: set[int], mark: Mark, rng: random.Random) -> int | None:
    """A move that helps `mark` to take the `wanted` cells, and does not end the game too soon."""
    legal, width = board.legal_moves, board.shape.width
    taking = sorted(wanted.intersection(legal)) if board.turn is mark else []
    if taking and len(wanted) == 1:
        return taking[0]
    supporting = []
    if moves_are_columns(board.shape):
        columns = {cell % width for cell in wanted}
        supporting = [cell for cell in legal if cell % width in columns]
    elif board.turn is mark and not taking:  # renju forbids the rest, and waiting seldom helps
        return None
    rng.shuffle(taking)
    rng.shuffle(supporting)
    offset = rng.randrange(len(legal) or 1)  # far cheaper than shuffling a large board
    others = itertools.chain(supporting, legal[offset:], legal[:offset])
    candidates = itertools.chain(taking, (cell for cell in others if cell not in wanted))
    return next((cell for cell in candidates if not board.play(cell).is_over), None)


def _full_game(line: Moves, shape: Shape, rng: random.Random) -> Moves:
    """An attempt to fill the board, with a draw or with a last move that completes `line`.

    Random play seldom fills a large board, so this follows a pattern with no three in a row.
    """
    cells = range(1, shape.width * shape.height + 1)
    points = {cell: divmod(cell - 1, shape.width) for cell in cells}
    pattern = {cell for cell, (row, column) in points.items() if (row + (column + 1) // 2) % 2}
    larger = max(pattern, set(cells) - pattern, key=len)
    for _ in range(_TRIES):
        # The side that moves last swaps some of its cells for those of the line.
        others = rng.sample(sorted(larger - {*line}), max(0, len(larger) - len(line)))
        last_movers = {*line, *others}
        last = rng.choice(line or cells)
        board, moves = Board(shape), []
        for left in reversed(cells):
            own = [cell for cell in board.legal_moves if (cell in last_movers) == left % 2]
            if not own:
                break
            moves.append(rng.choice([cell for cell in own if cell != last] or own))
            board = board.play(moves[-1])
        if len(moves) == len(cells):
            break
    return tuple(moves)

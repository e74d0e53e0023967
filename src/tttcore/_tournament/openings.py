"""The first moves of a tournament's games: read from a file, or made from a seed."""

import itertools
import os
import random
import re
from collections.abc import Iterator

from tttcore._base import files
from tttcore._base.errors import IllegalMoveError, InvalidBoardError
from tttcore._base.limits import Limit
from tttcore._base.numbers import positive
from tttcore._model.board import EMPTY, Board, check_board, position_of
from tttcore._model.game import Game
from tttcore._model.labels import moves_are_columns
from tttcore.rules import Shape
from tttcore.rules._freestyle import referee_of
from tttcore.rules._grid import transformed

MAX_OPENINGS = 10_000
_MAX_BYTES = 2**20
_USUAL_MOVES = 4
_CENTRAL_CELLS = 49
_FEWEST_CANDIDATES = 300  # more than 3x3 has with any number of marks, so that none is missed
_MOST_FREE_CELLS_IF_LINES_LOSE = 16  # a side is forced into a line only near the end
_BARREN_LAYERS = 3

_NUMBERS = re.compile(r"[-+0-9,;\s()\[\]]+")
_NUMBER = re.compile(r"[-+]?[0-9]{1,9}")
_NO_CELL = re.compile(r"(?<![0-9])(?:[-+][0-9]|0+(?![0-9]))")
_SPACED_PAIRS = re.compile(r"[0-9]+,[0-9]+(?:[,;]?\s+[0-9]+,[0-9]+)+")


def read_openings(path: files.FilePath, start: Board = EMPTY) -> tuple[Game, ...]:
    """The openings in the file at `path`, one a line, as games from `start`.

    A line is what `Game.parse` reads, and `#` starts a comment. Numbers are offsets from the
    centre, `dx,dy, dx,dy`, if any line is spaced like that or has a zero or a sign. A line of
    numbers that reads as cells is then refused. Under gravity, numbers are always columns.
    """
    check_board(start)
    text = files.decode(files.read_bytes(path, _MAX_BYTES))
    cleaned = enumerate(map(_cleaned, text.splitlines()), start=1)
    lines = {number: line for number, line in cleaned if line}
    if not 1 <= len(lines) <= MAX_OPENINGS:
        raise InvalidBoardError(
            f"{os.fspath(path)} has {len(lines):,} openings, but needs 1 to {MAX_OPENINGS:,}"
        )
    offsets_at = next((number for number, line in lines.items() if _shows_offsets(line)), None)
    if moves_are_columns(start.shape):
        offsets_at = None
    games = []
    for number, line in lines.items():
        try:
            if offsets_at and _NUMBERS.fullmatch(line):
                if _reads_as_cells(line, start):
                    raise IllegalMoveError(
                        f"this reads as cells, but line {offsets_at} has offsets in pairs; keep to "
                        "one form, and if these are offsets, put + before the first"
                    )
                games.append(Game(start, _from_offsets(line, start.shape)))
            else:
                games.append(Game.parse(line, start=start))
            if games[-1].board.is_over:
                raise IllegalMoveError("this opening ends the game")
        except IllegalMoveError as error:
            raise IllegalMoveError(f"{os.fspath(path)}, line {number}: {error}") from None
    return tuple(games)


def _cleaned(line: str) -> str:
    """The line without its comment, or the quotes and empty columns that a spreadsheet adds."""
    line = line.partition("#")[0].replace('"', "").replace("\u2212", "-")
    return line.strip(",; \t\xa0\ufeff\x1a")


def _shows_offsets(line: str) -> bool:
    if _SPACED_PAIRS.fullmatch(line):
        return True
    return bool(_NUMBERS.fullmatch(line) and _NO_CELL.search(line))


def _reads_as_cells(line: str, start: Board) -> bool:
    try:
        Game.parse(line, start=start)
    except IllegalMoveError:
        return False
    return not _shows_offsets(line)


def _from_offsets(line: str, shape: Shape) -> Iterator[int]:
    words = re.findall(r"[^,;\s()\[\]]+", line)
    if len(words) % 2 or not all(map(_NUMBER.fullmatch, words)):
        raise IllegalMoveError("the file has offsets from the centre, which come in pairs: dx,dy")
    for number, (dx, dy) in enumerate(zip(words[::2], words[1::2], strict=True), start=1):
        column, row = int(dx) + shape.width // 2, int(dy) + shape.height // 2
        if not (0 <= column < shape.width and 0 <= row < shape.height):
            raise IllegalMoveError(f"move {number}: the offset {dx},{dy} is off the {shape} board")
        yield row * shape.width + column + 1


def random_openings(count: int, start: Board = EMPTY, *, seed: int) -> tuple[Game, ...]:
    """`count` short games from `start`, played near the centre; the same for the same `seed`.

    No two reach the same position, even rotated or reflected, and none is decided. They have
    k - 1 moves, from two to four, and another number only when those run out.
    """
    check_board(start)
    if (count := positive(count, "openings")) > MAX_OPENINGS:
        raise ValueError(f"openings must be at most {MAX_OPENINGS:,}, not {count:,}")
    layers = _layers(start, max(2 * count, _FEWEST_CANDIDATES), random.Random(f"{seed} openings"))
    found = tuple(itertools.islice(_undecided(layers, start.shape), count))
    if len(found) < count:
        raise InvalidBoardError(
            f"found only {len(found):,} openings on {start.shape} that are distinct and not "
            f"already decided, not {count:,}: ask for fewer, or list your own in a file"
        )
    return found


class FreshOpenings:
    """Openings like `random_openings`, made as they are needed. They repeat once they run out."""

    def __init__(self, start: Board, seed: int) -> None:
        self._made: list[tuple[int, ...]] = []
        self._more = self._generate(start, random.Random(f"{seed} openings"))

    def get(self, number: int) -> tuple[int, ...]:
        self._made += itertools.islice(self._more, max(0, number + 1 - len(self._made)))
        return self._made[number % len(self._made)] if self._made else ()

    @staticmethod
    def _generate(start: Board, rng: random.Random) -> Iterator[tuple[int, ...]]:
        seen, is_fruitful = set[tuple[int, int]](), True
        while is_fruitful:
            before = len(seen)
            for game in _undecided(_layers(start, _FEWEST_CANDIDATES, rng), start.shape):
                if (position := _up_to_symmetry(game.board)) not in seen:
                    seen.add(position)
                    yield game.moves
                if len(seen) - before == _FEWEST_CANDIDATES // 2:  # before they grow longer
                    break
            is_fruitful = len(seen) > before


def is_decided(board: Board) -> bool:
    """Whether no line can be made any more, or a side can force one within three of its moves.

    It depends on no clock, so a seed gives the same openings on every machine.
    """
    from tttcore._search.general_solver import GeneralSolver  # few tournaments need it

    grid, mine, theirs = position = position_of(board)
    free = position.free.bit_count()
    if not any(
        not line & other and (line & ~own).bit_count() <= moves
        for own, other, moves in ((mine, theirs, (free + 1) // 2), (theirs, mine, free // 2))
        for line in grid.lines
    ):
        return True
    if referee_of(grid).line_result < 0 and free > _MOST_FREE_CELLS_IF_LINES_LOSE:
        return False
    reaching = GeneralSolver(grid, Limit()).reaching
    return any(
        reaching(position, win) is not None or reaching(position, 1 - win) is None
        for win in (max(free + 1 - plies, 1) for plies in (2, 4, 6))
    )


def _undecided(layers: Iterator[list[Game]], shape: Shape) -> Iterator[Game]:
    """The undecided games of the usual length, then longer ones, then shorter ones."""

    def among(layer: list[Game]) -> Iterator[Game]:
        return (game for game in layer if not is_decided(game.board))

    usual = min(max(shape.k - 1, 2), _USUAL_MOVES)
    shorter = list(itertools.islice(layers, usual - 1))
    barren = 0
    while barren < _BARREN_LAYERS and (layer := next(layers, None)):
        barren += 1
        for game in among(layer):
            barren = 0
            yield game
    for layer in reversed(shorter):
        yield from among(layer)


def _layers(start: Board, most: int, rng: random.Random) -> Iterator[list[Game]]:
    """Unfinished games of one move, then two, and so on: all that differ, or `most` of them."""
    layer, central = [Game(start)], _central_cells(start)
    is_freestyle = position_of(start).grid.is_freestyle
    while layer:
        following: dict[tuple[int, int], Game] = {}
        # Under other rules, a move can change which of the other cells are legal.
        choices = (central if is_freestyle else _central_cells(game.board) for game in layer)
        orders = [rng.sample(cells, len(cells)) for cells in choices]
        # One move for every game before a second for any, so that few share their beginning.
        rounds = itertools.zip_longest(*orders)
        tries = (pair for cells in rounds for pair in zip(layer, cells, strict=True))
        for game, cell in tries:
            if cell and cell not in game.moves and not (longer := game.play(cell)).board.is_over:
                following.setdefault(_up_to_symmetry(longer.board), longer)
                if len(following) == most:
                    break
        layer = rng.sample(list(following.values()), len(following))
        yield layer


def _central_cells(board: Board) -> list[int]:
    def distance(cell: int) -> int:
        row, column = divmod(cell - 1, board.shape.width)
        return max(abs(2 * row + 1 - board.shape.height), abs(2 * column + 1 - board.shape.width))

    return sorted(board.legal_moves, key=distance)[:_CENTRAL_CELLS]


def _up_to_symmetry(board: Board) -> tuple[int, int]:
    grid, mine, theirs = position_of(board)
    return min((transformed(mine, one), transformed(theirs, one)) for one in grid.symmetries)

"""Compares someone else's implementation of the game with ours."""

import contextlib
import itertools
import random
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

import attrs

from tttcore._base.errors import IllegalMoveError
from tttcore._base.text import plain
from tttcore._model.board import Board
from tttcore._model.generation import positions, random_moves
from tttcore._model.labels import moves_are_columns
from tttcore._players.faults import describe_fault, is_plugin_fault
from tttcore.rules import Mark, Outcome, Shape
from tttcore.rules._shape import STANDARD, check_shape

Moves = tuple[int, ...]
_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))  # as (down, right)
_RANDOM_GAMES = 60
_RANDOM_CELLS = 3_000  # fewer random games on a large board, where they are long
_LONGER_LINES = 200
_LAST_CELL_WINS = 4
_TRIES = 10
State = TypeVar("State")
_SEED = 0
_MOST_CELLS_TRIED_IN_FULL = 9
_MOST_MOVES_DROPPED_IN_PAIRS = 50  # the work grows with the cube of a game's length
_LONGEST_ANSWER = 200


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


def check_rules(
    start: Callable[[], State],
    play: Callable[[State, int], State | None],
    *,
    outcome: Callable[[State], Outcome | None],
    legal_moves: Callable[[State], Iterable[int]] | None = None,
    turn: Callable[[State], Mark] | None = None,
    shape: Shape = STANDARD,
) -> None:
    """Raise AssertionError, with a shortest game that shows it, if your rules differ from ours.

    `start()` returns a new state. `play(state, cell)` returns the next state, or None if it changes
    the state in place. The other functions read a state, and answer as the `Board` attributes of
    the same names do. `legal_moves`, in any order, and `turn` are asked only before the game ends.

    Up to nine cells, it tries every move in every position. On a larger `shape` it plays seeded
    games, and drops moves from one that fails for as long as it still fails.

    >>> check_rules(Board, Board.play, outcome=lambda board: board.outcome)
    """
    check_shape(shape)
    rules = _Rules(start, play, outcome, legal_moves, turn, Board(shape))
    if shape.width * shape.height <= _MOST_CELLS_TRIED_IN_FULL:
        found = _first(map(rules.compare_last, every_move(shape)))
    else:
        found = _first(map(rules.compare_all, seeded_games(shape, _SEED)))
        while found and (shorter := _first(map(rules.compare_last, _shorter(found.moves, shape)))):
            found = shorter
    if found:
        board = Board.from_moves(found.moves, shape=shape)
        raise AssertionError(
            f"after the moves {list(found.moves)}, {found.problem}\n{board.to_text()}"
        )


def wrong_answer(
    ask: Callable[[], object], expected: object, form: Callable[[Any], object] = lambda same: same
) -> str | None:
    """What is wrong with `ask()`, as `returned ...` or `raised ...`, or None if nothing is.

    The answer is right if it equals `expected` once both are put in the same `form`.
    """
    try:
        answer = ask()
    except BaseException as error:
        return _raised(error)
    with contextlib.suppress(TypeError, ValueError):  # it is not even of the right type
        if form(answer) == form(expected):
            return None
    return f"returned {shown(answer)}, but should return {shown(expected)}"


def shown(answer: object) -> str:
    """Someone else's value, on one line of bounded length."""
    text = plain(repr(answer))
    return text if len(text) <= _LONGEST_ANSWER else f"{text[:_LONGEST_ANSWER]}..."


def _raised(error: BaseException) -> str:
    if not is_plugin_fault(error):
        raise error
    return plain(f"raised {describe_fault(error)}")


class _Disagreement(NamedTuple):
    moves: Moves
    problem: str


@attrs.frozen
class _Rules:
    """Their functions. Every game is replayed from `start()`, as a state may change in place."""

    start: Callable[[], Any]
    play: Callable[[Any, int], Any]
    outcome: Callable[[Any], object]
    legal_moves: Callable[[Any], Iterable[int]] | None
    turn: Callable[[Any], object] | None
    empty: Board

    def compare_last(self, moves: Moves) -> _Disagreement | None:
        return self.compare_all(moves, skipped=len(moves))

    def compare_all(self, moves: Moves, skipped: int = 0) -> _Disagreement | None:
        """The first disagreement in this game, apart from its first `skipped` positions."""
        board, state = self.empty, None
        for count in range(len(moves) + 1):
            try:
                after = self.play(state, moves[count - 1]) if count else self.start()
            except BaseException as error:
                name = "play" if count else "start"
                return _Disagreement(moves[:count], f"{name} {_raised(error)}")
            state = state if after is None else after
            board = board.play(moves[count - 1]) if count else board
            if count >= skipped and (problem := self._problem(state, board)):
                return _Disagreement(moves[:count], problem)
        return None

    def _problem(self, state: object, board: Board) -> str | None:
        legal_moves, turn = self.legal_moves, self.turn
        if wrong := wrong_answer(lambda: self.outcome(state), board.outcome):
            return f"outcome {wrong}"
        if board.is_over:
            return None
        if turn and (wrong := wrong_answer(lambda: turn(state), board.turn)):
            return f"turn {wrong}"
        if legal_moves and (
            wrong := wrong_answer(lambda: sorted(legal_moves(state)), list(board.legal_moves))
        ):
            return f"legal_moves {wrong}"
        return None


def _first(results: Iterable[_Disagreement | None]) -> _Disagreement | None:
    return next(filter(None, results), None)


def _shorter(moves: Moves, shape: Shape) -> Iterator[Moves]:
    """The legal games that are left when one or two of `moves` are dropped."""
    places = range(len(moves))
    drops: list[tuple[int, ...]] = [*itertools.pairwise(places), *zip(places)]
    if len(moves) <= _MOST_MOVES_DROPPED_IN_PAIRS:
        drops += itertools.combinations(places, 2)
    for dropped in drops:
        board, kept = Board(shape), []
        with contextlib.suppress(IllegalMoveError):
            for cell in (moves[place] for place in places if place not in dropped):
                if moves_are_columns(shape):  # the marks above a dropped one fall
                    cell = board.landing((cell - 1) % shape.width + 1)
                board = board.play(cell)
                kept.append(cell)
        yield tuple(kept)

"""Puzzles: positions whose right moves are proved."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from random import Random

import attrs

from tttcore._analysis.perfect_play import DEFAULT_SECONDS, solution_of, solver_for
from tttcore._base.errors import IllegalMoveError, SearchLimitError, brief, check_type
from tttcore._base.json_form import as_json, json_keys
from tttcore._base.limits import Limit
from tttcore._base.numbers import as_int, as_seed, positive
from tttcore._base.pickling import pickled_in
from tttcore._model.board import EMPTY, Board, check_board, position_of
from tttcore._search.line_weights import cell_weights
from tttcore.rules import Outcome, Rule
from tttcore.tactics import winning_moves

_MOST_FREE_CELLS = 42
# A position that needs more nodes is passed over. Seconds would make the set depend on the machine.
_NODES, _NODES_UNDER_GRAVITY = 10_000, 100_000
_MOST_UNPROVED_IN_A_ROW = 20
_MOST_REPEATS_IN_A_ROW = 300  # after so many, games are no way to find new positions
_MOST_SHUFFLED = 6000  # of the positions that no game gave; 3x3 has fewer


def _as_board(board: Board | str) -> Board:
    board = Board.parse(board) if isinstance(board, str) else board
    check_board(board)
    return board


def _as_outcome(outcome: Outcome | str) -> Outcome:
    for one in Outcome:
        if outcome in (one, as_json(one)):
            return one
    names = ", ".join(as_json(list(Outcome)))
    raise ValueError(f"outcome must be an Outcome, or one of {names}, not {brief(outcome)}")


def _as_moves(moves: Iterable[int]) -> tuple[int, ...]:
    check_type(moves, Iterable, "a list of cells")
    cells = set()
    for move in moves:
        if (cell := as_int(move)) is None:
            raise TypeError(f"a puzzle's move must be the number of a cell, not {brief(move)}")
        cells.add(cell)
    return tuple(sorted(cells))


@json_keys("board", "outcome", "moves")
@pickled_in("tttcore")
@attrs.frozen
class Puzzle:
    """A `board`, its `outcome` with perfect play, and all the `moves` that keep that outcome.

    The board must be unfinished and the moves legal, but nothing is solved: `Puzzle.of` does that.
    It also takes the values of its own JSON.

    >>> Puzzle(**{"board": "X../.../...", "outcome": "draw", "moves": [5]})
    Puzzle(board=Board.parse('X../.../...'), outcome=Outcome.DRAW, moves=(5,))
    """

    board: Board = attrs.field(converter=_as_board)
    outcome: Outcome = attrs.field(converter=_as_outcome)
    moves: tuple[int, ...] = attrs.field(converter=_as_moves)

    def __attrs_post_init__(self) -> None:
        _check_unfinished(self.board)
        if not self.moves:
            raise ValueError(f"the puzzle {self.board} needs at least one right move")
        for move in self.moves:
            self.board.play(move)  # it says why a move is illegal

    @classmethod
    def of(cls, board: Board, *, seconds: float | None = DEFAULT_SECONDS) -> "Puzzle":
        """Solve an unfinished `board`. Raises `SearchLimitError` after `seconds`.

        >>> Puzzle.of(Board.parse("X../.O./..X")).moves
        (2, 4, 6, 8)
        """
        return _solved(board, Limit(seconds))


def _check_unfinished(board: Board) -> None:
    if board.is_over:
        raise IllegalMoveError(f"there is no move to find on {board}: the game is over")


def _solved(board: Board, limit: Limit) -> Puzzle:
    solver = solver_for(board, limit)
    _check_unfinished(board)
    outcome, moves = solution_of(board, solver).outcome, board.legal_moves
    if outcome.winner is not board.turn.opponent:
        moves = tuple(m for m in moves if solution_of(board.play(m), solver).outcome is outcome)
    return Puzzle(board, outcome, moves)


def puzzles(
    start: Board = EMPTY,
    *,
    count: int = 100,
    seed: int | None = None,
    seconds: float | None = 120,
    progress: Callable[[int, int], object] | None = None,
) -> tuple[Puzzle, ...]:
    """Draw `count` puzzles from all stages of plausible games that begin at `start`.

    Each has a wrong move, and none is a rotation or reflection of another. At most a third are a
    win or a block in one, unless too few others are found. If there are fewer than `count` in all,
    it returns them all. A `seed` gives the same puzzles on every machine.

    It raises `SearchLimitError` after `seconds`, and at once if more than 42 cells are free.
    `progress(done, total)` is called after each puzzle.

    >>> len(puzzles(count=5, seed=1))
    5
    """
    count, limit, rng = positive(count, "count"), Limit(seconds), Random(as_seed(seed))
    if position_of(start).free.bit_count() > _MOST_FREE_CELLS:
        raise SearchLimitError(
            f"{start.shape} cannot be solved: puzzles need at most {_MOST_FREE_CELLS} free cells"
        )
    nodes = _NODES_UNDER_GRAVITY if start.shape.rule is Rule.GRAVITY else _NODES
    found: list[Puzzle] = []
    obvious = unproved = 0

    def check_time() -> None:
        if limit.is_reached():
            raise SearchLimitError(f"only {len(found):,} puzzles were proved in {seconds:g} s")

    def wants_obvious() -> bool:
        return obvious < count // 3

    for board in _candidates(start, rng, check_time, wants_obvious):
        check_time()
        unproved += 1  # unless the attempt below finishes, which resets it
        with Limit(limit.seconds, nodes, started=limit.started) as attempt:
            puzzle, unproved = _solved(board, attempt), 0
            if puzzle.moves != board.legal_moves:
                found.append(puzzle)
                obvious += _is_obvious(board)
        if unproved:
            check_time()
        if unproved == _MOST_UNPROVED_IN_A_ROW:
            raise SearchLimitError(f"{start.shape} cannot be solved: its positions are too hard")
        if progress:
            progress(len(found), count)
        if len(found) == count:
            break
    return tuple(sorted(found, key=lambda _: rng.random()))  # `shuffle` may vary between Pythons


def _is_obvious(board: Board) -> bool:
    """Whether there is a win or a block in one."""
    return any(winning_moves(board, mark) for mark in (board.turn, board.turn.opponent))


def _candidates(
    start: Board, rng: Random, check_time: Callable[[], None], wants_obvious: Callable[[], bool]
) -> Iterator[Board]:
    """One position from each of many games, and then all the rest. No two are alike by symmetry."""
    seen: set[Board] = set()
    spare: list[Board] = []
    rest = _reachable(start, check_time)

    def is_new(board: Board) -> bool:
        check_time()
        known = len(seen)
        seen.add(board.canonical())
        return len(seen) > known and not board.is_over

    def from_games() -> Iterator[Board]:
        repeats = 0
        while repeats < _MOST_REPEATS_IN_A_ROW and not start.is_over:
            boards = list(_plausible_game(start, rng))
            repeats += 1
            if is_new(board := boards[int(rng.random() * len(boards))]):
                repeats = 0
                yield board

    def shuffled() -> Iterator[Board]:
        yield from sorted(itertools.islice(rest, _MOST_SHUFFLED), key=lambda _: rng.random())

    for board in itertools.chain(from_games(), filter(is_new, shuffled())):
        if wants_obvious() or not _is_obvious(board):
            yield board
        else:
            spare.append(board)
    # The rest may be millions of positions that are all obvious, so the spare ones go first.
    yield from spare
    yield from filter(is_new, rest)


def _reachable(start: Board, check_time: Callable[[], None]) -> Iterator[Board]:
    """Every position that can follow `start`. Unlike `positions`, it checks the time at each."""
    seen, waiting = {start}, deque([start])
    while waiting:
        check_time()
        yield (board := waiting.popleft())
        following = [after for after in map(board.play, board.legal_moves) if after not in seen]
        seen.update(following)
        waiting += following


def _plausible_game(board: Board, rng: Random) -> Iterator[Board]:
    """The unfinished positions of a game in which each side favours open lines, and blocks."""
    while not board.is_over:
        yield board
        weights = cell_weights(position_of(board))
        power = -1 if board.shape.rule is Rule.MISERE else 1
        # This order is random, and a move with more weight is likelier to come early.
        order = sorted(
            board.legal_moves, key=lambda m: rng.random() / (1 + weights[m - 1]) ** power
        )
        safe = (after for after in map(board.play, order) if not _loses_at_once(after))
        board = next(safe, None) or board.play(order[0])


def _loses_at_once(after: Board) -> bool:
    """Whether the move that led to `after` has lost, or loses to the reply."""
    if after.outcome:
        return after.outcome.winner is after.turn
    return bool(winning_moves(after, after.turn))

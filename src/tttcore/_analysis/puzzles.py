"""Puzzles: positions whose right moves are proved."""

import itertools
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from random import Random

import attrs

from tttcore._analysis.assessment import Assessor
from tttcore._analysis.perfect_play import DEFAULT_SECONDS, solution_of, solver_for
from tttcore._base.errors import SearchLimitError, brief, check_type
from tttcore._base.json_form import as_json, json_keys
from tttcore._base.limits import Limit
from tttcore._base.numbers import as_int, as_seed, positive
from tttcore._base.pickling import pickled_in
from tttcore._model.board import EMPTY, Board, check_board, check_unfinished, position_of
from tttcore._search.line_weights import cell_weights
from tttcore.rules import Outcome, Rule
from tttcore.rules._marks import win_for
from tttcore.tactics import winning_moves

_MOST_FREE_CELLS = 42
# A position that needs more nodes is passed over. Seconds would make the set depend on the machine.
_NODES, _GRAVITY_NODES, _LARGE_NODES, _GAME_MOVE_NODES = 10_000, 1_000_000, 300_000, 200
_STAGES = 6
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


@json_keys("board", "outcome", "moves", "plies")
@pickled_in("tttcore")
@attrs.frozen
class Puzzle:
    """A `board`, its `outcome` with perfect play, and all the `moves` that keep that outcome.

    On a board that is too large to solve, `moves` are all that win within `plies`, counting both
    sides' moves. Elsewhere `plies` is None.

    The board must be unfinished and the moves legal, but nothing is solved: `Puzzle.of` does that.
    It also takes the values of its own JSON.

    >>> Puzzle(**{"board": "X../.../...", "outcome": "draw", "moves": [5]})
    Puzzle(board=Board.parse('X../.../...'), outcome=Outcome.DRAW, moves=(5,), plies=None)
    """

    board: Board = attrs.field(converter=_as_board)
    outcome: Outcome = attrs.field(converter=_as_outcome)
    moves: tuple[int, ...] = attrs.field(converter=_as_moves)
    plies: int | None = None

    def __attrs_post_init__(self) -> None:
        check_unfinished(self.board)
        if self.plies is not None and not (
            positive(self.plies, "plies") % 2 and self.outcome.winner is self.board.turn
        ):
            raise ValueError("a puzzle with plies is a win for the mover, so they must be odd")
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
        limit = Limit(seconds)
        check_unfinished(board)
        return (_is_large(board) and _shortest_win(board, limit)) or _solved(board, limit)


def _solved(board: Board, limit: Limit) -> Puzzle:
    solver = solver_for(board, limit)
    outcome, moves = solution_of(board, solver).outcome, board.legal_moves
    if outcome.winner is not board.turn.opponent:
        moves = tuple(m for m in moves if solution_of(board.play(m), solver).outcome is outcome)
    return Puzzle(board, outcome, moves)


def _is_large(board: Board) -> bool:
    free = position_of(board).free.bit_count()
    return free > _MOST_FREE_CELLS and board.shape.rule in (Rule.FREESTYLE, Rule.EXACT, Rule.RENJU)


def _shortest_win(board: Board, limit: Limit) -> Puzzle | None:
    from tttcore._search.short_wins import MOST_MOVES, ShortWins  # small boards do not need it

    search, moves, plies = ShortWins(position_of(board), limit), winning_moves(board, board.turn), 1
    while not moves and plies < 2 * MOST_MOVES - 1:
        plies += 2
        moves = tuple(index + 1 for index in search.first_moves(plies // 2 + 1))
    return Puzzle(board, win_for(board.turn), moves, plies) if moves else None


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

    With more than 42 free cells, they are forced wins of one to five moves. That needs freestyle,
    exact or renju. Otherwise it raises `SearchLimitError`, as it does after `seconds`.
    `progress(done, total)` is called after each puzzle.

    >>> len(puzzles(count=5, seed=1))
    5
    """
    count, limit, rng = positive(count, "count"), Limit(seconds), Random(as_seed(seed))
    is_large = _is_large(start)
    if position_of(start).free.bit_count() > _MOST_FREE_CELLS and not is_large:
        raise SearchLimitError(
            f"{start.shape} cannot be solved: puzzles need at most {_MOST_FREE_CELLS} free cells"
        )
    is_gravity = start.shape.rule is Rule.GRAVITY
    nodes = _LARGE_NODES if is_large else _GRAVITY_NODES if is_gravity else _NODES
    found: list[Puzzle] = []
    obvious = unproved = 0

    def check_time() -> None:
        if limit.is_reached():
            raise SearchLimitError(f"only {len(found):,} puzzles were proved in {seconds:g} s")

    def wants_obvious() -> bool:
        return obvious < count // 3

    def from_a_game() -> Board:
        """A position of the stage that has the fewest puzzles so far."""
        if is_large:
            return _before_a_win(start, rng)
        counts = Counter(_stage(puzzle.board) for puzzle in found)
        return min(_plausible_game(start, rng), key=lambda one: (counts[_stage(one)], rng.random()))

    for board in _candidates(start, rng, check_time, wants_obvious, from_a_game):
        check_time()
        unproved += 1  # reset below if the attempt gives a puzzle
        with Limit(limit.seconds, nodes, started=limit.started) as attempt:
            puzzle = _shortest_win(board, attempt) if is_large else _solved(board, attempt)
            unproved = 0 if puzzle else unproved
            if puzzle and puzzle.moves != board.legal_moves:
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


def _stage(board: Board) -> int:
    grid, mine, theirs = position_of(board)
    return _STAGES * (mine | theirs).bit_count() // grid.size


def _before_a_win(board: Board, rng: Random) -> Board:
    """One of the winner's last five turns, in a game of a weak expert after a few random moves."""
    assessor, boards = Assessor(board, rng), [board]
    while not board.is_over:
        if len(boards) <= 4:
            weights = cell_weights(position_of(board))
            move = max(board.legal_moves, key=lambda m: weights[m - 1] * (1 + rng.random()))
        else:
            move = assessor.choose(board, Limit(nodes=_GAME_MOVE_NODES))
        boards.append(board := board.play(move))
    turns = boards[-2::-2][:5]
    return turns[int(rng.random() * len(turns))]


def _is_obvious(board: Board) -> bool:
    """Whether there is a win or a block in one."""
    return any(winning_moves(board, mark) for mark in (board.turn, board.turn.opponent))


def _candidates(
    start: Board,
    rng: Random,
    check_time: Callable[[], None],
    wants_obvious: Callable[[], bool],
    from_a_game: Callable[[], Board],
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
            repeats += 1
            if is_new(board := from_a_game()):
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

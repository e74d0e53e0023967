"""`estimate`, `hint` and `explain`, which give the best answer that the time allows."""

import contextlib
from collections.abc import Callable, Mapping

import attrs

from tttcore._analysis.best_moves import Candidate, best_moves
from tttcore._analysis.perfect_play import (
    DEFAULT_SECONDS,
    MoveValue,
    Solution,
    proved_values,
    solve,
)
from tttcore._analysis.prover import Prover
from tttcore._base import files, formats
from tttcore._base.errors import IllegalMoveError, SearchLimitError, check_type
from tttcore._base.frozen_map import FrozenMap
from tttcore._base.json_form import as_json, json_keys
from tttcore._base.limits import Limit
from tttcore._base.pickling import pickled_in
from tttcore._base.text import percent
from tttcore._model.board import Board, check_board
from tttcore._model.drawing import result_for
from tttcore._model.odds import Odds
from tttcore._players.context import Context, with_budget
from tttcore._players.estimator import Estimator
from tttcore._plugins import builtin
from tttcore.rules import Outcome
from tttcore.rules._shape import STANDARD

_PROOF_SHARE = 0.7  # of the time for a hint
_HINT_NODES = 10_000  # a node limit makes a seeded hint repeatable, unless the time runs out first
_CANDIDATES = 3
_MOST_CANDIDATE_SECONDS = 5
_FILLS = {"win": "#c8e6c9", "draw": "#fff9c4", "loss": "#ffcdd2"}


def estimate(
    board: Board, estimator: Estimator | None = None, context: Context | None = None
) -> tuple[Odds, Estimator]:
    """Return the odds of `board`, and the estimator that gave them.

    That is `estimator`, or `random-play` by default. If it raises `SearchLimitError`, then
    `monte-carlo` samples the odds instead, with the seed and time of `context`.

    >>> odds, source = estimate(Board())
    >>> odds.x, source.name
    (Fraction(737, 1260), 'random-play')
    """
    wanted = builtin.RANDOM_PLAY if estimator is None else estimator
    check_type(wanted, Estimator, "an Estimator, from registry.estimators")
    try:
        return wanted.estimate(board, context), wanted
    except SearchLimitError:
        return builtin.MONTE_CARLO.estimate(board, context), builtin.MONTE_CARLO


@json_keys("move", "outcome")
@pickled_in("tttcore")
@attrs.frozen
class Hint:
    """A `move`, and the `outcome` that it is proved to keep: None if it is `expert`'s opinion."""

    move: int
    outcome: Outcome | None


def hint(board: Board, *, seconds: float = 1.0, seed: int | None = None) -> Hint:
    """Suggest a move on `board`: a perfect one, if `seconds` are enough to prove it.

    Otherwise `expert` uses `seed` and the time left. A finished game raises `IllegalMoveError`.

    >>> hint(Board.parse("XX./OO./..."))
    Hint(move=3, outcome=Outcome.X_WINS)
    """
    limit = Limit(seconds)
    try:
        solution = solve(board, seconds=_PROOF_SHARE * limit.seconds)
    except SearchLimitError:
        context = Context(seed=seed, seconds=limit.seconds_left)
        return Hint(builtin.strategies.expert(board, context, nodes=_HINT_NODES), None)
    if solution.move is None:
        raise IllegalMoveError(f"there is no move to hint at on {board}: the game is over")
    defence = None
    if solution.outcome.winner is board.turn.opponent and board.shape != STANDARD:
        # Every move loses, so the solver's may be no defence at all.
        defence = Prover(board).next_move(board, solution.outcome, limit.seconds_left)
    return Hint(defence or solution.move, solution.outcome)


@pickled_in("tttcore")
@attrs.frozen
class Explanation:
    """What `explain` found on `board`.

    `solution` is None unless it was proved. `values` maps each proved move to its `MoveValue`.
    `odds` maps those that there was time for to the odds after them, and `estimator` is the name
    of the estimator that gave the odds. `candidates` are the best few moves.
    """

    board: Board
    solution: Solution | None
    values: Mapping[int, MoveValue]
    odds: Mapping[int, Odds]
    estimator: str
    candidates: tuple[Candidate, ...] = attrs.field(default=(), kw_only=True)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "values", FrozenMap(self.values))
        object.__setattr__(self, "odds", FrozenMap(self.odds))

    @property
    def is_complete(self) -> bool:
        """Whether the time was enough for everything."""
        return self.solution is not None and len(self.odds) == len(self.board.legal_moves)

    def save(self, path: files.FilePath) -> None:
        """Write the board, with each move's worth in its box, as an SVG picture at `path`."""
        formats.check_replaceable(path, "picture")
        files.write(path, self._repr_svg_().encode())

    def _repr_svg_(self) -> str:
        mover, notes, fills = self.board.turn, {}, {}
        for rank, one in enumerate(self.candidates, start=1):
            notes[one.move] = f"choice {rank}\n{percent(one.score)}"
        for move, value in self.values.items():
            result = result_for(mover, value.outcome)
            notes[move], fills[move] = f"{result} in {value.plies}", _FILLS[result]
            if move in self.odds:
                notes[move] += f"\n{mover} wins {percent(self.odds[move].win(mover))}"
        return self.board.to_svg(notes=notes, fills=fills)


def explain(
    board: Board,
    *,
    estimator: Estimator | None = None,
    seed: int | None = None,
    seconds: float | None = DEFAULT_SECONDS,
    progress: Callable[[int, int], object] | None = None,
) -> Explanation:
    """Find the result of `board`, the value of each move, the best three, and each move's odds.

    Each of those stages has `seconds`, the third at most 5, and leaves out what it has no time for.
    The odds come from `estimator`, as in `estimate`, and `seed` makes sampled ones repeatable.
    `progress(done, total)` is called after each move's odds.

    >>> found = explain(Board.parse("XXO/OX./O.."))
    >>> found.is_complete, found.values[6].plies, found.odds[8].x
    (True, 3, Fraction(1, 1))
    """
    check_board(board)
    wanted = used = builtin.RANDOM_PLAY if estimator is None else estimator
    check_type(wanted, Estimator, "an Estimator, from registry.estimators")
    solution = None
    with contextlib.suppress(SearchLimitError):
        solution = solve(board, seconds=seconds)
    values = dict(sorted(proved_values(board, Limit(seconds))))
    allowed = min(Limit(seconds).seconds, _MOST_CANDIDATE_SECONDS)
    best = best_moves(board, values, _CANDIDATES, Limit(allowed)) if allowed else ()

    odds: dict[int, Odds] = {}
    context, limit = Context(seed=seed), Limit(seconds)
    for move in values:
        if limit.is_reached():
            break
        share = None if seconds is None else limit.seconds_left / (len(values) - len(odds))
        odds[move], source = estimate(board.play(move), wanted, with_budget(context, share))
        used = used if source is wanted else source
        if progress:
            progress(len(odds), len(values))
    return Explanation(board, solution, values, odds, used.name, candidates=best)


@as_json.register
def _explanation_as_json(found: Explanation) -> dict[str, object]:
    board = found.board
    return {
        "position": str(board),
        "shape": str(board.shape),
        "turn": None if board.is_over else str(board.turn),
        **(as_json(found.solution) or {"outcome": None, "move": None}),
        "estimator": found.estimator,
        "moves": [
            {"move": move, **as_json(value), "odds": as_json(found.odds.get(move))}
            for move, value in found.values.items()
        ],
        "unproved": [move for move in board.legal_moves if move not in found.values],
        "candidates": as_json(found.candidates),
    }

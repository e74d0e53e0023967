"""`estimate`, `hint`, `candidates` and `explain`: the best answers that the time allows."""

import itertools
from collections.abc import Callable, Mapping
from functools import partial
from random import Random

import attrs

from tttcore._analysis.assessment import Assessment, Assessor, Candidate
from tttcore._analysis.perfect_play import MoveValue, Solution
from tttcore._base import files, formats
from tttcore._base.errors import SearchLimitError, check_type
from tttcore._base.frozen_map import FrozenMap
from tttcore._base.json_form import as_json, json_keys
from tttcore._base.limits import Limit
from tttcore._base.numbers import as_seed, positive
from tttcore._base.pickling import pickled_in
from tttcore._base.text import percent
from tttcore._model.board import Board, check_board, check_unfinished, picture
from tttcore._model.drawing import result_for
from tttcore._model.labels import Labels
from tttcore._model.odds import Odds, certain
from tttcore._players.context import Context, with_budget
from tttcore._players.estimator import Estimator
from tttcore._plugins import builtin
from tttcore._plugins.builtin.estimators import random_play_within
from tttcore.rules import Outcome

_ASSESSING_SHARE = 0.8  # the rest is for the lines
_FILLS = {"win": "#c8e6c9", "draw": "#fff9c4", "loss": "#ffcdd2"}


def estimate(
    board: Board, estimator: Estimator | None = None, context: Context | None = None
) -> tuple[Odds, Estimator]:
    """Return the odds of `board`, and the estimator that gave them.

    That is `estimator`. The default is `random-play` on a board of up to 16 cells, and `expert` on
    a larger one. If the estimator raises `SearchLimitError`, then `monte-carlo` samples the odds
    instead, with the seed and time of `context`.

    >>> odds, source = estimate(Board())
    >>> odds.x, source.name
    (Fraction(737, 1260), 'random-play')
    """
    wanted = _estimator_for(board, estimator)
    try:
        return wanted.estimate(board, context), wanted
    except SearchLimitError:
        return builtin.MONTE_CARLO.estimate(board, context), builtin.MONTE_CARLO


def _estimator_for(board: Board, given: Estimator | None) -> Estimator:
    check_board(board)
    wanted = builtin.default_estimator(board.shape) if given is None else given
    check_type(wanted, Estimator, "an Estimator, from registry.estimators")
    return wanted


@json_keys("move", "outcome")
@pickled_in("tttcore")
@attrs.frozen
class Hint:
    """A `move`, and the `outcome` that it is proved to keep: None if it is `expert`'s opinion."""

    move: int
    outcome: Outcome | None


def hint(board: Board, *, seconds: float = 1.0, seed: int | None = None) -> Hint:
    """Suggest a move on `board`: a perfect one, if `seconds` are enough to prove it.

    Otherwise it is `expert`'s, and `seed` chooses among equal ones. A finished game raises
    `IllegalMoveError`.

    >>> hint(Board.parse("XX./OO./..."))
    Hint(move=3, outcome=Outcome.X_WINS)
    """
    limit = Limit(seconds)
    check_unfinished(board)
    [best] = Assessor(board, Random(as_seed(seed))).assess(board, limit).best
    return Hint(best.move, best.outcome)


def candidates(
    board: Board, *, count: int = 3, seconds: float | None = 1.0
) -> tuple[Candidate, ...]:
    """The `count` best moves and their lines, as far as `seconds` allow, the best first.

    With `seconds=None` every move is proved, however long that takes. A finished game has none.

    >>> candidates(Board.parse("XXO/OX./O.."), count=1)
    (Candidate(move=8, line=(8,), score=1.0, outcome=Outcome.X_WINS),)
    """
    return tuple(assessed(board, positive(count, "count"), Limit(seconds)).best)


def assessed(board: Board, count: int, limit: Limit, every_move: bool = False) -> Assessment:
    """The assessment, with a line for each of its best moves."""
    assessor, part = Assessor(board), limit.part(_ASSESSING_SHARE)
    found = assessor.assess(board, part, count=count, every_move=every_move)
    for rank, one in enumerate(found.best):
        if one.score is not None and (assessor.is_instant or not limit.is_reached()):
            # A proved win is no use without its line, so it may take all the time.
            part = limit.part(1 if one.score == 1 else 1 / (len(found.best) - rank))
            rest = assessor.line(board.play(one.move), one.outcome, part)
            found.best[rank] = attrs.evolve(one, line=(one.move, *rest))
    return found


@pickled_in("tttcore")
@attrs.frozen
class Explanation:
    """What `explain` found on `board`.

    `solution` is None unless it was proved. `values` maps each proved move to its `MoveValue`.
    `odds` maps those, or else the candidates, to the odds after them, and `estimator` is the name
    of the estimator that gave the odds. `candidates` are the best few moves.
    """

    board: Board
    solution: Solution | None
    values: Mapping[int, MoveValue] = attrs.field(converter=FrozenMap[int, MoveValue])
    odds: Mapping[int, Odds] = attrs.field(converter=FrozenMap[int, Odds])
    estimator: str
    candidates: tuple[Candidate, ...] = attrs.field(default=(), kw_only=True)

    @property
    def is_complete(self) -> bool:
        """Whether the time was enough for everything."""
        return bool(self.solution) and all(m in self.odds for m in self.board.legal_moves)

    def save(self, path: files.FilePath) -> None:
        """Write the board, with each move's worth in its box, as an SVG picture at `path`."""
        formats.check_replaceable(path, "picture")
        files.write(path, self._repr_svg_().encode())

    def _repr_svg_(self) -> str:
        return picture_of(self, Labels.of(self.board.shape))


def picture_of(found: Explanation, labels: Labels) -> str:
    mover, notes, fills = found.board.turn, {}, {}
    for rank, one in enumerate(found.candidates, start=1):
        score = "not searched" if one.score is None else percent(one.score)
        worth = result_for(mover, one.outcome) if one.outcome else score
        notes[one.move] = f"choice {rank}\n{worth}"
    for move, value in found.values.items():
        result = result_for(mover, value.outcome)
        notes[move], fills[move] = f"{result} in {value.plies}", _FILLS[result]
        if move in found.odds and found.estimator != "expert":  # its odds only repeat the proof
            notes[move] += f"\n{mover} wins {percent(found.odds[move].win(mover))}"
    return picture(found.board, labels, notes, fills)


def explain(
    board: Board,
    *,
    estimator: Estimator | None = None,
    seed: int | None = None,
    seconds: float | None = 5.0,
    progress: Callable[[int, int], object] | None = None,
) -> Explanation:
    """Find the result of `board`, the value of each move, the best three, and each move's odds.

    It leaves out what `seconds` are too few for. The odds come from `estimator`, as in `estimate`,
    and `seed` makes sampled ones repeatable.
    `progress(done, total)` is called after each move's odds.

    >>> found = explain(Board.parse("XXO/OX./O.."))
    >>> found.is_complete, found.values[6].plies, found.odds[8].x
    (True, 3, Fraction(1, 1))
    """
    wanted = used = _estimator_for(board, estimator)
    limit, is_expert = Limit(seconds), wanted == builtin.EXPERT_ODDS
    best, solution, values = assessed(board, 3, limit.part(1 if is_expert else 2 / 3), True)
    odds = {move: certain(one.outcome) for move, one in values.items() if is_expert}
    moves = [] if is_expert else list(values or sorted(one.move for one in best))
    context = Context(seed=seed)
    if wanted == builtin.RANDOM_PLAY:  # an exact estimator is otherwise never cut short
        wanted = attrs.evolve(wanted, fn=partial(random_play_within, limit))
    for move in itertools.takewhile(lambda _: not limit.is_reached(), moves):
        share = None if seconds is None else limit.seconds_left / (len(moves) - len(odds))
        found, source = estimate(board.play(move), wanted, with_budget(context, share))
        if source is not wanted and limit.is_reached():
            break
        odds[move], used = found, used if source is wanted else source
        if progress:
            progress(len(odds), len(moves))
    return Explanation(board, solution, values, odds, used.name, candidates=tuple(best))


def outcome_of(found: Explanation, move: int) -> Outcome | None:
    """The outcome of a move, if any part of the explanation proves it."""
    proofs = {one.move: one.outcome for one in found.candidates}
    if found.solution and found.solution.outcome.winner is found.board.turn.opponent:
        return found.solution.outcome
    return found.values[move].outcome if move in found.values else proofs.get(move)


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
        "unproved": [move for move in board.legal_moves if not outcome_of(found, move)],
        "candidates": as_json(found.candidates),
    }

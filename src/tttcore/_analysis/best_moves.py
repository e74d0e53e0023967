"""The best few moves of a position, proved where time allows and otherwise by opinion."""

import math
from collections.abc import Mapping
from random import Random

import attrs

from tttcore._analysis.perfect_play import MoveValue, Solution, proved_values
from tttcore._analysis.prover import Prover, expected_score, proved_score
from tttcore._base.json_form import json_keys
from tttcore._base.limits import Limit
from tttcore._base.numbers import positive
from tttcore._base.pickling import pickled_in
from tttcore._model.board import Board, check_board, position_of
from tttcore._search.solvers import is_within_reach
from tttcore.rules import Outcome
from tttcore.rules._marks import points

_SPARE_MOVES = 4  # examined beyond those asked for, in case the first ranking was wrong
# Each stage's share of the time that is left.
_ALL_MOVES_SHARE = 0.5
_SOLVING_SHARE = 0.3
_RANKING_SHARE = 0.25
_SCORING_SHARE = 0.7


@json_keys("move", "line", "score", "outcome")
@pickled_in("tttcore")
@attrs.frozen
class Candidate:
    """A `move`, and the `line` of best play that starts with it.

    `score` is the mover's expected score, with a win as 1 and a draw as 0.5. It is exact if the
    `outcome` is proved. Otherwise `outcome` is None, and score and line are `expert`'s opinion.
    """

    move: int
    line: tuple[int, ...]
    score: float
    outcome: Outcome | None


def candidates(
    board: Board, *, count: int = 3, seconds: float | None = 1.0
) -> tuple[Candidate, ...]:
    """The `count` best moves that `seconds` of search can find, the best first.

    The lines of proved wins run to the end of the game, and may take `seconds` once more. With
    `seconds=None` every move is proved, however long that takes. A finished game has no candidates.

    >>> candidates(Board.parse("XXO/OX./O.."), count=1)
    (Candidate(move=8, line=(8,), score=1.0, outcome=Outcome.X_WINS),)
    """
    check_board(board)
    count, limit, values = positive(count, "count"), Limit(seconds), {}
    if is_within_reach(position_of(board)) or limit.seconds == math.inf:
        values = dict(proved_values(board, limit.part(_ALL_MOVES_SHARE)))
    return best_moves(board, values, count, limit)


def best_moves(
    board: Board, values: Mapping[int, MoveValue], count: int, limit: Limit
) -> tuple[Candidate, ...]:
    """As `candidates`, given the `values` of any moves that are proved already."""
    prover = Prover(board)
    # The quickest win comes first, and the slowest loss.
    order = sorted(
        values, key=lambda m: (points(values[m].outcome, board.turn) * values[m].plies, m)
    )
    found = {move: _proved(board, move, values[move].outcome) for move in order}
    if len(found) < len(board.legal_moves):
        _add_likely_moves(found, board, count, prover, limit)
    best = sorted(found.values(), key=lambda one: (-one.score, one.outcome is None))[:count]
    for_wins = Limit(limit.seconds)  # a proved win is no use without its line
    for rank, one in enumerate(best):
        share = limit.seconds_left / (len(best) - rank)
        seconds = for_wins.seconds_left if one.score == 1 else share
        rest = prover.line(board.play(one.move), one.outcome, seconds)
        best[rank] = attrs.evolve(one, line=(one.move, *rest))
    return tuple(best)


def _add_likely_moves(
    found: dict[int, Candidate], board: Board, count: int, prover: Prover, limit: Limit
) -> None:
    from tttcore._search.expert.player import ranked_moves  # small boards are solved without it

    root = prover.solution(board, _SOLVING_SHARE * limit.seconds_left)
    if root and root.move and root.outcome.winner is not board.turn.opponent:
        found.setdefault(root.move, _proved(board, root.move, root.outcome))
    ranking = ranked_moves(position_of(board), Random(0), limit.part(_RANKING_SHARE))
    moves = [index + 1 for index in ranking if index + 1 not in found][: count + _SPARE_MOVES]
    scoring = limit.part(_SCORING_SHARE)
    for done, move in enumerate(moves):
        if done >= count and limit.is_reached():
            break
        found[move] = _examined(board, move, root, prover, scoring.part(1 / (len(moves) - done)))


def _examined(
    board: Board, move: int, root: Solution | None, prover: Prover, limit: Limit
) -> Candidate:
    """Proves or estimates `move`. Its score is capped by `root`, the board's solution if known."""
    from tttcore._search.expert.player import opinion

    most, after = proved_score(root.outcome, board.turn) if root else 1, board.play(move)
    if root and most == 0:
        return _proved(board, move, root.outcome)
    if solution := prover.solution(after, _SOLVING_SHARE * limit.seconds_left):
        return _proved(board, move, solution.outcome)
    value = -opinion(position_of(after), Random(0), limit).value
    return Candidate(move, (move,), min(expected_score(value), most), None)


def _proved(board: Board, move: int, outcome: Outcome) -> Candidate:
    return Candidate(move, (move,), proved_score(outcome, board.turn), outcome)

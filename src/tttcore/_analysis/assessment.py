"""What can be known of a position within a limit. Every call that advises is a view of this.

An *outcome* is proved. A *score* is the mover's expected result, with a win as 1 and a draw as 0.5.
"""

import contextlib
import math
from collections.abc import Collection
from random import Random
from typing import Any, NamedTuple

import attrs

from tttcore._analysis.perfect_play import MoveValue, Solution, move_value, solution_of
from tttcore._base.errors import SearchLimitError
from tttcore._base.json_form import json_keys
from tttcore._base.limits import Limit
from tttcore._base.pickling import pickled_in
from tttcore._model.board import Board, position_of
from tttcore._search import minimax, solvers
from tttcore._search.endings import obvious_plies
from tttcore.rules import Mark, Outcome
from tttcore.rules._marks import points, win_for
from tttcore.tactics import winning_moves

SURE_SCORE = 0.99
"""The highest score of an opinion. The search then sees a forced win, but has not proved it."""
# Each is a share of the time and nodes that are left.
_SOLVER_SHARE, _SOLVER_GLANCE = 0.65, 0.05  # where a proof is likely, and where it is not
_SEARCH_SHARE = 0.97  # freeing the tables takes time too
_LINE_PLIES, _DRAWN_LINE_PLIES, _LINE_NODES = 5, 8, 10_000


@json_keys("move", "line", "score", "outcome")
@pickled_in("tttcore")
@attrs.frozen
class Candidate:
    """A `move`, and the `line` of best play that starts with it.

    `score` is the mover's expected score, with a win as 1 and a draw as 0.5. It is exact if the
    `outcome` is proved. Otherwise `outcome` is None, and score and line are `expert`'s opinion.
    The score is None if there was no time to search the move.
    """

    move: int
    line: tuple[int, ...]
    score: float | None
    outcome: Outcome | None


class Assessment(NamedTuple):
    best: list[Candidate]
    """The best comes first. Each line has only the move itself."""
    solution: Solution | None
    values: dict[int, MoveValue]
    """The moves whose lengths are proved too."""


class Assessor:
    """Assesses positions of the shape of `start`, and keeps its proofs from one to the next.

    `rng` chooses among equal moves. No search for an opinion takes more than `nodes`.
    """

    def __init__(self, start: Board, rng: Random | None = None, nodes: float = math.inf) -> None:
        self._grid, self._rng = position_of(start).grid, rng or Random(0)
        self._search_nodes = nodes
        self._solver: solvers.Solver | None = None
        self._solutions: dict[Board, Solution] = {}
        self.is_instant = self._grid.size <= minimax.MOST_CELLS
        """Whether the board is so small that everything is proved, whatever the limit."""

    def assess(
        self,
        board: Board,
        limit: Limit,
        *,
        count: int = 1,
        avoid: Collection[int] = (),
        every_move: bool = False,
        is_playing: bool = False,
    ) -> Assessment:
        """The `count` best moves, apart from those to `avoid`.

        With `every_move`, it tries to prove the values of the others too. `is_playing` means that
        only the choice matters, so nothing is spent on a proof or a score that cannot change it.
        """
        if board.outcome:
            return Assessment([], Solution(board.outcome, None), {})
        position, is_unlimited = position_of(board), limit.seconds == limit.nodes == math.inf
        is_solvable = is_unlimited or solvers.is_within_reach(position)
        if is_solvable or not is_playing:
            self.solve(board, limit.part(_SOLVER_SHARE if is_solvable else _SOLVER_GLANCE))
        plies = obvious_plies(position)
        needs_lengths = every_move or (is_solvable and not is_playing and not avoid)
        if self.is_instant or (needs_lengths and board in self._solutions):
            with limit.part(_SOLVER_SHARE) as part:
                plies.update(self._solver_within(part).proved_plies(position))
        values = {index + 1: move_value(plies[index], board) for index in sorted(plies)}

        # The quickest win comes first, and the slowest loss. Of equal losses, a block comes first.
        blocks = winning_moves(board, board.turn.opponent)
        known = sorted(values, key=lambda move: (plies[move - 1], move not in blocks))
        proved = [_candidate(board, m, values[m].outcome, None) for m in known if m not in avoid]
        found = [one for one in proved if one.score == 1]
        if moves := [one for one in board.legal_moves if not (one in values or one in avoid)]:
            found += self._best_of(board, moves, count - len(found), limit, is_playing)
        found = sorted(found + [one for one in proved if one.score != 1], key=_rank)
        solution = self._solutions.get(board)
        if found and (best := found[0]).outcome:
            is_all_proved = not avoid and all(one.outcome for one in found)
            if best.score == 1 or is_all_proved or (solution and solution.outcome is best.outcome):
                solution = Solution(best.outcome, best.move)
        return Assessment(found[:count], solution, values)

    def solve(self, board: Board, limit: Limit) -> Solution | None:
        if board not in self._solutions and (self.is_instant or not limit.is_reached()):
            with limit:
                self._solutions[board] = solution_of(board, self._solver_within(limit))
        return self._solutions.get(board)

    def choose(self, board: Board, limit: Limit) -> int:
        """The move to play on an unfinished board. A win in one or a block costs nothing."""
        forced = winning_moves(board, board.turn) + winning_moves(board, board.turn.opponent)
        legal = (move for move in forced if move in board.legal_moves)
        return next(legal, None) or self.assess(board, limit, is_playing=True).best[0].move

    def line(self, board: Board, outcome: Outcome | None, limit: Limit) -> tuple[int, ...]:
        """Best play from `board`, as far as the limit allows.

        If an `outcome` is proved, every move keeps it, and a win is played to its end. Otherwise
        the moves are the expert's.
        """
        line: list[int] = []
        most = _LINE_PLIES if not outcome else math.inf if outcome.winner else _DRAWN_LINE_PLIES
        while len(line) < most and not board.is_over:
            if not (move := self._next_move(board, outcome, limit)):
                break
            line.append(move)
            board = board.play(move)
        return tuple(line)

    def _next_move(self, board: Board, outcome: Outcome | None, limit: Limit) -> int | None:
        if outcome and not self.is_instant and solvers.has_bitboard(board.shape):
            solver: Any = self._solver_within(limit)
            with contextlib.suppress(SearchLimitError):  # this solver can afford the exact length
                return int(solver.solve(position_of(board), is_exact=True)[1]) + 1
        elif outcome and outcome.winner is not board.turn.opponent:
            solution = self.solve(board, limit.part(1))
            return solution.move if solution else None
        # Where every move loses, the solver's choice may be no defence at all.
        elif self.is_instant or not limit.is_reached():
            return self.choose(board, limit.part(1 / 3, _LINE_NODES))
        return None

    def _best_of(
        self, board: Board, moves: list[int], count: int, limit: Limit, is_playing: bool
    ) -> list[Candidate]:
        """All of `moves`. First come the `count` best, each from a search of those still left."""
        from tttcore._search.opinion import by_open_lines  # 3x3 does not need it

        left = [one + 1 for one in by_open_lines(position_of(board), moves, self._rng)]
        found: list[Candidate] = []
        ceiling = 1.0  # no later opinion is higher than an earlier one, which had more time
        while left and len(found) < count and not (found and limit.is_reached()):
            with limit.part(1 / math.sqrt(count - len(found))) as part:  # the best gets the most
                move, score = self._search(board, left, part, is_playing)
                seems_decided = not is_playing and score in (SURE_SCORE, 1 - SURE_SCORE)
                if seems_decided and not found and (solution := self.solve(board, part.part(1))):
                    is_win = solution.outcome.winner is board.turn
                    move = solution.move if is_win and solution.move in left else move
                left.remove(move)
                if score == 0:  # then they all lose
                    lost = win_for(board.turn.opponent)
                    return found + [_candidate(board, one, lost, None) for one in (move, *left)]
                outcome = win_for(board.turn) if score == 1 else self._outcome_of(board, move)
                if not outcome and (seems_decided or board in self._solutions):
                    after = self.solve(board.play(move), part.part(1))
                    outcome = after.outcome if after else None
            if solution := self._solutions.get(board):
                ceiling = min(ceiling, proved_score(solution.outcome, board.turn))
            if score is not None and (not outcome or score == 1 - SURE_SCORE):
                score = ceiling = min(score, ceiling)
            found.append(_candidate(board, move, outcome, score))
        rest = ceiling if ceiling == 1 - SURE_SCORE else None  # a search saw that they all lose
        return found + [_candidate(board, one, self._outcome_of(board, one), rest) for one in left]

    def _search(
        self, board: Board, moves: list[int], limit: Limit, is_playing: bool
    ) -> tuple[int, float | None]:
        """The best of `moves` and its score, which is 0 or 1 only if that is proved."""
        from tttcore._search.opinion import can_search, opinion

        position, nodes = position_of(board), self._search_nodes
        if (solution := self._solutions.get(board)) and solution.outcome.winner is not board.turn:
            # To the solver all draws are alike, so a short search picks one that is hard to answer.
            nodes = min(nodes, position.free.bit_count() ** 2)
        elif solution and solution.move in moves:
            return solution.move, 1
        if not can_search(position):
            after = board.play(moves[0])
            replies = [] if is_playing else self.assess(after, limit.part(1 / 2)).best
            score = replies[0].score if replies else None
            return moves[0], None if score is None else as_opinion(1 - score)
        with limit.part(_SEARCH_SHARE, nodes) as part:
            index, value = opinion(position, [m - 1 for m in moves], self._rng, part, is_playing)
        score = None if value is None else (1 + value) / 2
        return index + 1, score if score is None or score in (0, 1) else as_opinion(score)

    def _outcome_of(self, board: Board, move: int) -> Outcome | None:
        """The outcome of the move, if that follows from the board's solution."""
        solution = self._solutions.get(board)
        is_lost = solution and solution.outcome.winner is board.turn.opponent
        return solution.outcome if solution and (is_lost or move == solution.move) else None

    def _solver_within(self, limit: Limit) -> solvers.Solver:
        self._solver = self._solver or solvers.solver_for(self._grid, limit)
        if not self.is_instant:
            self._solver.budget.limit = limit
        return self._solver


def proved_score(outcome: Outcome, mark: Mark) -> float:
    """1 for a win of `mark`, 0.5 for a draw and 0 for a loss."""
    return (1 + points(outcome, mark)) / 2


def as_opinion(score: float) -> float:
    """Keeps a score from 0 and 1, which only a proof reaches."""
    return max(1 - SURE_SCORE, min(score, SURE_SCORE))


def _rank(one: Candidate) -> tuple[float, bool]:
    """At equal scores a proof comes first. A move with no score comes just before the losses."""
    comes_later = one.outcome is None if one.score else one.outcome is not None
    return -(one.score or 0), comes_later


def _candidate(board: Board, move: int, proof: Outcome | None, score: float | None) -> Candidate:
    """A move with its proved outcome, or else with the `score` of an opinion, if there is one."""
    return Candidate(move, (move,), proved_score(proof, board.turn) if proof else score, proof)

"""Scores each position of a game, by `expert`'s opinion and by proof, for `postmortem`.

Position n is the one after n moves, in which `moves[n]` is played. Its score is the better of two:
that of the position after the move played, and that of the best other move. So what later play
reveals is carried back, and a side's score falls only where it had a better move.
"""

from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import NamedTuple

from tttcore._analysis.perfect_play import Solution, as_solution, solution_of
from tttcore._analysis.prover import MOST_UNPROVED_VALUE, Prover, expected_score, proved_score
from tttcore._base.limits import Limit
from tttcore._model.board import Board, position_of
from tttcore._model.game import Game
from tttcore._search import Opinion
from tttcore._search.solvers import is_within_reach
from tttcore.rules import Mark, Outcome
from tttcore.rules._marks import win_for

_PROOFS_SHARE, _PROOFS_SHARE_WITHIN_REACH = 0.2, 0.8
_HEAD_START = 0.1
"""Proofs get this share of the time first, since it is enough to solve a small board."""
_FIRST_PROOF_NODES = 1000
_FAR_SHARE = 1 / 32
"""The share of a round's nodes for a position that is not yet worth proving."""
_OPINION_NODES = 200, 2500, 10_000, 40_000, 160_000, 640_000
_DEEPER = 6  # times the round's nodes, where the score falls
_SUSPECT_FALL = 0.1


class Alternative(NamedTuple):
    """The best move found apart from the one played, or None, and its score for the mover.

    No move was played in the last position, so its entry has the position's own score.
    """

    move: int | None
    score: float
    nodes: int


class Reviewer:
    def __init__(self, game: Game, prover: Prover) -> None:
        self._boards, self._moves = game.boards, game.moves
        self._solver, self._limit = prover.solver, prover.limit
        self.solutions: dict[int, Solution] = {}
        self.alternatives: dict[int, Alternative] = {}
        self._refuted = [0] * len(self._boards)
        """By position, the mask of the moves that are proved to lose."""

    def study(self) -> None:
        """Take turns at proofs and opinions, until every position is solved or time runs out."""
        limit, is_small = self._limit, is_within_reach(position_of(self._boards[0]))
        share = _PROOFS_SHARE_WITHIN_REACH if is_small else _PROOFS_SHARE
        head_start, proving = _HEAD_START * limit.seconds_left, 0.0
        proofs, opinions = self._proof_steps(), self._opinion_steps()
        with limit:
            while self._moves and len(self.solutions) < len(self._boards):
                started = limit.elapsed
                # 3x3 has no solver: it is solved whatever the limit, and needs no opinions.
                is_opinions_turn = self._solver and proving > max(head_start, share * started)
                if is_opinions_turn and (step := next(opinions, None)):
                    self._find_alternative(*step)
                else:
                    self._try_to_prove(*next(proofs))
                    proving += limit.elapsed - started

    def outcome(self, n: int) -> Outcome | None:
        return self.solutions[n].outcome if n in self.solutions else None

    def scores(self) -> list[float | None]:
        """X's expected score in each position, or None where there was no time for it."""
        scores: list[float | None] = []
        after = None
        for n, board in reversed(list(enumerate(self._boards))):
            if outcome := self.outcome(n) or board.outcome:
                after = proved_score(outcome, Mark.X)
            elif other := self.alternatives.get(n):
                played = 0 if after is None else for_mark(after, board.turn)
                after = for_mark(expected_score(2 * max(played, other.score) - 1), board.turn)
            else:
                after = None
            scores.append(after)
        return scores[::-1]

    def falls(self) -> dict[int, float]:
        """By position, how much the move played lowered its side's score, if that is known."""
        turns = [board.turn for board in self._boards]
        return {
            n: for_mark(before, turns[n]) - for_mark(after, turns[n])
            for n, (before, after) in enumerate(pairwise(self.scores()))
            if before is not None and after is not None
        }

    def _suspects(self) -> list[int]:
        """The positions whose move lowered its side's score, the largest fall first."""
        falls = self.falls() if self.alternatives else {}
        return sorted((n for n in falls if falls[n] > _SUSPECT_FALL), key=lambda n: -falls[n])

    def _proof_steps(self) -> Iterator[tuple[int, float]]:
        """Positions and their nodes, in ever longer rounds. Late ones are easiest, and go first."""
        nodes = _FIRST_PROOF_NODES
        while True:
            for n in reversed(range(len(self._boards))):
                if n not in self.solutions:
                    yield n, nodes if self._is_worth_proving(n) else nodes * _FAR_SHARE
            nodes *= 2

    def _is_worth_proving(self, n: int) -> bool:
        """Whether a position is the last, is next to a solved one or a fall, or seems won."""
        return (
            n == len(self._moves)
            or not {n - 1, n + 1}.isdisjoint(self.solutions)
            or (n in self.alternatives and self.alternatives[n].score >= expected_score(1))
            or not {n - 1, n}.isdisjoint(self._suspects())
        )

    def _opinion_steps(self) -> Iterator[tuple[int, int]]:
        """Positions and their nodes: in each round all of them, and then those around each fall."""
        for nodes in _OPINION_NODES:
            yield from ((n, nodes) for n in reversed(range(len(self._boards))))
            seen: set[int] = set()
            while unseen := [n for n in self._suspects() if n not in seen]:
                seen.add(n := unseen[0])
                yield from ((one, _DEEPER * nodes) for one in (n + 1, n))

    def _try_to_prove(self, n: int, nodes: float) -> None:
        board, other = self._boards[n], self.alternatives.get(n)
        if solution := self._attempt(board, nodes):
            self._record(n, solution)
        elif other and other.move and self.outcome(n + 1) is (lost := win_for(board.turn.opponent)):
            after = self._attempt(board.play(other.move), nodes / 2)
            if after and after.outcome is lost:
                self._refuted[n] |= 1 << other.move - 1
                del self.alternatives[n]
                self._find_alternative(n, other.nodes)

    def _attempt(self, board: Board, nodes: float) -> Solution | None:
        if self._solver is None or board.is_over:
            return solution_of(board, self._solver)
        found = self._solver.attempt(position_of(board), nodes)
        return found and as_solution(board, *found)

    def _record(self, n: int, solution: Solution) -> None:
        """Store a solution, and those that follow from it.

        A move into a won position wins, and a winning move leaves a lost position.
        """
        if n in self.solutions:
            return
        self.solutions[n], outcome, moves = solution, solution.outcome, self._moves
        if outcome.winner is self._boards[n].turn:
            if n + 1 < len(moves) and solution.move == moves[n]:
                self._record(n + 1, Solution(outcome, moves[n + 1]))
        elif outcome.winner and n:
            self._record(n - 1, Solution(outcome, moves[n - 1]))

    def _find_alternative(self, n: int, nodes: int) -> None:
        board, known = self._boards[n], self.alternatives.get(n)
        if n in self.solutions or board.is_over or (known and known.nodes >= nodes):
            return
        if n == len(self._moves):
            self.alternatives[n] = Alternative(None, self._searched_score(board, nodes), nodes)
            return
        position, played = position_of(board), self._moves[n] - 1
        avoid = self._refuted[n] | 1 << played
        for symmetry in position.symmetries:
            avoid |= 1 << symmetry[played]
        found = self._opinion(board, nodes, avoid)
        move, score = found.index + 1, expected_score(found.value)
        if avoid >> found.index & 1:
            self.alternatives[n] = Alternative(None, 0, nodes)
            return
        # A search favours the side to move, so a promising move is checked from the other side too.
        if (after := self.scores()[n + 1]) is None or score > for_mark(after, board.turn):
            score = min(score, 1 - self._searched_score(board.play(move), nodes))
        self.alternatives[n] = Alternative(move, score, nodes)

    def _searched_score(self, board: Board, nodes: int) -> float:
        """The mover's expected score."""
        if board.outcome:
            return proved_score(board.outcome, board.turn)
        spent = self._limit.nodes_spent
        index, value, is_draw = self._opinion(board, nodes)
        spent = self._limit.nodes_spent - spent
        # The expert stops early at an only move, so what follows it needs a search too.
        if 0 < spent < nodes / 2 and 0 < abs(value) < MOST_UNPROVED_VALUE and not is_draw:
            return 1 - self._searched_score(board.play(index + 1), nodes - spent)
        return expected_score(value)

    def _opinion(self, board: Board, nodes: int, avoid: int = 0) -> Opinion:
        from tttcore._search.expert.player import opinion  # small boards are solved without it

        limit = Limit(self._limit.seconds, nodes, started=self._limit.started)
        found = opinion(position_of(board), Random(0), limit, avoid)
        self._limit.spend(limit.nodes_spent)  # raises if the opinion was cut short
        return found


def for_mark(score: float, mark: Mark) -> float:
    """The score of `mark` from that of X, or the reverse."""
    return score if mark is Mark.X else 1 - score

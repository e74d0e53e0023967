"""Solves as many of a game's positions as time allows, and asks the expert about the rest.

The work goes in rounds, each from the last position to the first and with twice the nodes of the
round before. So late positions, which are easiest, come first, and a hard one holds up no other.
"""

import random
from typing import TYPE_CHECKING

from tttcore._analysis.perfect_play import Solution, as_solution, solution_of
from tttcore._analysis.prover import Prover, exact_score, expected_score
from tttcore._analysis.remark import Remark
from tttcore._base.limits import Limit
from tttcore._model.board import Board, position_of
from tttcore._model.game import Game
from tttcore.rules import Mark, Outcome
from tttcore.rules._marks import win_for

if TYPE_CHECKING:
    from tttcore._search.expert import Opinion

_FIRST_NODES = 1000
_FAR_SHARE = 1 / 32
"""The share of a round's nodes for a position that is not next to a solved one."""
_SKIMMING_NODES = 200
_SKIMMING_SHARE = 0.5
_FEWEST_OPINION_NODES = 1500
_MOST_OPINION_NODES = 40_000
_DOUBTFUL_DROP = 0.5
"""A move is doubtful if it lowers the expert's value, which runs from -1 to 1, by this much."""


class Reviewer:
    """Reviews a game. Position n is the one after n moves, in which `moves[n]` is played."""

    def __init__(self, game: Game, prover: Prover) -> None:
        self._boards, self._moves = game.boards, game.moves
        self._solver, self._limit = prover.solver, prover.limit
        self.solutions: dict[int, Solution] = {}
        self._opinions: dict[int, Opinion] = {}
        self._opinion_nodes: dict[int, int] = {}
        self._alternatives: dict[int, int | None] = {}
        """By position, where the move played is proved to lose: a move not yet refuted, or None."""

    def study(self) -> None:
        """Work until every position is solved or the limit is reached."""
        nodes = _FIRST_NODES
        with self._limit:
            while self._moves and len(self.solutions) < len(self._boards):
                for n in reversed(range(len(self._boards))):
                    if n not in self.solutions:
                        self._study(n, nodes)
                if nodes == _FIRST_NODES:
                    self._skim()
                nodes *= 2

    def scores(self) -> tuple[float, ...]:
        """X's expected score in each position."""
        scores = [0.5]
        for n, board in enumerate(self._boards):
            if outcome := self._outcome(n) or board.outcome:
                scores.append(exact_score(outcome, Mark.X))
            elif opinion := self._opinions.get(n):
                scores.append(expected_score(opinion.value * (1 if board.turn is Mark.X else -1)))
            else:
                scores.append(scores[-1])
        return tuple(scores[1:])

    def remark(self, n: int) -> Remark | None:
        """What there is to say about the move made in position `n`."""
        board, move = self._boards[n], self._moves[n]
        solution, before, after = self.solutions.get(n), self._outcome(n), self._outcome(n + 1)
        if solution:
            better = solution.move
            # With no proof either way, a win counts as missed unless the expert still sees it.
            seems_missed = before is win_for(board.turn) and self._expert_value(n + 1) != -1
            is_notable = move != better and (after is not before if after else seems_missed)
        elif after is win_for(board.turn.opponent):
            better, is_notable = self._alternatives.get(n), True
        else:
            mine, theirs = self._expert_value(n), self._expert_value(n + 1)
            if mine is None or theirs is None:
                return None
            better = self._opinions[n].index + 1
            is_notable = better != move and mine + theirs >= _DOUBTFUL_DROP
        remark = Remark(n + 1, board.turn, move, better, before, after, board.shape)
        return remark if is_notable else None

    def _study(self, n: int, nodes: float) -> None:
        board = self._boards[n]
        if n - 1 not in self.solutions and n + 1 not in self.solutions and n < len(self._moves):
            nodes *= _FAR_SHARE
        if solution := self._inferred(n) or self._attempt(board, nodes):
            self.solutions[n] = solution
            return
        if nodes / 2 >= _FEWEST_OPINION_NODES:
            self._consult_expert(n, min(int(nodes / 2), _MOST_OPINION_NODES))
        if self._outcome(n + 1) is win_for(board.turn.opponent):
            self._find_alternative(n, nodes / 2)

    def _skim(self) -> None:
        """A quick opinion of each unsolved position, so that even a short review has its scores."""
        for n in range(len(self._boards)):
            if n not in self.solutions and not self._limit.is_reached(_SKIMMING_SHARE):
                self._consult_expert(n, _SKIMMING_NODES)

    def _inferred(self, n: int) -> Solution | None:
        """A move into a won position wins, and a winning move leaves a lost position."""
        turn = self._boards[n].turn
        if self._outcome(n + 1) is win_for(turn):
            return Solution(win_for(turn), self._moves[n])
        lost = win_for(turn.opponent)
        if 0 < n < len(self._moves) and self.solutions.get(n - 1) == Solution(
            lost, self._moves[n - 1]
        ):
            return Solution(lost, self._moves[n])
        return None

    def _attempt(self, board: Board, nodes: float) -> Solution | None:
        if self._solver is None or board.is_over:
            return solution_of(board, self._solver)
        found = self._solver.attempt(position_of(board), nodes)
        return found and as_solution(board, *found)

    def _consult_expert(self, n: int, nodes: int) -> None:
        if nodes <= self._opinion_nodes.get(n, 0):
            return
        from tttcore._search.expert import opinion  # small boards are solved without it

        limit = Limit(self._limit.seconds, nodes, started=self._limit.started)
        found = opinion(position_of(self._boards[n]), random.Random(n), limit)
        self._limit.spend(limit.nodes_spent)  # raises if the opinion was cut short
        self._opinions[n], self._opinion_nodes[n] = found, nodes

    def _find_alternative(self, n: int, nodes: float) -> None:
        """Record the expert's move, or else the solver's defence, unless it is refuted."""
        assert self._solver is not None
        board, opinion = self._boards[n], self._opinions.get(n)
        indexes = opinion and opinion.index, self._solver.defence(position_of(board))
        for move in (index + 1 for index in indexes if index not in (None, self._moves[n] - 1)):
            after = self._attempt(board.play(move), nodes)
            if not after or after.outcome is not win_for(board.turn.opponent):
                self._alternatives[n] = move
                return
            if self._alternatives.get(n) == move:
                self._alternatives[n] = None

    def _outcome(self, n: int) -> Outcome | None:
        return self.solutions[n].outcome if n in self.solutions else None

    def _expert_value(self, n: int) -> float | None:
        """The expert's value of a position for the side to move, if it is fit for a remark."""
        is_considered = self._opinion_nodes.get(n, -1) >= _FEWEST_OPINION_NODES
        return self._opinions[n].value if is_considered else None

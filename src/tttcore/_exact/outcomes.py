"""The outcome with perfect play of any position that follows a start, for judging many moves."""

import contextlib
import functools
from collections.abc import Iterable

from tttcore._analysis.perfect_play import Solution, solution_of, solver_for
from tttcore._base.errors import SearchLimitError
from tttcore._base.limits import Limit
from tttcore._exact.walk import MAX_SECONDS, Step, every_move, walk
from tttcore._model.board import Board
from tttcore._search.solvers import Solver
from tttcore.rules import Mark, Outcome
from tttcore.rules._marks import points


class Outcomes:
    """Solves all positions at once (`are_listed`) if one walk can hold them, or else on demand."""

    def __init__(self, start: Board) -> None:
        self._start = start
        self._solutions: dict[Board, Solution] = {}
        self._layers: list[list[Step]] = []
        with contextlib.suppress(SearchLimitError):
            self._layers = list(walk(start, every_move))
        self.are_listed = bool(self._layers)
        self._solve_backwards()

    def unfinished(self, mark: Mark) -> list[Board]:
        """The listed positions in which `mark` is to move."""
        turns = (steps for steps in self._layers if steps[0].board.turn is mark)
        return [step.board for steps in turns for step in steps if step.weights]

    def of(self, board: Board) -> Outcome:
        return self._solution(board).outcome

    def best_move(self, board: Board) -> int:
        move = self._solution(board).move
        assert move is not None
        return move

    def losses(self, board: Board, moves: Iterable[int]) -> dict[int, int]:
        """Those of the moves that change the outcome, with the points that each drops."""
        before, mover = self.of(board), board.turn
        if before.winner is mover.opponent:
            return {}
        results = ((move, self.of(board.play(move))) for move in moves)
        held = points(before, mover)
        return {move: held - points(after, mover) for move, after in results if after is not before}

    def _solution(self, board: Board) -> Solution:
        if (solution := self._solutions.get(board)) is None:
            solution = self._solutions[board] = solution_of(board, self._solver)
        return solution

    @functools.cached_property
    def _solver(self) -> Solver | None:
        """Made on first use, so that its time does not run during the walks."""
        return solver_for(self._start, Limit(MAX_SECONDS))

    def _solve_backwards(self) -> None:
        # For the side that has just moved: above 0 is a win, and higher is sooner.
        scores: dict[Board, int] = {}
        for win_score, steps in enumerate(reversed(self._layers), start=1):
            later, scores = scores, {}
            for board, _, following in steps:
                if board.outcome is not None:
                    scores[board] = -points(board.outcome, board.turn) * win_score
                    self._solutions[board] = Solution(board.outcome, None)
                    continue
                options = [later[after] for after in following]
                best = options.index(max(options))
                scores[board] = -options[best]
                self._solutions[board] = Solution(self.of(following[best]), board.legal_moves[best])

"""Proofs, and lines of best play, for the positions of one shape."""

from random import Random

from tttcore._analysis.perfect_play import Solution, solution_of, solver_for
from tttcore._base.limits import Limit
from tttcore._model.board import Board, position_of
from tttcore.rules import Mark, Outcome
from tttcore.rules._marks import points
from tttcore.tactics import winning_moves

_LINE_PLIES = 5  # of a line that rests on opinion
_DRAWN_LINE_PLIES = 8
_MOST_LINE_NODES, _DEFENCE_NODES = 10_000, 500
MOST_UNPROVED_VALUE = 0.98


class Prover:
    """Keeps one solver and its tables for many positions, giving each its own time limit."""

    def __init__(self, start: Board) -> None:
        self.limit = Limit()
        self.solver = solver_for(start, self.limit)

    def allow(self, seconds: float) -> Limit:
        """Set the solver's limit to `seconds` from now."""
        self.limit.seconds = self.limit.elapsed + seconds
        return self.limit

    def solution(self, board: Board, seconds: float) -> Solution | None:
        with self.allow(seconds):
            return solution_of(board, self.solver)
        return None

    def line(self, board: Board, outcome: Outcome | None, seconds: float) -> tuple[int, ...]:
        """Best play from `board`, cut short after `seconds`.

        If an `outcome` is proved, every move keeps it, and a win is played to its end. Otherwise
        the moves are the expert's.
        """
        if outcome is None:
            return _experts_line(board, Limit(seconds))
        line, limit = list[int](), Limit(seconds)
        while outcome.winner or len(line) < _DRAWN_LINE_PLIES:
            if board.is_over or not (move := self.next_move(board, outcome, limit.seconds_left)):
                break
            line.append(move)
            board = board.play(move)
        return tuple(line)

    def next_move(self, board: Board, outcome: Outcome, seconds: float) -> int | None:
        """The first move of `line`, or None if `seconds` are too few."""
        # A win in one is taken or blocked. The solver may skip the block, since every move loses.
        for cell in winning_moves(board, outcome.winner) if outcome.winner else ():
            if cell in board.legal_moves:
                return cell
        with self.allow(seconds):
            if self.solver and hasattr(self.solver, "best_move"):  # it can afford the exact length
                return int(self.solver.best_move(position_of(board))) + 1
            if self.solver and outcome.winner is board.turn.opponent:
                from tttcore._search.expert.player import best_move

                # Every move loses, so the solver's choice may be no defence at all.
                with self.limit.part(1, _DEFENCE_NODES) as part:
                    return best_move(position_of(board), Random(0), part) + 1
            return solution_of(board, self.solver).move
        return None


def proved_score(outcome: Outcome, mark: Mark) -> float:
    """1 for a win of `mark`, 0.5 for a draw and 0 for a loss."""
    return (1 + points(outcome, mark)) / 2


def expected_score(value: float) -> float:
    """The score for one of the expert's values. Only a proof reaches 0 or 1."""
    return (1 + max(-MOST_UNPROVED_VALUE, min(value, MOST_UNPROVED_VALUE))) / 2


def _experts_line(board: Board, limit: Limit) -> tuple[int, ...]:
    from tttcore._search.expert.player import opinion  # small boards are solved without it

    line = list[int]()
    while len(line) < _LINE_PLIES and not board.is_over and not limit.is_reached():
        part = limit.part(1 / (_LINE_PLIES - len(line)), _MOST_LINE_NODES)
        line.append(opinion(position_of(board), Random(0), part).index + 1)
        board = board.play(line[-1])
    return tuple(line)

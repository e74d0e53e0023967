"""Scores each position of a game for `postmortem`, from ever longer assessments.

Position n is the one after n moves, in which `moves[n]` is played. Its score is the better of two:
that of the position after the move played, and that of the best other move. So what later play
reveals is carried back, and a side's score falls only where it had a better move.
"""

from collections.abc import Iterator
from itertools import pairwise

from tttcore._analysis.assessment import Assessor, Candidate, as_opinion, proved_score
from tttcore._analysis.perfect_play import Solution
from tttcore._base.limits import Limit
from tttcore._model.board import position_of
from tttcore._model.game import Game
from tttcore.rules import Mark, Outcome

_FIRST_SECONDS, _GROWTH = 0.0005, 3  # for a position in the first round, and then round by round
_DEEPER = 6  # times the round's seconds, around a fall or next to a proof
_SUSPECT_FALL = 0.1


class Reviewer:
    def __init__(self, game: Game) -> None:
        self._boards, self._moves = game.boards, game.moves
        self.assessor = Assessor(game.start)
        self.solutions: dict[int, Solution] = {}
        self.alternatives: dict[int, Candidate | None] = {}
        """By position, the best move apart from the one played, or None if there is no other."""
        self._seconds_spent: dict[int, float] = {}
        self._to_avoid = [set(self._moves[n : n + 1]) for n in range(len(self._boards))]

    def study(self, limit: Limit) -> None:
        """Assess the positions until all are solved, or the time runs out."""
        for n, seconds in self._steps():
            if limit.is_reached() and not (self.assessor.is_instant or self._boards[n].is_over):
                return
            if n not in self.solutions and self._seconds_spent.get(n, 0) < seconds:
                self._seconds_spent[n] = seconds
                left = limit.seconds_left
                self._assess(n, Limit(min(seconds, left)), has_full_time=seconds <= left)

    def outcome(self, n: int) -> Outcome | None:
        return self.solutions[n].outcome if n in self.solutions else None

    def scores(self) -> list[float | None]:
        """X's expected score in each position, or None where there was no time for it."""
        scores: list[float | None] = []
        after = None
        for n, board in reversed(list(enumerate(self._boards))):
            known = [] if after is None else [for_mark(after, board.turn)]
            if (other := self.alternatives.get(n)) and other.score is not None:
                known.append(other.score)
            if outcome := self.outcome(n):
                after = proved_score(outcome, Mark.X)
            elif n in self.alternatives and known:
                after = for_mark(as_opinion(max(known)), board.turn)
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

    def _steps(self) -> Iterator[tuple[int, float]]:
        """Positions and their seconds. Late ones are the easiest to prove, so they go first."""
        seconds, positions = _FIRST_SECONDS, range(len(self._boards))[::-1]
        is_wanted = self._moves or self.assessor.is_instant
        while is_wanted and len(self.solutions) < len(self._boards):
            yield from ((n, seconds) for n in positions)
            seen: set[int] = set()
            while unseen := [n for n in self._suspects() if n not in seen]:
                seen.add(n := unseen[0])
                yield from ((one, _DEEPER * seconds) for one in (n + 1, n))
            seconds *= _GROWTH

    def _suspects(self) -> list[int]:
        """The positions whose move lowered the score or led to a proof, the largest fall first."""
        falls = self.falls() if self.alternatives else {}
        found = [n for n in falls if falls[n] > _SUSPECT_FALL or n + 1 in self.solutions]
        return sorted(found, key=lambda n: -falls[n])

    def _assess(self, n: int, limit: Limit, has_full_time: bool) -> None:
        board, avoid = self._boards[n], self._to_avoid[n]
        if not self.assessor.is_instant:
            avoid |= {one[m - 1] + 1 for m in avoid for one in position_of(board).symmetries}
        if n + 1 in self.solutions:  # a proof is likely next to another
            self.assessor.solve(board, limit.part(1 / 2))
        best, solution, _ = self.assessor.assess(board, limit.part(2 / 3), avoid=avoid)
        if solution:
            self._record(n, solution)
        elif not best:
            self.alternatives[n] = None
        elif best[0].score is not None and (has_full_time or n not in self.alternatives):
            self.alternatives[n] = self._capped_by_reply(n, best[0], limit)

    def _capped_by_reply(self, n: int, other: Candidate, limit: Limit) -> Candidate:
        """A search favours the side to move, so a promising move is assessed for the other too."""
        board, played = self._boards[n], self.scores()[n + 1] if n < len(self._moves) else None
        score = other.score or 0
        if other.outcome or played is None or score <= for_mark(played, board.turn):
            return other
        replies = self.assessor.assess(board.play(other.move), limit).best
        if not replies or replies[0].score is None:
            return other
        if replies[0].score == 1:  # it is proved to lose, so the next round looks elsewhere
            self._to_avoid[n].add(other.move)
        return Candidate(other.move, other.line, min(score, 1 - replies[0].score), None)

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


def for_mark(score: float, mark: Mark) -> float:
    """Converts a score between X's point of view and that of `mark`."""
    return score if mark is Mark.X else 1 - score

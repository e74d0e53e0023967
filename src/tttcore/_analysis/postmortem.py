"""Reviews a game: solves as many positions as time allows, and asks the expert about the rest.

The work goes in rounds, each from the last position to the first and with twice the nodes of the
round before. So late positions, which are easiest, come first, and a hard one holds up no other.
"""

import math
import random
from typing import Literal

import attrs

from tttcore._analysis.perfect_play import (
    DEFAULT_SECONDS,
    Mistake,
    Solution,
    as_solution,
    solution_of,
)
from tttcore._analysis.prover import Prover, expected_score, proved_score
from tttcore._base.errors import check_type
from tttcore._base.json_form import as_json, fields_as_json
from tttcore._base.limits import Limit
from tttcore._base.pickling import pickled_in
from tttcore._model.board import Board, position_of
from tttcore._model.drawing import cell_name, result_for
from tttcore._model.game import Game
from tttcore._search import Opinion
from tttcore._search.solvers import is_within_reach
from tttcore.rules import Mark, Outcome, Rule, Shape
from tttcore.rules._marks import win_for
from tttcore.rules._shape import STANDARD

_WORKING_SHARE = 0.97
"""The share of the time that the review takes. The rest is for freeing the tables."""
_STUDY_SHARE = 0.9  # the rest is for the remarks' lines
_MOST_LINE_SECONDS = 1.0
_FIRST_NODES = 1000
_SOLVING_SHARE = 0.7
_FAR_SHARE = 1 / 32
"""The share of a round's nodes for a position that is not next to a solved one."""
_QUICK_OPINION_NODES = 200
_QUICK_OPINION_SHARE = 0.5
_FEWEST_OPINION_NODES = 1500
_MOST_OPINION_NODES = 40_000
_DOUBTFUL_DROP = 0.5
"""A move is doubtful if it lowers the expert's value, which runs from -1 to 1, by this much."""


@pickled_in("tttcore")
@attrs.frozen
class Remark:
    """A comment on move `number` of a game (from 1), in which `mark` played `move`.

    `before` and `after` are the outcomes with perfect play on either side of the move, each None
    unless it was proved. `better` is a move to play instead, or None if none was found. It is
    proved to keep `before` if that is known; otherwise it is the opinion of `expert`. `line` is
    the play that punishes the move, from the opponent's reply on. It keeps `after` if that is
    known, and it is short or empty if time ran out. `==` leaves it out.

    `str` gives the comment in one line, without the move itself. It names cells as a board of
    this `shape` is drawn: `5`, or `h8`.
    """

    number: int
    mark: Mark
    move: int
    better: int | None
    before: Outcome | None
    after: Outcome | None
    shape: Shape = STANDARD
    line: tuple[int, ...] = attrs.field(default=(), eq=False, kw_only=True)

    @property
    def kind(self) -> Literal["missed_win", "losing", "doubtful"]:
        """Whether the mover had a proved win, else is now proved lost, else neither."""
        if self.before is win_for(self.mark):
            return "missed_win"
        return "losing" if self.after is win_for(self.mark.opponent) else "doubtful"

    @property
    def proved(self) -> bool:
        """Whether all of it is proved, with no part left to opinion."""
        return self.before is not None and self.after is not None

    def __str__(self) -> str:
        return remark_text(self, cell_name(self.shape, self.better) if self.better else None)


def remark_text(remark: Remark, better: str | None) -> str:
    """The comment in one line, with `better` as the name of the better move."""
    if remark.before is not None and remark.after is not None:
        before = result_for(remark.mark, remark.before)
        after = result_for(remark.mark, remark.after)
        return f"turned a {before} into a {after}; {better} was better"
    if remark.kind == "missed_win":
        return f"missed a forced win at {better} (proved); none was found after this move"
    if remark.kind == "doubtful":
        return f"looks weak; {better} looks better (opinion)"
    if remark.better is None:
        return "loses by force (proved); no better move was found, so it may have been too late"
    return f"loses by force (proved); {better} looks better (opinion)"


@as_json.register
def _remark_as_json(remark: Remark) -> dict[str, object]:
    names = "number", "mark", "move", "kind", "better", "proved", "before", "after", "line"
    return {**fields_as_json(remark, *names), "text": str(remark)}


@pickled_in("tttcore")
@attrs.frozen
class Postmortem:
    """What `postmortem` found in a `game`.

    `mistakes` are the moves proved to give away a win or a draw, in order. The first `unreviewed`
    moves may hold more, since there was no time to settle them all. `remarks` has at most one
    entry for a move, in order: each mistake, and whatever rests partly on opinion. `lost_at` is the
    remark on the move after which the game was lost, or None if no move lost it.

    `scores` has X's expected score on each of `game.boards`: exact where that was solved, and
    otherwise `expert`'s opinion. A position that there was no time for repeats the score of the one
    before, or 0.5. `==` leaves the scores out.
    """

    game: Game
    mistakes: tuple[Mistake, ...]
    unreviewed: int
    remarks: tuple[Remark, ...]
    lost_at: Remark | None
    scores: tuple[float, ...] = attrs.field(default=(), eq=False, kw_only=True)


def postmortem(game: Game, *, seconds: float | None = DEFAULT_SECONDS) -> Postmortem:
    """Review `game` from its end backwards, for at most `seconds`. It never raises for time.

    It returns as soon as every position is solved. On a large board the first moves never are, so
    there it takes all its time.

    >>> lost_at = postmortem(Game(moves=[1, 5, 9, 3, 7, 4, 8])).lost_at
    >>> lost_at.number, lost_at.proved, str(lost_at)
    (4, True, 'turned a draw into a loss; 2 was better')
    """
    check_type(game, Game, "a Game, such as Game(moves=[1, 5, 9])")
    limit = Limit(seconds)
    limit.seconds *= _WORKING_SHARE
    prover = Prover(game.start)
    prover.allow(_STUDY_SHARE * limit.seconds_left)  # this is the reviewer's limit
    reviewer = Reviewer(game, prover)
    reviewer.study()
    solved, boards, played = reviewer.solutions, game.boards, len(game.moves)
    remarks = list(filter(None, map(reviewer.remark, range(played))))
    for n, remark in reversed(list(enumerate(remarks))):
        allowed = min(limit.seconds_left / (n + 1), _MOST_LINE_SECONDS)
        line = prover.line(boards[remark.number], remark.after, allowed)
        remarks[n] = attrs.evolve(remark, line=line)
    mistakes = tuple(
        Mistake(one.number, boards[one.number - 1], one.move, one.better, one.before, one.after)
        for one in remarks
        if one.better and one.before and one.after
    )
    unreviewed = max((n + 1 for n in range(played) if not {n, n + 1} <= solved.keys()), default=0)
    winner = solved[played].outcome.winner if played in solved else None
    # The winner may have let earlier wins slip, so the last losing move is the decisive one.
    losing = [one for one in remarks if winner and one.after and one.after.winner is winner]
    lost_at = losing[-1] if losing else None
    return Postmortem(game, mistakes, unreviewed, tuple(remarks), lost_at, scores=reviewer.scores())


@as_json.register
def _postmortem_as_json(found: Postmortem) -> dict[str, object]:
    return {
        **as_json(found.game),
        "mistakes": None if found.unreviewed else as_json(found.mistakes),
        **fields_as_json(found, "unreviewed", "remarks", "lost_at", "scores"),
    }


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
        self._solve_backwards()
        with self._limit:
            while self._moves and len(self.solutions) < len(self._boards):
                for n in reversed(range(len(self._boards))):
                    if n not in self.solutions:
                        self._study(n, nodes)
                if nodes == _FIRST_NODES:
                    self._add_quick_opinions()
                nodes *= 2

    def _solve_backwards(self) -> None:
        """Under gravity the solver is likely to settle every position, so it goes first."""
        limit, seconds = self._limit, self._limit.seconds
        if self._boards[0].shape.rule is Rule.GRAVITY and is_within_reach(
            position_of(self._boards[0])
        ):
            limit.seconds -= (1 - _SOLVING_SHARE) * limit.seconds_left if seconds < math.inf else 0
            with limit:
                for n, board in reversed(list(enumerate(self._boards))):
                    self.solutions[n] = self._inferred(n) or solution_of(board, self._solver)
            limit.seconds = seconds

    def scores(self) -> tuple[float, ...]:
        """X's expected score in each position."""
        scores = [0.5]
        for n, board in enumerate(self._boards):
            if outcome := self._outcome(n) or board.outcome:
                scores.append(proved_score(outcome, Mark.X))
            elif opinion := self._opinions.get(n):
                scores.append(expected_score(opinion.value * (1 if board.turn is Mark.X else -1)))
            else:
                scores.append(scores[-1])
        return tuple(scores[1:])

    def remark(self, n: int) -> Remark | None:
        """The remark on the move made in position `n`, or None if no fault was found with it."""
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

    def _add_quick_opinions(self) -> None:
        """A quick opinion of each unsolved position, so that even a short review has its scores."""
        for n in range(len(self._boards)):
            if n not in self.solutions and not self._limit.is_reached(_QUICK_OPINION_SHARE):
                self._consult_expert(n, _QUICK_OPINION_NODES)

    def _inferred(self, n: int) -> Solution | None:
        """The solution of position `n`, if it follows from a win in the next or previous one."""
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
        """The expert's value of a position for the side to move, unless its search was short."""
        is_considered = self._opinion_nodes.get(n, -1) >= _FEWEST_OPINION_NODES
        return self._opinions[n].value if is_considered else None

"""Exactly how good a strategy is: what the best reply gains, and how often its moves are right."""

import contextlib
import functools
import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from tttcore._analysis.perfect_play import Solution, solution_of, solver_for
from tttcore._base.errors import SearchLimitError
from tttcore._base.limits import Limit
from tttcore._base.numbers import is_printable
from tttcore._judging.answers import Answers, Task, answers_to, asking
from tttcore._judging.grade_result import Grade, GradedMistake, SideGrade
from tttcore._judging.walk import MAX_SECONDS, Step, every_move, walk
from tttcore._model.board import EMPTY, Board, position_of
from tttcore._players.connection import Weights
from tttcore._players.faults import Fault, Kind
from tttcore._players.strategy import Strategy
from tttcore._search.solvers import Solver
from tttcore.rules import Mark, Outcome
from tttcore.rules._marks import points
from tttcore.rules._shape import STANDARD
from tttcore.tactics import winning_moves

_ROUNDED_DENOMINATOR = 10**18
_Score = Fraction | int


class BestReply(NamedTuple):
    score: Fraction
    """The points that the strategy can expect."""
    reach: dict[Board, float]
    """For each position in which the strategy moves, the chance of the likeliest line to it."""


def printable(value: Fraction) -> Fraction:
    """The value, or if that is too long to print, a little less: never a better score."""
    top, bottom = value.as_integer_ratio()
    if is_printable(abs(top) + bottom):
        return value
    return Fraction(top * _ROUNDED_DENOMINATOR // bottom, _ROUNDED_DENOMINATOR)


def _best_reply(answers: Answers, mark: Mark, to_the_end: bool) -> BestReply:
    """Follow the strategy, as `mark`, against every reply that could be the best.

    Unless `to_the_end`, stop as `verify` does, once a loss is certain.
    """

    def moves(board: Board) -> Weights:
        if board.turn is mark:
            return answers(board)
        wins = winning_moves(board, board.turn)
        return {wins[0]: 1} if wins else every_move(board)

    layers: list[list[Step]] = []
    for steps in walk(answers.start, moves, has_time_limit=answers.has_time_limit):
        layers.append(steps)
        ends = (step.board.outcome for step in steps if step.board.outcome)
        may_stop = not to_the_end and any(end.winner is mark.opponent for end in ends)
        if may_stop and _score(layers, mark) == -1:
            break
    return BestReply(_score(layers, mark), _reach(layers, mark))


def _score(layers: Sequence[list[Step]], mark: Mark) -> Fraction:
    """The expected points of `mark`. A game that goes on past the last ply counts as won."""
    # Boards are keyed by identity, which is quicker to hash. `walk` makes each board only once.
    scores: dict[int, _Score] = {}
    for steps in reversed(layers):
        later, scores = scores, {}
        for board, weights, following in steps:
            options = [later.get(id(after), 1) for after in following]
            if board.outcome is not None:
                scores[id(board)] = points(board.outcome, mark)
            elif board.turn is not mark or options.count(options[0]) == len(options):
                scores[id(board)] = min(options)
            else:
                weighted = sum(map(operator.mul, options, weights.values()))
                scores[id(board)] = printable(Fraction(weighted, sum(weights.values())))
    [score] = scores.values()
    return Fraction(score)


def _reach(layers: Sequence[list[Step]], mark: Mark) -> dict[Board, float]:
    chances, turns = {id(layers[0][0].board): 1.0}, {}
    for steps in layers:
        for board, weights, following in steps:
            chance, total = chances[id(board)], 1
            if weights and board.turn is mark:
                turns[board], total = chance, sum(weights.values())
            for weight, key in zip(weights.values(), map(id, following), strict=True):
                chances[key] = max(chances.get(key, 0.0), chance * (weight / total))
    return turns


class Outcomes:
    """Solves all positions at once (`are_listed`) if one walk can hold them, or else on demand."""

    def __init__(self, start: Board) -> None:
        self.start = start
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
    def _solver(self) -> Solver:
        """Made on first use, so that its time does not run during the walks."""
        return solver_for(self.start, Limit(MAX_SECONDS))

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


def grade(
    strategy: Strategy,
    *,
    mark: Mark | None = None,
    start: Board = EMPTY,
    samples: int | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Grade:
    """Measure `strategy` against perfect play, in the games that follow `start`.

    It plays `mark`, or else both sides; a saved table of one side plays that side. Too many
    positions raise `SearchLimitError`. `samples`, `seconds`, `seed` and `progress` are as for
    `verify`. A sampled strategy is measured by how often it was seen to play each move.

    >>> anywhere = Strategy.exact(lambda board: board.legal_moves, name="anywhere")
    >>> result = grade(anywhere)
    >>> result.exploitability, result.optimal_share
    (Fraction(116101, 120960), Fraction(137551, 237300))
    """
    with asking(strategy, Task(start, mark, samples, seconds, seed), progress) as questions:
        answers = answers_to(questions, ", or grade the table that `tttcli export` makes of it")
        return grade_of(answers, mark)


def grade_of(answers: Answers, mark: Mark | None) -> Grade:
    outcomes = Outcomes(answers.start)
    marks = [mark] if mark else _sides_played(answers)
    asked = answers.settled(lambda: _ask_sides(answers, marks, outcomes))
    sides = {side: _grade_side(side, *asked[side], outcomes) for side in marks}
    return _combine_sides(sides, answers.samples)


def _ask_sides(
    answers: Answers, marks: list[Mark], outcomes: Outcomes
) -> dict[Mark, tuple[BestReply, dict[Board, Weights]]]:
    """For each side, the best reply, and its answers in those games and the listed positions."""
    start, asked = answers.start, {}
    for mark in marks:
        answers.expect(outcomes.unfinished(mark))
    # O meets more positions, so any refusal comes sooner.
    replies = {mark: _best_reply(answers, mark, outcomes.are_listed) for mark in marks[::-1]}
    for mark in marks:
        answered = {board: answers(board) for board in replies[mark].reach}
        limit = Limit(MAX_SECONDS if answers.has_time_limit and start.shape != STANDARD else None)
        for board in outcomes.unfinished(mark):
            if not limit.is_reached() and (weights := _answer(answers, board)):
                answered[board] = weights
        asked[mark] = replies[mark], answered
    return asked


def _grade_side(
    mark: Mark, reply: BestReply, answered: Mapping[Board, Weights], outcomes: Outcomes
) -> SideGrade:
    boards = outcomes.unfinished(mark)
    mistakes: list[GradedMistake] = []
    wrong_by_total = Counter[int]()
    for board, weights in answered.items():
        if losses := outcomes.losses(board, weights):
            reach = reply.reach.get(board, 0.0)
            mistakes.append(_mistake(board, weights, losses, reach, outcomes))
            wrong_by_total[sum(weights.values())] += sum(weights[move] for move in losses)
    has_all = outcomes.are_listed and len(answered) == len(boards)
    outcome = outcomes.of(outcomes.start)
    return SideGrade(
        outcome=outcome,
        exploitability=points(outcome, mark) - reply.score,
        optimal_share=_optimal_share(wrong_by_total, len(boards)) if has_all else None,
        positions=len(answered),
        mistakes=_costliest_first(mistakes),
    )


def _optimal_share(wrong_by_total: Mapping[int, int], positions: int) -> Fraction:
    """The mean chance of a right move. `wrong_by_total` sums wrong weights by their total."""
    scale = 1
    for total in wrong_by_total:
        scale = math.lcm(scale, total)
        if not is_printable(scale * positions):
            scale = _ROUNDED_DENOMINATOR
            break
    # Dividing the negative rounds against the strategy, if it rounds at all.
    dropped = sum(-wrong * scale // total for total, wrong in wrong_by_total.items())
    return 1 + Fraction(dropped, scale * (positions or 1))


def _mistake(
    board: Board, weights: Weights, losses: Mapping[int, int], reach: float, outcomes: Outcomes
) -> GradedMistake:
    total = sum(weights.values())
    costs = {move: weights[move] * loss for move, loss in losses.items()}
    worst = max(costs, key=costs.__getitem__)
    return GradedMistake(
        number=(position_of(outcomes.start).free ^ position_of(board).free).bit_count() + 1,
        board=board,
        move=worst,
        better=outcomes.best_move(board),
        before=outcomes.of(board),
        after=outcomes.of(board.play(worst)),
        chance=sum(weights[move] for move in losses) / total,
        cost=reach * (sum(costs.values()) / total),
    )


def _costliest_first(mistakes: Iterable[GradedMistake]) -> tuple[GradedMistake, ...]:
    return tuple(sorted(mistakes, key=lambda m: (-m.cost, m.after.winner is None, m.number)))


def _combine_sides(sides: Mapping[Mark, SideGrade], samples: int | None) -> Grade:
    each = sides.values()
    share = None
    right = [one.optimal_share * one.positions for one in each if one.optimal_share is not None]
    if len(right) == len(each):
        positions = sum(one.positions for one in each)
        share = printable(Fraction(sum(right), positions)) if positions else Fraction(1)
    return Grade(
        exploitability=-printable(-Fraction(sum(one.exploitability for one in each), len(each))),
        optimal_share=share,
        mistakes=_costliest_first(mistake for one in each for mistake in one.mistakes),
        sides=sides,
        samples=samples,
    )


def _sides_played(answers: Answers) -> list[Mark]:
    """The sides that the strategy plays: both, unless a table has no first move for one."""
    start = answers.start
    second = [after for after in map(start.play, start.legal_moves) if not after.is_over]
    firsts = {start.turn: [] if start.is_over else [start], start.turn.opponent: second}
    played = [
        mark
        for mark in Mark
        if not firsts[mark] or any(_answer(answers, board) for board in firsts[mark])
    ]
    return played or list(Mark)  # asking for both makes the table say what it lacks


def _answer(answers: Answers, board: Board) -> Weights | None:
    """The strategy's answer, or None where a table has no entry. Other failures still raise."""
    try:
        return answers(board)
    except Fault as fault:
        if fault.kind is Kind.NO_ENTRY:
            return None
        raise

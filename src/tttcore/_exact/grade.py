"""Exactly how good a strategy is: what the best reply gains, and how often its moves are right."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction

from tttcore._base.errors import PluginError
from tttcore._base.limits import Limit
from tttcore._base.numbers import is_printable
from tttcore._exact.answers import Answers
from tttcore._exact.asking import asking
from tttcore._exact.best_reply import ROUNDED_DENOMINATOR, BestReply, best_reply, printable
from tttcore._exact.grade_result import Grade, GradedMistake, SideGrade
from tttcore._exact.outcomes import Outcomes
from tttcore._exact.walk import MAX_SECONDS
from tttcore._model.board import EMPTY, Board, position_of
from tttcore._players.faults import NoEntryError
from tttcore._players.strategy import Strategy, Weights
from tttcore.rules import Mark
from tttcore.rules._marks import check_mark, points
from tttcore.rules._shape import STANDARD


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
    if mark is not None:
        check_mark(mark)
    advice = ", or grade the table that `tttcli export` makes of it"
    with asking(
        strategy,
        start,
        samples=samples,
        seconds=seconds,
        seed=seed,
        progress=progress,
        advice=advice,
    ) as answers:
        return grade_of(answers, mark)


def grade_of(answers: Answers, mark: Mark | None) -> Grade:
    start, outcomes = answers.start, Outcomes(answers.start)
    marks = [mark] if mark else _sides_played(answers, start)
    asked = answers.settled(lambda: _ask_sides(answers, marks, outcomes))
    sides = {side: _grade_side(side, start, *asked[side], outcomes) for side in marks}
    return _combine_sides(sides, answers.samples)


def _ask_sides(
    answers: Answers, marks: list[Mark], outcomes: Outcomes
) -> dict[Mark, tuple[BestReply, dict[Board, Weights]]]:
    """For each side, the best reply, and its answers in those games and the listed positions."""
    start, asked = answers.start, {}
    for mark in marks:
        answers.expect(outcomes.unfinished(mark))
    # O meets more positions, so any refusal comes sooner.
    replies = {mark: best_reply(answers, mark, start, outcomes.are_listed) for mark in marks[::-1]}
    for mark in marks:
        answered = {board: answers(board) for board in replies[mark].reach}
        limit = Limit(MAX_SECONDS if answers.is_timed and start.shape != STANDARD else None)
        answered |= _answers_on(outcomes.unfinished(mark), answers, limit)
        asked[mark] = replies[mark], answered
    return asked


def _grade_side(
    mark: Mark,
    start: Board,
    reply: BestReply,
    answered: Mapping[Board, Weights],
    outcomes: Outcomes,
) -> SideGrade:
    boards = outcomes.unfinished(mark)
    mistakes: list[GradedMistake] = []
    wrong_by_total = Counter[int]()
    for board, weights in answered.items():
        if losses := outcomes.losses(board, weights):
            reach = reply.reach.get(board, 0.0)
            mistakes.append(_mistake(board, weights, losses, reach, start, outcomes))
            wrong_by_total[sum(weights.values())] += sum(weights[move] for move in losses)
    has_all = outcomes.are_listed and len(answered) == len(boards)
    outcome = outcomes.of(start)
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
            scale = ROUNDED_DENOMINATOR
            break
    # Dividing the negative rounds against the strategy, if it rounds at all.
    dropped = sum(-wrong * scale // total for total, wrong in wrong_by_total.items())
    return 1 + Fraction(dropped, scale * (positions or 1))


def _mistake(
    board: Board,
    weights: Weights,
    losses: Mapping[int, int],
    reach: float,
    start: Board,
    outcomes: Outcomes,
) -> GradedMistake:
    total = sum(weights.values())
    costs = {move: weights[move] * loss for move, loss in losses.items()}
    worst = max(costs, key=costs.__getitem__)
    return GradedMistake(
        number=(position_of(start).free ^ position_of(board).free).bit_count() + 1,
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


def _sides_played(answers: Answers, start: Board) -> list[Mark]:
    """The sides that the strategy plays: both, unless a table has no first move for one."""
    second = [after for after in map(start.play, start.legal_moves) if not after.is_over]
    firsts = {start.turn: [] if start.is_over else [start], start.turn.opponent: second}
    played = [
        mark
        for mark in Mark
        if not firsts[mark] or any(_answer(answers, board) for board in firsts[mark])
    ]
    return played or list(Mark)  # for the table to say what it lacks


def _answers_on(boards: Iterable[Board], answers: Answers, limit: Limit) -> dict[Board, Weights]:
    """The strategy's answers on those of `boards` that it knows, until the time is up."""
    asked = ((board, _answer(answers, board)) for board in boards if not limit.is_reached())
    return {board: weights for board, weights in asked if weights}


def _answer(answers: Answers, board: Board) -> Weights | None:
    """The strategy's answer, or None where a table has no entry. Other failures still raise."""
    try:
        return answers(board)
    except PluginError as error:
        if isinstance(error.__cause__, NoEntryError):
            return None
        raise

"""Exactly how good a strategy is: what the best reply gains, and how often its moves are right."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction

from tttcore._base.errors import PluginError
from tttcore._base.limits import Limit
from tttcore._base.numbers import is_printable
from tttcore._exact.best_reply import ROUNDED_DENOMINATOR, BestReply, best_reply, printable
from tttcore._exact.grade_result import Grade, GradedMistake, SideGrade
from tttcore._exact.outcomes import Outcomes
from tttcore._exact.walk import MAX_SECONDS, REPEATED_QUESTIONS, AnswerCache
from tttcore._model.board import EMPTY, Board, check_board, position_of
from tttcore._players.faults import NoEntryError
from tttcore._players.plugin_function import check_support
from tttcore._players.strategy import Strategy, Weights, check_exact
from tttcore.rules import Mark
from tttcore.rules._marks import check_mark, points
from tttcore.rules._shape import STANDARD


def grade(strategy: Strategy, *, mark: Mark | None = None, start: Board = EMPTY) -> Grade:
    """Measure an exact `strategy` against perfect play, in the games that follow `start`.

    It plays `mark`, or else both sides; a saved table of one side plays that side. A sampled
    strategy raises `NotExactError`, and too many positions raise `SearchLimitError`.

    >>> anywhere = Strategy.exact(lambda board: board.legal_moves, name="anywhere")
    >>> result = grade(anywhere)
    >>> result.exploitability, result.optimal_share
    (Fraction(116101, 120960), Fraction(137551, 237300))
    """
    check_board(start)
    if mark is not None:
        check_mark(mark)
    check_exact(
        strategy,
        ". Freeze it with `tttcli export` or export.PolicyTable.build, and grade the table",
    )
    check_support(strategy, start.shape)
    answers, outcomes = AnswerCache(strategy), Outcomes(start)
    marks = [mark] if mark else _sides_played(answers, start)
    # O meets more positions, so any refusal comes sooner.
    replies = {side: best_reply(answers, side, start, outcomes.are_listed) for side in marks[::-1]}
    sides = {side: _grade_side(answers, side, start, replies[side], outcomes) for side in marks}
    answers.check(at_least=REPEATED_QUESTIONS)
    return _combine_sides(sides)


def _grade_side(
    answers: AnswerCache, mark: Mark, start: Board, reply: BestReply, outcomes: Outcomes
) -> SideGrade:
    boards = outcomes.unfinished(mark)
    answered = {board: answers(board) for board in reply.reach}
    answered |= _answers_on(
        boards, answers, Limit(None if start.shape == STANDARD else MAX_SECONDS)
    )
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


def _combine_sides(sides: Mapping[Mark, SideGrade]) -> Grade:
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
    )


def _sides_played(answers: AnswerCache, start: Board) -> list[Mark]:
    """The sides that the strategy plays: both, unless a table has no first move for one."""
    second = [after for after in map(start.play, start.legal_moves) if not after.is_over]
    firsts = {start.turn: [] if start.is_over else [start], start.turn.opponent: second}
    played = [
        mark
        for mark in Mark
        if not firsts[mark] or any(_answer(answers, board) for board in firsts[mark])
    ]
    return played or list(Mark)  # for the table to say what it lacks


def _answers_on(
    boards: Iterable[Board], answers: AnswerCache, limit: Limit
) -> dict[Board, Weights]:
    """The strategy's answers on those of `boards` that it knows, until the time is up."""
    asked = ((board, _answer(answers, board)) for board in boards if not limit.is_reached())
    return {board: weights for board, weights in asked if weights}


def _answer(answers: AnswerCache, board: Board) -> Weights | None:
    """The strategy's answer, or None where a table has no entry. Other failures still raise."""
    try:
        return answers(board)
    except PluginError as error:
        if isinstance(error.__cause__, NoEntryError):
            return None
        raise

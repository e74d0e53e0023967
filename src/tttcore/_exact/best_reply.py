"""A strategy's expected score against its best response."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from tttcore._base.numbers import is_printable
from tttcore._exact.answers import Answers
from tttcore._exact.walk import Step, every_move, walk
from tttcore._model.board import Board
from tttcore._players.strategy import Weights
from tttcore.rules import Mark
from tttcore.rules._marks import points
from tttcore.tactics import winning_moves

ROUNDED_DENOMINATOR = 10**18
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
    return Fraction(top * ROUNDED_DENOMINATOR // bottom, ROUNDED_DENOMINATOR)


def best_reply(answers: Answers, mark: Mark, start: Board, to_the_end: bool) -> BestReply:
    """Follow the strategy, as `mark`, against every reply that could be the best.

    Unless `to_the_end`, stop as `verify` does, once a loss is certain.
    """

    def moves(board: Board) -> Weights:
        if board.turn is mark:
            return answers(board)
        wins = winning_moves(board, board.turn)
        return {wins[0]: 1} if wins else every_move(board)

    layers: list[list[Step]] = []
    for steps in walk(start, moves, is_timed=answers.is_timed):
        layers.append(steps)
        ends = (step.board.outcome for step in steps if step.board.outcome)
        may_stop = not to_the_end and any(end.winner is mark.opponent for end in ends)
        if may_stop and _score(layers, mark) == -1:
            break
    return BestReply(_score(layers, mark), _reach(layers, mark))


def _score(layers: Sequence[list[Step]], mark: Mark) -> Fraction:
    """The expected points of `mark`. A game that goes on past the last ply counts as won."""
    # Here and below by the identity of a board, which `walk` shares and which is quicker to hash.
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
                scores[id(board)] = printable(_mean(options, weights))
    [score] = scores.values()
    return Fraction(score)


def _mean(scores: list[_Score], weights: Weights) -> Fraction:
    """The weighted mean, in whole numbers, since a sum of Fractions is reduced at every term."""
    common = math.lcm(*[score.denominator for score in scores])
    pairs = zip(scores, weights.values(), strict=True)
    top = sum(score.numerator * (common // score.denominator) * weight for score, weight in pairs)
    return Fraction(top, common * sum(weights.values()))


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

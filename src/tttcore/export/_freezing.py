"""Reducing a strategy to one move for each position that it can then meet."""

import random
from collections.abc import Callable, Sequence

from tttcore._exact.walk import AnswerCache, every_move, walk
from tttcore._model.board import Board
from tttcore._players.context import Context
from tttcore._players.plugin_function import check_support
from tttcore._players.strategy import Strategy, Weights, check_is_strategy
from tttcore.rules import Mark, Shape


def freeze(
    strategy: Strategy, shape: Shape, marks: Sequence[Mark], seed: int | None
) -> dict[int, int]:
    """The strategy's move by base-3 position: its likeliest, or one drawn with `seed`."""
    check_is_strategy(strategy)
    check_support(strategy, shape)
    answers = AnswerCache(strategy)

    def pick(board: Board) -> int:
        if strategy.is_exact:
            weights = answers(board)
            if seed is None:
                return max(weights, key=weights.__getitem__)  # the first of equals is the lowest
        # A stream for each position, so that a one-sided table agrees with the two-sided one.
        stream = random.Random(f"{seed or 0} {board.base3}").getrandbits(64)
        return strategy.choose(board, Context(seed=stream))

    moves: dict[int, int] = {}
    for mark in reversed(marks):  # O meets more positions, so any refusal comes sooner
        moves |= moves_met(pick, shape, mark)
    answers.check()
    return moves


def moves_met(pick: Callable[[Board], int], shape: Shape, mark: Mark) -> dict[int, int]:
    """The moves that `pick` makes as `mark`, against every possible reply."""
    moves = {}

    def continuations(board: Board) -> Weights:
        if board.turn is not mark:
            return every_move(board)
        move = moves[board.base3] = pick(board)
        return {move: 1}

    for _ in walk(Board(shape), continuations):
        pass
    return moves

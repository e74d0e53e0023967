"""Seeded matches that a searching player loses if its judgement of positions is wrong."""

import pytest
from builds import needs_compiled
from helpers import STRATEGIES

from tttcore import Board, Mark, Shape, play_game


def lead(player, opponent, shape, pairs):
    """The player's wins less its losses, with both colours from each of some openings."""
    total = 0
    for seed in range(pairs):
        opening = play_game(
            STRATEGIES["medium"], STRATEGIES["medium"], start=Board(shape), seed=seed
        )
        start = opening.boards[3]
        for x, o, mark in (player, opponent, Mark.X), (opponent, player, Mark.O):
            winner = play_game(x, o, start=start, seed=seed).board.outcome.winner
            total += (winner is mark) - (winner is mark.opponent)
    return total


@pytest.mark.slow
@needs_compiled
def test_mcts_gains_from_its_search():
    mcts = STRATEGIES["mcts"]
    deep, shallow = mcts.with_options(simulations=60), mcts.with_options(simulations=1)
    assert lead(deep, shallow, Shape(11, 11, 5), 8) >= 4


@pytest.mark.slow
@needs_compiled
def test_expert_beats_mcts():
    expert = STRATEGIES["expert"].with_options(nodes=400)
    assert lead(expert, STRATEGIES["mcts"].with_options(simulations=30), Shape(11, 11, 5), 6) >= 6

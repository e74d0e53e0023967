"""What the generators in tttcore.testing reach, and that its checks cannot pass idly."""

import random
from collections import Counter

import hypothesis
import pytest

from tttcore import Estimator, Mark, Odds, SearchLimitError, Shape, Strategy, testing


def endings(board):
    """A win goes by the step between its cells, which is its direction."""
    if not board.winning_lines:
        return ["draw" if board.is_over else "unfinished"]
    steps = [line[1] - line[0] for line in board.winning_lines]
    return steps if None in board.cells else [*steps, "last cell"]


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.slow
def test_every_run_meets_every_ending(seed):
    seen = Counter()

    @hypothesis.seed(seed)
    @hypothesis.settings(database=None, max_examples=100, deadline=None)
    @hypothesis.given(testing.boards())
    def run(board):
        seen.update(endings(board))

    run()
    assert set(seen) == {"unfinished", "draw", "last cell", 1, 2, 3, 4}
    assert seen["unfinished"] >= 25  # Hypothesis draws on the constants in our source, so it varies


def test_a_dictated_game_shrinks_to_a_short_one():
    game = hypothesis.find(
        testing.games(shape=Shape(5, 5, 4)),
        lambda game: game.board.at(19) is Mark.O,
        random=random.Random(0),
        settings=hypothesis.settings(database=None),
    )
    # Two moves are enough. How near to that it gets depends on the version of Hypothesis.
    assert len(game.moves) <= 4


def test_refusing_every_position_is_no_pass():
    def refuse(*_):
        raise SearchLimitError("too hard")

    for strategy in Strategy.exact(refuse, name="no"), Strategy.sampled(refuse, name="no"):
        with pytest.raises(AssertionError, match="refused every position on 3x3:3"):
            testing.check_strategy(strategy)
    with pytest.raises(AssertionError, match="refused every position on 4x4:4"):
        testing.check_estimator(Estimator.sampled(refuse, name="no"), shape=Shape(4, 4, 4))


def test_refusing_the_larger_shapes_is_proper():
    def small_only(board, _):
        if board.shape != Shape():
            raise SearchLimitError("too hard")
        return Odds(x=1, o=0, draw=0)

    testing.check_estimator(Estimator.sampled(small_only, name="small"))

import functools
import itertools
import math
import pickle
import random
import time
from fractions import Fraction

import pytest
from helpers import STRATEGIES

from tttcore import (
    Board,
    Mark,
    NotExactError,
    PluginError,
    SearchLimitError,
    Shape,
    Strategy,
    matchup,
    verify,
)

EASY, MEDIUM, HARD, UNBEATABLE, _, RULEBOOK, TRAPPER, MCTS, *_ = STRATEGIES.values()
WEIGHTED = Strategy.exact(lambda b: {m: m * m for m in b.legal_moves}, name="weighted")


def blunderer(seed):
    rng = random.Random(seed)

    def moves(board):
        return (
            board.legal_moves[-1:] if rng.random() < 0.02 else [min(RULEBOOK.distribution(board))]
        )

    return Strategy.exact(moves, name="blunderer")


@pytest.mark.parametrize("strategy", [UNBEATABLE, RULEBOOK, TRAPPER], ids=str)
def test_a_proof_counts_what_it_covers(strategy):
    seen = set()

    def games(board):
        seen.add(board)
        if board.is_over:
            return 1
        moves = strategy.distribution(board) if board.turn is Mark.O else board.legal_moves
        return sum(games(board.play(move)) for move in moves)

    verdict = verify(strategy, mark=Mark.O)
    assert (verdict.games, verdict.positions) == (games(Board()), len(seen))
    assert verify(strategy).unbeatable


@pytest.mark.parametrize(
    ("strategy", "mark", "length"),
    [
        (EASY, Mark.X, 6),
        (EASY, Mark.O, 5),
        (MEDIUM, Mark.X, 6),
        (MEDIUM, Mark.O, 5),
        (HARD, Mark.X, 8),
        (HARD, Mark.O, 7),
    ],
    ids=str,
)
def test_the_shortest_loss_replays(strategy, mark, length):
    verdict = verify(strategy, mark=mark)
    board = Board()
    for move in verdict.counterexample.moves:
        assert board.turn is not mark or move in strategy.distribution(board)
        board = board.play(move)
    assert board.outcome.winner is mark.opponent
    assert len(verdict.counterexample.moves) == length
    assert not verdict.unbeatable
    assert not verdict


def test_both_sides_give_the_shorter_loss():
    assert len(verify(HARD).counterexample.moves) == 7


def test_verify_from_a_lost_start():
    assert not verify(UNBEATABLE, mark=Mark.O, start=Board.parse("XO./.../...")).unbeatable


def test_a_sampled_strategy_is_not_proved_or_weighed():
    with pytest.raises(NotExactError, match="tournament --games"):
        verify(MCTS)
    with pytest.raises(NotExactError, match="games="):
        matchup(HARD, MCTS)


@pytest.mark.parametrize("seed", range(10))
def test_a_hidden_blunder_is_never_proved(seed):
    with pytest.raises(PluginError, match="declared exact"):
        verify(blunderer(seed), mark=Mark.X)


def test_known_matchups():
    as_x, as_o = matchup(TRAPPER, MEDIUM), matchup(MEDIUM, TRAPPER)
    assert (as_x.x, as_x.o, as_o.o, as_o.x) == (Fraction(191, 192), 0, Fraction(866, 945), 0)
    assert matchup(MEDIUM, HARD).x == Fraction(157, 4725)
    assert matchup(MEDIUM, EASY).x == Fraction(188, 189)
    assert matchup(MEDIUM, MEDIUM).x == Fraction(737, 1260)


def test_weights_count():
    @functools.cache
    def x_wins(board):
        if board.is_over:
            return Fraction(board.outcome.winner is Mark.X)
        chances = (WEIGHTED if board.turn is Mark.X else HARD).distribution(board)
        return sum(chance * x_wins(board.play(move)) for move, chance in chances.items())

    exact, sampled = matchup(WEIGHTED, HARD), matchup(WEIGHTED, HARD, games=1000, seed=0)
    assert (exact.x, exact.samples, sampled.samples) == (x_wins(Board()), None, 1000)
    assert abs(sampled.o - exact.o) < sampled.margin


@pytest.mark.parametrize("games", [0, -1, 1.5, True])
def test_a_bad_number_of_games(games):
    with pytest.raises(ValueError, match="games"):
        matchup(HARD, HARD, games=games)


def test_too_many_positions_are_refused(monkeypatch):
    monkeypatch.setattr("tttcore._judging.walk.MAX_SECONDS", math.inf)
    start = Board(Shape(4, 4, 4))
    for attempt in (
        lambda: verify(MEDIUM, start=start),
        lambda: matchup(MEDIUM, MEDIUM, start=start),
    ):
        with pytest.raises(SearchLimitError, match="250,000 positions"):
            attempt()


def test_a_slow_strategy_is_refused_only_beyond_3x3(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(time, "perf_counter", lambda: next(ticks))
    assert verify(RULEBOOK).unbeatable
    with pytest.raises(SearchLimitError, match="120 seconds"):
        verify(HARD, start=Board(Shape(4, 3, 3)))


def softmax(board):
    """Without its division, which the game does."""
    return {move: math.exp(math.sin(board.base3 * move)) for move in board.legal_moves}


def test_odds_too_long_to_print_are_rounded_within_their_margin():
    soft = Strategy.exact(softmax, name="soft")

    @functools.cache
    def x_wins(board):
        if board.is_over:
            return board.outcome.winner is Mark.X
        return math.fsum(p * x_wins(board.play(m)) for m, p in soft.distribution(board).items())

    odds = matchup(soft, soft)
    assert abs(odds.x - x_wins(Board())) < odds.margin == 1e-12
    assert (len(repr(odds)) < 300, odds.samples) == (True, None)
    assert pickle.loads(pickle.dumps(odds)).margin == 1e-12
    assert matchup(soft, UNBEATABLE).x == 0
    late = matchup(soft, soft, start=Board.from_moves([1, 2, 5, 9]))
    assert (late.margin, late.x.denominator > 10**100) == (0, True)


def test_slow_first_calls_do_not_refuse_a_proof(monkeypatch):
    now, delays = [0], iter([200, 0, 2])
    monkeypatch.setattr("tttcore._base.limits.now", lambda: now[0])

    def loads_a_model(board):
        now[0] += next(delays, 0)
        return board.legal_moves[:1]

    assert not verify(Strategy.exact(loads_a_model, name="slow"), start=Board(Shape(4, 3, 3)))


def test_a_hopeless_walk_is_refused_long_before_its_limit():
    asked = []
    counting = Strategy.exact(lambda b: asked.append(b) or b.legal_moves, name="counting")
    with pytest.raises(SearchLimitError, match="positions"):
        matchup(counting, counting, start=Board(Shape(5, 5, 5)))
    assert len(asked) < 8000


def test_a_rare_change_of_mind_is_caught_by_asking_often():
    calls = itertools.count()
    rare = Strategy.exact(lambda b: [b.legal_moves[-(next(calls) == 900)]], name="rare")
    with pytest.raises(PluginError, match="declared exact") as failure:
        verify(rare, mark=Mark.X)
    assert failure.value.culprit == "rare"

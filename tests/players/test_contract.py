"""Strategy, Context, and the checks in tttcore.testing."""

import asyncio
import itertools
import random
import sys
import time
from collections import Counter
from fractions import Fraction

import hypothesis
import numpy
import pytest
from helpers import STRATEGIES
from hypothesis.vendor.pretty import pretty

import tttcore
from tttcore import Board, Context, Estimator, Odds, Outcome, PluginError, Shape, Strategy, testing


def exact(fn):
    return Strategy.exact(fn, name="bot")


def raising(error):
    def fn(board):
        raise error

    return fn


@pytest.mark.parametrize(
    "answer",
    [{9: 3, 1: 1, 5: 0}, {1: 0.1, 9: 0.3}, {1: Fraction(2, 7), 9: Fraction(6, 7)}],
)
def test_weights_become_exact_chances(answer):
    distribution = exact(lambda board: answer).distribution(Board())
    assert list(distribution.items()) == [(1, Fraction(1, 4)), (9, Fraction(3, 4))]


def test_choose_follows_the_weights():
    strategy, context = exact(lambda board: {1: 1, 9: 3}), Context(seed=0)
    assert 700 < Counter(strategy.choose(Board(), context) for _ in range(1000))[9] < 800


@pytest.mark.parametrize(
    "answer", [[9, 1, 5, 5], {5, 9, 1}, numpy.array([5, 1, 9]), range(1, 10, 4)]
)
def test_the_form_of_an_answer_does_not_change_the_pick(answer):
    def picks(moves):
        return [exact(lambda board: moves).choose(Board(), Context(seed=n)) for n in range(10)]

    assert picks(answer) == picks([1, 5, 9])


@pytest.mark.parametrize(
    ("fn", "cause"),
    [
        (lambda board: [], "no move"),
        (lambda board: {1: 0}, "no move"),
        (lambda board: [5], r"b2 \(cell 5\), which is not a legal move"),
        (lambda board: [10], "offered 10, which is not a legal move"),
        (lambda board: [True], "True, which"),
        (lambda board: "1", "'1', which"),
        (lambda board: 1, "returns a list"),
        (lambda board: None, "returned None"),
        (lambda board: {1: -1}, "weight -1"),
        (lambda board: {1: float("inf")}, "weight inf"),
        (lambda board: itertools.repeat(1), "100,000 moves"),
        (lambda board: sys.exit(3), "SystemExit"),
        (raising(asyncio.CancelledError()), "CancelledError"),
        (raising(GeneratorExit()), "GeneratorExit"),
        (raising(BaseExceptionGroup("all", [SystemExit()])), "BaseExceptionGroup"),
        (lambda board: random.choice([]), r"IndexError.*test_contract.py, line \d+"),
    ],
)
def test_a_fault_names_the_strategy_and_the_position(fn, cause):
    with pytest.raises(PluginError, match=rf"strategy 'bot' on \.\.\./\.X\./\.\.\.: .*{cause}"):
        exact(fn).choose(Board().play(5))


@pytest.mark.parametrize("name", ["", "Bot", "-x", "a b", "a\n", "human", None])
def test_bad_names(name):
    with pytest.raises(PluginError, match="name"):
        Strategy.exact(list, name=name)


def test_there_is_no_move_after_the_end():
    with pytest.raises(tttcore.IllegalMoveError, match="over"):
        STRATEGIES["medium"].choose(Board.parse("XXX/OO./..."))


def test_a_sampled_strategy_has_no_distribution():
    with pytest.raises(tttcore.NotExactError):
        STRATEGIES["mcts"].distribution(Board())


def test_the_budget_restarts_with_each_decision_but_not_when_handed_on(monkeypatch):
    now, seen = [time.perf_counter()], []
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])

    def inner(board, context):
        seen.append(context.expired())
        return 1

    def outer(board, context):
        seen.append(context.expired())
        now[0] += 20
        return Strategy.sampled(inner, name="inner").choose(board, context)

    context = Context(seconds=10)
    for _ in range(2):
        Strategy.sampled(outer, name="outer").choose(Board(), context)
    assert seen == [False, True, False, True]


def test_one_players_use_of_randomness_leaves_the_other_alone():
    def lowest(draws):
        def move(board, context):
            context.rng.randbytes(draws)
            return board.legal_moves[0]

        return Strategy.sampled(move, name="lowest")

    games = {tttcore.play_game(lowest(n), STRATEGIES["medium"], seed=3) for n in (0, 50)}
    assert len(games) == 1


def test_check_strategy_names_the_smallest_position():
    with pytest.raises(AssertionError, match=r"Board.parse\('.../.X./...'\) breaks"):
        testing.check_strategy(exact(lambda board: [5]))


def test_check_strategy_shrinks_on_other_shapes():
    def third_move_is_bad(board, context):
        return 0 if len(board.legal_moves) <= 14 else board.legal_moves[0]

    with pytest.raises(AssertionError) as failure:
        testing.check_strategy(
            Strategy.sampled(third_move_is_bad, name="bot"), shape=Shape(4, 4, 4)
        )
    assert len(eval(str(failure.value).partition(" breaks")[0]).legal_moves) == 14


@hypothesis.settings(max_examples=5)
@hypothesis.given(testing.shapes(max_side=3))
def test_a_check_can_run_inside_a_property(shape):
    with pytest.raises(AssertionError, match="no move"):
        testing.check_strategy(exact(lambda board: []), shape=shape)


@pytest.mark.parametrize(
    "call",
    [
        lambda: tttcore.verify("hard"),
        lambda: tttcore.matchup("hard", "easy", games=1),
        lambda: tttcore.play_game(STRATEGIES["hard"], len),
        lambda: tttcore.tournament(STRATEGIES),
        lambda: tttcore.review(Board()),
        lambda: tttcore.solve("X........"),
        lambda: tttcore.export.PolicyTable.build("hard"),
        lambda: Board("4x4"),
        lambda: STRATEGIES["hard"].supports("4x4"),
        lambda: STRATEGIES["hard"].choose(Board(), 1),
        lambda: testing.boards(shape="4x4"),
        lambda: testing.check_strategy(len),
        lambda: testing.check_estimator(STRATEGIES["hard"]),
    ],
)
def test_an_argument_of_the_wrong_type(call):
    with pytest.raises(TypeError, match=r"^expected an? "):
        call()


def test_a_function_of_the_wrong_kind_is_refused_at_once():
    with pytest.raises(PluginError, match=r"function of \(board, context\)"):
        Strategy.sampled(lambda board: 1, name="bot")


def test_checks_catch_randomness_from_elsewhere():
    rng = random.Random(0)
    with pytest.raises(AssertionError, match="and then"):
        testing.check_strategy(Strategy.sampled(lambda b, _: rng.choice(b.legal_moves), name="bot"))
    shares = (Fraction(1, n) for n in itertools.count(1))
    drifting = Estimator.exact(lambda _: Odds(x=(x := next(shares)), o=0, draw=1 - x), name="bot")
    with pytest.raises(AssertionError, match="and then"):
        testing.check_estimator(drifting)


@pytest.mark.parametrize("over", [True, False])
def test_generators_honour_over(over):
    @hypothesis.given(testing.boards(shape=testing.shapes(), over=over))
    def check(board):
        assert board.is_over == over

    check()


def test_hypothesis_prints_a_failing_board_as_its_repr():
    assert pretty(Board().play(5)) == "Board.parse('.../.X./...')"


def test_games_shrink_to_short_ones():
    game = hypothesis.find(testing.games(), lambda game: game.board.outcome is Outcome.X_WINS)
    assert len(game.moves) == 5


@pytest.mark.parametrize("error", [KeyboardInterrupt(), pytest.skip.Exception()], ids=repr)
def test_ctrl_c_and_a_test_frameworks_signals_pass_the_guard(error):
    with pytest.raises(type(error)):
        exact(raising(error)).choose(Board())


@pytest.mark.parametrize("one", [numpy.int64(1), numpy.uint8(1), numpy.float32(1), Fraction(1)])
def test_any_whole_or_real_number_is_a_seed_or_a_time(one):
    medium, mcts = STRATEGIES["medium"], STRATEGIES["mcts"]
    assert Context(seed=one, seconds=one).rng.random() == Context(seed=1).rng.random()
    for call in (
        lambda n: tttcore.play_game(medium, medium, seed=n, seconds=n),
        lambda n: tttcore.matchup(medium, medium, games=9, seed=n),
        lambda n: tttcore.export.PolicyTable.build(medium, mark=tttcore.Mark.X, seed=n),
    ):
        assert call(one) == call(1)
    assert mcts.choose(Board(), Context(seconds=one / 100)) in range(1, 10)
    with pytest.raises(tttcore.SearchLimitError, match=r"0\.01 s"):
        tttcore.solve(Board(Shape(15, 15, 5)), seconds=one / 100)

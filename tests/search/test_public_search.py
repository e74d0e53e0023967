"""`tttcore.search`: alpha-beta and tree search over an author's own evaluation."""

import math
import pickle
import traceback
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from tttcore import Board, Context, IllegalMoveError, SearchLimitError, Shape, search, solve

CONNECT4 = Board(Shape.parse("connect4"))
SHAPES = ["4x4:3", "5x3:3:exact", "4x4:3:misere", "5x4:3:gravity", "6x6:5:renju"]
WIN = 10**6


def noise(board):
    """An evaluation with no pattern, so that a wrong bound or a wrong board shows."""
    assert not board.is_over
    return Random(str(board)).uniform(-100, 100)


def even(_board):
    return None, 0


def negamax(board, depth):
    if board.is_over:
        winner = board.outcome.winner
        return 0 if winner is None else (WIN + depth) * (1 if winner is board.turn else -1)
    if not depth:
        return noise(board)
    return max(-negamax(board.play(move), depth - 1) for move in board.legal_moves)


def late_boards(shape, count):
    """Unfinished positions of random games, with few enough moves for a plain search."""
    rng = Random(1)
    while count:
        board, free = Board(Shape.parse(shape)), rng.randint(3, 10)
        while not board.is_over and board.cells.count(None) > free:
            board = board.play(rng.choice(board.legal_moves))
        if not board.is_over:
            count -= 1
            yield board


def after(board, line):
    for move in line:
        board = board.play(move)
    return board


@pytest.mark.parametrize("shape", SHAPES)
def test_alpha_beta_has_the_value_of_negamax(shape):
    start = Board(Shape.parse(shape))
    cases = [(board, 1 + number % 4) for number, board in enumerate(late_boards(shape, 12))]
    for board, depth in [*cases, (start, 5 if "gravity" in shape else 2)]:
        result, value = search.alpha_beta(board, noise, depth=depth), negamax(board, depth)
        assert result.value == (value if abs(value) < WIN else value * math.inf)
        assert -negamax(board.play(result.move), depth - 1) == value
        assert result.line[0] == result.move
        assert len(result.line) <= depth
        assert after(board, result.line) != board
        assert not result.visits


def test_the_line_leads_to_the_position_that_gave_the_value():
    result = search.alpha_beta(CONNECT4, noise, depth=4)
    assert (len(result.line), noise(after(CONNECT4, result.line))) == (4, result.value)


@pytest.mark.parametrize("value", [1e308, -1e308, math.inf, -math.inf])
def test_a_win_outranks_any_evaluation_and_the_soonest_is_played(value):
    board = Board.parse(".XX./..../O.../...O:3")
    wins = tuple(move for move in board.legal_moves if board.play(move).is_over)
    result = search.alpha_beta(board, lambda _: value, depth=5)
    assert (result.move in wins, result.value) == (True, math.inf)
    assert search.alpha_beta(Board.parse("XX./.O./..."), lambda _: value, depth=2).move == 3


def test_a_loss_is_put_off_and_a_draw_is_worth_nothing():
    lost = search.alpha_beta(Board.parse("XO./X../..."), noise, depth=9)
    assert (lost.move, lost.value) == (7, -math.inf)
    assert search.alpha_beta(Board.parse("X../.O./..."), noise, depth=20).value == 0


def test_without_a_limit_it_searches_20_000_positions():
    for context in Context(seed=1), Context(seed=1, seconds=math.inf):
        assert 20_000 <= search.alpha_beta(CONNECT4, lambda _: 0, context=context).nodes < 20_010


@pytest.fixture
def asked(monkeypatch):
    """The boards that were evaluated. Each moves the clock by 10 ms."""
    boards = []
    monkeypatch.setattr("tttcore._base.limits.now", lambda: len(boards) / 100)
    return boards


@pytest.mark.parametrize(("run", "answer"), [(search.alpha_beta, 0), (search.mcts, (None, 0))])
def test_a_slow_evaluation_stays_within_the_time(run, answer, asked):
    context = Context(seed=1, seconds=2)
    for _ in range(2):  # each decision has the whole budget
        started = len(asked)
        result = run(CONNECT4, lambda board: asked.append(board) or answer, context=context)
        assert 170 < len(asked) - started < 200
        assert result.move in CONNECT4.legal_moves


def test_with_no_time_there_is_still_a_move(asked):
    board, context = Board.parse("XX./OO./..."), Context(seconds=0)
    assert search.alpha_beta(board, lambda b: asked.append(b) or 0, context=context).move == 3
    assert search.mcts(board, even, context=context).move == 3
    assert search.mcts(Board(), context=context).move in Board().legal_moves


@pytest.mark.parametrize("error", [KeyError, SearchLimitError, StopIteration])
@pytest.mark.parametrize(("run", "answer"), [(search.alpha_beta, 0), (search.mcts, (None, 0))])
def test_an_authors_error_keeps_its_traceback(run, answer, error):
    def mine(board):
        if board.cells.count(None) < 8:
            raise error("my slip")
        return answer

    with pytest.raises(error, match="my slip") as caught:
        run(Board(), mine)
    assert traceback.extract_tb(caught.tb)[-1].name == "mine"


@pytest.mark.parametrize(
    ("run", "answer", "error", "message"),
    [
        (search.alpha_beta, None, TypeError, "must return a number, not None"),
        (search.alpha_beta, "3", TypeError, "must return a number, not '3'"),
        (search.alpha_beta, np.zeros(2), TypeError, "must return a number, not array"),
        (search.alpha_beta, math.nan, ValueError, "must return a number, not NaN"),
        (search.mcts, 0.5, TypeError, r"must return \(priors, value\), not 0.5"),
        (search.mcts, (0, None), TypeError, "value must be a number, not None"),
        (search.mcts, (None, 2), ValueError, "from -1 to 1, not 2"),
        (search.mcts, (None, math.nan), ValueError, "not NaN"),
        (search.mcts, ([1] * 9, 0), TypeError, "priors must be {cell: weight} or None"),
        (search.mcts, ({1: "a"}, 0), TypeError, "prior must be a number"),
        (search.mcts, ({1: -1}, 0), ValueError, "not negative, not -1"),
        (search.mcts, ({1: math.inf}, 0), ValueError, "finite"),
        (search.mcts, ({0: 1}, 0), ValueError, "legal cells"),
    ],
)
def test_a_wrong_answer_is_named(run, answer, error, message):
    with pytest.raises(error, match=message):
        run(Board(), lambda _: answer)


@pytest.mark.parametrize("value", [Fraction(1, 2), np.float32(0.5), np.array([0.5])])
def test_any_real_number_will_do(value):
    assert search.alpha_beta(Board(), lambda _: value, depth=2).value == 0.5


@pytest.mark.parametrize(
    ("run", "limit"), [(search.alpha_beta, "depth"), (search.mcts, "simulations")]
)
def test_wrong_arguments_are_named(run, limit):
    with pytest.raises(IllegalMoveError, match="over"):
        run(Board.parse("XXX/OO./..."), noise)
    with pytest.raises(TypeError, match="a function of a Board"):
        run(Board(), 0)
    with pytest.raises(ValueError, match=limit):
        run(Board(), noise, **{limit: 0})
    with pytest.raises(TypeError, match="Context"):
        run(Board(), noise, context=1)


@pytest.mark.parametrize("cell", [36, 41])
def test_mcts_follows_the_priors(cell):
    # The priors of illegal cells, such as 1, are ignored.
    priors = {**dict.fromkeys(range(2, 43), 1), cell: 30, 1: 1000}
    result = search.mcts(CONNECT4, lambda _: (priors, 0), simulations=100)
    assert (result.move, result.visits[cell] > 75) == (cell, True)


@pytest.mark.parametrize("cell", [36, 41])
def test_mcts_follows_the_values(cell):
    def evaluate(board):
        owner = board.at(cell)
        return None, 0 if owner is None else 0.8 if owner is board.turn else -0.8

    result = search.mcts(CONNECT4, evaluate, simulations=200)
    assert (result.move, 0.5 < result.value < 0.8) == (cell, True)


@pytest.mark.parametrize("evaluate", [None, even])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_visits_add_up_and_a_seed_repeats_them(shape, evaluate):
    board = Board(Shape.parse(shape))
    result, again = (
        search.mcts(board, evaluate, simulations=40, context=Context(seed=1)) for _ in range(2)
    )
    assert tuple(result.visits) == board.legal_moves
    assert sum(result.visits.values()) == result.nodes == 40
    assert result.visits[result.move] == max(result.visits.values())
    assert after(board, result.line) != board
    assert {result} == {again, pickle.loads(pickle.dumps(result))}


@pytest.mark.parametrize("evaluate", [None, even])
@pytest.mark.parametrize("shape", SHAPES)
def test_mcts_stops_at_a_proof_and_it_is_right(shape, evaluate):
    for board in late_boards(shape, 8):
        if board.cells.count(None) < 7:
            result = search.mcts(board, evaluate, simulations=5000, context=Context(seed=1))
            outcome = solve(board).outcome
            assert result.value == {board.turn: 1, None: 0, board.turn.opponent: -1}[outcome.winner]
            assert solve(board.play(result.move)).outcome is outcome
            assert result.nodes < 5000


def test_priors_by_column_are_refused_under_gravity():
    by_column = dict.fromkeys(range(1, 8), 1)
    with pytest.raises(ValueError, match="legal cells, such as 36"):
        search.mcts(Board(Shape.parse("connect4")), lambda board: (by_column, 0))


def test_a_tensor_of_one_number_is_a_number():
    class Tensor(float):
        shape = (1,)

        def size(self):
            return self.shape

    assert search.alpha_beta(Board(), lambda board: Tensor(2), depth=2).value == 2

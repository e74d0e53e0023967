import copy
import importlib
import pickle
import random
import subprocess
import sys
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from helpers import UNFINISHED
from hypothesis import example, given, settings
from hypothesis import strategies as st

import tttcore
from tttcore import Board, IllegalMoveError, PluginError, Shape, learn
from tttcore.export import PolicyTable

on_both_kinds = pytest.mark.parametrize("shape", [Shape(), Shape(4, 3, 3)], ids=str)


@st.composite
def shapes(draw):
    width, height = draw(st.integers(1, 7)), draw(st.integers(1, 7))
    return Shape(width, height, draw(st.integers(1, max(width, height))))


def plainly_encoded(board):
    planes = [[mark is board.turn, mark is board.turn.opponent] for mark in board.cells]
    return np.array(planes, np.int8).reshape(board.shape.height, board.shape.width, 2)


def arrays(batch):
    return [batch.observations.tolist(), batch.masks.tolist(), batch.is_over.tolist()]


def constant(row, **options):
    return learn.as_strategy(lambda observations: [row], name="constant", **options)


@settings(max_examples=40)
@given(shapes(), st.integers(0, 99))
@example(Shape(), 0)
@example(Shape(), 1)
@example(Shape(1, 1, 1), 0)
@example(Shape(25, 2, 3), 0)
@example(Shape(2, 25, 3), 0)
@example(Shape(15, 15, 5), 0)
@pytest.mark.slow
def test_a_batch_agrees_with_boards_move_for_move(shape, seed):
    rng, size, cells = random.Random(seed), 4, shape.width * shape.height
    batch, boards = learn.Batch(size, shape), [Board(shape)] * size
    for _ in range(min(4 * cells, 130)):
        moves = [rng.choice(board.legal_moves or (-7, 0, 1, cells, 999)) for board in boards]
        rewards = batch.step(np.array(moves) - 1)
        observations, masks, is_over = batch.observations, batch.masks, batch.is_over
        for game, (before, move) in enumerate(zip(boards, moves, strict=True)):
            board = boards[game] = before if before.is_over else before.play(move)
            assert rewards[game] == (board is not before and bool(board.winning_lines))
            assert is_over[game] == board.is_over
            assert tuple(masks[game].nonzero()[0] + 1) == board.legal_moves
            assert np.array_equal(observations[game], plainly_encoded(board))
        game = rng.randrange(size)
        assert batch.board(game) == boards[game]
        assert np.array_equal(learn.encode(boards[game]), observations[game])
        again = [rng.random() < (0.3 if board.is_over else 0.005) for board in boards]
        batch.reset(again)
        boards = [Board(shape) if again[game] else boards[game] for game in range(size)]


@pytest.mark.parametrize("shape", [Shape(25, 25, 25), Shape(5, 4, 3)], ids=str)
def test_every_line_wins(shape):
    batch, cells = learn.Batch(len(shape.lines), shape), range(1, shape.width * shape.height + 1)
    elsewhere = [[cell for cell in cells if cell not in line] for line in shape.lines]
    for turn in range(shape.k - 1):
        assert not batch.step([line[turn] - 1 for line in shape.lines]).any()
        assert not batch.step([others[turn] - 1 for others in elsewhere]).any()
    assert batch.step([line[-1] - 1 for line in shape.lines]).all()


@on_both_kinds
def test_arrays_are_the_callers_own(shape):
    batch = learn.Batch(1, shape)
    kept = [batch.step([0]), batch.observations, batch.masks, batch.is_over]
    assert [one.dtype for one in kept] == [np.float32, np.int8, bool, bool]
    copies = copy.deepcopy(kept)
    for action in (shape.width, 1, shape.width + 1, 2):
        batch.step([action])
    assert all(map(np.array_equal, kept, copies))
    batch.reset()
    assert all(map(np.array_equal, kept, copies))
    for array in (batch.observations, batch.masks, batch.is_over):
        array[:] = array == 0
    assert arrays(batch) == arrays(learn.Batch(1, shape))


@on_both_kinds
@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([1, 1, 0], "game 2: action 0 is cell 1, which is already taken by X"),
        ([1, 12, 0], "game 1: 12 is not an action"),
        ([-1, 1, 1], "game 0: -1 is not an action"),
        (np.array([1, 2**64 - 1, 1], np.uint64), f"game 1: {2**64 - 1} is not an action"),
        ([1.0, 1.0, 1.0], "whole numbers"),
        ([True, True, True], "whole numbers"),
    ],
)
def test_an_illegal_action_changes_nothing(shape, actions, message):
    batch = learn.Batch(3, shape)
    batch.step(np.zeros(3, np.uint8))
    before = arrays(batch)
    with pytest.raises(IllegalMoveError, match=message):
        batch.step(actions)
    assert arrays(batch) == before


def test_a_finished_game_is_not_the_one_blamed():
    batch = learn.Batch(2)
    for actions in [0, 0], [3, 3], [1, 1], [4, 4], [2, 8]:
        batch.step(actions)
    with pytest.raises(IllegalMoveError, match="game 1"):
        batch.step([-1, 3])


@on_both_kinds
@pytest.mark.parametrize(
    ("where", "fresh"),
    [
        (None, [0, 1, 2]),
        ([True, False, True], [0, 2]),
        ([2, 1], [1, 2]),
        (-1, [2]),
        ([], []),
        ((1,), [1]),
        (np.where([True, False, True]), [0, 2]),
        (np.where([False] * 3), []),
    ],
)
def test_choosing_games_to_reset(shape, where, fresh):
    batch = learn.Batch(3, shape)
    batch.step([0, 1, 2])
    batch.reset(where)
    assert [game for game in range(3) if batch.board(game) == Board(shape)] == fresh


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda batch: learn.Batch(0), ValueError, "size must be"),
        (lambda batch: learn.Batch(1, "3x3"), TypeError, "a Shape"),
        (lambda batch: batch.step([[0], [0], [0]]), ValueError, r"the shape \(3,\), not \(3, 1\)"),
        (lambda batch: batch.reset([True]), ValueError, "a bool for each of 3"),
        (lambda batch: batch.reset([0, 0, 1]), ValueError, "make it a bool array"),
        (lambda batch: batch.reset([0.0, 0.0, 1.0]), ValueError, "not float64"),
        (lambda batch: batch.reset([0, 3]), IndexError, "no game 3"),
        (lambda batch: batch.reset([0, -4]), IndexError, "no game -4"),
        (lambda batch: batch.reset(np.uint64(2**64 - 1)), IndexError, "no game 1844"),
        (lambda batch: batch.board(3), IndexError, "no game 3"),
        (lambda batch: learn.encode("X../.../..."), TypeError, "a Board"),
        (lambda batch: learn.as_strategy([1] * 9, name="a"), TypeError, "a function"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call(learn.Batch(3))


@on_both_kinds
def test_a_copied_batch_goes_its_own_way(shape):
    batch = learn.Batch(2, shape)
    batch.step([0, 1])
    twins = [copy.copy(batch), copy.deepcopy(batch), pickle.loads(pickle.dumps(batch))]
    for twin in twins:
        twin.step([4, 4])
        assert twin.board(1) == Board.from_moves([2, 5], shape=shape)
    assert batch.board(1) == Board.from_moves([2], shape=shape)


def test_a_game_of_gomoku_takes_a_few_kilobytes():
    tracemalloc.start()
    learn.Batch(2000, Shape(15, 15, 5)).step(np.zeros(2000, int))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * 2500


def test_a_policy_sees_the_encoded_board_and_can_be_proved_and_exported():
    best = {learn.encode(board).tobytes(): tttcore.solve(board).move for board in UNFINISHED}

    def policy(observations):
        assert (observations.shape, observations.dtype) == ((1, 3, 3, 2), np.int8)
        return [np.arange(1, 10) == best[one.tobytes()] for one in observations]

    strategy = learn.as_strategy(policy, name="looked-up")
    assert tttcore.verify(strategy)
    assert tttcore.verify(PolicyTable.build(strategy).as_strategy())


@pytest.mark.parametrize(
    "row",
    [
        [9, 1, 3, 0, 0, 0, 0, 0, 0],
        [np.nan, 0.1, 0.3, 0, 0, 0, 0, 0, 0],
        np.array([-np.inf, 0.1, 0.3, 0, 0, 0, 0, 0, 0], np.float32),
        np.array([0, 0.1, 0.3, 0, 0, 0, 0, 0, 0], np.float16),
        [1, Fraction(1, 3), 1, 0, 0, 0, 0, 0, 0],
    ],
)
def test_taken_cells_are_masked_and_weights_count_as_written(row):
    assert constant(row).distribution(Board().play(1)) == {2: Fraction(1, 4), 3: Fraction(3, 4)}


def test_greedy_takes_any_scores_and_keeps_ties():
    strategy = constant([5, -1, -2, -1, -np.inf, -3, -3, -3, -3], greedy=True)
    assert list(strategy.distribution(Board().play(1))) == [2, 4]


def test_a_tensor_that_tracks_gradients_is_accepted():
    class Tensor:
        def __init__(self, tracks):
            self.tracks = tracks

        def detach(self):
            return Tensor(tracks=False)

        def __array__(self, dtype=None, copy=None):
            assert not self.tracks
            return np.eye(1, 9, 4)

    assert learn.as_strategy(lambda _: Tensor(tracks=True), name="net").choose(Board()) == 5


@pytest.mark.parametrize(
    ("answer", "greedy", "message"),
    [
        ([[1, np.nan, *[1] * 7]], False, "action 1 the weight NaN"),
        ([[1, np.nan, *[1] * 7]], True, "action 1 the weight NaN"),
        ([[1, -0.5, *[1] * 7]], False, "action 1 the weight -0.5.*not negative"),
        ([[1, np.inf, *[1] * 7]], False, "the weight inf"),
        ([[0] * 9], False, "every legal action the weight 0"),
        ([1] * 9, False, r"the shape \(9,\), but the shape \(1, 9\)"),
        (np.ones((1, 3, 3)), True, r"the shape \(1, 3, 3\), but"),
        (None, False, "returned None, but"),
        ((np.ones((1, 9)), np.ones(1)), True, "a tuple of 2, but one array"),
        (np.full((1, 9), -0.1, np.float32), False, "the weight -0.1, but"),
        ([["a"] * 9], True, "not real numbers"),
    ],
)
def test_a_bad_answer_is_explained(answer, greedy, message):
    strategy = learn.as_strategy(lambda _: answer, name="net", greedy=greedy)
    with pytest.raises(PluginError, match=message) as caught:
        strategy.choose(Board())
    assert caught.value.culprit == "net"


def test_a_policy_may_be_tied_to_its_shape():
    assert constant([1] * 9).supports(Shape(4, 4, 4))
    tied = constant([1] * 9, shape=Shape())
    assert (tied.supports(Shape()), tied.supports(Shape(3, 3, 2))) == (True, False)


@pytest.mark.slow
def test_only_numpy_is_loaded_and_only_for_learn():
    script = """
import sys, tttcore
def loaded(): print(sorted({"numpy", "gymnasium", "pettingzoo", "pyspiel"} & set(sys.modules)))
hard = tttcore.Registry.builtin().strategies["hard"]
tttcore.grade(hard, start=tttcore.Board.parse("XO./XO./..."))
loaded()
tttcore.learn.Batch(1)
loaded()
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n['numpy']\n"


@pytest.mark.parametrize(
    ("module", "call", "extra"),
    [
        ("numpy", lambda: importlib.reload(learn), "learn"),
        ("pettingzoo", lambda: learn.pettingzoo_env(), "learn"),
        ("gymnasium", lambda: learn.gymnasium_env(None), "learn"),
        ("pyspiel", lambda: learn.openspiel_bot(None, None), "openspiel"),
        ("pyspiel", lambda: learn.openspiel_policy(None, None), "openspiel"),
        ("pyspiel", lambda: learn.from_openspiel(None, None, name="a"), "openspiel"),
    ],
)
def test_a_missing_extra_says_how_to_install_it(module, call, extra, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=rf'pip install "\.\[{extra}\]"'):
        call()

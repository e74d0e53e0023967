"""test_docs runs the guide's program. This checks that the program learns."""

import functools
import itertools
import types

import manual
import numpy as np
import pytest
from helpers import ROOT

import tttcore
from tttcore import learn


@pytest.fixture
def program(tmp_path):
    module = types.ModuleType("ttt_alphazero")
    module.__file__ = str(tmp_path / "ttt_alphazero.py")
    exec(manual.blocks(ROOT / "docs/guides/alphazero.md", "python")[0], vars(module))
    return module


def new_weights(rng):
    return [rng.normal(0, 0.05, size) for size in ((294, 128), (128, 8))]


@pytest.mark.parametrize("layer", [0, 1])
def test_the_gradients_are_those_of_the_loss(program, layer):
    rng = np.random.default_rng(1)
    weights = new_weights(rng)
    board = tttcore.Board.from_moves([39, 32, 40, 33, 41], shape=program.SHAPE)
    observations = learn.encode(board)[None]
    policies, results = rng.dirichlet(np.ones(7), 1), np.array([-1.0])

    def loss():
        _, _, logits, values = program.forward(weights, observations)
        cross_entropy = np.log(np.exp(logits).sum()) - (policies * logits).sum()
        return cross_entropy + (values[0] - results[0]) ** 2 / 2

    gradient = program.gradients(weights, observations, policies, results)[layer]
    step = rng.normal(0, 1e-8, gradient.shape)
    before = loss()
    weights[layer] += step
    assert loss() - before == pytest.approx((gradient * step).sum(), rel=1e-3)


@pytest.mark.slow
def test_training_raises_the_networks_score_on_puzzles(program, monkeypatch):
    puzzles = tttcore.puzzles(tttcore.Board(program.SHAPE), count=100, seed=1)
    rng = np.random.default_rng(1)
    weights = [np.float32(layer) for layer in new_weights(rng)]
    alone = learn.as_strategy(
        lambda seen: program.forward(weights, seen)[2],
        name="alone",
        greedy=True,
        shape=program.SHAPE,
    )
    before = tttcore.quiz(alone, puzzles, seed=1).right
    # Each reading of this clock is a second later, so every machine trains for four rounds.
    program.time = types.SimpleNamespace(process_time=itertools.count().__next__)
    monkeypatch.setattr(learn, "self_play", functools.partial(learn.self_play, simulations=20))
    program.train(weights, 5, rng)
    assert tttcore.quiz(alone, puzzles, seed=1).right >= before + 10

import random

import numpy as np
import pyspiel
import pytest
from helpers import STRATEGIES

from tttcore import Board, IllegalMoveError, InvalidBoardError, Mark, PluginError, Shape, learn

SHAPES = ["5x4:3", "6x5:3:exact", "7x1:2:exact", "3x3:misere", "4x3:3:gravity", "connect4"]
X_POINTS = {"X wins": 1, "O wins": -1, "draw": 0, "None": 0}


def moves_by_action(board):
    if str(board.shape.rule) == "gravity":
        return {(move - 1) % board.shape.width: move for move in board.legal_moves}
    return {move - 1: move for move in board.legal_moves}


def points(board, mark):
    return X_POINTS[str(board.outcome)] * (1 if mark is Mark.X else -1)


@pytest.mark.parametrize("shape", [*map(Shape.parse, SHAPES)], ids=str)
@pytest.mark.slow
def test_a_batch_agrees_with_boards(shape):
    rng, batch, boards = random.Random(0), learn.Batch(30, shape), [Board(shape)] * 30
    for ply in range(60):
        actions = [rng.choice([*moves_by_action(board)] or [0]) for board in boards]
        rewards, masks, seen = batch.step(actions), batch.masks, batch.observations
        for i, before in enumerate(boards):
            if not before.is_over:
                boards[i] = before.play(moves_by_action(before)[actions[i]])
            assert rewards[i] == (0 if before.is_over else points(boards[i], before.turn))
            assert batch.board(i) == boards[i]
            assert np.array_equal(seen[i], learn.encode(boards[i]))
            assert set(masks[i].nonzero()[0]) == set(moves_by_action(boards[i]))
        if ply == 30:
            batch.reset(batch.is_over)
            boards = [Board(shape) if board.is_over else board for board in boards]


def test_what_a_batch_refuses():
    with pytest.raises(InvalidBoardError, match="cannot play renju"):
        learn.Batch(2, Shape.parse("renju"))
    batch = learn.Batch(2, Shape.parse("3x1:3:gravity"))
    batch.step([0, 1])
    with pytest.raises(IllegalMoveError, match="game 1: action 1 is column 2, which is full"):
        batch.step([1, 1])
    with pytest.raises(IllegalMoveError, match="from 0 to 2"):
        batch.step([3, 0])
    assert batch.observations.sum() == 2


@pytest.mark.parametrize("shape", [*map(Shape.parse, [*SHAPES, "7x7:5:renju"])], ids=str)
def test_the_environments_follow_the_rule(shape):
    rng, two = random.Random(0), learn.pettingzoo_env(shape)
    while not (board := two.board).is_over:
        moves, agent = moves_by_action(board), two.agent_selection
        assert two.observation_space(agent).contains(two.observe(agent))
        assert set(two.action_masks().nonzero()[0]) == set(moves)
        two.step(action := rng.choice([*moves]))
        assert two.board == board.play(moves[action])
    assert two.rewards["player_1"] == points(board, Mark.X)
    one = learn.gymnasium_env(STRATEGIES["medium"], shape)
    info = one.reset(seed=0)[1]
    while not one.board.is_over:
        assert set(info["action_mask"].nonzero()[0]) == set(moves_by_action(one.board))
        _, reward, _, _, info = one.step(one.action_space.sample(info["action_mask"]))
        assert reward == points(one.board, one.mark)


@pytest.mark.parametrize(
    ("shape", "actions", "illegal"),
    [("connect4", [3] * 6, 3), ("renju", [110, 0, 111, 2, 82, 4, 97, 6], 112)],
)
def test_a_full_column_or_a_forbidden_point_is_masked_and_loses(shape, actions, illegal):
    env = learn.pettingzoo_env(Shape.parse(shape))
    for action in actions:
        env.step(action)
    assert not env.action_masks()[illegal]
    env.step(illegal)
    assert env.rewards == {"player_1": -1, "player_2": 0}


def test_a_policy_plays_only_the_rule_of_its_shape():
    shape = Shape.parse("3x3:gravity")
    left = learn.as_strategy(lambda seen: [[3, 1, 0]], name="left", shape=shape)
    assert left.distribution(Board(shape).play(7)) == {4: 0.75, 8: 0.25}
    plain = learn.as_strategy(lambda seen: [[1] * 9], name="plain")
    assert [text for text in SHAPES if plain.supports(Shape.parse(text))] == ["5x4:3"]


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("connect_four", "connect4"),
        ("connect_four(rows=4,columns=5,x_in_row=4)", "5x4:4:gravity"),
        ("gomoku(size=3,connect=3,anti=True)", "3x3:misere"),
        ("gomoku(size=6,connect=3,anti=True)", "6x6:3:misere"),
    ],
)
def test_random_games_agree_with_openspiel(text, shape):
    game, medium = pyspiel.load_game(text), STRATEGIES["medium"]
    bot = learn.openspiel_bot(medium, game, seed=0)
    back = learn.from_openspiel(learn.openspiel_policy(medium, game), game, name="back")
    theirs = learn.from_openspiel(bot, game, name="theirs")
    start = Board(Shape.parse(shape))
    assert theirs.choose(start) in start.legal_moves
    for _ in range(30):
        state, board = game.new_initial_state(), start
        while not state.is_terminal():
            moves = moves_by_action(board)
            assert sorted(moves) == state.legal_actions()
            assert back.distribution(board) == medium.distribution(board)
            state.apply_action(action := bot.step(state))
            board = board.play(moves[action])
        assert (board.is_over, points(board, Mark.X)) == (True, state.returns()[0])


def test_a_position_with_no_order_of_moves_is_refused():
    theirs = learn.from_openspiel(pyspiel.UniformPolicy(), "connect_four", name="theirs")
    board = Board.parse("......./......./O....../X....../X....../O......:4:gravity")
    with pytest.raises(PluginError, match="order of moves"):
        theirs.choose(board)

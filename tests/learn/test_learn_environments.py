import copy
import importlib
import pickle
import random
import sys
import types

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from helpers import STRATEGIES
from pettingzoo.test import api_test, seed_test
from pettingzoo.utils import wrappers

from tttcore import Board, IllegalMoveError, InvalidBoardError, Mark, Shape, Strategy, learn

MEDIUM = STRATEGIES["medium"]
FIRST_FREE = Strategy.exact(lambda board: board.legal_moves[:1], name="first-free")
on_shapes = pytest.mark.parametrize("shape", [Shape(), Shape(5, 3, 3), Shape(9, 9, 5)], ids=str)


def plain(value):
    if isinstance(value, dict):
        return {key: plain(one) for key, one in value.items()}
    if isinstance(value, tuple):
        return [plain(one) for one in value]
    return (value.dtype, value.tolist()) if isinstance(value, np.ndarray) else value


def episode(env, seed=None):
    """The boards of a game in which the agent takes the first free cell."""
    env.reset(seed=seed)
    boards = [env.unwrapped.board]
    while not boards[-1].is_over:
        env.step(env.get_wrapper_attr("action_masks")().argmax())
        boards.append(env.unwrapped.board)
    return boards


@on_shapes
@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")  # as for its own tic-tac-toe
def test_pettingzoos_checks(shape):
    api_test(learn.pettingzoo_env(shape), num_cycles=50)
    api_test(wrappers.OrderEnforcingWrapper(learn.pettingzoo_env(shape)), num_cycles=10)
    seed_test(lambda: learn.pettingzoo_env(shape), num_cycles=50)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_it_behaves_as_pettingzoos_own_tic_tac_toe(monkeypatch):
    # Only its pictures need pygame.
    monkeypatch.setitem(sys.modules, "pygame", types.ModuleType("pygame"))
    theirs = importlib.import_module("pettingzoo.classic.tictactoe.tictactoe").env()
    ours, rng, endings = learn.pettingzoo_env(), random.Random(0), set()

    def everything(env):
        seen = tuple(env.observe(agent) for agent in env.possible_agents)
        return plain((env.agents, env.agent_selection, env.rewards, env.last(), seen))

    for agent in theirs.possible_agents:
        assert ours.observation_space(agent) == theirs.observation_space(agent)
        assert ours.action_space(agent) == theirs.action_space(agent)
    for _ in range(100):
        ours.reset(), theirs.reset()
        for _agent in theirs.agent_iter():
            assert everything(ours) == everything(theirs)
            observation, reward, terminated, truncated, _ = ours.last()
            action = None
            if terminated:
                endings.add((reward, truncated))
            else:
                assert ours.action_masks().tolist() == observation["action_mask"].tolist()
                action = rng.choices(range(9), observation["action_mask"] + 0.03)[0]
            ours.step(action), theirs.step(action)
        ours.step(None)
        assert ours.agents == []
    assert endings == {(1, False), (0, False), (-1, False), (0, True), (-1, True)}


@on_shapes
@pytest.mark.parametrize("mark", [None, Mark.O])
@pytest.mark.filterwarnings("error")
def test_gymnasiums_checks(shape, mark):
    check_env(learn.gymnasium_env(MEDIUM, shape, mark=mark))


@pytest.mark.parametrize(
    ("mark", "cells", "reward", "end"),
    [
        (Mark.X, [5, 4, 6], 1, "OO./XXX/..."),
        (Mark.X, [5, 4, 9], -1, "OOO/XX./..X"),
        (Mark.X, [2, 4, 6, 7, 9], 0, "OXO/XOX/XOX"),
        (Mark.O, [5, 3, 7], 1, "XXO/XO./O.."),
        (Mark.O, [5, 4], -1, "XXX/OO./..."),
        (Mark.O, [5, 2], -1, "XX./.O./..."),
    ],
)
def test_an_episode_is_seen_and_scored_from_the_agents_side(mark, cells, reward, end):
    env = learn.gymnasium_env(FIRST_FREE, mark=mark)
    env.reset()
    *before, last = [env.step(np.array(cell - 1)) for cell in cells]
    assert {step[1:4] for step in before} == {(0, False, False)}
    assert (last[1:4], env.board) == ((reward, True, False), Board.parse(end))
    marks = env.board.cells
    assert last[0].reshape(9, 2).tolist() == [[one is mark, one is mark.opponent] for one in marks]
    free = [one is None for one in marks]
    assert last[4]["action_mask"].tolist() == env.action_masks().tolist() == free
    with pytest.warns(UserWarning, match="has ended"):
        assert env.step(8)[1:3] == (0, True)
    assert env.board == Board.parse(end)


def test_an_opponent_may_win_before_the_first_step():
    env = learn.gymnasium_env(MEDIUM, Shape(2, 2, 1), mark=Mark.O)
    env.reset()
    assert env.step(env.action_masks().argmax())[1:3] == (-1, True)


@pytest.mark.parametrize("name", ["medium", "mcts"])
def test_the_seed_fixes_the_sides_and_the_opponent(name):
    first, second = (learn.gymnasium_env(STRATEGIES[name]) for _ in range(2))
    seeds = [3, *[None] * (19 if name == "medium" else 1)]
    games = [episode(first, seed) for seed in seeds]
    assert games == [episode(second, seed) for seed in seeds]
    if name == "medium":
        assert {game[0].turn for game in games} == set(Mark)
        assert len({game[-1] for game in games}) > 10


def test_environments_can_be_copied_mid_game():
    solo, pair = learn.gymnasium_env(MEDIUM, mark=Mark.X), learn.pettingzoo_env()
    for env in solo, pair:
        env.reset(seed=1)
        env.step(0)
        before = env.board
        twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
        action = env.action_masks().argmax()
        for twin in twins:
            twin.step(action)
        assert env.board == before
        env.step(action)
        assert [twin.board for twin in twins] == [env.board] * 2


def test_gymnasium_can_wrap_and_multiply_it():
    env = learn.gymnasium_env(MEDIUM)
    assert episode(gymnasium.wrappers.FlattenObservation(env), 1) == episode(env, 1)
    envs = gymnasium.make_vec(env.spec, 4, vectorization_mode="sync")
    observations, info = envs.reset(seed=0)
    ended = 0
    for _ in range(20):
        assert np.array_equal(envs.call("action_masks"), info["action_mask"])
        observations, _, terminated, _, info = envs.step(info["action_mask"].argmax(axis=1))
        ended += terminated.sum()
    assert (observations.shape, ended > 10) == ((4, 3, 3, 2), True)


@pytest.mark.parametrize(
    "make",
    [learn.pettingzoo_env, lambda **how: learn.gymnasium_env(MEDIUM, mark=Mark.X, **how)],
    ids=["pettingzoo", "gymnasium"],
)
def test_rendering_and_actions_off_the_board(make, capsys):
    quiet, loud = make(render_mode="ansi"), make(render_mode="human")
    for env in quiet, loud:
        env.reset(seed=0)
        for action in (9, -1, 1.0, None):
            with pytest.raises(IllegalMoveError, match="from 0 to 8"):
                env.step(action)
        env.step(4)
    assert quiet.render() == quiet.board.to_text()
    assert capsys.readouterr().out.endswith(f"{quiet.render()}\n\n")
    with pytest.warns(UserWarning, match="render_mode"):
        assert make().render() is None
    with pytest.raises(ValueError, match="'ansi'"):
        make(render_mode="rgb_array")


def test_bad_arguments():
    with pytest.raises(TypeError, match="a Strategy"):
        learn.gymnasium_env("hard")
    with pytest.raises(TypeError, match=r"Mark\.X"):
        learn.gymnasium_env(MEDIUM, mark="x")
    with pytest.raises(InvalidBoardError, match="does not support"):
        learn.gymnasium_env(STRATEGIES["rulebook"], Shape(4, 4, 4))
    with pytest.raises(gymnasium.error.ResetNeeded):
        learn.gymnasium_env(MEDIUM).step(0)

import numpy as np
import pyspiel
import pytest
from helpers import STRATEGIES
from open_spiel.python import policy as policies
from open_spiel.python.algorithms import evaluate_bots, exploitability, mcts
from open_spiel.python.bots.uniform_random import UniformRandomBot

import tttcore
from tttcore import Board, InvalidBoardError, NotExactError, PluginError, Shape, Strategy, learn

GAME = pyspiel.load_game("tic_tac_toe")
MEDIUM, HARD = STRATEGIES["medium"], STRATEGIES["hard"]
RISING = Strategy.exact(lambda board: {move: move for move in board.legal_moves}, name="rising")
on_games = pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("tic_tac_toe", Shape()),
        ("mnk(m=5,n=3,k=3)", Shape(5, 3, 3)),
        ("mnk(m=1,n=6,k=2)", Shape(1, 6, 2)),
        ("mnk(m=6,n=5)", Shape(6, 5, 5)),
        ("gomoku(size=11,connect=4)", Shape(11, 11, 4)),
    ],
)


@pytest.mark.slow
def test_exploitability_equals_openspiels_on_the_standard_board():
    theirs = pyspiel.exploitability(GAME, pyspiel.UniformPolicy())
    assert tttcore.grade(MEDIUM).exploitability == pytest.approx(theirs, abs=1e-12)


@pytest.mark.parametrize("shape", [Shape(3, 2, 3), Shape(3, 2, 2)], ids=str)
def test_exploitability_equals_openspiels_with_weights_and_where_x_wins(shape):
    game = pyspiel.load_game(f"mnk(m={shape.width},n={shape.height},k={shape.k})")
    theirs = exploitability.exploitability(game, learn.openspiel_policy(RISING, game))
    assert theirs > 0
    assert tttcore.grade(RISING, start=Board(shape)).exploitability == pytest.approx(theirs)


@on_games
def test_a_strategy_comes_back_from_openspiel_unchanged(text, shape):
    game = tttcore.play_game(MEDIUM, MEDIUM, start=Board(shape), seed=1)
    policy, state = learn.openspiel_policy(HARD, text), pyspiel.load_game(text).new_initial_state()
    back = learn.from_openspiel(policy, text, name="back")
    assert (back.supports(shape), back.supports(Shape(4, 4, 4))) == (True, False)
    for board, move in zip(game.boards, game.moves, strict=False):
        chances = HARD.distribution(board)
        assert back.distribution(board) == chances
        assert policy.action_probabilities(state) == {
            action: float(chances.get(action + 1, 0)) for action in state.legal_actions()
        }
        assert policy.action_probabilities(state, 1 - state.current_player()) == {}
        state.apply_action(move - 1)
    assert policy.action_probabilities(state) == {}


@on_games
def test_our_bots_play_in_both_of_openspiels_loops(text, shape):
    game, played = pyspiel.load_game(text), []
    for loop, seed in (pyspiel.evaluate_bots, 0), (evaluate_bots.evaluate_bots, np.random):
        state = game.new_initial_state()
        bots = [learn.openspiel_bot(one, game, seed=1) for one in (HARD, MEDIUM)]
        returns = loop(state, bots, seed)
        played.append(Board.from_moves(np.array(state.history()) + 1, shape=shape))
        assert returns[0] == {"X wins": 1, "draw": 0, "O wins": -1}[str(played[-1].outcome)]
    assert played[0] == played[1]


def test_a_bot_reads_a_state_that_has_no_history():
    state = GAME.new_initial_state()
    for action in (0, 4, 1):
        state.apply_action(action)
    set_up = GAME.new_initial_state(state.to_dict())
    assert set_up.history() == []
    bot, sampled = (learn.openspiel_bot(one, GAME, seed=0) for one in (HARD, STRATEGIES["mcts"]))
    assert (bot.provides_policy(), sampled.provides_policy()) == (True, False)
    chances, action = bot.step_with_policy(set_up)
    assert (dict(chances)[2], action, sampled.step(set_up)) == (1, 2, 2)


@pytest.mark.parametrize("policy", [pyspiel.UniformPolicy(), policies.UniformRandomPolicy(GAME)])
def test_their_policies_are_exact_strategies(policy):
    strategy, start = learn.from_openspiel(policy, GAME, name="uniform"), Board.parse("XO./.X./...")
    assert tttcore.grade(strategy, start=start) == tttcore.grade(MEDIUM, start=start)


def test_their_bots_are_sampled_strategies():
    rng = np.random.RandomState(0)
    bots = [
        pyspiel.MCTSBot(GAME, pyspiel.RandomRolloutEvaluator(1, 0), 2, 300, 10, True, 0, False),
        mcts.MCTSBot(GAME, 2, 100, mcts.RandomRolloutEvaluator(1, rng), random_state=rng),
    ]
    for bot in bots:
        strategy = learn.from_openspiel(bot, GAME, name="theirs")
        assert not strategy.is_exact
        assert [strategy.choose(Board.parse(one)) for one in ("XX./OO./...", "XX./OO./X..")] == [
            3,
            6,
        ]


def test_a_bot_that_follows_the_game_is_told_the_position():
    bot = pyspiel.make_stateful_random_bot(GAME, 0, 0)  # it checks each state against its own
    strategy, board = learn.from_openspiel(bot, GAME, name="stateful"), Board.parse("XO./.../...")
    assert strategy.choose(board) in board.legal_moves


@pytest.mark.parametrize(
    ("make", "seed"),
    [(UniformRandomBot, np.random.RandomState(0)), (pyspiel.make_uniform_random_bot, 0)],
)
def test_bots_that_are_made_for_one_side(make, seed):
    bots = [make(player, seed) for player in (0, 1)]
    both = learn.from_openspiel(bots, GAME, name="both")
    assert tttcore.play_game(both, both).board.is_over
    with pytest.raises(PluginError, match="no move as O; give from_openspiel a pair"):
        learn.from_openspiel(bots[0], GAME, name="x").choose(Board().play(1))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gomoku(wrap=True)", "wrap=True"),
        ("gomoku(size=5,dims=3)", "dims=3"),
        ("misere(game=tic_tac_toe())", "not tttcore's game"),
        ("othello", "not tttcore's game"),
        ("mnk(m=30,n=30)", "from 1 to 25"),
    ],
)
def test_other_rules_are_refused(text, message):
    for call in learn.openspiel_bot, learn.openspiel_policy:
        with pytest.raises(InvalidBoardError, match=message):
            call(MEDIUM, text)
    with pytest.raises(InvalidBoardError, match=message):
        learn.from_openspiel(pyspiel.UniformPolicy(), text, name="theirs")


def test_bad_arguments():
    with pytest.raises(NotExactError, match="openspiel_bot"):
        learn.openspiel_policy(STRATEGIES["mcts"], GAME)
    with pytest.raises(InvalidBoardError, match="does not support"):
        learn.openspiel_bot(STRATEGIES["rulebook"], "gomoku")
    with pytest.raises(InvalidBoardError, match="not a state of"):
        learn.openspiel_bot(MEDIUM, GAME).step(pyspiel.load_game("mnk").new_initial_state())
    with pytest.raises(TypeError, match="load_game"):
        learn.openspiel_bot(MEDIUM, Shape())
    with pytest.raises(TypeError, match="policy, bot or pair"):
        learn.from_openspiel(MEDIUM, GAME, name="ours")

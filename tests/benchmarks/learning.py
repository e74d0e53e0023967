"""Grading, batches and environments beside OpenSpiel, pgx and PettingZoo, in CPU time."""

import random
import subprocess
import sys
import time

import numpy as np
from reporting import agree, report

from tttcore import Shape, Strategy, grade, learn, positions

ROUNDS = 7
GOMOKU = Shape(15, 15, 5)

# Each in a fresh process, since tttcore remembers its boards.
OUR_GRADE = """
import tttcore
medium = tttcore.Registry.builtin().strategies["medium"]
work = lambda: tttcore.grade(medium).exploitability
"""
THEIR_GRADE = """
import pyspiel
game = pyspiel.load_game("tic_tac_toe")
work = lambda: pyspiel.exploitability(game, pyspiel.UniformPolicy())
"""
TIMED = """
import time
started = time.process_time()
print(round(float(work()), 12), time.process_time() - started)
"""


def learning():
    race("Exploitability of medium", "OpenSpiel", 15, cold(OUR_GRADE), cold(THEIR_GRADE), rounds=3)
    float_weights()
    actions = random_actions(4096, Shape(), steps=200)
    race("4,096 games of 3x3, 200 steps", "pgx", 2, our_batch(actions, Shape()), pgx_batch(actions))
    actions = random_actions(1024, GOMOKU, steps=150)
    ours, theirs = our_batch(actions, GOMOKU), openspiel_loop(actions)
    race("1,024 games of 15x15, 150 steps", "OpenSpiel", 50, ours, theirs, rounds=3)
    actions = random_actions(1, Shape(), steps=20_000).ravel().tolist()
    ours, theirs = (agent_loop(env, actions) for env in (learn.pettingzoo_env(), pettingzoos_own()))
    race("20,000 moves in PettingZoo's loop", "its own", 2, ours, theirs)


def float_weights():
    """Beside whole weights of as many digits, and small ones."""
    rng = random.Random(0)
    kinds = rng.random, lambda: rng.randrange(1, 10**17), lambda: rng.randrange(1, 100)
    runs = [graded_with(weight) for weight in kinds]
    results = zip(*([run()[0] for run in runs] for _ in range(ROUNDS)), strict=True)
    floats, long, short = map(min, results)
    measured = (
        f"{floats:.3f} s: {floats / long:.2f} times whole weights of 17 digits, "
        f"{floats / short:.2f} times those of 2"
    )
    report("Grading float weights", measured, "as quick", floats <= long)


def graded_with(weight):
    table = {board: {move: weight() for move in board.legal_moves} for board in positions()}
    strategy = Strategy.exact(table.__getitem__, name="weighted")
    return timed(lambda: grade(strategy))


def race(work, peer, times_faster, *runs, rounds=ROUNDS):
    """A run returns its seconds and its answer. They take turns, and the best of each counts."""
    results = zip(*([run() for run in runs] for _ in range(rounds)), strict=True)
    (ours, our_answer), (theirs, their_answer) = map(min, results)
    agree(work, our_answer, their_answer)
    measured = f"{ours:.4f} s, {peer} {theirs:.3f} s: {theirs / ours:,.1f} times faster"
    report(work, measured, f"{times_faster} times", theirs / ours >= times_faster)


def cold(script):
    def run():
        answer, seconds = subprocess.check_output([sys.executable, "-c", script + TIMED]).split()
        return float(seconds), float(answer)

    return run


def timed(work):
    def run():
        started = time.process_time()
        answer = work()
        return time.process_time() - started, answer

    return run


def random_actions(size, shape, steps):
    """Legal for games that start again as they end. Both sides replay them, so neither chooses."""
    batch, rng, actions = learn.Batch(size, shape), np.random.default_rng(0), []
    for _ in range(steps):
        actions.append((batch.masks * (1 + rng.random(batch.masks.shape))).argmax(axis=1))
        batch.step(actions[-1])
        batch.reset(batch.is_over)
    return np.array(actions)


# Each loop below reads observations, masks and rewards at every step, and counts the wins.


def our_batch(actions, shape):
    def work():
        batch, wins = learn.Batch(actions.shape[1], shape), 0
        for step in actions:
            _ = batch.observations, batch.masks
            wins += np.count_nonzero(batch.step(step))
            batch.reset(batch.is_over)
        return wins

    return timed(work)


def pgx_batch(actions):
    import jax
    import pgx

    env = pgx.make("tic_tac_toe")
    fresh = env.init(jax.random.PRNGKey(0))

    def one_game(state, action):
        state = env.step(state, action)
        again = jax.tree.map(
            lambda new, old: jax.lax.select(state.terminated, new, old), fresh, state
        )
        return again, state.rewards.max()

    step = jax.jit(jax.vmap(one_game))
    start = jax.vmap(lambda _: fresh)(np.arange(actions.shape[1]))
    on_device = [jax.numpy.asarray(one) for one in actions]

    def work():
        state, wins = start, 0
        for one in on_device:
            _ = np.asarray(state.observation), np.asarray(state.legal_action_mask)
            state, rewards = step(state, one)
            wins += np.count_nonzero(np.asarray(rewards))
        return wins

    work()  # compiles it
    return timed(work)


def openspiel_loop(actions):
    import pyspiel

    game, steps = pyspiel.load_game("mnk(m=15,n=15,k=5)"), actions.tolist()

    def work():
        states, wins = [game.new_initial_state() for _ in steps[0]], 0
        for step in steps:
            for number, (state, action) in enumerate(zip(states, step, strict=True)):
                # Left as lists: making arrays of them would cost it more.
                _ = state.observation_tensor(), state.legal_actions_mask()
                state.apply_action(action)
                if state.is_terminal():
                    wins += state.returns()[0] != 0
                    states[number] = game.new_initial_state()
        return wins

    return timed(work)


def pettingzoos_own():
    import pettingzoo

    return pettingzoo.make("aec", "classic/tictactoe-v3")


def agent_loop(env, actions):
    def work():
        remaining, wins = iter(actions), 0
        while True:
            env.reset()
            for _ in env.agent_iter():
                _, reward, terminated, _, _ = env.last()
                wins += reward == 1
                action = None if terminated else next(remaining, -1)
                if action == -1:
                    return wins
                env.step(action)

    return timed(work)


if __name__ == "__main__":
    learning()

"""Searches over an author's own function beside easyAI and OpenSpiel, and large puzzles.

All times are CPU times. Set OMP_NUM_THREADS=1, so that NumPy's idle threads are not counted.
"""

import time
from collections import Counter
from functools import partial
from random import Random

import easyAI
import numpy as np
import pyspiel
from easyAI.games import ConnectFour
from learning import race, timed
from open_spiel.python.algorithms import mcts
from reporting import report

from tttcore import Board, Registry, Shape, learn, puzzles, quiz, search

CONNECT4 = Shape.parse("connect4")
DEPTH, SIMULATIONS = 6, 100
LINES_THROUGH = Counter(cell for line in CONNECT4.lines for cell in line)
WEIGHTS = [LINES_THROUGH[cell] for cell in range(1, 43)]
WIN = 10_000


def alpha_beta():
    rng, games = Random(1), []
    while len(games) < 10:
        board, columns = Board(CONNECT4), [rng.randrange(7) for _ in range(6)]
        for column in columns:
            board = board.play(board.landing(column + 1))
        games.append((board, columns))

    def evaluate(board):
        return worth(board.cells, board.turn)

    def ours():
        values = (search.alpha_beta(board, evaluate, depth=DEPTH).value for board, _ in games)
        return [max(-WIN, min(value, WIN)) for value in values]

    def theirs(make_game):
        values = []
        for _, columns in games:
            game, negamax = make_game(), easyAI.Negamax(DEPTH, tt=easyAI.TranspositionTable())
            for column in columns:
                game.play_move(column)
            negamax(game)
            values.append(max(-WIN, min(negamax.alpha, WIN)))
        return values

    for work, game, rounds in (
        ("Depth 6, easyAI's own Connect Four", EasyAIsGame, 1),
        ("Depth 6, bitboards written for it", Bitboards, 5),
    ):
        race(work, "easyAI", 3, timed(ours), timed(partial(theirs, game)), rounds=rounds)


def worth(cells, mover):
    """The evaluation of both sides: a mark is worth the number of lines through its cell."""
    pairs = zip(cells, WEIGHTS, strict=True)
    return sum(weight if mark == mover else -weight for mark, weight in pairs if mark)


class EasyAIsGame(ConnectFour):
    """The game that comes with easyAI. It gains the evaluation, a key, and the centre first."""

    def __init__(self):
        super().__init__(players=None)

    def possible_moves(self):
        return sorted(super().possible_moves(), key=lambda column: abs(column - 3))

    def scoring(self):
        cells = self.board[::-1].ravel().tolist()
        return -WIN if self.lose() else worth(cells, self.current_player)

    def ttentry(self):
        return self.board.tobytes()


class Bitboards(easyAI.TwoPlayerGame):
    """The quickest game that we could write for easyAI: bitboards, undo, and the centre first."""

    def __init__(self):
        self.cells, self.heights, self.marks = [None] * 42, [0] * 7, [0, 0, 0]
        self.current_player, self.won = 1, False

    def possible_moves(self):
        return [column for column in (3, 2, 4, 1, 5, 0, 6) if self.heights[column] < 6]

    def make_move(self, column):
        height, player = self.heights[column], self.current_player
        self.cells[35 - 7 * height + column] = player
        self.heights[column] += 1
        marks = self.marks[player] = self.marks[player] | 1 << 7 * column + height
        for step in 1, 6, 7, 8:
            pairs = marks & marks >> step
            if pairs & pairs >> 2 * step:
                self.won = True

    def unmake_move(self, column):
        height = self.heights[column] = self.heights[column] - 1
        self.cells[35 - 7 * height + column] = None
        self.marks[self.current_player] ^= 1 << 7 * column + height
        self.won = False

    def is_over(self):
        return self.won  # these boards are too empty to fill

    def scoring(self):
        return -WIN if self.won else worth(self.cells, self.current_player)

    def ttentry(self):
        return self.marks[1], self.marks[2]


class Network:
    """A hidden layer of 128 units, with random weights."""

    def __init__(self):
        rng = np.random.default_rng(1)
        self.first = rng.normal(0, 0.1, (84, 128)).astype(np.float32)
        self.second = rng.normal(0, 0.1, (128, 8)).astype(np.float32)

    def __call__(self, observations):
        inputs = observations.reshape(-1, 84).astype(np.float32)
        outputs = np.maximum(inputs @ self.first, 0) @ self.second
        return outputs[:, :7], np.tanh(outputs[:, 7])


class Evaluator(mcts.Evaluator):
    """It remembers each answer, as that of OpenSpiel's AlphaZero does, which needs JAX."""

    def __init__(self, network):
        self.network, self.known = network, {}

    def answer(self, state):
        if (key := str(state)) not in self.known:
            [logits], [value] = self.network(np.array(state.observation_tensor()[:84]))
            actions = state.legal_actions()
            weights = np.exp(logits[actions])
            priors = list(zip(actions, (weights / weights.sum()).tolist(), strict=True))
            self.known[key] = priors, np.array([value, -value])
        return self.known[key]

    def prior(self, state):
        return list(self.answer(state)[0])  # the search shuffles it

    def evaluate(self, state):
        return self.answer(state)[1]


def self_play():
    network, game = Network(), pyspiel.load_game("connect_four")

    def ours(games):
        return len(
            learn.self_play(network, CONNECT4, games=games, simulations=SIMULATIONS, seed=1)[2]
        )

    def theirs():
        bot = mcts.MCTSBot(
            game,
            1.5,
            SIMULATIONS,
            Evaluator(network),
            random_state=np.random.RandomState(1),
            child_selection_fn=mcts.SearchNode.puct_value,
            dirichlet_noise=(0.25, 10 / 7),
        )
        positions = 0
        for _ in range(6):
            state = game.new_initial_state()
            while not state.is_terminal():
                state.apply_action(bot.step(state))
                positions += 1
        return positions

    def rate(work):
        return max(count / seconds for seconds, count in (timed(work)() for _ in range(2)))

    peer = rate(theirs)
    for games in 16, 64, 256:
        speed = rate(partial(ours, games))
        measured = f"{speed:,.0f} positions/s, OpenSpiel {peer:,.0f}: {speed / peer:.1f} times"
        report(f"Self-play, {games} games at once", measured, "10 times", speed >= 10 * peer)


def large_puzzles():
    for name in "gomoku", "renju":
        started = time.process_time()
        found = puzzles(Board(Shape.parse(name)), count=200, seed=1, seconds=None)
        seconds, lengths = time.process_time() - started, Counter(one.plies for one in found)
        measured = f"{seconds:.1f} s; by plies {dict(sorted(lengths.items()))}"
        report(f"200 puzzles of {name}", measured, "60 s", seconds < 60)
        levels = (Registry.builtin().resolve(f"expert:level={level}") for level in (1, 3, 5, 7))
        scores = [quiz(level, found, seed=1).right for level in levels]
        measured, is_rising = f"{scores} right", scores == sorted(set(scores))
        report("  levels 1, 3, 5 and 7", measured, "rising", is_rising)

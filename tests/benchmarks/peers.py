"""The same jobs in OpenSpiel, easyAI and BitBully, each in the fastest way that we found."""

import functools
import random

import easyAI
import pyspiel
from jobs import SIMULATIONS, Work, game_numbers, quiet_columns, random_game

from tttcore import Rule, Shape

TIC_TAC_TOE = pyspiel.load_game("tic_tac_toe")


def walk():
    state = TIC_TAC_TOE.new_initial_state()
    legal, apply, undo = state.legal_actions, state.apply_action, state.undo_action

    def count(player):
        nodes = 1
        for action in legal():
            apply(action)
            nodes += count(1 - player)
            undo(player, action)
        return nodes

    return count(0)


walk_recursively = walk


def random_games(games):
    choice, x_wins = random.Random(0).choice, 0
    for _ in range(games):
        state = TIC_TAC_TOE.new_initial_state()
        while actions := state.legal_actions():
            state.apply_action(choice(actions))
        x_wins += state.player_return(0) > 0
    return x_wins


def random_play_mean():
    policy = pyspiel.UniformPolicy()
    returns = pyspiel.expected_returns(TIC_TAC_TOE.new_initial_state(), [policy, policy], -1, False)
    return round(returns[0], 9)


class Bitboards(easyAI.TwoPlayerGame):
    """An m,n,k game for easyAI that tries the central cells first."""

    def __init__(self, shape):
        def from_centre(index):
            row, column = divmod(index, shape.width)
            return (2 * row - shape.height + 1) ** 2 + (2 * column - shape.width + 1) ** 2

        self.order = sorted(range(shape.width * shape.height), key=from_centre)
        lines = [sum(1 << cell - 1 for cell in line) for line in shape.lines]
        self.through = {i: [line for line in lines if line >> i & 1] for i in self.order}
        self.full = (1 << len(self.order)) - 1
        self.marks, self.won, self.current_player = [0, 0, 0], False, 1

    def possible_moves(self):
        taken = self.marks[1] | self.marks[2]
        return [index for index in self.order if not taken >> index & 1]

    def make_move(self, index):
        marks = self.marks[self.current_player] = self.marks[self.current_player] | 1 << index
        for line in self.through[index]:
            if marks & line == line:
                self.won = True

    def unmake_move(self, index):
        self.marks[self.current_player] ^= 1 << index
        self.won = False

    def is_over(self):
        return self.won or self.marks[1] | self.marks[2] == self.full

    def scoring(self):
        return -100 if self.won else 0

    def ttentry(self):
        return self.marks[1], self.marks[2]


def solve(shape):
    game = Bitboards(Shape.parse(shape))
    search = easyAI.Negamax(len(game.order), win_score=100, tt=easyAI.TranspositionTable())
    search(game)
    return "draw" if search.alpha == 0 else "X wins" if search.alpha > 0 else "O wins"


def mcts_bot(game, simulations, seed, seconds=-1, rollouts=1):
    return pyspiel.MCTSBot(
        game,
        pyspiel.RandomRolloutEvaluator(rollouts, seed),
        2.0,
        simulations,
        10_000,
        True,
        seed,
        False,
        pyspiel.ChildSelectionPolicy.UCT,
        seconds,
    )


@functools.cache
def game_of(shape):
    name = {(3, 3): "tic_tac_toe()", (7, 6): "connect_four()", (15, 15): "gomoku()"}.get(
        (shape.width, shape.height), f"mnk(m={shape.width},n={shape.height},k={shape.k})"
    )
    return pyspiel.load_game(f"misere(game={name})" if shape.rule is Rule.MISERE else name)


def after_two_moves(shape, rng):
    state = game_of(shape).new_initial_state()
    for move in random_game(shape, rng, 2).moves:
        state.apply_action((move - 1) % shape.width if shape.rule is Rule.GRAVITY else move - 1)
    return state


def random_loop(shape, rng):
    game, choice = game_of(shape), rng.choice

    def play(_):
        state = game.new_initial_state()
        while actions := state.legal_actions():
            state.apply_action(choice(actions))

    return Work(play, game_numbers(shape))


def mcts(shape, rng):
    search = mcts_bot(game_of(shape), SIMULATIONS, 0).mcts_search
    return Work(search, [after_two_moves(shape, rng)], lambda root: root.explore_count)


def rollouts(shape, rng):
    """Python reaches the C++ rollouts only through a search, so this is one of one simulation."""
    search = mcts_bot(game_of(shape), 1, 0, rollouts=SIMULATIONS).mcts_search
    return Work(search, [after_two_moves(shape, rng)], lambda _: SIMULATIONS)


@functools.cache
def bookless_engine():
    import bitbully

    return bitbully.BitBully(opening_book=None)


def analyze_after(first, last, shape, rng):
    import bitbully

    engine, board = bookless_engine(), bitbully.Board(quiet_columns(shape, rng, first, last)[1])
    engine.reset_transposition_table()
    return Work(engine.score_all_moves, [board], answer=lambda scores: sorted(scores.items()))


JOBS = {
    "random game": random_loop,
    "mcts simulation": mcts,
    "monte-carlo playout": rollouts,
    "solve, empty": lambda shape, _: Work(solve, [str(shape)], answer=str),
    "analyze after 9 to 13": functools.partial(analyze_after, 9, 13),
    "analyze after 14 to 21": functools.partial(analyze_after, 14, 21),
    "analyze after 22 to 30": functools.partial(analyze_after, 22, 30),
}

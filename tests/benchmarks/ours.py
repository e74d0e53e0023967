"""tttcore's side of each timed job. A job returns its answer; `timing` runs the clock."""

import random

import tttcore
from tttcore import Board, Context, Outcome, Registry, Shape

ESTIMATORS = Registry.builtin().estimators


def walk():
    """Ply by ply, which frozen boards allow. Every node is visited: nothing is merged."""
    nodes, layer = 0, [Board()]
    while layer:
        nodes += len(layer)
        layer = [board.play(move) for board in layer for move in board.legal_moves]
    return nodes


def walk_recursively():
    def count(board):
        nodes = 1
        for move in board.legal_moves:
            nodes += count(board.play(move))
        return nodes

    return count(Board())


def random_games(games):
    choice, x_wins = random.Random(0).choice, 0
    for _ in range(games):
        board = Board()
        while moves := board.legal_moves:
            board = board.play(choice(moves))
        x_wins += board.outcome is Outcome.X_WINS
    return x_wins


def random_play_mean():
    odds = ESTIMATORS["random-play"].estimate(Board())
    return round(float(odds.x - odds.o), 9)


def solve(shape):
    return str(tttcore.solve(Board(Shape.parse(shape)), seconds=120).outcome)


def long_run(games):
    """Whole games on 15x15, as a user's loop plays them, each with its odds sampled briefly."""
    medium, start = Registry.builtin().strategies["medium"], Board(Shape(15, 15, 5))
    for seed in range(games):
        game = tttcore.play_game(medium, medium, start=start, seed=seed)
        opening = Board.from_moves(game.moves[:8], shape=start.shape)
        ESTIMATORS["monte-carlo"].estimate(opening, Context(seconds=0))
    return games

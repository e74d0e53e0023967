"""One game between two strategies."""

import random

from tttcore._model.board import EMPTY, Board, check_board
from tttcore._model.game import Game
from tttcore._players.context import Context
from tttcore._players.strategy import Strategy, check_is_strategy
from tttcore.rules import Mark


def play_game(x: Strategy, o: Strategy, *, start: Board = EMPTY, seed: int | None = None) -> Game:
    """Play from `start` to the end. The same seed gives the same game on every machine."""
    check_is_strategy(x)
    check_is_strategy(o)
    check_board(start)
    # A stream each, so that how much randomness one player uses cannot change the other's moves.
    seeds = random.Random(seed)
    players = {
        Mark.X: (x, Context(seed=seeds.getrandbits(64))),
        Mark.O: (o, Context(seed=seeds.getrandbits(64))),
    }
    board, moves = start, []
    while not board.is_over:
        strategy, context = players[board.turn]
        moves.append(strategy.choose(board, context))
        board = board.play(moves[-1])
    return Game(start, moves)

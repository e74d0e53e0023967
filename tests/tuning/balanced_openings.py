"""Prints 15x15 openings that the expert thinks even, one a line, for `tttcli compare --openings`.

python tests/tuning/balanced_openings.py COUNT SEED > openings.txt

Most random openings are won by X whoever plays them, so they tell two players apart slowly.
"""

import sys
from random import Random

from self_play import SIDE, opening, turn

from tttcore import Board, Game, Mark, Shape, tactics
from tttcore._search.expert.odds import value_of

SHAPE = Shape(SIDE, SIDE, 5)
MOST_LEADS = {2000: 0.25, 30_000: 0.15}
"""By the nodes searched. The short search rejects most openings cheaply."""


def is_even(board):
    is_forced = board.is_over or any(tactics.winning_moves(board, mark) for mark in Mark)
    return not is_forced and all(
        abs(value_of(turn(board, nodes, Random(0))[2])) < most for nodes, most in MOST_LEADS.items()
    )


if __name__ == "__main__":
    count, seed = map(int, sys.argv[1:])
    rng = Random(seed)
    while count:
        game = Game(Board(SHAPE), [index + 1 for index in opening(rng)])
        if is_even(game.board):
            print(*map(SHAPE.point, game.moves), flush=True)
            count -= 1

"""Prints 15x15 openings that the expert thinks even, one a line, for `tttcli compare --openings`.

python tests/tuning/balanced_openings.py COUNT SEED > openings.txt

Most random openings are won by X whoever plays them, so they tell two players apart slowly.
"""

import sys
from random import Random

from self_play import SIDE, opening

from tttcore import Board, Game, Shape
from tttcore._base.limits import Limit
from tttcore._model.board import position_of
from tttcore._search.expert import opinion

SHAPE = Shape(SIDE, SIDE, 5)
MOST_VALUES = {2000: 0.25, 30_000: 0.15}
"""By the nodes searched. The short search rejects most openings cheaply."""


def is_even(board):
    return not board.is_over and all(
        abs(opinion(position_of(board), Random(0), Limit(nodes=nodes)).value) < most
        for nodes, most in MOST_VALUES.items()
    )


if __name__ == "__main__":
    count, seed = map(int, sys.argv[1:])
    rng = Random(seed)
    while count:
        game = Game(Board(SHAPE), [index + 1 for index in opening(rng)])
        if is_even(game.board):
            print(*map(SHAPE.point, game.moves), flush=True)
            count -= 1

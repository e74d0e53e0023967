"""Prints openings that the expert thinks even, one a line, for `tttcli compare --openings`.

python tests/tuning/balanced_openings.py SHAPE COUNT SEED > openings.txt

Most random openings are won by X whoever plays them, so they tell two players apart slowly.
"""

from self_play import arguments, opening, searched

from tttcore import Board, Game, Mark, tactics
from tttcore._model.board import position_of
from tttcore._search.expert.odds import value_of

MOST_LEADS = {2000: 0.25, 30_000: 0.15}
"""By the nodes searched. The short search rejects most openings cheaply."""


def is_even(board):
    is_forced = any(tactics.winning_moves(board, mark) for mark in Mark)
    return not is_forced and all(
        abs(value_of(searched(position_of(board), nodes).points)) < most
        for nodes, most in MOST_LEADS.items()
    )


if __name__ == "__main__":
    shape, count, rng = arguments(__doc__, "count")
    while count:
        game = Game(Board(shape), [index + 1 for index in opening(shape, rng)])
        if is_even(game.board):
            print(*map(shape.point, game.moves), flush=True)
            count -= 1

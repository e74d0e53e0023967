"""Prints games of the expert against itself on 15x15, one a line, for fit_weights.py.

python tests/tuning/self_play.py GAMES NODES SEED > games.jsonl
"""

import json
import sys
from random import Random

from tttcore import Board, Mark, Shape, tactics
from tttcore._base.limits import Limit
from tttcore._model.board import position_of
from tttcore._search.expert.deepening import IterativeDeepening
from tttcore._search.expert.search import DECIDED
from tttcore._search.line_weights import cell_weights

SIDE = 15
MOST_PLIES = 130
SLIPS = 0.2
"""The share of moves picked at random from the ten best. A search meets mostly such positions."""


def opening(rng):
    """Two to eight indexes in a square of seven."""
    left, top = rng.randrange(SIDE - 6), rng.randrange(SIDE - 6)
    square = [(top + y) * SIDE + left + x for y in range(7) for x in range(7)]
    return rng.sample(square, rng.randint(2, 8))


def turn(board, nodes, rng):
    """The index played, the best one, and the search's score: 0 for a forced move."""
    for mark in (board.turn, board.turn.opponent):
        if forced := tactics.winning_moves(board, mark):
            return min(forced) - 1, min(forced) - 1, 0
    position = position_of(board)
    weights, moves = cell_weights(position), [move - 1 for move in board.legal_moves]
    search = IterativeDeepening(position, sorted(moves, key=lambda i: rng.random() - weights[i]))
    with Limit(nodes=nodes) as limit:
        search.run(limit)
    points = search.points or 0
    slips = abs(points) <= DECIDED and rng.random() < SLIPS
    return rng.choice(search.moves[:10]) if slips else search.best, search.best, points


def game(nodes, rng):
    board, first, moves = Board(Shape(SIDE, SIDE, 5)), opening(rng), []
    for index in first:
        board = board.play(index + 1)
    while not board.is_over and len(moves) < MOST_PLIES:
        moves.append(turn(board, nodes, rng))
        board = board.play(moves[-1][0] + 1)
    winner = {Mark.X: 1, Mark.O: -1}.get(board.outcome and board.outcome.winner, 0)
    return {"winner": winner, "opening": first, "moves": moves}


if __name__ == "__main__":
    games, nodes, seed = map(int, sys.argv[1:])
    rng = Random(seed)
    for _ in range(games):
        print(json.dumps(game(nodes, rng)), flush=True)

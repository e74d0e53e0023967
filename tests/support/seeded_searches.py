"""Runs each kind of search with a seed and a few nodes, so that two builds can be compared."""

import functools
import json
from random import Random

from tttcore import Board, Registry, Shape, play_game, tactics
from tttcore._base.limits import Limit
from tttcore._model.board import position_of
from tttcore._search.guided_mcts import tree_search
from tttcore._search.opinion import by_open_lines, opinion
from tttcore._search.playout import play_out
from tttcore._search.solvers import solver_for
from tttcore.rules._grid import indexes

LARGE = ["15x15:5", "9x9:5:exact", "9x9:5:renju", "9x9:6", "6x6:4:misere", "10x8:4:gravity"]
SMALL = ["5x4:4", "5x5:4:exact", "6x6:5:renju", "4x4:3:misere", "6x5:5:gravity"]
BITBOARDS = ["7x6:4:gravity", "8x7:4:gravity", "4x15:4:gravity", "21x2:4:gravity"]
SHAPES = LARGE + SMALL + BITBOARDS


def quiet_position(shape, marks):
    """Nobody can win at once. The marks lie thick, as they do around fouls and overlines."""
    rng, board = Random(marks), Board(Shape.parse(shape))
    distance = functools.partial(from_centre, board.shape)
    for _ in range(marks):
        moves = sorted(board.legal_moves, key=lambda move: 3 * rng.random() + distance(move))
        board = next(filter(is_quiet, map(board.play, moves)), board)
    return position_of(board)


def from_centre(shape, move):
    row, column = divmod(move - 1, shape.width)
    return max(abs(row - shape.height // 2), abs(column - shape.width // 2))


def is_quiet(board):
    threats = (tactics.winning_moves(board, mark) for mark in (board.turn, board.turn.opponent))
    return not board.is_over and not any(threats)


def solved(position, limit):
    scores = []
    with limit:
        solver = solver_for(position.grid, limit)
        scores.append(solver.solve(position))
        for score in solver.proved_plies(position):
            scores.append(score)
    return scores


def moves_of(position):
    return by_open_lines(position, [index + 1 for index in indexes(position.moves)], Random(1))


def by_expert(position, limit):
    return opinion(position, moves_of(position), Random(1), limit, is_playing=False)


def by_tree(position, limit):
    return tree_search(position, Random(1), limit, None, moves_of(position)).opinion()


SEARCHES = {
    "expert": by_expert,
    "mcts": by_tree,
    "monte-carlo": lambda position, limit: play_out(position, 10**9, Random(1), limit),
    "solver": solved,
}


def answers(shape, nodes):
    """Each search of two positions, with its answer and the nodes that it took."""
    size = len(Board(Shape.parse(shape)).cells)
    for marks in 4, min(size // 2, 22):
        position = quiet_position(shape, marks)
        for name, search in SEARCHES.items():
            limit = Limit(nodes=nodes)
            yield name, marks, search(position, limit), limit.nodes_spent


def game(shape):
    x, o = map(Registry.builtin().resolve, ("expert:nodes=30", "mcts:simulations=5"))
    return play_game(x, o, start=Board(Shape.parse(shape)), seed=1).moves


def report(shape, nodes):
    """In plain lists, as it would come back from JSON."""
    whole_game = game(shape) if shape in SMALL else None
    return json.loads(json.dumps([*answers(shape, nodes), whole_game]))

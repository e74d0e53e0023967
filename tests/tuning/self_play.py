"""Prints games of the expert against itself, one a line, for fit_network.py.

python tests/tuning/self_play.py SHAPE GAMES NODES SEED > games.jsonl
"""

import argparse
import json
from itertools import islice
from random import Random

from tttcore import Board, Shape
from tttcore._base.limits import Limit
from tttcore._model.board import position_of
from tttcore._search.endings import wins_in_one
from tttcore._search.expert.deepening import IterativeDeepening
from tttcore._search.expert.search import DECIDED
from tttcore._search.pattern_state import PATTERN_RULES
from tttcore.rules._grid import indexes

MOST_PLIES = 130
SLIPS_AHEAD, SLIPS_BEHIND = 0.3, 0.06
"""The chance of a random one of the ten best moves. A search meets mostly what follows such slips.

The side that is ahead slips more, which keeps a game even for longer.
"""
EVEN_POINTS, FRESH_SHARE = 250, 0.03


def opening(shape, rng):
    """Two to seven indexes in a square of seven. So few cannot make a line or a foul."""
    left, top = rng.randrange(shape.width - 6), rng.randrange(shape.height - 6)
    square = [(top + y) * shape.width + left + x for y in range(7) for x in range(7)]
    return rng.sample(square, rng.randint(2, min(7, 2 * shape.k - 4)))


def searched(position, nodes):
    search = IterativeDeepening(position, list(indexes(position.moves)), stops_at_only_move=False)
    with Limit(nodes=nodes) as limit:
        search.run(limit)
    return search


def game(shape, first, nodes, rng):
    """A move is the index played, the best one, and the search's points: None if it was forced.

    The game stops when a run of fours would win it. `score` is X's.
    """
    position, moves, winner = position_of(Board(shape)), [], None
    for index in first:
        position = position.play(index)
    while position.moves and len(first) + len(moves) < MOST_PLIES and not winner:
        mover = position.mark
        if threats := wins_in_one(position, mover.opponent):
            if threats.bit_count() > 1 or not threats & position.moves:
                winner = mover.opponent
            moves.append((threats.bit_length() - 1, None, None))
        else:
            search = searched(position, nodes)
            if search.is_vcf:
                winner = mover
                break
            points = search.points or 0
            slips = rng.random() < (SLIPS_AHEAD if points > 0 else SLIPS_BEHIND)
            played = rng.choice(search.moves[:10]) if slips and abs(points) < DECIDED else None
            moves.append((search.best if played is None else played, search.best, search.points))
        position = position.play(moves[-1][0])
    score = 0.5 if winner is None else int(str(winner) == "X")
    return {"shape": str(shape), "score": score, "opening": first, "moves": moves}


def games(shape, nodes, rng):
    """Most begin where the one before was last even, or else a little before its start.

    Quick searches soon lose a game, so they would seldom see the full boards that slow ones reach.
    """
    first = opening(shape, rng)
    while True:
        yield (last := game(shape, first, nodes, rng))
        points = enumerate(move[2] for move in last["moves"])
        even = [n for n, one in points if n and one is not None and abs(one) < EVEN_POINTS]
        played = first + [move[0] for move in last["moves"]]
        first = played[: max(0, len(first) + max(even, default=-3))]
        if not 3 < len(first) < MOST_PLIES - 30 or rng.random() < FRESH_SHARE:
            first = opening(shape, rng)


def arguments(description, *numbers):
    """The command line's shape, these whole numbers, and a generator from its seed."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("shape", type=Shape.parse)
    for name in (*numbers, "seed"):
        parser.add_argument(name, type=int)
    shape, *values, seed = vars(parser.parse_args()).values()
    if shape.rule not in PATTERN_RULES or min(shape.width, shape.height) < 7 or shape.k < 4:
        parser.error("it needs 7x7 or more, k of 4 or more, and freestyle, exact or renju")
    return shape, *values, Random(seed)


if __name__ == "__main__":
    shape, count, nodes, rng = arguments(__doc__, "games", "nodes")
    for one in islice(games(shape, nodes, rng), count):
        print(json.dumps(one), flush=True)

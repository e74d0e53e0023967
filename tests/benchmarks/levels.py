"""Each level of `expert` against the one below, from even openings with both colours."""

import itertools
import random
from pathlib import Path

from reporting import report

from tttcore import Board, Game, Outcome, Registry, Shape, play_game, solve

OPENINGS = {"gomoku": "openings.txt", "renju": "renju-openings.txt"}
LEVELS = [f"expert:level={level}" for level in range(1, 9)]
PAIRS = [
    (LEVELS[0], "medium", 0.85, 1),
    (LEVELS[0], "hard", 0, 0.25),
    *((higher, lower, 0.6, 0.9) for lower, higher in itertools.pairwise(LEVELS)),
]


def even_openings(name):
    """A hundred positions: from a file, or for Connect Four proved draws after six moves."""
    shape = Shape.parse(name)
    if name in OPENINGS:
        lines = Path(__file__).with_name(OPENINGS[name]).read_text().splitlines()
        return [Game.parse(line, shape=shape).board for line in lines if not line.startswith("#")]
    rng, found = random.Random(0), {}
    while len(found) < 100:
        board = Board(shape)
        for _ in range(6):
            board = board.play(rng.choice(board.legal_moves))
        if solve(board).outcome is Outcome.DRAW:
            found[board.canonical()] = None
    return list(found)


def score(first, second, openings):
    ours, theirs = map(Registry.builtin().resolve, (first, second))
    points = 0
    for seed, start in enumerate(openings):
        as_x = play_game(ours, theirs, start=start, seed=seed).board.outcome
        as_o = play_game(theirs, ours, start=start, seed=seed).board.outcome
        points += (as_x is Outcome.X_WINS) + (as_o is Outcome.O_WINS)
        points += [as_x, as_o].count(Outcome.DRAW) / 2
    return points / (2 * len(openings))


def levels():
    for name in ("connect4", "gomoku", "renju"):
        openings = even_openings(name)
        for first, second, least, most in PAIRS:
            found = score(first, second, openings)
            measured = f"{found:.1%} against {second} in {2 * len(openings)} games"
            report(f"{first}, {name}", measured, f"{least:.0%}-{most:.0%}", least <= found <= most)

"""Fits the weights under gravity to Connect Four positions that our solver labels, and writes them.

python fit_gravity.py [WALKS]      needs NumPy and the compiled searches; the default is 5,000 walks

Each walk follows a proof from a random position: the prover makes its cheapest proving move, and
the other side any safe one. `ORDER` is fitted to put cheap proving moves first. `EVALUATION` is a
logistic regression on the results of the random positions.
"""

import random
import re
import sys
from pathlib import Path

import numpy as np

from tttcore import Shape
from tttcore._base.limits import Limit
from tttcore._search.budget import Budget
from tttcore._search.gravity import weights
from tttcore._search.gravity.null_window import NullWindowSearch, bitboard_of
from tttcore._search.gravity.search import GravitySearch
from tttcore.rules._grid import grid_of
from tttcore.rules._position import Position

GRID = grid_of(Shape.parse("connect4"))
BOARD = bitboard_of(GRID)
DESCRIBER = NullWindowSearch(BOARD, Budget(Limit()))
ORDER_SCALE, EVALUATION_SCALE = 30, 40  # points for one unit of log-odds
MOST_NODES = 60_000


def children(state):
    """Each safe move with the state after it, those that leave the most threats first.

    A *state* is the mover's marks, and every taken cell.
    """
    mine, taken = state
    safe = BOARD.safe_moves(taken, BOARD.threats(mine ^ taken, taken))
    moves = [safe & column for column in BOARD.columns if safe & column]
    moves.sort(key=lambda move: -BOARD.threats(mine | move, taken | move).bit_count())
    return [(move, (mine ^ taken, taken | move)) for move in moves]


def parity_of(state):
    return (BOARD.size - state[1].bit_count()) % 2


def random_state(rng, plies):
    """A position after so many moves, half of which make the most threats, or None."""
    state = 0, 0
    for _ in range(plies):
        if not (options := children(state)):
            return None
        state = (options[0] if rng.random() < 0.5 else rng.choice(options))[1]
    return state if children(state) else None


def value_of(state):
    search, target = NullWindowSearch(BOARD, Budget(Limit())), 0
    while (bound := search.bound(*state, target)) < target:
        target = bound
    while (bound := search.bound(*state, target + 1)) > target:
        target = bound
    return target


def proof_cost(child, target):
    """Whether the move to `child` reaches the target, and the nodes that it takes to tell."""
    with Limit(nodes=MOST_NODES) as limit:
        bound = -NullWindowSearch(BOARD, Budget(limit)).bound(*child, 1 - target)
        return bound >= target, limit.nodes_spent + 10
    return False, MOST_NODES


def walk(rng, state, target):
    """Yields the parity, each move's features and the log of its cost, at each step of a proof."""
    while options := children(state):
        proves, nodes = map(
            np.array, zip(*(proof_cost(one, target) for _, one in options), strict=True)
        )
        if not proves.any():
            return
        least = nodes[proves].min()
        costs = np.where(proves, nodes, nodes + np.exp(np.log(nodes[proves]).mean()) + least)
        features = [DESCRIBER.features(*state, move) for move, _ in options]
        yield parity_of(state), features, np.log(costs / least)
        replies = children(options[np.where(proves, nodes, np.inf).argmin()][1])
        if not replies:
            return
        state = rng.choice(replies)[1]


def descend(gradient, size):
    """Adam, from zero."""
    found, mean, square = np.zeros((3, size))
    for step in range(1, 601):
        slope = gradient(found, step) + 3e-4 * found
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        found -= 0.02 * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return found


def fit_order(samples):
    """The weights under whose softmax the expected cost is least."""
    size = len(weights.ORDER[0])
    features, costs = np.zeros((len(samples), 7, size)), np.full((len(samples), 7), np.nan)
    for n, (rows, row_costs) in enumerate(samples):
        features[n, : len(rows)], costs[n, : len(rows)] = rows, row_costs
    is_move, costs = ~np.isnan(costs), np.nan_to_num(costs)

    def softmax(scores):
        chances = np.exp(scores - scores.max(1, keepdims=True)) * is_move
        return chances / chances.sum(1, keepdims=True)

    def gradient(found, step):
        chances = softmax(features @ found)
        slopes = chances * (costs - (chances * costs).sum(1, keepdims=True))
        if step < 150:  # the expected cost has local minima, so imitate the cheap moves first
            slopes = chances - softmax(-3 * costs)
        return slopes.reshape(-1) @ features.reshape(-1, size) / len(samples)

    return tuple(round(ORDER_SCALE * one) for one in descend(gradient, size))


def lead_in_features(state):
    """What `EVALUATION` weighs: the mover's counts, less the other side's."""
    mine, taken = state
    marks = (
        sum(1 << index for move, index in BOARD.index_of.items() if move & own)
        for own in (mine, mine ^ taken)
    )
    search = GravitySearch(Position(GRID, *marks), random.Random(0), Limit())
    search.points()
    return np.subtract(*np.reshape(search.features, (2, -1)))


def fit_evaluation(labelled):
    rows, results = [], []
    for state, value in labelled:
        rows.append([*lead_in_features(state), parity_of(state), 1 - parity_of(state)])
        results.append((1 + np.sign(value)) / 2)
    rows, results = np.array(rows), np.array(results)

    def gradient(found, _):
        return (1 / (1 + np.exp(-rows @ found)) - results) @ rows / len(rows)

    return tuple(round(EVALUATION_SCALE * one) for one in descend(gradient, rows.shape[1])[:-2])


def main(walks):
    rng, labelled, samples = random.Random(1), [], ([], [])
    while len(labelled) < walks:
        if state := random_state(rng, rng.randint(12, 20)):
            labelled.append((state, value_of(state)))
            for parity, *sample in walk(rng, *labelled[-1]):
                samples[parity].append(sample)
    order = "".join(f"    {fit_order(one)},\n" for one in samples)
    path = Path(weights.__file__)
    text = re.sub(r"(?s)(ORDER = \(\n).*?\n\)", rf"\g<1>{order})", path.read_text("utf-8"))
    text = re.sub("EVALUATION = .*", f"EVALUATION = {fit_evaluation(labelled)}", text)
    path.write_text(text, "utf-8")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5000)

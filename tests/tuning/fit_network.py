"""Fits one of the expert's networks to games on 15x15 from self_play.py, and writes its file.

python tests/tuning/fit_network.py NAME GAMES.jsonl... --output FILE [--start FILE] [--passes N]
"""

import argparse
import json
import sys
from pathlib import Path

import numpy as np
from backpropagation import SIZE, add_gradient, compiled
from scipy import sparse

sys.path.append(str(Path(__file__).parent.parent / "support"))
from builds import uncompiled

from tttcore import Shape
from tttcore._search.expert.network import POINTS_PER_LOGIT
from tttcore._search.expert.search import DECIDED
from tttcore._search.expert.weights import (
    FIRST_INPUT,
    MINE,
    REACH,
    SPAN,
    THEIRS,
    WIDTH,
    rows_of_windows,
)
from tttcore._search.patterns import WIDE_ONE

SIDES = {"five": (0, 1), "patterns": (0, 1), "renju-x": (0,), "renju-o": (1,)}
"""For each network, the sides whose turns it learns from."""
LATER_SHARE = 0.7  # of a position's label comes from the next one; the rest is its own points
BATCH, HELD_BACK = 2048, 0.02
RATE, DECAY, EPSILON = 0.02, 0.025, 0.05  # of AdamW
ROUNDED_FROM = 0.7  # From this share of the steps on, the weights are rounded as in the file.


def labels_of(game):
    """The mover's chance at each move, from the later points and the result."""
    later, labels = game["score"], []  # for X
    for ply, (played, best, points) in reversed(
        list(enumerate(game["moves"], len(game["opening"])))
    ):
        if points is not None:
            now = (1 + np.tanh(points * (-1) ** ply / POINTS_PER_LOGIT / 2)) / 2
            # What follows a random move says nothing of the position before it.
            later = now + (later - now) * LATER_SHARE * (played == best and abs(points) < DECIDED)
        labels.append(1 - later if ply % 2 else later)
    return labels[::-1]


def games_in(path, shape):
    for number, line in enumerate(Path(path).read_text().splitlines(), start=1):
        if line.strip():
            try:
                game = json.loads(line)
            except ValueError:
                sys.exit(f"{path}, line {number}: this is not a whole game from self_play.py")
            if Shape.parse(game["shape"]) != shape:
                sys.exit(f"{path}, line {number}: this network needs {shape}, not {game['shape']}")
            yield game


def read_games(paths, name):
    """The searched boards, each once, with their labels and best moves: -1 where all lose."""
    found, shape = {}, Shape.parse("renju" if name.startswith("renju") else "15x15")
    for path in paths:
        for game in games_in(path, shape):
            views = bytearray(SIZE), bytearray(SIZE)
            opening = [((index, None, None), None) for index in game["opening"]]
            moves = opening + list(zip(game["moves"], labels_of(game), strict=True))
            for ply, ((played, best, points), label) in enumerate(moves):
                if points is not None and ply % 2 in SIDES[name]:
                    found[bytes(views[ply % 2])] = label, best if points > -DECIDED else -1
                views[ply % 2][played], views[1 - ply % 2][played] = 1, 2
    labels, best_moves = (np.array([one[n] for one in found.values()]) for n in range(2))
    return np.frombuffer(b"".join(found), np.uint8).reshape(-1, SIZE), labels, best_moves


def inputs(name):
    """Each window's row and its patterns; by row, the parts that it is a sum of, and if it is idle.

    Rows that look alike share parts, so a rare row starts from what the common ones have taught.
    An idle row has no mark to go by. It is never positive, so an empty board's totals are 0.
    """
    row_of = np.array(rows_of_windows())
    windows = [(1 << 2 * SPAN) - 1 - ((MINE | THEIRS) << REACH), *np.flatnonzero(row_of).tolist()]
    state, span = (
        uncompiled("tttcore._search.pattern_state").PatternState(Shape(9, 9, 5)),
        2**SPAN - 1,
    )
    patterns_of, parts, is_idle = np.zeros(len(row_of), np.uint8), {}, {}
    for window in windows:
        mine, theirs = window & span, window >> SPAN
        edge = mine & theirs
        pair = patterns_of[window] = state.patterns_at(
            mine ^ edge, theirs ^ edge, span ^ edge, REACH
        )
        marks = [window >> place & (MINE | THEIRS) for place in range(SPAN)]
        within = [tuple(marks[REACH - n : REACH + n + 1]) for n in range(1, REACH + 1)]
        parts[row_of[window]] = [
            ("pair", pair),
            ("mine", pair & 15),
            ("theirs", pair >> 4),
            *(("mark", abs(place - REACH), mark) for place, mark in enumerate(marks) if mark),
            *(min(some, some[::-1]) for some in within),
        ]
        is_idle[row_of[window]] = mine == theirs
    if name == "patterns":
        row_of = patterns_of.astype(row_of.dtype)
        parts = [[("pair", n), ("mine", n & 15), ("theirs", n >> 4)] for n in range(256)]
        is_idle = [max(n & 15, n >> 4) <= WIDE_ONE for n in range(256)]
    rows = range(len(parts))
    return row_of, patterns_of, [parts[n] for n in rows], np.array([is_idle[n] for n in rows])


def summing_matrix(parts):
    """Multiplied by the parts' numbers, it gives a file's matrix. A layer's row is one part."""
    numbers, parts = {}, [[n] for n in range(FIRST_INPUT)] + parts
    places = [
        (n, numbers.setdefault(one, len(numbers))) for n, row in enumerate(parts) for one in row
    ]
    return sparse.csr_array((np.ones(len(places), np.float32), tuple(zip(*places, strict=True))))


@compiled
def adam_step(numbers, slopes, means, squares, rate):
    for n in range(numbers.size):
        means[n] += np.float32(0.1) * (slopes[n] - means[n])
        squares[n] += np.float32(0.005) * (slopes[n] * slopes[n] - squares[n])
        step = means[n] / (np.sqrt(squares[n]) + np.float32(EPSILON))
        numbers[n] -= rate * (step + np.float32(DECAY) * numbers[n])


def fit(name, samples, passes, start=None, rate=RATE):
    """The file's matrix, and its logit for each sample. `start` is a matrix to go on from."""
    rng, (row_of, patterns_of, parts, is_idle) = np.random.default_rng(0), inputs(name)
    summing = summing_matrix(parts)
    backward = summing.T.tocsr()
    units = np.float32([[64]] * FIRST_INPUT + [[32]] * len(parts))
    most = np.float32(127 * np.append(np.ones(FIRST_INPUT), ~is_idle)[:, None]) / units
    least = -127 / units
    numbers = np.zeros((summing.shape[1], WIDTH), np.float32)
    if start is None:
        base = np.zeros((summing.shape[0], WIDTH), np.float32)
        base[:FIRST_INPUT] = rng.normal(0, 0.12, (FIRST_INPUT, WIDTH))
        common = np.flatnonzero(backward.sum(axis=1) > (1 if name == "patterns" else 200))
        numbers[common] = rng.normal(0, 0.04, (len(common), WIDTH))
    else:
        base = np.float32(start / units)
    moments, gradient = np.zeros((2, numbers.size), np.float32), np.zeros_like(base)

    def weights(is_rounded):
        exact = base + summing @ numbers
        found = np.maximum(np.minimum(exact, most), least)
        return exact, np.rint(found * units) / units if is_rounded else found

    def run(matrix, some):
        return add_gradient(matrix, gradient, *(one[some] for one in samples), row_of, patterns_of)

    is_held = np.arange(len(samples[0])) // 500 % round(1 / HELD_BACK) == 0
    kept, steps = np.flatnonzero(~is_held), int(passes * len(is_held) / BATCH)
    for step in range(1, steps + 1):
        exact, matrix = weights(step >= ROUNDED_FROM * steps)
        gradient[:] = 0
        run(matrix, rng.choice(kept, BATCH))
        gradient *= ((exact <= most) | (gradient > 0)) & ((exact >= least) | (gradient < 0))
        pace = np.float32(rate * min(1, step / 100) * (1 - step / steps))
        adam_step(numbers.ravel(), (backward @ gradient).ravel(), *moments, pace)
    matrix = weights(is_rounded=True)[1]
    logits, losses = run(matrix, slice(None))
    errors = ((1 + np.tanh(logits / 2)) / 2 - samples[1]) ** 2
    for title, some in ("fitted", ~is_held), ("held back", is_held):
        error, loss = errors[some].mean(), np.nanmean(losses[some])
        print(f"{title}: squared error {error:.5f}, loss of moves {loss:.4f}")
    return np.int8(matrix * units), logits


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=SIDES)
    parser.add_argument("games", nargs="+")
    parser.add_argument("--start", help="the file of a network to go on from")
    parser.add_argument("--passes", type=float, default=20, help="over the positions")
    parser.add_argument("--rate", type=float, default=RATE, help="the highest learning rate")
    parser.add_argument("--output", required=True, help="the file to write")
    given = parser.parse_args()
    positions = read_games(given.games, given.name)
    print(f"{len(positions[0]):,} positions")
    if len(positions[0]) < BATCH:
        sys.exit(f"a fit needs at least {BATCH:,}")
    earlier = given.start and np.fromfile(given.start, np.int8).reshape(-1, WIDTH)
    fitted, _ = fit(given.name, positions, given.passes, earlier, given.rate)
    fitted.tofile(given.output)

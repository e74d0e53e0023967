"""Fits the expert's weights to games from self_play.py, and prints them as a module.

python tests/tuning/fit_weights.py GAMES.jsonl... > fitted.py
"""

import json
import os
import sys
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np

os.environ["TTTCORE_PURE"] = "1"  # only the uncompiled state shows its arrays

from tttcore import Board, Shape
from tttcore._base.limits import Limit
from tttcore._model.board import position_of
from tttcore._search.budget import Budget
from tttcore._search.expert.search import DECIDED
from tttcore._search.pattern_state import PATTERN_COUNTS, PatternState
from tttcore._search.patterns import FOUR_AND_MORE, NAMES, NOTHING
from tttcore._search.state import NO_MOVE
from tttcore._search.threats import MOST_FOURS, Fours

SHAPE = Shape(15, 15, 5)
PATTERNS = (
    *("NOTHING", "ONE", "OPEN_ONE", "WIDE_ONE", "TWO", "OPEN_TWO", "WIDE_TWO"),
    *("THREE", "OPEN_THREE", "WIDE_THREE", "FOUR", "OPEN_FOUR"),
)
"""The patterns that have weights, in the order of their numbers."""
SCORE_PER_LOGIT = 200
"""The weights are fitted so that this much score multiplies the odds of winning by e."""
PRIOR_PER_LOGIT = 12
MOST_PRIOR = 103  # the search's margins were tuned with this cap
WORTH_BIAS = 40  # pattern_state.py adds this to a worth, and keeps the sum in a byte
LATER_SHARE = 0.8  # of a position's label comes from the next one; the rest is its own score

SIGNS = 1, 1, -1, 1, -1  # of the five sums
STEPS = 40
ROWS = sorted(set(NAMES), key=lambda name: (len(name), name))
ROW_OF_CODE = bytes(map(ROWS.index, NAMES))
TWO_FOURS = ROWS.index("FF")
IS_FOUR = np.array(["F" in name for name in ROWS])

MODULE = '''\
"""The expert's weights, as tests/tuning/fit_weights.py writes them."""

STARTS = {starts}
"""The five sums on an empty board, in eighths of a point. evaluation.py says what they mean."""

MOVERS_PATTERNS = (
{mine}
)
"""What each of the mover's patterns adds to the five sums."""

WAITERS_PATTERNS = (
{theirs}
)
"""The same for the patterns of the side that waits."""

CELLS = {{
{cells}
}}
"""For the patterns that cross at a cell: their further worth to the mover, and to the side that
waits; the prior of making them, and of taking them; and those two against an open three.
"""'''


def sigmoid(x):
    return (1 + np.tanh(x / 2)) / 2


def labels_of(game):
    """The mover's chance at each searched move, from the later scores and the result."""
    first, labels = len(game["opening"]), []
    later = (game["winner"] + 1) / 2  # for side 0
    for ply, (played, best, score) in reversed(list(enumerate(game["moves"], start=first))):
        if score:  # a forced move has none
            now = sigmoid(score * (-1) ** ply / SCORE_PER_LOGIT)
            # What follows a random move says nothing of the position before it.
            later = now + (later - now) * LATER_SHARE * (played == best)
        labels.append(1 - later if ply % 2 else later)
    return labels[::-1]


def positions(game):
    """Of each unforced position: the rows, the counts, the best move, the score and the label."""
    state = PatternState(SHAPE)
    state.load(position_of(Board(SHAPE)))
    for index in game["opening"]:
        state.play(index)
    for (played, best, score), label in zip(game["moves"], labels_of(game), strict=True):
        # The search asks no weight about a position that a run of fours wins.
        if state.block() == NO_MOVE and not (
            score > DECIDED and Fours(state, Budget(Limit()), FOUR_AND_MORE).plies(MOST_FOURS)
        ):
            sides = state.side, 1 - state.side
            codes = b"".join(bytes(state.codes[side : 2 * state.size : 2]) for side in sides)
            counts = b"".join(
                state.counts[PATTERN_COUNTS + 16 * side :][: len(PATTERNS)] for side in sides
            )
            yield codes.translate(ROW_OF_CODE), counts, best, score, label
        state.play(played)


def penalty():
    """Pulls a rare row toward what its letters, and their pairs, are worth in the other rows."""
    parts = [*"FTtw", *combinations_with_replacement("FTtw", 2)]
    shared = np.array([[np.prod([row.count(x) for x in part]) for part in parts] for row in ROWS])
    return np.kron(np.eye(2), np.linalg.inv(0.02 * np.eye(len(ROWS)) + 0.5 * shared @ shared.T))


def fit_worth(rows, counts, labels, care):
    """The sums' starts, the patterns' worth in each sum, and the cells', by Gauss and Newton."""
    cells = np.array([np.bincount(side, minlength=len(ROWS)) for side in rows.reshape(-1, 225)])
    cells[:, [len(name) < 2 for name in ROWS]] = 0  # a pattern alone is counted already
    cells = (cells.reshape(len(rows), 2, -1) * [[1], [-1]]).reshape(len(rows), -1)
    counts = counts.astype(int)
    counts[:, :, NOTHING] = 0
    patterns = np.hstack([np.ones((len(rows), 1)), counts[:, 0], -counts[:, 1]])
    cells, patterns = cells.astype(np.float32), patterns.astype(np.float32)

    size = len(SIGNS) * patterns.shape[1]
    prior = 5 * np.eye(size + cells.shape[1])
    prior[size:, size:] = penalty()
    w = np.zeros(len(prior), np.float32)
    w[:size] = (np.random.default_rng(0).normal(size=size) * 0.05) / np.tile(
        1 + patterns.std(axis=0), len(SIGNS)
    )
    for step in range(STEPS):
        some = slice(step % 4, None, 4) if step < STEPS - 6 else slice(None)  # rough steps first
        sums = patterns[some] @ w[:size].reshape(len(SIGNS), -1).T
        slopes = (sums > 0) * np.float32(SIGNS)
        slopes[:, 0] = 1
        x = np.hstack([*(patterns[some] * slope[:, None] for slope in slopes.T), cells[some]])
        p = sigmoid(x @ w)
        curvature = x.T @ (x * np.float32(care[some] * p * (1 - p))[:, None]) + prior
        slope = x.T @ np.float32(care[some] * (labels[some] - p)) - prior @ w
        w += 0.6 * np.linalg.solve(curvature, slope)
    error = np.mean((p - labels)[care == 1] ** 2)
    print(f"worth: {len(x)} positions, error {error:.5f}", file=sys.stderr)
    w *= SCORE_PER_LOGIT
    w[size:] *= np.tile([len(name) > 1 for name in ROWS], 2)
    by_sum = 8 * w[:size].reshape(len(SIGNS), -1).T
    return by_sum[0], by_sum[1:].reshape(2, len(PATTERNS), -1), w[size:].reshape(2, -1).T


def fit_prior(rows, is_candidate, chosen):
    """A softmax over the candidates, by Newton's method: what a move makes, and what it takes."""
    usable = is_candidate[np.arange(len(rows)), chosen]
    rows, is_candidate, chosen = rows[usable], is_candidate[usable], chosen[usable]
    n, size = len(rows), 2 * len(ROWS)
    position, cell = np.nonzero(is_candidate)
    makes, takes = (rows[position, side, cell].astype(int) + side * len(ROWS) for side in (0, 1))
    is_chosen = cell == chosen[position]
    prior, w = penalty(), np.zeros(size)
    for step in range(14):
        p = np.exp(w[makes] + w[takes])
        p /= np.bincount(position, p)[position]
        expected = sum(np.bincount(position * size + row, p, n * size) for row in (makes, takes))
        expected = expected.reshape(n, size)
        together = np.bincount(makes * size + takes, p, size * size).reshape(size, size)
        curvature = np.diag(expected.sum(0)) + together + together.T - expected.T @ expected
        seen = sum(np.bincount(row[is_chosen], minlength=size) for row in (makes, takes))
        change = np.linalg.solve(curvature + prior, seen - expected.sum(0) - prior @ w)
        w += change / max(1, abs(change).max() / (1 + step / 4))  # a full step can overshoot
    print(f"prior: {n} moves, loss {-np.log(p[is_chosen]).mean():.4f}", file=sys.stderr)
    w = w.reshape(2, -1)
    return PRIOR_PER_LOGIT * (w - w[:, :1]).T


def as_module(starts, patterns, cells):
    def numbers(values):
        return f"({', '.join(str(round(value)) for value in values)})"

    def by_pattern(table):
        return "\n".join(
            f"    {numbers(row)},  # {name}" for row, name in zip(table, PATTERNS, strict=True)
        )

    return MODULE.format(
        starts=numbers(starts),
        mine=by_pattern(patterns[0]),
        theirs=by_pattern(-patterns[1]),
        cells="\n".join(f'    "{ROWS[n]}": {numbers(row)},' for n, row in enumerate(cells)),
    )


def main(paths):
    games = (json.loads(line) for path in paths for line in Path(path).read_text().splitlines())
    rows, counts, *fates = zip(*(found for game in games for found in positions(game)), strict=True)
    chosen, scores, labels = map(np.array, fates)
    rows = np.frombuffer(b"".join(rows), np.uint8).reshape(len(labels), 2, -1)
    counts = np.frombuffer(b"".join(counts), np.short).reshape(len(labels), 2, -1)
    must_defend = (rows[:, 1] == TWO_FOURS).any(axis=1)
    # The search seldom stops at a mover who faces an open three, so those positions matter less.
    starts, patterns, worth = fit_worth(rows, counts, labels, np.where(must_defend, 0.15, 1))

    free, defending = (scores > -DECIDED) & ~must_defend, (scores > -DECIDED) & must_defend
    prior = fit_prior(rows[free], rows[free].any(axis=1), chosen[free])
    defence = fit_prior(rows[defending], IS_FOUR[rows[defending]].any(axis=1), chosen[defending])
    worth = worth.clip(-WORTH_BIAS, 255 - WORTH_BIAS)
    prior = prior.clip(1, MOST_PRIOR)
    prior[0] = 0  # so that a cell with no pattern is no candidate
    defence = (defence - defence.min(axis=0) + 1).clip(1, MOST_PRIOR)
    print(as_module(starts, patterns, np.hstack([worth, prior, defence])))


if __name__ == "__main__":
    main(sys.argv[1:])

"""The network of expert/network.py in floats, with its gradient, for fit_network.py.

NumPy would need arrays of every feature of every cell. Numba compiles the plain loops instead.
"""

import numba
import numpy as np

from tttcore._search.expert.weights import (
    FIRST_INPUT,
    HIDDEN_LAYER,
    MINE,
    PRIOR_LAYER,
    REACH,
    SPAN,
    THEIRS,
    VALUE_LAYER,
    WIDTH,
)
from tttcore._search.patterns import CODES, NAMES, THREATS, TWO_FOURS

SIDE = 15
SIZE = SIDE * SIDE
TOTAL_SCALE = np.float32(1 / 16)  # the totals are in 32nds, and a layer reads them as 512ths
PRIOR_SHARE = np.float32(0.2)
"""How much the priors' loss counts beside the value's."""
ZERO, ONE = np.float32(0), np.float32(1)
TOTALS, HIDDEN, PRIOR_WEIGHTS = range(3)  # the rows of `units`, and of their `slopes`

CODE_OF = np.frombuffer(CODES, np.uint8)
HAS_FOUR = np.array(["F" in name for name in NAMES])
HAS_TWO_FOURS = np.frombuffer(THREATS, np.uint8) == TWO_FOURS


def geometry():
    """By cell, the windows that its mark is in, at each bit. Then the empty board's windows."""
    seen_from = np.full((SIZE, 4, SPAN), 4 * SIZE, np.uint16)  # a spare window takes the rest
    empty = np.zeros(4 * SIZE + 1, np.uint32)
    for cell in range(SIZE):
        for direction, (down, across) in enumerate([(0, 1), (1, 0), (1, 1), (1, -1)]):
            for place in range(SPAN):
                row = cell // SIDE + (place - REACH) * down
                column = cell % SIDE + (place - REACH) * across
                if not (0 <= row < SIDE and 0 <= column < SIDE):
                    empty[4 * cell + direction] |= (MINE | THEIRS) << place
                elif place != REACH:
                    seen_from[row * SIDE + column, direction, place] = 4 * cell + direction
    return seen_from, empty


SEEN_FROM, EMPTY_WINDOWS = geometry()
compiled = numba.njit(fastmath=True, error_model="numpy", forceinline=True)


@compiled
def read(board, row_of, patterns_of, rows):
    """The free cells with a mark in sight, and which ones the search tries. It fills `rows`."""
    windows, cells = EMPTY_WINDOWS.copy(), np.empty(SIZE, np.int32)
    is_candidate = np.empty((2, SIZE), np.bool_)
    for cell in range(SIZE):
        if board[cell]:
            mark = MINE if board[cell] == 1 else THEIRS
            for direction in range(4):
                for place in range(SPAN):
                    windows[SEEN_FROM[cell, direction, place]] |= mark << place
    count, must_defend = 0, False
    for cell in range(SIZE):
        seen = 0
        for at in range(4 * cell, 4 * cell + 4):
            seen |= windows[at] ^ EMPTY_WINDOWS[at]
        if seen and not board[cell]:
            mine = theirs = 0
            for direction in range(4):
                window = windows[4 * cell + direction]
                rows[count, direction] = FIRST_INPUT + row_of[window]
                mine += CODE_OF[patterns_of[window] & 15]
                theirs += CODE_OF[patterns_of[window] >> 4]
            mine, theirs = mine & 255, theirs & 255
            must_defend |= HAS_TWO_FOURS[theirs]
            is_candidate[0, count] = mine | theirs != 0
            is_candidate[1, count] = HAS_FOUR[mine] | HAS_FOUR[theirs]
            cells[count] = cell
            count += 1
    return cells[:count], is_candidate[int(must_defend), :count]


# LLVM vectorises a loop over `shape[1]`, but only unrolls one over the constant `WIDTH`.
@compiled
def add(target, row, factor, source, source_row):
    for n in range(target.shape[1]):
        target[row, n] += factor * source[source_row, n]


@compiled
def dot(one, row, other, other_row):
    total = ZERO
    for n in range(one.shape[1]):
        total += one[row, n] * other[other_row, n]
    return total


@compiled
def layer(weights, at, units, inputs, outputs):
    for n in range(WIDTH):
        units[outputs, n] = weights[at + WIDTH, n] + dot(weights, at + n, units, inputs)


@compiled
def layer_backward(weights, gradient, at, units, slopes, inputs, outputs):
    add(gradient, at + WIDTH, ONE, slopes, outputs)
    for n in range(WIDTH):
        add(gradient, at + n, slopes[outputs, n], units, inputs)
        add(slopes, inputs, slopes[outputs, n], weights, at + n)


@compiled
def add_gradient(weights, gradient, boards, labels, best_moves, row_of, patterns_of):
    """Add the slopes of the two cross-entropies. Return the boards' logits, and the moves' losses.

    A board has 1 for the mover's marks and 2 for the other side's.
    """
    logits, losses = np.zeros(len(boards)), np.full(len(boards), np.nan)
    features, rows = np.zeros((SIZE, weights.shape[1]), np.float32), np.zeros((SIZE, 4), np.uint32)
    units, slopes = features[:3].copy(), features[:3].copy()
    for number, board in enumerate(boards):
        cells, is_candidate = read(board, row_of, patterns_of, rows)
        units[:] = slopes[:] = 0
        for c in range(len(cells)):
            w, x, y, z = rows[c, 0], rows[c, 1], rows[c, 2], rows[c, 3]
            for n in range(weights.shape[1]):
                total = weights[w, n] + weights[x, n] + weights[y, n] + weights[z, n]
                features[c, n] = max(total, ZERO)
            add(units, TOTALS, TOTAL_SCALE, features, c)
        layer(weights, HIDDEN_LAYER, units, TOTALS, HIDDEN)
        units[HIDDEN] = np.maximum(units[HIDDEN], ZERO)
        logits[number] = dot(units, HIDDEN, weights, VALUE_LAYER)
        layer(weights, PRIOR_LAYER, units, HIDDEN, PRIOR_WEIGHTS)

        prior_slopes, moves = np.zeros(len(cells), np.float32), np.flatnonzero(is_candidate)
        is_best = cells[moves] == best_moves[number]
        if is_best.any():
            priors = np.array([dot(features, c, units, PRIOR_WEIGHTS) for c in moves])
            chances = np.exp(priors - priors.max())
            chances /= chances.sum()
            losses[number] = -np.log(chances[is_best.argmax()] + 1e-9)
            prior_slopes[moves] = PRIOR_SHARE * (chances - is_best)
            for c in moves:
                add(slopes, PRIOR_WEIGHTS, prior_slopes[c], features, c)
            layer_backward(weights, gradient, PRIOR_LAYER, units, slopes, HIDDEN, PRIOR_WEIGHTS)

        value_slope = np.float32((1 + np.tanh(logits[number] / 2)) / 2 - labels[number])
        add(gradient, VALUE_LAYER, value_slope, units, HIDDEN)
        add(slopes, HIDDEN, value_slope, weights, VALUE_LAYER)
        slopes[HIDDEN] *= units[HIDDEN] > 0
        layer_backward(weights, gradient, HIDDEN_LAYER, units, slopes, TOTALS, HIDDEN)
        for c, prior_slope in enumerate(prior_slopes):
            for n in range(weights.shape[1]):  # a cell's features give way to their slopes
                slope = slopes[TOTALS, n] * TOTAL_SCALE + prior_slope * units[PRIOR_WEIGHTS, n]
                features[c, n] = slope * np.float32(features[c, n] > 0)
            for direction in range(4):
                add(gradient, rows[c, direction], ONE, features, c)
    return logits, losses

"""The network's inputs, and the files of weights that tests/tuning/fit_network.py writes.

A free cell has one input for each direction, which selects a *row* of weights. With five in a row,
that is its *window*: what is on the four cells to each side. With any other k, it is the pair of
patterns that the two sides would make there.

A file is a matrix of signed bytes, with `WIDTH` columns. The layers come first, and then the rows.
"""

import functools
from array import array
from itertools import combinations_with_replacement, product
from pathlib import Path

WIDTH = 32
HIDDEN_LAYER, PRIOR_LAYER = 0, WIDTH + 1  # each has a row for each output, and one of biases
VALUE_LAYER, FIRST_INPUT = 2 * WIDTH + 2, 2 * WIDTH + 3

REACH = 4
SPAN = 2 * REACH + 1
"""A window has so many bits for the mover's marks, and then as many for the other side's.

A place that is off the board has both of its bits set.
"""
MINE, THEIRS = 1, 1 << SPAN
_PAIRS, _WINDOWS = 256, 7381  # the rows in each kind of file
FOLDER = Path(__file__).with_name("networks")


@functools.cache
def weights_of(name: str) -> "array[int]":
    path = FOLDER / f"{name}.bin"
    weights = array("h", array("b", path.read_bytes()))
    # The compiled search would read past the end of a short file.
    if len(weights) != WIDTH * (FIRST_INPUT + (_PAIRS if name == "patterns" else _WINDOWS)):
        raise OSError(f"{path} is damaged: install tttcore again")
    return weights


@functools.cache
def rows_of_windows() -> "array[int]":
    """The number of each window's row, from 0. A window and its mirror image share a row."""
    halves = []
    for length in range(REACH + 1):
        for marks in product((0, MINE, THEIRS), repeat=length):
            outward = list(enumerate(marks + (MINE | THEIRS,) * (REACH - length), start=1))
            halves.append([sum(m << REACH + way * n for n, m in outward) for way in (-1, 1)])
    rows = array("h", bytes(2 << 2 * SPAN))
    for row, (one, other) in enumerate(combinations_with_replacement(halves, 2)):
        rows[one[0] | other[1]] = rows[other[0] | one[1]] = row
    return rows

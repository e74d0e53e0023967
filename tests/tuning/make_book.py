"""Writes the opening book of Connect Four from BitBully's, or checks it with our own solver.

python make_book.py           needs NumPy and `pip install bitbully`, and takes about two minutes
python make_book.py 2000      proves that many values of 11 moves, drawn with a fixed seed
"""

import random
import sys
import zlib

import numpy as np

from tttcore import Shape
from tttcore._base.limits import Limit
from tttcore._search.budget import Budget
from tttcore._search.gravity import book
from tttcore._search.gravity.null_window import NullWindowSearch, bitboard_of
from tttcore.rules._grid import grid_of

BOARD = bitboard_of(grid_of(Shape.parse("connect4")))
COLUMNS = BOARD.columns[:7]


def has_line(marks):
    pairs = [(marks & marks >> step, step) for step in (1, 6, 7, 8)]
    return sum(both & both >> 2 * step != 0 for both, step in pairs) > 0


def mirrored(bits):
    return sum((bits >> 7 * column & 127) << 7 * (6 - column) for column in range(7))


def key_of(mine, taken):
    """Mirror images have one key. The arguments are arrays."""
    return np.minimum(mine + taken, mirrored(mine + taken))


def moves_of(mine, taken):
    """For each column: where it is open, where it wins, and the masks after a move there."""
    for column in COLUMNS:
        move = (taken + BOARD.bottom) & column
        yield move != 0, has_line(mine | move), mine ^ taken, taken | move


def layers():
    """For 0 to 11 moves, the masks of the unfinished positions, sorted by key."""
    mine = taken = np.zeros(1, np.int64)
    for _ in range(book.MOST_MOVES):
        yield mine, taken
        after = [(a[free & ~wins], b[free & ~wins]) for free, wins, a, b in moves_of(mine, taken)]
        mine, taken = map(np.concatenate, zip(*after, strict=True))
        first = np.unique(key_of(mine, taken), return_index=True)[1]
        mine, taken = mine[first], taken[first]
    yield mine, taken


def twelve_moves():
    """BitBully's keys and values. It leaves out the positions where the mover wins at once."""
    from bitbully_databases import BitBullyDatabases

    path = BitBullyDatabases.get_database_path("12-ply-dist")
    entries = np.fromfile(path, [("code", ">u4"), ("score", "i1")])
    code, score = entries["code"].astype(np.int64), entries["score"].astype(np.int64)
    # From the top bit of a code, 10 is a mark of X's, 11 one of O's, and 0 ends a column.
    mine, taken, place, at = (np.full(len(code), one) for one in (0, 0, 0, 31))
    for _ in range(12):
        while (ends := code >> at & 1 == 0).any():
            place, at = np.where(ends, place // 7 * 7 + 7, place), at - ends
        mine, taken = mine | (~code >> at - 1 & 1) << place, taken | 1 << place
        place, at = place + 1, at - 2
    keys = key_of(mine, taken)
    order = keys.argsort()
    return keys[order], (np.sign(score) * ((abs(score) - 70) // 2 + 1))[order]


def write():
    (keys, values), stored = twelve_moves(), {}
    for moves, (mine, taken) in reversed(list(enumerate(layers()))):
        best, at_once = np.full(len(mine), -99), (BOARD.size + 1 - moves) // 2
        for free, wins, *after in moves_of(mine, taken):
            wanted = key_of(*after)
            at = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
            reply = np.where(keys[at] == wanted, values[at], (BOARD.size - moves) // 2)
            best = np.maximum(best, np.where(free, np.where(wins, at_once, -reply), -99))
        keys, values, quiet = key_of(mine, taken), best, best < at_once
        if moves in book.STORED_MOVES:
            places = map(book.place_of, mine[quiet].tolist(), taken[quiet].tolist())
            stored |= zip(places, (best[quiet] + book.VALUE_BIAS).tolist(), strict=True)
    data = np.zeros(book.size_before(book.MOST_MOVES + 1), np.uint8)
    data[list(stored)] = list(stored.values())
    packer = zlib.compressobj(9, memLevel=9, strategy=zlib.Z_FILTERED)
    book.PATH.write_bytes(packer.compress(data.tobytes()) + packer.flush())


def quiet_position(rng, moves):
    """The masks after random moves, such that the mover cannot win at once."""
    mine = taken = 0
    while taken.bit_count() < moves:
        move = BOARD.legal_moves(taken) & rng.choice(COLUMNS)
        mine, taken = (mine ^ taken, taken | move) if move else (mine, taken)
        if BOARD.legal_moves(taken) & BOARD.threats(mine, taken):
            mine = taken = 0
    return mine, taken


def wrong_values(count):
    rng, search, wrong = random.Random(1), NullWindowSearch(BOARD, Budget(Limit())), 0
    for _ in range(count):
        masks = quiet_position(rng, book.MOST_MOVES)
        value = book.value_of(BOARD, *masks)
        wrong += not search.bound(*masks, value) == value == search.bound(*masks, value + 1)
    return wrong


if __name__ == "__main__":
    if sys.argv[1:]:
        print(f"{wrong_values(int(sys.argv[1]))} values differ from our solver's")
    else:
        write()

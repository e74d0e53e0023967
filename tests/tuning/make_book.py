"""Writes the opening book of Connect Four with BitBully, or checks it with our own solver.

python make_book.py           needs `pip install bitbully`, and takes under a minute
python make_book.py 2000      proves that many values of 8 moves, drawn with a fixed seed
"""

import random
import struct
import sys

from tttcore import Shape
from tttcore._base.limits import Limit
from tttcore._search.budget import Budget
from tttcore._search.gravity import book
from tttcore._search.gravity.null_window import NullWindowSearch, bitboard_of
from tttcore.rules._grid import grid_of

BOARD = bitboard_of(grid_of(Shape.parse("connect4")))


def winning_moves(mine, taken):
    return BOARD.legal_moves(taken) & BOARD.threats(mine, taken)


def layers():
    """For 0 to 8 moves, the unfinished positions by key: their columns, from 0, and masks."""
    layer = {0: ((), 0, 0)}
    for _ in range(book.MOST_MOVES):
        yield layer
        earlier, layer = layer, {}
        for columns, mine, taken in earlier.values():
            moves = BOARD.legal_moves(taken) ^ winning_moves(mine, taken)
            for move in filter(None, (moves & column for column in BOARD.columns)):
                after = mine ^ taken, taken | move
                layer[book.key_of(*after)] = (*columns, (move.bit_length() - 1) // 7), *after
    yield layer


def write():
    import bitbully

    engine, entries = bitbully.BitBully(opening_book="12-ply-dist"), []
    for layer in layers():
        for key, (columns, mine, taken) in layer.items():
            if winning_moves(mine, taken):
                value = (BOARD.size + 1 - len(columns)) // 2
            else:
                value = engine.mtdf(bitbully.Board(list(columns)))
            entries.append(key << book.VALUE_BITS | value + book.VALUE_BIAS)
    book.PATH.write_bytes(struct.pack(f"<{len(entries)}I", *sorted(entries)))


def check(count):
    """The values of fewer moves follow from these, as tests/search/test_book.py checks."""
    *_, last = layers()
    quiet = [one for one in last.values() if not winning_moves(*one[1:])]
    search = NullWindowSearch(BOARD, Budget(Limit()))
    wrong = 0
    for _, mine, taken in random.Random(1).sample(quiet, count):
        value = book.value_of(BOARD, mine, taken)
        wrong += (
            not search.bound(mine, taken, value) == value == search.bound(mine, taken, value + 1)
        )
    print(f"{wrong} of {count:,} values differ from our solver's")


if __name__ == "__main__":
    check(int(sys.argv[1])) if sys.argv[1:] else write()

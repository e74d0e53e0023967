"""The opening book of Connect Four: the value of every unfinished position of up to 8 moves.

book.bin is a sorted array of 32-bit little-endian numbers, each a key above a value of 6 bits.
The values are engine-labelled by BitBully 0.0.79, and tests/tuning/make_book.py writes the file.
"""

import bisect
import functools
import struct
from pathlib import Path

from tttcore._search.gravity.null_window import Bitboard

MOST_MOVES = 8
VALUE_BITS, VALUE_BIAS = 6, 32
PATH = Path(__file__).with_name("book.bin")
_ENTRY = struct.Struct("<I")


def value_of(board: Bitboard, mine: int, taken: int) -> int | None:
    """The mover's value, as in `null_window`, or None if the position is not in the book."""
    if (board.width, board.height) != (7, 6) or taken.bit_count() > MOST_MOVES:
        return None
    data = _contents()

    def entry(place: int) -> int:
        return int(_ENTRY.unpack_from(data, place)[0])

    places, least = range(0, len(data), _ENTRY.size), key_of(mine, taken) << VALUE_BITS
    value = entry(places[bisect.bisect_left(places, least, hi=len(places) - 1, key=entry)]) - least
    # A typed position may be one that no game reaches.
    return value - VALUE_BIAS if 0 <= value < 1 << VALUE_BITS else None


def key_of(mine: int, taken: int) -> int:
    """The columns' marks as digits of base 3, with zeros between, from the side that gives less."""
    columns = [
        "".join(str(1 + (mine >> bit & 1)) for bit in range(first, first + 6) if taken >> bit & 1)
        for first in range(0, 49, 7)
    ]
    return min(int("0".join(order), 3) for order in (columns, columns[::-1]))


@functools.cache
def _contents() -> bytes:
    return PATH.read_bytes()

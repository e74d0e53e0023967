"""The opening book of Connect Four: the value of every unfinished position of up to 11 moves.

book.bin is compressed by zlib. It has a byte for each way to stack 2, 5, 8 or 11 marks, in the
order of `place_of`. That is 0 if no game gets there or the mover can win at once. The values are
engine-labelled by BitBully 0.0.79, and tests/tuning/make_book.py writes the file.
"""

import functools
import zlib
from math import comb
from pathlib import Path

from tttcore._search.gravity.null_window import Bitboard

STORED_MOVES = 2, 5, 8, 11
MOST_MOVES = STORED_MOVES[-1]
VALUE_BIAS = 32
PATH = Path(__file__).with_name("book.bin")


@functools.lru_cache(maxsize=4096)
def value_of(board: Bitboard, mine: int, taken: int) -> int | None:
    """The mover's value, as in `null_window`, or None if the position is not in the book."""
    moves, legal = taken.bit_count(), board.legal_moves(taken)
    if (board.width, board.height) != (7, 6) or moves > MOST_MOVES:
        return None
    if legal & board.threats(mine, taken):
        return (board.size + 1 - moves) // 2
    if moves in STORED_MOVES:
        stored = _contents()[place_of(mine, taken)]
        return stored - VALUE_BIAS if stored else None
    following = [taken | legal & column for column in board.columns if legal & column]
    values = [value_of(board, mine ^ taken, one) for one in following]
    return None if None in values else max(-(one or 0) for one in values)


def place_of(mine: int, taken: int) -> int:
    """Numbers positions by their columns' heights, and then by which marks are the mover's."""
    moves, starts = taken.bit_count(), range(0, 49, 7)
    # In each column, the bit above the marks makes `bin` keep their leading zeros.
    columns = [bin((mine >> at & 63) + (taken >> at & 63) + 1)[3:] for at in starts]
    heights, owners = min(
        ("1".join("0" * len(one) for one in order), "".join(order))
        for order in (columns, columns[::-1])
    )
    return size_before(moves) + _rank(heights) * comb(moves, moves // 2) + _rank(owners)


def size_before(moves: int) -> int:
    return sum(comb(n + 6, 6) * comb(n, n // 2) for n in STORED_MOVES if n < moves)


def _rank(digits: str) -> int:
    """Numbers the strings of one length that have the same count of ones, from 0."""
    ones = (place for place, digit in enumerate(digits) if digit == "1")
    return sum(comb(place, count) for count, place in enumerate(ones, start=1))


@functools.cache
def _contents() -> bytes:
    return zlib.decompress(PATH.read_bytes())

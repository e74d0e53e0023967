"""The hash table in which the compiled searches keep what they have found."""

import contextlib
import mmap

from tttcore._base.intrinsics import bit, bit_length, gil, prefetch
from tttcore._base.memory import Memory

_FIRST_SLOTS = 6 << 6
_BUCKET = 4  # slots, which together fill one line of the processor's cache
_WORK_BITS = 4
_ALL_BITS = 2**64 - 1
_SPREAD, _SPREAD_CHECK = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9


class Table:
    """Maps a position to a number of `data_bits` bits, which must not be 0.

    A position is a `key` of 64 bits, which must not be 0 either, and a `check` that fits in the
    60 - `data_bits` bits that an entry has left. The table grows as far as `most_slots` of 16
    bytes, and forgets nothing until half of those are used. After that, a new entry takes the place
    of the one in its bucket that cost the least work.
    """

    def __init__(self, data_bits: int, most_slots: int) -> None:
        self._check_shift = _WORK_BITS + data_bits
        self._most_slots = most_slots
        self._slots = self._used = 0
        self._is_full = False
        self._memory = Memory()
        self._words = self._memory.masks(2)
        """For each slot, the key, and then one word with the check, the data and the work."""
        self._resize(_FIRST_SLOTS)

    def get(self, key: int, check: int) -> int:
        """The position's data, or 0 if it has none."""
        at = 2 * self._slot_for(key, check)
        if not self._holds(at, key, check):
            return 0
        return (self._words[at + 1] & bit(self._check_shift) - 1) >> _WORK_BITS

    def put(self, key: int, check: int, data: int, nodes: int) -> None:
        """Store data that took this many nodes to find."""
        at, work = 2 * self._slot_for(key, check), min(bit_length(nodes >> 1) >> 1, 15)
        self._used += not self._words[at]
        self._words[at] = key
        self._words[at + 1] = check << self._check_shift | data << _WORK_BITS | work
        if not self._is_full and 2 * self._used > self._slots:
            self._is_full = 4 * self._slots > self._most_slots
            if not self._is_full:
                with gil:
                    self._resize(4 * self._slots)

    def will_need(self, key: int, check: int) -> None:
        """Start to fetch the position's entry from memory."""
        prefetch(self._words, 2 * self._first_slot(key, check))

    def _first_slot(self, key: int, check: int) -> int:
        mixed = (key + check * _SPREAD_CHECK) * _SPREAD & _ALL_BITS
        return ((mixed >> 32) * self._slots >> 32) // _BUCKET * _BUCKET

    def _holds(self, at: int, key: int, check: int) -> bool:
        return self._words[at] == key and self._words[at + 1] >> self._check_shift == check

    def _slot_for(self, key: int, check: int) -> int:
        """The position's slot, or else the one to give it."""
        words, work = self._words, bit(_WORK_BITS) - 1
        slot = cheapest = self._first_slot(key, check)
        for _ in range(_BUCKET if self._is_full else self._slots):
            if not words[2 * slot] or self._holds(2 * slot, key, check):
                return slot
            if words[2 * slot + 1] & work < words[2 * cheapest + 1] & work:
                cheapest = slot
            slot = slot + 1 if slot + 1 < self._slots else 0
        return cheapest

    def _resize(self, slots: int) -> None:
        memory = Memory()
        old_words, old_slots = self._words, self._slots
        self._words, self._slots = memory.masks(2 * slots), slots
        # Look-ups are scattered, so they are quicker in huge pages. Only Linux offers those.
        with contextlib.suppress(AttributeError, OSError):
            memory.blocks[0].madvise(mmap.MADV_HUGEPAGE)  # type: ignore[union-attr]
        for old in range(old_slots):
            key, rest = old_words[2 * old], old_words[2 * old + 1]
            if key:
                at = 2 * self._slot_for(key, rest >> self._check_shift)
                self._words[at], self._words[at + 1] = key, rest
        self._memory = memory  # the old words are freed only now

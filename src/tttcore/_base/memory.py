"""Arrays that are plain C pointers when compiled, and checked memory views when not."""

from __future__ import annotations

import mmap

from tttcore._base.intrinsics import as_bytes, as_floats, as_ints, as_masks, as_shorts

_LARGE_BYTES = 1 << 18


class Memory:
    """Makes arrays of zeros, which stay valid for as long as this object does."""

    def __init__(self) -> None:
        self.blocks: list[bytearray | mmap.mmap] = []

    def bytes(self, count: int) -> memoryview[int]:
        return as_bytes(self._block(count))

    def shorts(self, count: int) -> memoryview[int]:
        return as_shorts(self._block(2 * count))

    def ints(self, count: int) -> memoryview[int]:
        return as_ints(self._block(4 * count))

    def masks(self, count: int) -> memoryview[int]:
        """Unsigned integers of 64 bits."""
        return as_masks(self._block(8 * count))

    def floats(self, count: int) -> memoryview[float]:
        return as_floats(self._block(8 * count))

    def _block(self, size: int) -> bytearray | mmap.mmap:
        if size < _LARGE_BYTES:
            self.blocks.append(bytearray(size))
        else:  # the system provides each page only when it is first used
            self.blocks.append(mmap.mmap(-1, size, access=mmap.ACCESS_COPY))
        return self.blocks[-1]

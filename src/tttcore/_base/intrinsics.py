"""What a compiled module gets from Cython and from C, for when that module runs uncompiled."""

import contextlib
import functools
import math
from array import array
from collections.abc import Callable
from mmap import mmap
from typing import Any, TypeVar

T = TypeVar("T")
Block = bytes | bytearray | mmap | array  # type: ignore[type-arg]  # 3.11 cannot subscript array
"""Compiled, an array points into its block, so something else must keep the block alive."""

compiled = False
nogil = gil = contextlib.nullcontext()
bit_count, bit_length = int.bit_count, int.bit_length
sqrt = math.sqrt


def bit(place: int) -> int:
    """Compiled, a literal `1 << place` would overflow past 31 bits."""
    return 1 << place


def address(item: T) -> T:
    """Compiled, this is a pointer to a struct, where plain assignment would copy the struct."""
    return item


def prefetch(array: "memoryview[int]", index: int) -> None:
    """Compiled, this starts to load an item that will soon be needed."""


def copy_within(array: "memoryview[int]", to: int, start: int, count: int) -> None:
    array[to : to + count] = array[start : start + count]


def _cast(code: Any, block: Block) -> "memoryview[Any]":
    return memoryview(block).cast("B").cast(code)


as_bytes: "Callable[[Block], memoryview[int]]" = functools.partial(_cast, "B")
as_shorts: "Callable[[Block], memoryview[int]]" = functools.partial(_cast, "h")
as_ints: "Callable[[Block], memoryview[int]]" = functools.partial(_cast, "i")
as_masks: "Callable[[Block], memoryview[int]]" = functools.partial(_cast, "Q")
as_floats: "Callable[[Block], memoryview[float]]" = functools.partial(_cast, "d")

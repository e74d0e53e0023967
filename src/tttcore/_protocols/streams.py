"""A server's commands and replies, on standard streams that no other code can reach."""

import contextlib
import io
import os
import sys
from collections.abc import Generator, Iterator
from typing import BinaryIO

from tttcore._base import streams

MAX_LINE = 4096


@contextlib.contextmanager
def private_streams() -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """The real input and output. Other code reads nothing, and prints to standard error."""
    with contextlib.ExitStack() as stack:
        if _is_descriptor_0(sys.stdin):
            taken = stack.enter_context(_take_descriptors())
        else:  # as in a test runner
            taken = sys.stdin.buffer, sys.stdout.buffer
            stack.callback(setattr, sys, "stdin", sys.stdin)
            sys.stdin = io.StringIO()
        stack.enter_context(contextlib.redirect_stdout(sys.stderr))
        yield taken


def lines_of(stream: BinaryIO) -> Generator[str, None, None]:
    """The lines that are not blank, however they end. One that is too long to keep is `...`."""
    text = io.TextIOWrapper(stream, encoding="utf-8", errors="replace")
    try:
        while line := text.readline(MAX_LINE):
            if len(line) == MAX_LINE and not line.endswith("\n"):
                while line and not line.endswith("\n"):
                    line = text.readline(MAX_LINE)
                yield "..."
            elif line := line.removeprefix("\N{BYTE ORDER MARK}").strip():
                yield line
    finally:
        text.detach()


def _is_descriptor_0(stream: object) -> bool:
    with contextlib.suppress(OSError, ValueError):
        return isinstance(stream, io.IOBase) and stream.fileno() == 0
    return False


def _is_error_merged_with_output() -> bool:
    if sys.platform == "win32":  # where `sameopenfile` takes any two pipes for the same
        import ctypes
        import msvcrt

        handles = (ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)) for descriptor in (1, 2))
        return bool(ctypes.WinDLL("kernelbase").CompareObjectHandles(*handles))
    return os.path.sameopenfile(1, 2)


@contextlib.contextmanager
def _take_descriptors() -> Iterator[tuple[BinaryIO, BinaryIO]]:
    os.open(os.devnull, os.O_RDWR)  # first, so that it fills in for a closed descriptor 2
    with os.fdopen(os.dup(2), "wb") as complaints, contextlib.ExitStack() as stack:
        # Piskvork reads standard error from the same pipe, and a stray line loses the game.
        if _is_error_merged_with_output() and not os.isatty(2):
            streams.discard(2)
        commands = stack.enter_context(os.fdopen(streams.take_input(), "rb"))
        replies = stack.enter_context(os.fdopen(streams.take_output(), "wb", buffering=0))
        try:
            yield commands, replies
        except Exception:
            with contextlib.suppress(AttributeError, OSError, ValueError):
                sys.stderr.flush()
            os.dup2(complaints.fileno(), 2)  # the game is lost anyway, so let it be seen why
            raise

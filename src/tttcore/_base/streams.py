"""Taking over standard input and output, so that a plugin cannot read or write our messages.

This works on descriptors, since C code and child processes know nothing of `sys.stdout`. The
streams are not given back, because an exit handler could still print.
"""

import errno
import os
import sys


def take_input() -> int:
    """Return a private descriptor for standard input. All other code then finds it empty."""
    private = os.dup(0)
    discard(0)
    return private


def take_output() -> int:
    """Return a private descriptor for standard output. All other output goes to standard error."""
    private = os.dup(1)
    os.dup2(2, 1)
    return private


def discard(descriptor: int) -> None:
    """Connect a descriptor to the null device."""
    null = os.open(os.devnull, os.O_RDWR)
    if null != descriptor:  # they are the same if it was closed
        os.dup2(null, descriptor)
        os.close(null)


def is_closed_pipe(error: OSError) -> bool:
    """Whether a write failed because nobody reads any more. Windows says "invalid argument"."""
    is_invalid = error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and is_invalid)

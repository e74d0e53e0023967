"""A bound on what a player prints while it is asked about thousands of positions."""

import contextlib
import io
import sys
from collections.abc import Iterator
from typing import TextIO

_MOST_LINES = 20
_MOST_CHARACTERS = 4000


@contextlib.contextmanager
def few_prints() -> Iterator[None]:
    """Pass the start of what is printed to standard error, and drop the rest."""
    start = _Start(sys.stderr or io.StringIO())
    with contextlib.redirect_stdout(start), contextlib.redirect_stderr(start):  # type: ignore[type-var]
        yield


class _Start:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._lines = self._characters = 0
        self._is_cut = False

    def write(self, text: str) -> int:
        if self._lines < _MOST_LINES and self._characters < _MOST_CHARACTERS:
            self._stream.write(text[:_MOST_CHARACTERS])
            self._lines += text.count("\n")
            self._characters += len(text)
        elif not self._is_cut:
            self._is_cut = True
            self._stream.write("\n[The player printed more, which is not shown.]\n")
        return len(text)

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)

"""The folder that typed paths start from, even after a plugin has called `os.chdir`."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path


class StartFolder:
    """The folder that is current when this is made."""

    def __init__(self) -> None:
        self._folder = _current()

    def locate(self, path: str | Path) -> Path:
        """A path that leads now where `path` did at the start. It stays short if it can."""
        return Path(path) if _current() == self._folder else self._folder / path

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        """Work in it. A plugin may rely on the folder that it chose, so go back there after."""
        left = _current()
        os.chdir(self._folder)
        try:
            yield
        finally:
            if _current() == self._folder:
                os.chdir(left)


def _current() -> Path:
    try:
        return Path.cwd()
    except FileNotFoundError:  # it has been deleted
        return Path()

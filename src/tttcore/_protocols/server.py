"""What the engine's ends of the protocols have in common."""

import abc
import contextlib
import importlib.metadata
import sys
from collections.abc import Iterable, Iterator

from tttcore._protocols.time_control import TimedPlayer

_LONGEST_TEXT = 1000


class BaseServer(abc.ABC):
    def __init__(self, player: TimedPlayer) -> None:
        self._player = player
        self._name = player.strategy.name
        self._version = importlib.metadata.version("tttcore")

    @abc.abstractmethod
    def replies(self, commands: Iterable[str]) -> Iterator[str]:
        """The lines to send, each as soon as it is known, until it is told to end."""


def one_line(text: object) -> str:
    """Any text as printable ASCII, so that no part of it can pass for a reply."""
    line = "".join(c if " " <= c <= "~" else ascii(c)[1:-1] for c in str(text))
    return line if len(line) <= _LONGEST_TEXT else f"{line[: _LONGEST_TEXT - 3]}..."


def complain(text: object) -> None:
    """Tell the person behind the manager what the protocol has no way to say."""
    with contextlib.suppress(AttributeError, OSError, ValueError):
        sys.stderr.write(f"{one_line(text)}\n")

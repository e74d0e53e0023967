"""What a player prints, within a bound."""

import threading

_KEPT_BYTES = 2000


class Log:
    """Keeps the start and the end of all that is added, from any thread."""

    def __init__(self) -> None:
        self._head = self._tail = b""
        self._size = 0
        self._lock = threading.Lock()

    def add(self, data: bytes) -> None:
        with self._lock:
            room = _KEPT_BYTES - len(self._head)
            self._head += data[:room]
            self._tail = (self._tail + data[room:])[-_KEPT_BYTES:]
            self._size += len(data)

    def take(self) -> str:
        """The text so far, which is then forgotten."""
        with self._lock:
            text = str(self)
            self._head = self._tail = b""
            self._size = 0
        return text

    def __str__(self) -> str:
        is_cut = self._size > len(self._head) + len(self._tail)
        return (self._head + b"\n[...]\n" * is_cut + self._tail).decode(errors="replace")

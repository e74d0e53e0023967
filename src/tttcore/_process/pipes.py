"""A child's three pipes, each served by a thread, since Windows cannot wait for a pipe."""

import contextlib
import queue
import subprocess
import threading
import time
from typing import IO

from tttcore._process.log import Log

_CHUNK = 2**16
_MOST_CHUNKS_WAITING = 64
_CLOSING_SECONDS = 1.0


class Pipes:
    """Nothing here blocks for longer than it is told to. Standard error goes to `log`."""

    def __init__(self, process: "subprocess.Popen[bytes]", log: Log) -> None:
        self._to_send = queue.SimpleQueue[bytes]()
        self._received = queue.SimpleQueue[bytes]()
        self._is_closing = False
        self._threads = [
            threading.Thread(target=self._write, args=(process.stdin,), daemon=True),
            threading.Thread(target=self._read, args=(process.stdout,), daemon=True),
            threading.Thread(target=_copy, args=(process.stderr, log), daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def send(self, data: bytes) -> None:
        """Write `data` when the child has room for it. Empty `data` closes its input."""
        self._to_send.put(data)

    def receive(self, seconds: float) -> bytes | None:
        """More of its output: empty at the end, and None if nothing comes within `seconds`."""
        try:
            return self._received.get(timeout=seconds)
        except queue.Empty:
            return None

    def close(self) -> bytes:
        """Once the child has ended, wait for the rest of its output, and return that."""
        self._is_closing = True
        self.send(b"")
        for thread in self._threads:
            if thread is not threading.current_thread():  # a finalizer can run on any thread
                thread.join(_CLOSING_SECONDS)
        return b"".join(iter(lambda: self.receive(0) or b"", b""))

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:  # the reader notices if the child has died
            while data := self._to_send.get():
                while data:
                    data = data[pipe.write(data) :]

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while data := pipe.read(_CHUNK):
                self._received.put(data)
                while self._received.qsize() > _MOST_CHUNKS_WAITING and not self._is_closing:
                    time.sleep(0.01)
        self._received.put(b"")


def _copy(pipe: IO[bytes], log: Log) -> None:
    with pipe:
        while data := pipe.read(_CHUNK):
            log.add(data)

"""A child process with a deadline, a bounded log and a restart.

It guards against accidents. It is no sandbox: the child has all of its user's rights.
"""

import contextlib
import os
import queue
import re
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Mapping, Sequence
from typing import IO

from tttcore._base.errors import check_has_processes
from tttcore._base.limits import Limit
from tttcore._players.faults import Fault, Kind
from tttcore._remote import process_tree
from tttcore._remote.deadline import POLL_SECONDS, START_SECONDS, Deadline

_KEPT_BYTES = 2000
_CHUNK = 2**16
_MOST_CHUNKS_WAITING = 64
_CLOSING_SECONDS = 1.0
MEMORY_BYTES = 2 * 2**30
MAX_LINE = 2**16
_LINE_END = re.compile(rb"\r\n?|\n")
_WHOLE_LINE = re.compile(rb"[^\r\n][\r\n]")
_LATE_SIGNAL_SECONDS = 0.25


class Log:
    """What a player prints. It keeps the start and the end, and any thread may add to it."""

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


class EchoedLog(Log):
    """Passes what a player prints to our standard error, as if it ran in this process."""

    def add(self, data: bytes) -> None:
        with contextlib.suppress(AttributeError, OSError, ValueError):  # there may be no stream
            sys.stderr.write(data.decode(errors="replace"))


class Pipes:
    """A child's three pipes. Each has a thread, since Windows cannot wait for a pipe.

    No method blocks for longer than it is told to. Standard error goes to `log`.
    """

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


class Child:
    """A `command` to talk to through its standard input and output, from one thread at a time.

    If it dies or breaks a limit, it is stopped and a `Fault` says how. Its standard error goes to
    `log`. `memory` caps it in bytes, on Linux; None is no cap. If it is late and there is a
    `late_signal`, it is sent that, and has a moment to answer it. It ends, with all that it
    started, at `stop`, when this object is dropped, or when this process dies.
    """

    def __init__(
        self,
        command: Sequence[str],
        *,
        memory: int | None = MEMORY_BYTES,
        cwd: str | None = None,
        env: Mapping[str, str] | None = None,
        late_signal: int | None = None,
        log: Log | None = None,
    ) -> None:
        check_has_processes("an engine or an isolated player")
        self.log = log or Log()
        self._late_signal = late_signal
        self._unread = bytearray()
        self.pid = 0
        self._command, self._memory, self._cwd, self._env = list(command), memory, cwd, env
        self._tree: process_tree.ProcessTree | None = None

    @property
    def is_running(self) -> bool:
        return self._tree is not None and self._tree.process.poll() is None

    @property
    def unread(self) -> bytes:
        """What it has sent that has not been read. This is kept after it has stopped."""
        return bytes(self._unread)

    def start(self, seconds: float | None = START_SECONDS) -> None:
        """Start afresh, and `allow` it `seconds`. A command that cannot be run is an `OSError`."""
        self.stop()
        self._tree = tree = process_tree.start(self._command, self._cwd, self._env, self._memory)
        self.pid, self._pipes, self._unread = tree.pid, Pipes(tree.process, self.log), bytearray()
        self._end = weakref.finalize(self, _end, tree, self._pipes, os.getpid())
        self.allow(seconds)

    def allow(self, seconds: float | None) -> None:
        """Set the deadline of all reading from now on. None is no deadline."""
        self._deadline, self._is_overdue = Deadline(self.pid, seconds), False

    @property
    def seconds_used(self) -> float:
        """How much of the last allowance has gone."""
        return self._deadline.seconds_used

    def send(self, data: bytes) -> None:
        """Send `data` without blocking. If the child does not take it, the next read fails."""
        self._check_started()
        self._pipes.send(data)

    def peek(self, size: int) -> bytes:
        """The next `size` bytes, which stay unread."""
        self._check_started()
        while len(self._unread) < size:
            self._wait()
        return bytes(self._unread[:size])

    def read(self, size: int) -> bytes:
        """Exactly `size` bytes."""
        data = self.peek(size)
        del self._unread[:size]
        return data

    def has_line(self, seconds: float) -> bool:
        """Whether a line comes within `seconds`. Unlike at the deadline, silence is no fault."""
        limit = Limit(seconds)
        while not _WHOLE_LINE.search(self._unread) and len(self._unread) <= MAX_LINE:
            if limit.is_reached():
                return False
            self._wait(limit.seconds_left)
        return True

    def read_line(self) -> str:
        """The next line that is not empty, without its end: LF, CRLF or CR."""
        self._check_started()
        while True:
            if end := _LINE_END.search(self._unread, 0, MAX_LINE + 1):
                if line := self.read(end.end())[: end.start()]:
                    return line.decode(errors="replace")
            elif len(self._unread) > MAX_LINE:
                self.stop()
                raise Fault(f"it sent a line of more than {MAX_LINE:,} bytes")
            else:
                self._wait()

    def stop(self, wait: float = 0) -> None:
        """End it, if it runs. With `wait`, close its input and give it that many seconds first."""
        if (tree := self._tree) is None:
            return
        if wait:
            self._pipes.send(b"")
            with contextlib.suppress(subprocess.TimeoutExpired):
                tree.process.wait(wait)
        self._unread += self._end() or b""
        self._tree = None

    def interrupt(self) -> None:
        """From any thread: kill it, so that whoever waits for it gets a `Fault`."""
        if tree := self._tree:
            tree.kill()

    def _check_started(self) -> None:
        if self._tree is None:
            raise Fault("it is not running")

    def _wait(self, most: float = POLL_SECONDS) -> None:
        """Take in what the child has written, waiting for it no longer than the deadline."""
        if self._is_overdue:
            if self._late_signal and self.is_running:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(self.pid, self._late_signal)
            self.stop(_LATE_SIGNAL_SECONDS if self._late_signal else 0)
            raise Fault(f"it gave no answer within {self._deadline.seconds:g} s", Kind.TIME)
        # Read once more: the answer may have come in time while this process had no core.
        self._is_overdue = self._deadline.seconds_left <= 0
        data = self._pipes.receive(min(most, POLL_SECONDS))
        if data == b"":
            raise self._death()
        if data:
            self._unread += data
        elif not self.is_running:
            self.interrupt()  # what it started may be holding its output open
        if len(self._unread) > 16 * MAX_LINE:
            self.stop()
            raise Fault("it keeps writing what was not asked for")

    def _death(self) -> Fault:
        assert self._tree is not None
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._tree.process.wait(1)
        code = self._tree.process.returncode
        self.stop()
        if code is None:
            return Fault("it closed its input or output")
        if code >= 0:
            return Fault(f"its process ended with status {code if code < 256 else hex(code)}")
        return Fault(f"its process was ended by signal {-code} ({signal.strsignal(-code)})")


def _end(tree: process_tree.ProcessTree, pipes: Pipes, owner: int) -> bytes:
    if os.getpid() != owner:  # a fork's copy must leave the original's child alone
        return b""
    tree.kill()
    tree.process.wait()
    return pipes.close()

"""A child process with a deadline, a bounded log and a restart.

It guards against accidents. It is no sandbox: the child has all of its user's rights.
"""

import contextlib
import os
import re
import signal
import subprocess
import weakref
from collections.abc import Mapping, Sequence

from tttcore._base.errors import check_has_processes
from tttcore._base.limits import Limit
from tttcore._process import process_tree
from tttcore._process.deadline import POLL_SECONDS, START_SECONDS, Deadline
from tttcore._process.log import Log
from tttcore._process.pipes import Pipes

MEMORY_BYTES = 2 * 2**30
MAX_LINE = 2**16

_LINE_END = re.compile(rb"\r\n?|\n")
_WHOLE_LINE = re.compile(rb"[^\r\n][\r\n]")
_LATE_SIGNAL_SECONDS = 0.25


class ChildError(Exception):
    """The child died or broke a limit, and has been stopped. The text says how: "it ..."."""


class LateError(ChildError):
    """The child's time ran out."""


class Child:
    """A `command` to talk to through its standard input and output, from one thread at a time.

    Its standard error goes to `log`. `memory` caps it in bytes, on Linux; None is no cap. If it is
    late and there is a `late_signal`, it is sent that, and has a moment to
    answer it. It ends, with all that it started, at `stop`, when this object is dropped, or
    when this process dies.
    """

    def __init__(
        self,
        command: Sequence[str],
        *,
        memory: int | None = MEMORY_BYTES,
        cwd: str | None = None,
        env: Mapping[str, str] | None = None,
        late_signal: int | None = None,
    ) -> None:
        check_has_processes("an engine or an isolated player")
        self.log = Log()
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
        """What it has sent and nobody has read; once it has stopped, the last that it sent."""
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
        """It never blocks. If the child does not take `data`, the next reading fails."""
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
                raise ChildError(f"it sent a line of more than {MAX_LINE:,} bytes")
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
        """From any thread: kill it, so that whoever waits for it gets a `ChildError`."""
        if tree := self._tree:
            tree.kill()

    def _check_started(self) -> None:
        if self._tree is None:
            raise ChildError("it is not running")

    def _wait(self, most: float = POLL_SECONDS) -> None:
        """Take in what the child has written, waiting for it no longer than the deadline."""
        if self._is_overdue:
            if self._late_signal and self.is_running:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(self.pid, self._late_signal)
            self.stop(_LATE_SIGNAL_SECONDS if self._late_signal else 0)
            raise LateError(f"it gave no answer within {self._deadline.seconds:g} s")
        left = self._deadline.seconds_left
        # One more look: the answer may have come in time, while we were the ones kept waiting.
        self._is_overdue = left <= 0
        data = self._pipes.receive(min(most, POLL_SECONDS))
        if data == b"":
            raise self._death()
        if data:
            self._unread += data
        elif not self.is_running:
            self.interrupt()  # what it started may be holding its output open
        if len(self._unread) > 16 * MAX_LINE:
            self.stop()
            raise ChildError("it keeps writing what was not asked for")

    def _death(self) -> ChildError:
        assert self._tree is not None
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._tree.process.wait(1)
        code = self._tree.process.returncode
        self.stop()
        if code is None:
            return ChildError("it closed its input or output")
        if code >= 0:
            return ChildError(f"its process ended with status {code if code < 256 else hex(code)}")
        return ChildError(f"its process was ended by signal {-code} ({signal.strsignal(-code)})")


def _end(tree: process_tree.ProcessTree, pipes: Pipes, owner: int) -> bytes:
    if os.getpid() != owner:  # a fork's copy must leave the original's child alone
        return b""
    tree.kill()
    tree.process.wait()
    return pipes.close()

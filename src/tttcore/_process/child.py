"""A child process with a deadline, a bounded log and a restart.

It guards against accidents. It is no sandbox: the child has all of its user's rights.
"""

import contextlib
import os
import re
import select
import signal
import subprocess
import sys
import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path

from tttcore._base import limits
from tttcore._process.deadline import START_SECONDS, Deadline
from tttcore._process.log import Log

MEMORY_BYTES = 2 * 2**30
MAX_LINE = 2**16

_CHUNK = 2**16
_LINE_END = re.compile(rb"\r\n?|\n")
_WHOLE_LINE = re.compile(rb"[^\r\n][\r\n]")
_LAST_WORDS_SECONDS = 1.0
_Process = subprocess.Popen[bytes]


class ChildError(Exception):
    """The child died or broke a limit, and has been stopped. The text says how: "it ..."."""


class LateError(ChildError):
    """The child's time ran out."""


class Child:
    """A `command` to talk to through its standard input and output, from one thread at a time.

    Its standard error goes to `log`. `memory` caps it in bytes, on Linux; None is no cap. If it is
    late and there is a `late_signal`, it is sent that, its input is closed, and it has a moment to
    answer either. It ends, with all that it started, at `stop`, when this object is dropped, or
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
        self.log = Log()
        self._late_signal = late_signal
        self._unread = bytearray()
        self.pid = 0
        self._command, self._memory, self._cwd, self._env = list(command), memory, cwd, env
        self._supervisor: _Process | None = None

    @property
    def is_running(self) -> bool:
        return self._supervisor is not None and self._supervisor.poll() is None

    @property
    def unread(self) -> bytes:
        """What it has sent and nobody has read; once it has stopped, its last words."""
        return bytes(self._unread)

    def start(self, seconds: float | None = START_SECONDS) -> None:
        """Start afresh, and `allow` it `seconds`. A command that cannot be run is an `OSError`."""
        if os.name != "posix":
            raise OSError("a player in a process of its own needs Linux, macOS or WSL")
        self.stop()
        reading, writing = os.pipe()
        script = [sys.executable, "-I", "-S", str(Path(__file__).with_name("supervisor.py"))]
        with os.fdopen(reading, "rb") as report:
            try:
                supervisor = subprocess.Popen(
                    [*script, *map(str, (os.getpid(), writing, self._memory or 0)), *self._command],
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    cwd=self._cwd,
                    env=self._env,
                    pass_fds=[writing],
                    start_new_session=True,  # Ctrl-C is for us to answer
                )
            finally:
                os.close(writing)
            self._adopt(supervisor)
            numbers = [int(word) for word in report.read().split()]
        if len(numbers) != 1:
            self.stop()
            if not numbers:
                raise ChildError("it was stopped as it started")
            raise OSError(numbers[1], os.strerror(numbers[1]), self._command[0])
        self.pid = numbers[0]
        self.allow(seconds)

    def allow(self, seconds: float | None) -> None:
        """Set the deadline of all sending and reading from now on. None is no deadline."""
        self._deadline, self._is_overdue = Deadline(self.pid, seconds), False

    def send(self, data: bytes) -> None:
        self._check_started()
        unsent = memoryview(data)
        while unsent:
            try:
                unsent = unsent[os.write(self._stdin, unsent) :]
            except BlockingIOError:
                self._wait(to_write=True)
            except BrokenPipeError:
                raise self._death() from None

    def send_line(self, line: str, end: str = "\n") -> None:
        self.send((line + end).encode())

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
        limit = limits.Limit(seconds)
        while not _WHOLE_LINE.search(self._unread) and len(self._unread) <= MAX_LINE:
            if limit.is_reached() or not self._poll.poll(1000 * limit.seconds_left):
                return False
            self._wait()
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

    def stop(self, grace: float = 0) -> None:
        """End it, if it runs. With `grace`, close its input and wait that long first."""
        if (supervisor := self._supervisor) is None:
            return
        if grace and supervisor.stdin:
            supervisor.stdin.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                supervisor.wait(grace)
        supervisor.terminate()
        supervisor.wait()
        with contextlib.suppress(BlockingIOError):
            self.log.add(os.read(self._stderr, _CHUNK))
        with contextlib.suppress(BlockingIOError):
            self._unread += os.read(self._stdout, _CHUNK)
        self._supervisor = None
        self._release()

    def interrupt(self) -> None:
        """From any thread: kill it, so that whoever waits for it gets a `ChildError`."""
        if supervisor := self._supervisor:
            supervisor.terminate()

    def _adopt(self, supervisor: _Process) -> None:
        self._release = weakref.finalize(self, _release, supervisor)
        pipes = [
            pipe.fileno()
            for pipe in (supervisor.stdin, supervisor.stdout, supervisor.stderr)
            if pipe
        ]
        for pipe in pipes:
            os.set_blocking(pipe, False)
        self._stdin, self._stdout, self._stderr = pipes
        self._unread = bytearray()
        self._poll = select.poll()
        self._poll.register(self._stdout, select.POLLIN)
        self._poll.register(self._stderr, select.POLLIN)
        self._supervisor = supervisor

    def _check_started(self) -> None:
        if self._supervisor is None:
            raise ChildError("it is not running")

    def _wait(self, *, to_write: bool = False) -> None:
        """Take in what the child has written, waiting for it no longer than the deadline."""
        if self._is_overdue:
            if self._late_signal and self.is_running:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(self.pid, self._late_signal)
            self.stop(_LAST_WORDS_SECONDS if self._late_signal else 0)
            raise LateError(f"it gave no answer within {self._deadline.seconds:g} s")
        left = self._deadline.seconds_left
        # One more look: the answer may have come in time, while we were the ones kept waiting.
        self._is_overdue = left <= 0
        if to_write:
            self._poll.register(self._stdin, select.POLLOUT)
        ready = self._poll.poll(1000 * min(left, 60))
        if to_write:
            self._poll.unregister(self._stdin)
        for pipe, _ in ready:
            if pipe == self._stderr:
                self.log.add(os.read(pipe, _CHUNK))  # the supervisor holds it open to the end
            elif pipe == self._stdout:
                if not (data := os.read(pipe, _CHUNK)):
                    raise self._death()
                self._unread += data
        if len(self._unread) > 16 * MAX_LINE:
            self.stop()
            raise ChildError("it keeps writing what was not asked for")

    def _death(self) -> ChildError:
        supervisor = self._supervisor
        assert supervisor is not None
        with contextlib.suppress(subprocess.TimeoutExpired):
            supervisor.wait(1)
        code = supervisor.returncode
        self.stop()
        if code is None:
            return ChildError("it closed its input or output")
        if code >= 0:
            return ChildError(f"its process ended with status {code}")
        return ChildError(f"its process was ended by signal {-code} ({signal.strsignal(-code)})")


def _release(supervisor: _Process) -> None:
    supervisor.terminate()
    with supervisor:  # closes the pipes, and waits
        pass

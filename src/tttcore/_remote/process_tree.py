"""Starting a command so that it, and all that it starts, can be ended and cannot outlive us.

On Windows a job object sees to that, and elsewhere the script `supervisor.py`.
"""

import errno
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

_PIPES: dict[str, Any] = {
    "bufsize": 0,
    **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
}


class ProcessTree(NamedTuple):
    process: "subprocess.Popen[bytes]"
    """It has the command's streams, and ends with the command's status."""
    pid: int
    """Of the command itself."""
    kill: Callable[[], object]
    """Ends the whole tree. Any thread may call it, any number of times."""


if sys.platform == "win32":
    import psutil

    from tttcore._remote.windows_job import Job

    _CREATE_SUSPENDED = 4

    def start(
        command: Sequence[str], cwd: str | None, env: Mapping[str, str] | None, memory: int | None
    ) -> ProcessTree:
        program, *arguments = command
        # Windows would look for the program from our own folder, and not from `cwd`.
        program = shutil.which(str(Path(cwd or "", program))) or program
        # Suspended, so that it starts nothing outside the job. In a group of its own, so that
        # Ctrl-C is for us to answer.
        flags = _CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
        job = Job()
        try:
            process = subprocess.Popen(
                [program, *arguments], cwd=cwd, env=env, creationflags=flags, **_PIPES
            )
        except OSError as error:
            raise OSError(error.errno, error.strerror, command[0]) from None
        try:
            job.add(process.pid)
            psutil.Process(process.pid).resume()
        except BaseException:
            process.kill()
            raise
        return ProcessTree(process, process.pid, lambda: job.close())

else:

    def start(
        command: Sequence[str], cwd: str | None, env: Mapping[str, str] | None, memory: int | None
    ) -> ProcessTree:
        """A command that cannot be run is an `OSError`. `memory` caps it in bytes, on Linux."""
        reading, writing = os.pipe()
        script = [sys.executable, "-I", "-S", str(Path(__file__).with_name("supervisor.py"))]
        with os.fdopen(reading, "rb") as report:
            try:
                process = subprocess.Popen(
                    [*script, *map(str, (os.getpid(), writing, memory or 0)), *command],
                    cwd=cwd,
                    env=env,
                    pass_fds=[writing],
                    start_new_session=True,  # Ctrl-C is for us to answer
                    **_PIPES,
                )
            finally:
                os.close(writing)
            numbers = [int(word) for word in report.read().split()]
        if len(numbers) != 1:
            process.communicate()
            code = numbers[1] if numbers else errno.EINTR
            raise OSError(code, os.strerror(code), command[0])
        return ProcessTree(process, numbers[0], process.terminate)

"""On POSIX, the script between us and a player's process, so that nothing outlives its owner.

    supervisor.py OWNER_PID REPORT_FD MEMORY_BYTES COMMAND...

It runs the command, and waits until that ends, the owner is gone, or SIGTERM arrives. Then it
kills all that the command started, and ends the way the command did. Being a process apart, it
works however the owner died and whatever the command is doing. The kernel's parent-death signal
alone would not do: it follows the thread that started a process, and spares grandchildren.

The command's process id goes to REPORT_FD, followed by an error number if it cannot be run.
It imports only the standard library, so that it starts quickly.
"""

# ruff: noqa: PTH123, PTH208 - pathlib is slow to import

import contextlib
import os
import select
import signal
import sys

assert sys.platform != "win32"

_POLL_SECONDS = 0.1
_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36


def main(owner: int, report: int, memory: int, command: list[str]) -> None:
    signals, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    for number in (signal.SIGTERM, signal.SIGCHLD):
        signal.signal(number, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    _limit("RLIMIT_CORE", 0)
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)  # orphans come to us, even from sessions of their own

    if (player := os.fork()) == 0:
        _run_command(command, report, memory)
    with contextlib.suppress(OSError):  # both sides do it, since either may run first
        os.setpgid(player, player)
    for descriptor in (0, 1, report):
        os.close(descriptor)

    status = None
    while status is None and os.getppid() == owner:
        if select.select([signals], [], [], _POLL_SECONDS)[0]:
            if signal.SIGTERM in os.read(signals, 4096):
                break
            status = _reap(player)
    with contextlib.suppress(OSError):
        os.killpg(player, signal.SIGKILL)
    if status is None:
        os.kill(player, signal.SIGKILL)
        status = os.waitpid(player, 0)[1]
    _kill_orphans()
    _end_like(status)


def die_with_parent() -> None:
    """On Linux, have this process killed when the thread that started it ends."""
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _run_command(command: list[str], report: int, memory: int) -> None:
    try:
        os.setpgid(0, 0)
        die_with_parent()  # in case the supervisor itself is killed
        if memory and sys.platform == "linux":
            # Not the address space, of which runtimes reserve far more than they use.
            _limit("RLIMIT_DATA", memory)
        for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, for heirs too
            signal.signal(number, signal.SIG_DFL)
        os.set_inheritable(report, False)
        os.write(report, b"%d" % os.getpid())
        os.execvp(command[0], command)
    except OSError as error:
        os.write(report, b" %d" % (error.errno or 0))
    finally:
        os._exit(127)


def _reap(player: int) -> int | None:
    """Collect the children that have ended, and return the player's status if it is one."""
    while (ended := os.waitpid(-1, os.WNOHANG))[0]:
        if ended[0] == player:
            return ended[1]
    return None


def _kill_orphans() -> None:
    """Each death hands us the next generation, until there is none."""
    with contextlib.suppress(ChildProcessError):
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                for child in _children():
                    os.kill(child, signal.SIGKILL)
                os.wait()


def _children() -> list[int]:
    found = []
    for name in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as file:
            if int(file.read().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(name))
    return found


def _end_like(status: int) -> None:
    code = os.waitstatus_to_exitcode(status)
    if code < 0:
        with contextlib.suppress(OSError):  # SIGKILL has no handler to reset
            signal.signal(-code, signal.SIG_DFL)
        os.kill(os.getpid(), -code)
    os._exit(code)


def _limit(name: str, most: int) -> None:
    import resource  # which Pyodide lacks

    kind = getattr(resource, name)
    already = resource.getrlimit(kind)[0]
    if already == resource.RLIM_INFINITY or already > most:
        resource.setrlimit(kind, (most, most))


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        with contextlib.suppress(ImportError):
            import ctypes

            ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value), 0, 0, 0)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), sys.argv[4:])

"""A Windows job object: processes that the system ends when their owner does."""

import contextlib
import ctypes
import os
import sys
import weakref
from collections.abc import Iterator

assert sys.platform == "win32"

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = ctypes.c_void_p

_EXTENDED_LIMITS = 9
_KILL_ON_CLOSE, _NO_CRASH_DIALOG = 0x2000, 0x400
_MAY_SET_QUOTA_AND_TERMINATE, _MAY_DUPLICATE = 0x101, 0x40
_SAME_ACCESS = 2


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are used."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", ctypes.c_uint32),
        ("rest", ctypes.c_size_t * (15 if sys.maxsize > 2**32 else 23)),
    )


class Job:
    """Its processes, and all that they start, end when it is closed or its holder ends."""

    def __init__(self) -> None:
        self._handle = ctypes.c_void_p(_checked(_kernel.CreateJobObjectW(None, None)))
        self.close = weakref.finalize(self, _kernel.CloseHandle, self._handle)
        limits = _Limits(flags=_KILL_ON_CLOSE | _NO_CRASH_DIALOG)
        arguments = _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
        _checked(_kernel.SetInformationJobObject(self._handle, *arguments))

    def add(self, pid: int) -> None:
        with _opened(pid, _MAY_SET_QUOTA_AND_TERMINATE) as process:
            _checked(_kernel.AssignProcessToJobObject(self._handle, process))

    def share_with(self, pid: int) -> None:
        """Have that process hold the job too, for as long as it runs."""
        copy, this_process = ctypes.c_void_p(), ctypes.c_void_p(-1)
        with _opened(pid, _MAY_DUPLICATE) as process:
            arguments = this_process, self._handle, process, ctypes.byref(copy), 0, 0, _SAME_ACCESS
            _checked(_kernel.DuplicateHandle(*arguments))


def die_with(owner: int) -> None:
    """Have this process ended when the process `owner` ends."""
    job = Job()
    job.add(os.getpid())
    job.share_with(owner)
    job.close()


@contextlib.contextmanager
def _opened(pid: int, rights: int) -> Iterator[ctypes.c_void_p]:
    process = ctypes.c_void_p(_checked(_kernel.OpenProcess(rights, 0, pid)))
    try:
        yield process
    finally:
        _kernel.CloseHandle(process)


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result

"""A Windows job object: processes that the system ends when their owner does."""

import ctypes
import sys
import weakref

assert sys.platform == "win32"

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = ctypes.c_void_p

_EXTENDED_LIMITS = 9
_KILL_ON_CLOSE, _NO_CRASH_DIALOG = 0x2000, 0x400
_MAY_SET_QUOTA_AND_TERMINATE = 0x101


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are used."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", ctypes.c_uint32),
        ("rest", ctypes.c_size_t * (15 if sys.maxsize > 2**32 else 23)),
    )


class Job:
    """Its processes, and all that they start, end when every process that holds it has closed it.

    Jobs with the same `name` are one job.
    """

    def __init__(self, name: str | None = None) -> None:
        self._handle = ctypes.c_void_p(_checked(_kernel.CreateJobObjectW(None, name)))
        self.close = weakref.finalize(self, _kernel.CloseHandle, self._handle)
        limits = _Limits(flags=_KILL_ON_CLOSE | _NO_CRASH_DIALOG)
        arguments = _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
        _checked(_kernel.SetInformationJobObject(self._handle, *arguments))

    def add(self, pid: int) -> None:
        process = ctypes.c_void_p(
            _checked(_kernel.OpenProcess(_MAY_SET_QUOTA_AND_TERMINATE, 0, pid))
        )
        try:
            _checked(_kernel.AssignProcessToJobObject(self._handle, process))
        finally:
            _kernel.CloseHandle(process)


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result

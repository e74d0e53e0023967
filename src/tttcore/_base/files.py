"""Reading and decoding a file within a size limit, and writing files, CSV too, without loss.

Every failure is an `OSError` whose `filename` is the path as the caller gave it.
"""

import contextlib
import csv
import errno
import io
import itertools
import math
import os
import re
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, TypeVar

FilePath = str | os.PathLike[str]
_T = TypeVar("_T")

_RETRIES = 300 if sys.platform == "win32" else 0
_RETRY_SECONDS = 0.01

sources_in_use: set[str] = set()
"""The plugin files that have been read, and their neighbours, which no command may overwrite."""

# With more candidates, a text as short as a name is often detected wrongly.
_LEGACY_ENCODINGS = ("cp1252", "gb2312", "utf_16", "utf_32")
_UTF_ENCODINGS = ("utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be")

# A formula at the start of a cell. Some spreadsheets split at `;` or a tab even within quotes.
_FORMULA = re.compile(
    r'(?:\A|(?<=[;\t\r\n]))(?=[\s"\0-\x1f]*+[-=+@\uff0d\uff1d\uff0b\uff20])|\A(?=[\t\r\n])'
)


def open_to_read(path: FilePath) -> IO[bytes]:
    """Open an ordinary file. Anything else is refused, since a pipe would wait for ever."""
    with _errors_naming(path):
        _check_ordinary(path)
        return _retried(lambda: open(path, "rb"))


def read_bytes(path: FilePath, max_bytes: int) -> bytes:
    """The contents of an ordinary file of at most `max_bytes`."""
    with _errors_naming(path), open_to_read(path) as file:
        if os.fstat(file.fileno()).st_size > max_bytes:
            raise OSError(errno.EFBIG, f"such a file may be at most {max_bytes / 2**20:g} MiB")
        return file.read(max_bytes)


def decode(data: bytes, encodings: Sequence[str] = _LEGACY_ENCODINGS) -> str:
    """The text that an editor saved as Unicode, or else in the likeliest of `encodings`."""
    if b"\0" in data:  # valid in UTF-8, but far more often a sign of UTF-16 or UTF-32
        encodings = _UTF_ENCODINGS
    else:
        with contextlib.suppress(UnicodeError):
            return data.decode("utf-8-sig")
    import charset_normalizer  # slow to load, and seldom needed

    # Our files are mostly notation, so they must not be judged by how much they resemble prose.
    found = charset_normalizer.from_bytes(
        data, cp_isolation=list(encodings), threshold=math.inf, language_threshold=math.inf
    ).best()
    return data.decode(found.encoding if found else encodings[0], "replace").removeprefix("\ufeff")


def check_writable(path: FilePath) -> None:
    """Raise the error that `write` would raise, so that it comes before any long work."""
    with _errors_naming(path):
        if (mode := _mode(path)) is None:
            os.stat(os.path.join(os.path.dirname(os.path.realpath(path)), os.curdir))
        elif stat.S_ISDIR(mode):
            raise IsADirectoryError(errno.EISDIR, "this is a folder")
        # `access` lets root write anything, so check the mode too. On Windows a device has none.
        elif stat.S_ISREG(mode) and not (mode & 0o222 and os.access(path, os.W_OK)):
            raise PermissionError(errno.EACCES, "the file is read-only")


def write(path: FilePath, data: bytes | Iterable[bytes]) -> None:
    """Replace the file with `data`, whole or not at all. A device or pipe is written to instead."""
    check_writable(path)
    chunks = [data] if isinstance(data, bytes) else data
    with _errors_naming(path):
        mode = _mode(path)
        if mode is None or stat.S_ISREG(mode):
            _replace(os.path.realpath(path), chunks, mode)  # through a link, not over it
        else:
            _stream(path, chunks)


def keep_copy(path: FilePath) -> str:
    """Copy the file to the first free `PATH.N.bak`, unless one has its contents. Returns that."""
    import filecmp  # these are not needed at start-up
    import shutil

    for number in itertools.count(1):
        if not os.path.lexists(copy := f"{os.fspath(path)}.{number}.bak"):
            shutil.copy(path, copy)
        if os.path.isfile(copy) and filecmp.cmp(path, copy, shallow=False):
            break
    return copy


def append(path: FilePath, data: bytes) -> None:
    """Append `data` to an ordinary or new file. After a failure, the file is as it was."""
    check_writable(path)
    with _errors_naming(path):
        _check_ordinary(path)
        with open(path, "ab", buffering=0) as file:
            size = file.tell()
            try:
                while data:
                    data = data[file.write(data) :]
            except OSError:
                file.truncate(size)
                raise


@contextlib.contextmanager
def locked(path: FilePath, *, wait: bool = True, purpose: str = "write") -> Iterator[None]:
    """Exclude this user's other processes and threads that lock `path` for the same `purpose`.

    Without `wait`, a lock that is taken raises `BlockingIOError`. The lock is not reentrant, and
    ends when its process dies. It is on an empty file in the temporary folder, so the file at
    `path` need not exist, and may be replaced meanwhile.
    """
    if sys.platform == "emscripten":  # it has no locks, and only one thread
        yield
        return
    import hashlib  # these are not needed at start-up
    import tempfile

    import filelock

    # With the home folder in the key, no user meets a lock file that only another may open.
    key = ascii((os.path.expanduser("~"), os.path.normcase(os.path.realpath(path)), purpose))
    name = f"tttcore-{hashlib.sha256(key.encode()).hexdigest()[:32]}.lock"
    with _errors_naming(path):
        lock = filelock.FileLock(os.path.join(tempfile.gettempdir(), name))
        try:
            lock.acquire(blocking=wait, poll_interval=_RETRY_SECONDS)
        except filelock.Timeout:
            raise BlockingIOError(errno.EAGAIN, "another run is using this file") from None
    try:
        yield
    finally:
        lock.release()


def reason(error: Exception) -> str:
    """What went wrong, without the number and file name that an `OSError` adds."""
    return error.strerror if isinstance(error, OSError) and error.strerror else str(error)


def _replace(target: str, chunks: Iterable[bytes], mode: int | None) -> None:
    draft = os.path.join(os.path.dirname(target), f".{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if mode is not None:
                os.chmod(draft, stat.S_IMODE(mode))
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        _retried(lambda: os.replace(draft, target))
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)


def _retried(action: Callable[[], _T]) -> _T:
    """Retry `action`: Windows refuses to read and replace one file at the same time."""
    for _ in range(_RETRIES):
        with contextlib.suppress(PermissionError):
            return action()
        time.sleep(_RETRY_SECONDS)
    return action()


def _stream(path: FilePath, chunks: Iterable[bytes]) -> None:
    try:
        descriptor = os.open(path, os.O_WRONLY | getattr(os, "O_NONBLOCK", 0))
    except OSError as error:
        if error.errno == errno.ENXIO:
            raise OSError(errno.ENXIO, "this is no ordinary file, and nothing reads it") from None
        raise
    with open(descriptor, "wb") as file:
        if sys.platform != "win32":
            os.set_blocking(descriptor, True)
        file.writelines(chunks)


def _check_ordinary(path: FilePath) -> None:
    if not stat.S_ISREG(_mode(path) or stat.S_IFREG):
        raise OSError(errno.EINVAL, "this is not an ordinary file")


def _mode(path: FilePath) -> int | None:
    """The type and permissions of the file, or None if there is none yet."""
    try:
        return os.stat(path).st_mode
    except FileNotFoundError:
        return None


@contextlib.contextmanager
def _errors_naming(path: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, reason(error), os.fspath(path)) from None


def text_cell(text: str) -> str:
    """Someone else's text, with an apostrophe before whatever could be run as a formula."""
    return _FORMULA.sub("'", text)


def write_rows(path: FilePath, rows: Iterable[Iterable[object]]) -> None:
    """Write a CSV. If the old one has other columns, which may be somebody's notes, keep a copy."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    if os.path.isfile(path):
        with open_to_read(path) as old:
            if decode(old.readline()).strip() not in ("", text.getvalue().splitlines()[0]):
                keep_copy(path)
    # Excel takes a file for UTF-8 only if it has a byte-order mark.
    encoding = "ascii" if text.getvalue().isascii() else "utf-8-sig"
    write(path, text.getvalue().encode(encoding, errors="replace"))

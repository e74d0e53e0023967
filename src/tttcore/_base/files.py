"""Reading a file within a limit, and writing one so that nothing is lost.

Every failure is an `OSError` whose `filename` is the path as the caller gave it.
"""

import contextlib
import errno
import os
import stat
from collections.abc import Iterable, Iterator

FilePath = str | os.PathLike[str]

sources_in_use: set[str] = set()
"""The plugin files that have been read, and their neighbours, which no command may overwrite."""


def read_bytes(path: FilePath, max_bytes: int) -> bytes:
    """The contents of an ordinary file of at most `max_bytes`."""
    with _naming(path):
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
            raise OSError(errno.EINVAL, "this is not an ordinary file")
        if status.st_size > max_bytes:
            raise OSError(errno.EFBIG, f"such a file may be at most {max_bytes / 2**20:g} MiB")
        with open(path, "rb") as file:
            return file.read(max_bytes)


def decode(data: bytes) -> str:
    """Text as editors save it: UTF-8, -16 or -32, with or without a byte-order mark."""
    import json

    return data.decode(json.detect_encoding(data), errors="replace")


def check_writable(path: FilePath) -> None:
    """Refuse now what `write` would refuse, before long work depends on it."""
    with _naming(path):
        if (mode := _mode(path)) is None:
            os.stat(os.path.join(os.path.dirname(os.path.realpath(path)), os.curdir))
        elif stat.S_ISDIR(mode):
            raise IsADirectoryError(errno.EISDIR, "this is a folder")
        # The permissions too, because `access` lets root do anything.
        elif not (mode & 0o222 and os.access(path, os.W_OK)):
            raise PermissionError(errno.EACCES, "the file is read-only")


def write(path: FilePath, data: bytes | Iterable[bytes]) -> None:
    """Replace the file with `data`, whole or not at all. A device or pipe is written to instead."""
    check_writable(path)
    chunks = [data] if isinstance(data, bytes) else data
    with _naming(path):
        mode = _mode(path)
        if mode is None or stat.S_ISREG(mode):
            _replace(os.path.realpath(path), chunks, mode)  # through a link, not over it
        else:
            _stream(path, chunks)


def append(path: FilePath, data: bytes) -> None:
    """Add `data` to the end of an ordinary file, or a new one. A failure takes it all back."""
    check_writable(path)
    with _naming(path):
        if not stat.S_ISREG(_mode(path) or stat.S_IFREG):
            raise OSError(errno.EINVAL, "this is not an ordinary file")
        with open(path, "ab", buffering=0) as file:
            size = file.tell()
            try:
                while data:
                    data = data[file.write(data) :]
            except OSError:
                file.truncate(size)
                raise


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
        os.replace(draft, target)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)


def _stream(path: FilePath, chunks: Iterable[bytes]) -> None:
    try:
        descriptor = os.open(path, os.O_WRONLY | getattr(os, "O_NONBLOCK", 0))
    except OSError as error:
        if error.errno == errno.ENXIO:
            raise OSError(errno.ENXIO, "this is no ordinary file, and nothing reads it") from None
        raise
    with open(descriptor, "wb") as file:
        os.set_blocking(descriptor, True)
        file.writelines(chunks)


def _mode(path: FilePath) -> int | None:
    """The type and permissions of the file, or None if there is none yet."""
    try:
        return os.stat(path).st_mode
    except FileNotFoundError:
        return None


@contextlib.contextmanager
def _naming(path: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, reason(error), os.fspath(path)) from None

"""A folder, a zip or a tar as one list of members, of which nothing is read or unpacked yet."""

import contextlib
import errno
import functools
import os
import re
import stat
import struct
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING, Literal, NamedTuple

from tttcore._base import files

if TYPE_CHECKING:
    import zipfile

TAR_ENDINGS = ".tar.gz", ".tgz", ".tar"
ARCHIVE_ENDINGS = ".zip", *TAR_ENDINGS
_CODE_PAGES = "cp850", "cp932", "gbk"  # the first can decode any bytes, and keeps them distinct
_UTF8_FLAG, _UNICODE_PATH = 0x800, 0x7075


class Member(NamedTuple):
    """A file, a folder or a link. `shown` is its whole path, for messages."""

    parts: tuple[str, ...]
    shown: str
    kind: Literal["file", "folder", "link"]
    size: int
    read: Callable[[], bytes]


@contextlib.contextmanager
def members_of(path: Path, shown: str) -> Iterator[list[Member]]:
    """The members of a folder or an archive, which can be read while it is open."""
    if path.is_dir():
        yield list(_in_folder(path, shown))
    else:
        with files.open_to_read(path) as file:
            yield in_archive(file, shown)


def in_archive(file: IO[bytes], shown: str) -> list[Member]:
    """The members of an open zip or tar. Any fault of the archive is an `OSError`."""
    is_tar = shown.lower().endswith(TAR_ENDINGS)
    with _as_os_error(f"it cannot be opened as a {'tar' if is_tar else 'zip'}", shown):
        found = list(_in_tar(file, shown) if is_tar else _in_zip(file, shown))
    return [one for one in found if one.parts]


def contents(member: Member) -> bytes:
    with _as_os_error("it cannot be read", member.shown):
        return member.read()


@contextlib.contextmanager
def _as_os_error(what: str, shown: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each format and each kind of compression has errors of its own
        cause = files.reason(error) if isinstance(error, OSError) else error
        raise OSError(errno.EINVAL, f"{what} ({cause})", shown) from None


def _in_folder(root: Path, shown: str) -> Iterator[Member]:
    def member(path: Path) -> Member:
        parts = path.relative_to(root).parts
        found = Member(parts, "/".join((shown, *parts)), "file", 0, path.read_bytes)
        try:
            status = path.lstat()
        except OSError:  # reading it will say why
            return found
        if stat.S_ISREG(status.st_mode):
            return found._replace(size=status.st_size)
        return found._replace(kind="folder" if stat.S_ISDIR(status.st_mode) else "link")

    for folder, folders, names in os.walk(root):
        yield from (member(Path(folder, name)) for name in sorted(folders + names))
        folders[:] = sorted(name for name in folders if name not in (".git", "site-packages"))


def _in_tar(file: IO[bytes], shown: str) -> Iterator[Member]:
    import tarfile  # not needed at start-up

    archive = tarfile.open(fileobj=file)  # noqa: SIM115 - it holds nothing but the caller's file

    def read(info: tarfile.TarInfo) -> bytes:
        stream = archive.extractfile(info)
        return stream.read() if stream else b""

    for info in archive:
        found = _member(info.name, shown, info.size, functools.partial(read, info))
        yield found if info.isfile() else found._replace(kind="folder" if info.isdir() else "link")


def _in_zip(file: IO[bytes], shown: str) -> Iterator[Member]:
    import zipfile  # not needed at start-up

    archive = zipfile.ZipFile(file)

    def read(info: zipfile.ZipInfo) -> bytes:
        with archive.open(info) as stream:
            return stream.read(info.file_size + 1)  # it may unpack to more than it claims

    stored = [_stored_name(info) for info in archive.filelist]
    encoding = _encoding_of([name for name in stored if isinstance(name, bytes)])
    for info, name in zip(archive.filelist, stored, strict=True):
        text = name if isinstance(name, str) else name.decode(encoding, "backslashreplace")
        found = _member(text, shown, info.file_size, functools.partial(read, info))
        if text.endswith(("/", "\\")):
            found = found._replace(kind="folder")
        yield found._replace(kind="link") if stat.S_ISLNK(info.external_attr >> 16) else found


def _member(name: str, shown: str, size: int, read: Callable[[], bytes]) -> Member:
    parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", "."))
    return Member(parts, "/".join((shown, *parts)), "file", size, read)


def _stored_name(info: "zipfile.ZipInfo") -> str | bytes:
    """A member's name, or its bytes if the zip does not say what they mean."""
    if info.flag_bits & _UTF8_FLAG:
        return info.orig_filename
    name, extra = info.orig_filename.encode("cp437"), info.extra
    while len(extra) >= 4:  # Python 3.11 does not read the Unicode Path field
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == _UNICODE_PATH and field[:5] == struct.pack("<BL", 1, zlib.crc32(name)):
            return field[5:].decode(errors="replace") or name
    return name


def _encoding_of(names: list[bytes]) -> str:
    """The one encoding of all these names. macOS writes UTF-8, and Windows its code page."""
    words = (word for name in names for word in re.split(rb"[/. \0]", name) if not word.isascii())
    sample = b" ".join(dict.fromkeys(words))
    text = files.decode(sample, _CODE_PAGES)
    return next((one for one in _CODE_PAGES if sample.decode(one, "replace") == text), "utf-8")

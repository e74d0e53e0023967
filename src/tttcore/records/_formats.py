"""Which reader and writer a file gets."""

import json
import os
import re
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

from tttcore._base import formats
from tttcore._base.files import FilePath
from tttcore.records import _jsonl
from tttcore.records._errors import RecordError
from tttcore.records._reading import Entry
from tttcore.records._record import Record
from tttcore.rules import Shape

HEAD = 4096
"""How many bytes tell a file's format and encoding."""


class Codec(NamedTuple):
    name: str
    opening: bytes
    """A pattern for how such a file begins."""
    entries: Callable[[IO[bytes], Shape | None], Iterator[Entry]]
    write: Callable[[Record], str]


JSONL = Codec("jsonl", rb"\A\s*\{", _jsonl.entries, _jsonl.write)
CODECS = {codec.name: codec for codec in (JSONL,)}


def named_by(path: FilePath, *, reading: bool = False) -> str:
    """The name of the format that the path's ending asks for."""
    if found := formats.format_of(path, "games", reading=reading):
        return found.name
    endings = formats.endings("games", reading=reading)
    raise RecordError(f"{os.fspath(path)}: the name must end in one of {endings}")


def recognized(head: bytes) -> Codec:
    """The format of a file that begins so, whatever it is called. A blank file holds no games."""
    head = head.lstrip(b"\xef\xbb\xbf")
    if not head.strip(b" \t\r\n\0"):
        return JSONL
    for codec in CODECS.values():
        if re.search(codec.opening, head, re.IGNORECASE):
            return codec
    raise RecordError(f"this is not a file of games ({formats.endings('games', reading=True)})")


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, if the file is in one. The readers take any that has ASCII as it is."""
    encoding = json.detect_encoding(head)
    return None if encoding.startswith("utf-8") or not head[:4].strip(b"\0") else encoding

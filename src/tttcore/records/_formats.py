"""Which reader and writer a file gets."""

import os
import re
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

from tttcore._base import formats
from tttcore._base.errors import RecordError
from tttcore._base.files import FilePath
from tttcore.records import _jsonl, _psq
from tttcore.records._reading import Entry
from tttcore.records._record import Record
from tttcore.records._sgf import reader, syntax, writer
from tttcore.rules import Shape

HEAD = 4096
"""How many bytes tell a file's format and encoding."""


class Codec(NamedTuple):
    """How to read and write one format."""

    opening: bytes
    """A pattern for how such a file begins."""
    entries: Callable[[IO[bytes], Shape | None], Iterator[Entry]]
    spans: Callable[[IO[bytes]], Iterator[tuple[int, int]]]
    """Where each game starts and ends, which is much quicker to find than the game."""
    write: Callable[[Record], str]
    ready_to_append: Callable[[bytes], bytes]
    """Returns a file's contents, made ready for one more game."""


JSONL = Codec(_jsonl.OPENING, _jsonl.entries, _jsonl.spans, _jsonl.write, _jsonl.ready_to_append)
CODECS = {
    "jsonl": JSONL,
    "sgf": Codec(
        syntax.OPENING, reader.entries, reader.spans, writer.write, writer.ready_to_append
    ),
    "psq": Codec(_psq.HEADER, _psq.entries, _psq.spans, _psq.write, _psq.ready_to_append),
}


def format_name(path: FilePath, *, reading: bool = False) -> str:
    """The name of the format that the path's ending asks for."""
    if found := formats.format_of(path, "games", reading=reading):
        return found.name
    endings = formats.endings("games", reading=reading)
    raise RecordError(f"{os.fspath(path)}: the name must end in one of {endings}")


def head_of(file: IO[bytes]) -> bytes:
    head = file.read(HEAD)
    file.seek(0)
    return head


def codec_for(head: bytes, *, for_writing: bool = False) -> Codec:
    """The format of a file that begins so, whatever it is called. A blank file holds no games."""
    head = head.lstrip(_jsonl.PADDING)
    if not head:
        return JSONL
    found = {one: re.search(one.opening, head, re.IGNORECASE) for one in CODECS.values()}
    starts = {one: opening.start() for one, opening in found.items() if opening}
    codec = min(starts, key=starts.__getitem__, default=None)
    if codec and not (for_writing and codec is JSONL and not _jsonl.is_ours(head)):
        return codec
    if head.startswith((b"[", b"{")) and _jsonl.is_ours(head):
        raise RecordError("this is not a .jsonl file, which has each record on a line of its own")
    raise RecordError(f"this is not a file of games ({formats.endings('games', reading=True)})")

"""A `.jsonl` file that grows a game at a time, and is read without being held in memory."""

import os
from collections.abc import Iterator
from typing import IO

from tttcore._base import files
from tttcore._base.errors import RecordError
from tttcore._base.files import FilePath
from tttcore.records import _formats, _jsonl
from tttcore.records._files import located, naming
from tttcore.records._record import Record


def append(path: FilePath, record: Record) -> None:
    """Add a game, in place of a last line that a crash cut short."""
    line = _jsonl.write(record).encode()
    with files.locked(path), naming(path):
        files.append(path, b"")  # makes the file if need be
        with files.open_to_read(path) as file:
            _check_format(file)
            start, last = _last_line(file)
        if _jsonl.is_cut_short(last):
            os.truncate(path, start)
        elif last and not last.endswith(b"\n"):
            files.append(path, b"\n")
        files.append(path, line)


def stream(path: FilePath) -> Iterator[Record]:
    """Each game in turn. A last line cut short is passed over; a bad one is an error."""
    with files.open_to_read(path) as file:
        with naming(path):
            _check_format(file)
        for number, (_, _, game, _) in enumerate(_jsonl.entries(file), start=1):
            if isinstance(game, Record):
                yield game
            elif not game.is_cut_short:
                raise located(game, os.fspath(path), f"game {number}")


def _check_format(file: IO[bytes]) -> None:
    head = _formats.head_of(file)
    is_wide = files.unicode_encoding(head) != "utf-8"
    if is_wide or _formats.codec_for(head, for_writing=True) is not _formats.JSONL:
        raise RecordError("this is not a .jsonl file of games in UTF-8")


def _last_line(file: IO[bytes]) -> tuple[int, bytes]:
    """Where the last line that is not blank starts, and all from there on."""
    size, reach = file.seek(0, os.SEEK_END), 4096
    while True:
        start = file.seek(max(0, size - reach))
        tail = file.read()
        cut = _jsonl.last_line_start(tail)
        if cut or not start or reach > _jsonl.MAX_LINE:
            return start + cut, tail[cut:]
        reach *= 8

"""Files of games in any format: telling the format, loading, saving, and appending one game."""

import contextlib
import io
import itertools
import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, NamedTuple

import attrs

from tttcore._analysis.postmortem import Postmortem
from tttcore._base import files, formats
from tttcore._base.errors import RecordError, brief, check_type
from tttcore._base.files import FilePath
from tttcore._model.game import Game
from tttcore.records import _jsonl, _page, _psq
from tttcore.records._reading import Entry, wide_encoding
from tttcore.records._record import MAX_NOTES, Record, as_record
from tttcore.records._sgf import reader, syntax, writer
from tttcore.rules import Shape
from tttcore.rules._shape import check_shape

MAX_BYTES = 256 * 2**20
_TOO_LARGE = f"at most {MAX_BYTES // 2**20} MiB can be loaded at once"

Games = Record | Game | Iterable[Record | Game]
Reviews = Iterable[Postmortem | None] | None

HEAD_BYTES = 4096
"""How much of a file is read to tell its format and encoding."""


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


_JSONL = Codec(_jsonl.OPENING, _jsonl.entries, _jsonl.spans, _jsonl.write, _jsonl.ready_to_append)
CODECS = {
    "jsonl": _JSONL,
    "sgf": Codec(
        syntax.OPENING, reader.entries, reader.spans, writer.write, writer.ready_to_append
    ),
    "psq": Codec(_psq.HEADER, _psq.entries, _psq.spans, _psq.write, _psq.ready_to_append),
}


def load(path: FilePath, shape: Shape | None = None) -> Sequence[Record]:
    """The games in a `.jsonl`, `.sgf` or `.psq` file. One that cannot be read is a `RecordError`.

    `shape` gives k, and the size, to games whose file does not. Its rule holds for any `.psq` and
    for another program's SGF. A last line that a crash cut short is left out, with a note on the
    game before it, or else with a warning.
    """
    if os.stat(path).st_size > MAX_BYTES:  # noqa: PTH116
        raise RecordError(f"{os.fspath(path)}: {_TOO_LARGE}; scan() reads a .jsonl of any size")
    return _all(scan(path, shape))


def loads(text: str | bytes, shape: Shape | None = None) -> Sequence[Record]:
    """The games in `text`, which is what a file that `load` reads would hold.

    >>> loads("(;GM[4]SZ[3];B[bb];W[aa])")[0].game.moves
    (5, 1)
    """
    if not isinstance(text, bytes):
        check_type(text, str, "the text of a file of games")
    if len(text) > MAX_BYTES:
        raise RecordError(_TOO_LARGE)
    data = text if isinstance(text, bytes) else text.encode(errors="replace")
    return _all(_games(io.BytesIO(data), shape, ""))


def scan(path: FilePath, shape: Shape | None = None) -> Iterator[Record | RecordError]:
    """Each game of a file in turn, or in its place the error that `load` would raise for it.

    So one bad game does not cost the others, and a `.jsonl` is never held in memory. A fault of
    the whole file is raised.
    """
    with files.open_to_read(path) as file:
        yield from _games(file, shape, os.fspath(path))


def save(records: Games, path: FilePath, *, postmortems: Reviews = None) -> None:
    """Replace the file at `path` with these games, whole or not at all.

    `records` is a `Record`, a `Game`, or any iterable of them. The path's ending picks the format.
    A replay page (`.html`) shows the verdicts of `postmortems`: a `Postmortem` or None for each
    game. Without one, only 3x3 games get verdicts, since those take no time.
    An existing file of another kind is refused. One with details that a record cannot hold, such
    as SGF variations, is first copied to `PATH.N.bak`.
    """
    format = format_name(path)
    formats.check_replaceable(path, "games")
    if format in CODECS and os.path.isfile(path):  # noqa: PTH113
        with files.open_to_read(path) as file, naming(path):
            # Without its zero bytes, ASCII is the same in UTF-16 and UTF-32.
            head = _head_of(file).replace(b"\0", b"").lstrip(b"\xfe\xff")
            codec = codec_for(head, for_writing=True)
            file.seek(0)
            if codec is not _JSONL and any(one.has_more for one in codec.entries(file, None)):
                files.keep_copy(path)
    chunks = _chunks(records, format, postmortems)
    files.write(path, (chunk.encode(errors="replace") for chunk in chunks))


def dumps(records: Games, format: str = "jsonl", *, postmortems: Reviews = None) -> str:
    """The text that `save` writes, in the `format` "jsonl", "sgf", "psq" or "html"."""
    check_type(format, str, "a format's name, such as 'sgf'")
    return "".join(_chunks(records, format.lower().removeprefix("."), postmortems))


def _chunks(records: Games, format: str, postmortems: Reviews) -> Iterator[str]:
    if isinstance(records, str | os.PathLike) or not isinstance(records, Iterable):
        records = [as_record(records)]  # type: ignore[arg-type]
    games: Iterator[Record] = map(as_record, records)
    if format == "html":
        return _page.replay(games, postmortems)
    if format not in CODECS:
        raise RecordError(f"{brief(format)} is no format: use {', '.join(CODECS)}, html")
    if postmortems is not None:
        raise RecordError("only a replay page (.html) can show postmortems")
    if format == "psq":
        first = list(itertools.islice(games, 2))
        if len(first) != 1:
            raise RecordError(_psq.ONE_GAME)
        games = iter(first)
    return map(CODECS[format].write, games)


@contextlib.contextmanager
def naming(source: FilePath) -> Iterator[None]:
    """Put the file's name before a `RecordError`."""
    try:
        yield
    except RecordError as error:
        raise located(error, os.fspath(source)) from None


def located(error: RecordError, *places: str) -> RecordError:
    """The error with the `places`, such as a file and a game, before its message."""
    where = ", ".join(filter(None, places))
    placed = RecordError(f"{where}: {error}" if where else str(error))
    placed.is_cut_short = error.is_cut_short
    return placed


def _games(file: IO[bytes], shape: Shape | None, source: str) -> Iterator[Record | RecordError]:
    if shape is not None:
        check_shape(shape)
    with naming(source):
        if wide := wide_encoding(_head_of(file)):  # the readers search for ASCII bytes
            if len(data := file.read(MAX_BYTES + 1)) > MAX_BYTES:
                raise RecordError(_TOO_LARGE)
            file = io.BytesIO(data.decode(wide, errors="replace").removeprefix("\ufeff").encode())
        entries = codec_for(_head_of(file)).entries(file, shape)
        for number, (_, _, game, _) in enumerate(entries, start=1):
            yield game if isinstance(game, Record) else located(game, source, f"game {number}")


def _all(games: Iterable[Record | RecordError]) -> list[Record]:
    whole: list[Record] = []
    for game in games:
        if isinstance(game, Record):
            whole.append(game)
        elif not game.is_cut_short:
            raise game
        elif whole and len(whole[-1].notes) < MAX_NOTES:
            whole[-1] = attrs.evolve(whole[-1], notes=(*whole[-1].notes, str(game)))
        else:
            warnings.warn(str(game), stacklevel=3)
    return whole


def format_name(path: FilePath, *, reading: bool = False) -> str:
    """The name of the format that the path's ending asks for."""
    if found := formats.format_of(path, "games", reading=reading):
        return found.name
    endings = formats.endings("games", reading=reading)
    raise RecordError(f"{os.fspath(path)}: the name must end in one of {endings}")


def _head_of(file: IO[bytes]) -> bytes:
    head = file.read(HEAD_BYTES)
    file.seek(0)
    return head


def codec_for(head: bytes, *, for_writing: bool = False) -> Codec:
    """The format of a file that begins with `head`, whatever its name. A blank one is `.jsonl`."""
    head = head.lstrip(_jsonl.PADDING)
    if not head:
        return _JSONL
    found = {one: re.search(one.opening, head, re.IGNORECASE) for one in CODECS.values()}
    starts = {one: opening.start() for one, opening in found.items() if opening}
    codec = min(starts, key=starts.__getitem__, default=None)
    if codec and not (for_writing and codec is _JSONL and not _jsonl.is_ours(head)):
        return codec
    if head.startswith((b"[", b"{")) and _jsonl.is_ours(head):
        raise RecordError("this is not a .jsonl file, which has each record on a line of its own")
    raise RecordError(f"this is not a file of games ({formats.endings('games', reading=True)})")


def append_to_jsonl(path: FilePath, record: Record) -> None:
    """Append a game to a `.jsonl` file, first removing a last line that a crash cut short."""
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


def stream_jsonl(path: FilePath) -> Iterator[Record]:
    """Each game of a `.jsonl` file. A last line cut short is skipped; a bad line is an error."""
    with files.open_to_read(path) as file, naming(path):
        _check_format(file)
    for game in scan(path):
        if isinstance(game, Record):
            yield game
        elif not game.is_cut_short:
            raise game


def _check_format(file: IO[bytes]) -> None:
    head = _head_of(file)
    if wide_encoding(head) or codec_for(head, for_writing=True) is not _JSONL:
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

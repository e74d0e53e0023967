"""One game in progress, kept up to date in a file that may hold others."""

import io
import itertools
import os

import attrs

from tttcore._base import files
from tttcore._base.errors import RecordError
from tttcore._base.files import FilePath
from tttcore._model.game import Game
from tttcore.records import _files, _jsonl
from tttcore.records._files import MAX_BYTES, located, naming
from tttcore.records._reading import wide_encoding
from tttcore.records._record import Record, as_record
from tttcore.rules import Shape


@attrs.frozen
class _Place:
    """A game's `index` among those of a file, and its `written` bytes, which begin at `start`."""

    index: int
    start: int
    written: bytes
    file_hash: int

    def found_in(self, data: bytes, codec: _files.Codec) -> "_Place | None":
        """Where the game is now. None if another process has changed or removed it.

        The game is found by its index, since another game may have the same bytes.
        """
        if hash(data) == self.file_hash:
            return self
        spans = codec.spans(io.BytesIO(data))
        start, end = next(itertools.islice(spans, self.index, None), (0, 0))
        return attrs.evolve(self, start=start) if data[start:end].rstrip() == self.written else None


class Autosave:
    """Keeps `record`, a new game, saved in the `.jsonl`, `.sgf` or `.psq` file at `path`.

    A file that cannot take the game is refused at once, but nothing is written until `update`.
    The file is always whole, whenever the program dies, and its other games stay as they are,
    also those that another process adds. For the next game, make another `Autosave`.
    """

    _place: _Place | None

    def __init__(self, path: FilePath, record: Record | Game) -> None:
        self._begin(path, as_record(record))
        _files.format_name(path, reading=True)
        self._check()

    @classmethod
    def resume(cls, path: FilePath, shape: Shape | None = None) -> "Autosave":
        """Take over the last game of a file, read as by `load`. It is then the `record`.

        If the file holds more of that game than a record can, such as SGF variations, it stays
        as it is and play goes on in a copy after it.
        """
        with naming(path):
            data, _ = _read(path)
            codec = _files.codec_for(data[: _files.HEAD_BYTES])
            # Only the last two are read, since the very last may have been cut short.
            starts = [start for start, _ in codec.spans(io.BytesIO(data))]
            offset = min(starts[-2:], default=0)
            entries = codec.entries(io.BytesIO(data[offset:]), shape)
            last = list(enumerate(entries, start=len(starts[:-2])))
        notes = []
        if last and isinstance(error := last[-1][1].game, RecordError) and error.is_cut_short:
            notes.append(str(error))
            last.pop()
        if not last:
            raise RecordError(f"{os.fspath(path)}: there is no whole game to resume")
        index, (start, end, record, has_more) = last.pop()
        if isinstance(record, RecordError):
            raise located(record, os.fspath(path), f"game {index + 1}")
        if has_more and codec is _files.CODECS["psq"]:  # it has no room for a copy
            raise RecordError(
                f"{os.fspath(path)}: saving would lose a line that is no move; "
                "remove that line, or convert the file to .sgf and resume that"
            )
        if has_more:
            notes.append("it has variations or other details, so play goes on in a copy of it")

        saved = cls.__new__(cls)
        saved._begin(path, attrs.evolve(record, notes=(*record.notes, *notes)))
        saved._file_notes = tuple(notes)
        if not has_more:
            written = data[offset + start : offset + end].rstrip()
            saved._place = _Place(index, offset + start, written, hash(data))
        saved._check()
        return saved

    @property
    def record(self) -> Record:
        """The game as it was last given."""
        return self._record

    def update(self, record: Record | Game) -> None:
        """Save `record` in this game's place: after a move, an undo or any other change."""
        record = as_record(record)
        with files.locked(self._path), naming(self._name):
            files.append(self._path, b"")  # makes the file if need be
            data, encoding = _read(self._path)
            data, place = self._updated(record, data)
            files.write(self._path, data if encoding == "utf-8" else data.decode().encode(encoding))
        self._record, self._place = record, place

    def _begin(self, path: FilePath, record: Record) -> None:
        self._name = os.fspath(path)
        self._path = os.path.abspath(path)  # noqa: PTH100 - the app may change folder later
        self._record = record
        self._place = None
        self._file_notes: tuple[str, ...] = ()  # to be shown, but not saved

    def _check(self) -> None:
        files.check_writable(self._name)
        with naming(self._name):
            data = _read(self._name)[0] if os.path.exists(self._name) else b""  # noqa: PTH110
            codec, data = self._codec(data)
            codec.write(self._record)
            if not self._place:
                codec.ready_to_append(data)

    def _codec(self, data: bytes) -> tuple[_files.Codec, bytes]:
        """The file's format, and its `data` unless that is blank."""
        if data.strip(_jsonl.PADDING):
            return _files.codec_for(data[: _files.HEAD_BYTES], for_writing=True), data
        return _files.CODECS[_files.format_name(self._name, reading=True)], b""

    def _updated(self, record: Record, data: bytes) -> tuple[bytes, _Place]:
        """The file's `data` with `record` in this game's place, or else at the end."""
        codec, data = self._codec(data)
        notes = [note for note in record.notes if note not in self._file_notes]
        text = codec.write(attrs.evolve(record, notes=notes)).encode(errors="replace")
        written = text.rstrip()
        if place := self._place and self._place.found_in(data, codec):
            index, start = place.index, place.start
            data = data[:start] + written + data[start + len(place.written) :]
        else:
            data = codec.ready_to_append(data)
            index, start = sum(1 for _ in codec.spans(io.BytesIO(data))), len(data)
            data += text
        return data, _Place(index, start, written, hash(data))


def _read(path: FilePath) -> tuple[bytes, str]:
    """The file's bytes, converted to UTF-8 if they are UTF-16 or UTF-32, and their encoding."""
    data = files.read_bytes(path, MAX_BYTES)
    encoding = wide_encoding(data) or "utf-8"
    try:
        return data if encoding == "utf-8" else data.decode(encoding).encode(), encoding
    except UnicodeError:
        raise RecordError("this is not a file of games, or its encoding is damaged") from None

"""One game in progress, kept up to date in a file that may hold others."""

import collections
import io
import os

import attrs

from tttcore._base import files
from tttcore._base.files import FilePath
from tttcore._model.game import Game
from tttcore.records import _formats, _jsonl
from tttcore.records._errors import RecordError
from tttcore.records._files import MAX_BYTES, located, naming
from tttcore.records._journal import locked
from tttcore.records._record import Record, as_record
from tttcore.rules import Shape


class Autosave:
    """Keeps `record`, a new game, saved in the `.jsonl`, `.sgf` or `.psq` file at `path`.

    A file that cannot take the game is refused at once, but nothing is written until `update`.
    The file is always whole, whenever the program dies, and its other games stay as they are,
    also those that another process adds. For the next game, make another `Autosave`.
    """

    def __init__(self, path: FilePath, record: Record | Game) -> None:
        self._begin(path, as_record(record))
        _formats.named_by(path, reading=True)
        self._check()

    @classmethod
    def resume(cls, path: FilePath, shape: Shape | None = None) -> "Autosave":
        """Take over the last game of a file, read as by `load`. It is then the `record`.

        If the file holds more of that game than a record can, such as SGF variations, it stays
        as it is and play goes on in a copy after it.
        """
        with naming(path):
            data, _ = _read(path)
            entries = _formats.recognized(data[: _formats.HEAD]).entries(io.BytesIO(data), shape)
            last = collections.deque(enumerate(entries, start=1), maxlen=2)
        notes = []
        if last and isinstance(stump := last[-1][1].game, RecordError) and stump.is_cut_short:
            notes.append(str(stump))
            last.pop()
        if not last:
            raise RecordError(f"{os.fspath(path)}: there is no whole game to resume")
        number, (start, end, record, has_more) = last.pop()
        if isinstance(record, RecordError):
            raise located(record, os.fspath(path), f"game {number}")
        if has_more:
            notes.append("it has variations or other details, so play goes on in a copy of it")

        saved = cls.__new__(cls)
        saved._begin(path, attrs.evolve(record, notes=(*record.notes, *notes)))
        saved._file_notes = tuple(notes)
        if not has_more:
            saved._written, saved._offset = data[start:end].rstrip(), start
        saved._check()
        return saved

    @property
    def record(self) -> Record:
        """The game as it was last given."""
        return self._record

    def update(self, record: Record | Game) -> None:
        """Save `record` in this game's place: after a move, an undo or any other change."""
        record = as_record(record)
        with locked(self._path), naming(self._name):
            data, encoding = _read(self._path)
            before, written, after = self._spliced(data, record)
            data = before + written + after
            files.write(self._path, data.decode().encode(encoding) if encoding else data)
        self._record, self._written, self._offset = record, written, len(before)

    def _begin(self, path: FilePath, record: Record) -> None:
        self._name = os.fspath(path)
        self._path = os.path.abspath(path)  # noqa: PTH100 - the app may change folder later
        self._record = record
        self._written, self._offset = b"", 0  # this game's bytes in the file, and where they were
        self._file_notes: tuple[str, ...] = ()  # to be shown, but not saved

    def _check(self) -> None:
        files.check_writable(self._name)
        with naming(self._name):
            data = _read(self._name)[0] if os.path.exists(self._name) else b""  # noqa: PTH110
            self._spliced(data, self._record)

    def _spliced(self, data: bytes, record: Record) -> tuple[bytes, bytes, bytes]:
        """What the file is to hold before this game, for it, and after it."""
        if data.strip(_jsonl.PADDING):
            codec = _formats.recognized(data[: _formats.HEAD], for_writing=True)
        else:
            data, codec = b"", _formats.CODECS[_formats.named_by(self._name, reading=True)]
        notes = [note for note in record.notes if note not in self._file_notes]
        text = codec.write(attrs.evolve(record, notes=notes)).encode(errors="replace")
        written = text.rstrip()
        if (start := self._place(data)) is not None:
            return data[:start], written, data[start + len(self._written) :]
        return codec.with_room(data), written, text[len(written) :]

    def _place(self, data: bytes) -> int | None:
        """Where this game is now. Another process may have moved it, or have taken it over."""
        if not self._written:
            return None
        earlier = data.rfind(self._written, 0, self._offset + len(self._written))
        places = {earlier, data.find(self._written, self._offset)} - {-1}
        return min(places, key=lambda start: abs(start - self._offset), default=None)


def _read(path: FilePath) -> tuple[bytes, str | None]:
    """The file's bytes, as UTF-8 if it is in UTF-16 or -32, and in that case its encoding."""
    data = files.read_bytes(path, MAX_BYTES)
    encoding = _formats.wide_encoding(data[: _formats.HEAD])
    try:
        return data.decode(encoding).encode() if encoding else data, encoding
    except UnicodeError:
        raise RecordError("this is not a file of games, or its encoding is damaged") from None

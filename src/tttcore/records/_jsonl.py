"""Our own format: one JSON object a line. Version 1 must stay readable for good."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from tttcore._base.errors import IllegalMoveError, InvalidBoardError, RecordError, brief
from tttcore._base.json_form import as_json, fields_as_json
from tttcore._model.board import Board
from tttcore._model.game import Game
from tttcore.records._reading import Entry, decoded, empty_board
from tttcore.records._record import Record
from tttcore.rules import Outcome, Shape

_FORMAT = "tttcore-game"
_VERSION = 1
MAX_LINE = 16 * 2**20
OPENING = rb'\A\{(?![ \t]*+[\r\n]\s*+\S)|[\r\n]\{"format": ?"tttcore-game"'

_FIRST_KEY = f'{{"format":"{_FORMAT}"'.encode()
# A crash can leave zeros where data was due, and joined files have byte-order marks inside.
PADDING = b" \t\r\n\0\x1a\xef\xbb\xbf"
_OUTCOMES = {as_json(outcome): outcome for outcome in Outcome}
_UNCONVERTED_KEYS = ("x", "o", "ending", "reason", "times", "seed", "tags")
_KINDS = {
    **dict.fromkeys(("format", "shape", "start", "x", "o", "outcome", "ending", "reason"), str),
    **dict.fromkeys(("version", "seed"), int),
    **dict.fromkeys(("moves", "times", "notes"), list),
    **dict.fromkeys(("comments", "tags"), dict),
}


@as_json.register
def _as_json(record: Record) -> dict[str, Any]:
    start = record.game.start
    return {
        "format": _FORMAT,
        "version": _VERSION,
        "shape": str(start.shape),
        "start": None if start == empty_board(start.shape) else str(start),
        "moves": list(record.game.moves),
        **fields_as_json(record, "x", "o", "outcome", "ending", "reason"),
        "times": list(record.times),
        **fields_as_json(record, "seed", "comments", "tags", "notes"),
    }


def write(record: Record) -> str:
    # ASCII only, so that no editor's choice of encoding can change a name.
    return json.dumps(as_json(record), separators=(",", ":")) + "\n"


def entries(file: IO[bytes], shape: Shape | None = None) -> Iterator[Entry]:
    """Each line's game. `shape` is ignored, since every line states its own."""
    partial = None  # held back until it is known whether it is the last line
    for start, end, line in _lines(file):
        if partial:
            yield partial
        entry = _entry(start, end, line)
        partial = entry if isinstance(entry.game, RecordError) and is_cut_short(line) else None
        if not partial:
            yield entry
    if partial:
        error = RecordError("the last line was cut short, and is left out")
        error.is_cut_short = True
        yield partial._replace(game=error)


def spans(file: IO[bytes]) -> Iterator[tuple[int, int]]:
    return ((start, end) for start, end, _ in _lines(file))


def _entry(start: int, end: int, line: bytes) -> Entry:
    notes: list[str] = []
    try:
        fields = _checked(_parsed(decoded(line.strip(PADDING), notes)))
        record = _record(fields, notes)
        return Entry(start, end, record, has_more=not fields.keys() <= _KINDS.keys())
    except (RecordError, InvalidBoardError, IllegalMoveError, TypeError) as error:
        return Entry(start, end, RecordError(str(error)))


def _lines(file: IO[bytes]) -> Iterator[tuple[int, int, bytes]]:
    offset = 0
    while chunk := file.readline(MAX_LINE + 1):
        for line in chunk.splitlines(keepends=True):  # a lone CR ends a line too
            if len(chunk) > MAX_LINE:
                raise RecordError(f"a line may be at most {MAX_LINE // 2**20} MiB")
            if line.strip(PADDING):
                yield offset, offset + len(line), line
            offset += len(line)


def ready_to_append(data: bytes) -> bytes:
    """A file's contents, ready for another line. A last one that was cut short is dropped."""
    start = last_line_start(data)
    if is_cut_short(data[start:]) or not data[start:].strip(PADDING):
        return data[:start]
    return data if data.endswith(b"\n") else data + b"\n"


def last_line_start(data: bytes) -> int:
    """Where the last line that is not blank begins."""
    filled = data.rstrip(PADDING)
    return max(filled.rfind(b"\n"), filled.rfind(b"\r")) + 1


def is_ours(head: bytes) -> bool:
    """Whether JSON that begins with `head` is a file of games, not another program's data."""
    return not head.strip(PADDING) or f'"{_FORMAT}"'.encode() in head or is_cut_short(head)


def is_cut_short(line: bytes) -> bool:
    """Whether this is the beginning of a record, rather than a whole one with a fault in it."""
    line = line.strip(PADDING)
    opening = line[:200].replace(b" ", b"")[: len(_FIRST_KEY)]
    if not line or not _FIRST_KEY.startswith(opening):
        return False
    outside_text = re.sub(rb'"(?:[^"\\]++|\\.?)*+"?', b"", line)
    has_all_keys = line.endswith(b"]}") and b'"notes"' in line  # with a stray quote, say
    return outside_text.count(b"{") > outside_text.count(b"}") and not has_all_keys


def _parsed(line: str) -> object:
    try:
        return json.loads(line)
    except json.JSONDecodeError as error:
        raise RecordError(f"this is not JSON: {error.msg}: column {error.colno}") from None
    except (ValueError, RecursionError):
        raise RecordError("a number is too long, or lists are nested too deeply") from None


def _checked(fields: object) -> dict[str, Any]:
    """The keys that have a value, once they are known to be of version 1 and the right kinds."""
    if not isinstance(fields, dict) or fields.get("format") != _FORMAT:
        raise RecordError(f'this is not a game record, which has "format": "{_FORMAT}"')
    if fields.get("version") != _VERSION:
        raise RecordError(
            f"the record is of version {brief(fields.get('version'))}, and this release reads "
            f"version {_VERSION}; a later one needs a newer tttcore"
        )
    given = {key: value for key, value in fields.items() if value is not None}
    for key, kind in _KINDS.items():
        if key in given and type(given[key]) is not kind:
            raise RecordError(f'"{key}" cannot be {brief(given[key])}')
    for key in ("shape", "moves"):
        if key not in given:
            raise RecordError(f'"{key}" is missing')
    return given


def _record(fields: dict[str, Any], new_notes: list[str]) -> Record:
    shape = Shape.parse(fields["shape"])
    start = Board.parse(fields["start"]) if "start" in fields else empty_board(shape)
    if start.shape != shape:
        raise RecordError(f'"start" is a position on {start.shape}, but "shape" is {shape}')
    if "outcome" in fields and fields["outcome"] not in _OUTCOMES:
        raise RecordError(f'"outcome" cannot be {brief(fields["outcome"])}')
    notes = fields.get("notes", []) + new_notes
    if unknown := [brief(key) for key in fields if key not in _KINDS]:
        notes.append(f"unknown keys are left out: {', '.join(unknown[:5])}")
    return Record(
        Game(start, fields["moves"]),
        outcome=_OUTCOMES.get(fields.get("outcome")),
        comments={
            int(key) if re.fullmatch("[0-9]{1,9}", key) else key: text
            for key, text in fields.get("comments", {}).items()
        },
        notes=notes,
        **{key: fields[key] for key in _UNCONVERTED_KEYS if key in fields},
    )

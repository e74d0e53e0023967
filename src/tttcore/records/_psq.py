"""Piskvork's `.psq`: a header, a line `x,y,ms` for each move, two names and a code."""

import functools
import itertools
import re
from collections.abc import Iterator
from typing import IO, NamedTuple

from tttcore._base.errors import RecordError, brief
from tttcore.records import _psq_trailer, _reading, _stated_rule
from tttcore.records._reading import Entry
from tttcore.records._record import Record
from tttcore.rules import Shape

HEADER = rb'(?<![^\r\n])[ \t"\xef\xbb\xbf]*+piskvorky[ \t]*+[0-9]'
MAX_LINES = 10_000
ONE_GAME = "a .psq file holds exactly one game; use .jsonl or .sgf for more"

_SIZE = re.compile(r"([0-9]+) *[x\u00d7] *([0-9]+)(?:\W+[0-9]+:[0-9]+\W+([01]))?", re.IGNORECASE)
_NUMBER = r'"?\s*+(-?[0-9]{1,15})\s*+"?'
_MOVE = re.compile(rf"{_NUMBER}[,;\t]{_NUMBER}(?:[,;\t]{_NUMBER})?")


class _Parts(NamedTuple):
    """A game as its lines give it, before any rule is applied."""

    cells: list[int]
    times: list[float | None]
    names: list[str]
    trailer: list[str]
    is_closed: bool
    notes: list[str]


def entries(file: IO[bytes], shape: Shape | None) -> Iterator[Entry]:
    """The file's game, or several if files were joined."""
    data = _reading.contents(file)
    for start, end in spans(file):
        try:
            yield Entry(start, end, _read(data[start:end], shape))
        except RecordError as error:
            yield Entry(start, end, error)


def spans(file: IO[bytes]) -> Iterator[tuple[int, int]]:
    data = _reading.contents(file)
    starts = (found.start() for found in re.finditer(HEADER, data, re.IGNORECASE))
    return itertools.pairwise(itertools.chain(starts, [len(data)]))


def _read(data: bytes, wanted: Shape | None) -> Record:
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise RecordError(f"a game may take at most {MAX_LINES:,} lines")
    notes: list[str] = []
    texts = [_reading.decoded(line, notes) for line in data.replace(b"\0", b"").splitlines()]
    header, *lines = filter(None, map(_trimmed, texts))
    if not (size := _SIZE.search(header[:200])):
        raise RecordError(f"the header {brief(header)} gives no size, such as 15x15")
    shape = _reading.shape_for(f"{size[1]}x{size[2]}", None, wanted)

    moves = list(itertools.takewhile(bool, map(_MOVE.fullmatch, lines)))
    cells = [_cell(move, number, shape) for number, move in enumerate(moves, start=1) if move]
    trailer = lines[len(moves) :]
    if len(trailer) > 6 or any((move := _MOVE.fullmatch(line)) and move[3] for line in trailer):
        raise RecordError(f"move {len(moves) + 1}: {brief(trailer[0])} is not x,y,milliseconds")
    names, rest = _psq_trailer.split(trailer)
    notes += _psq_trailer.stray_notes(rest)
    is_closed = data.endswith((b"\n", b"\r")) or bool(_psq_trailer.CODES & {*rest})
    times = [_seconds(move[3]) for move in moves if move]
    parts = _Parts(
        cells, times, names[::-1] if size[3] == "1" else names, trailer, is_closed, notes
    )
    rule = wanted.rule if wanted else _psq_trailer.settled_rule(trailer)
    record_on = functools.partial(_record, parts)
    return _stated_rule.read(record_on, shape, _psq_trailer.rule(rest), rule)


def _record(parts: _Parts, shape: Shape) -> Record:
    cells, notes = parts.cells, [*parts.notes]
    is_forfeit = bool(cells) and cells[-1] in cells[:-1]
    game, foul = _reading.played(_reading.empty_board(shape), cells[:-1] if is_forfeit else cells)
    if not (game.board.is_over or parts.is_closed):
        notes.append("it has no closing code, so it may have been cut short")
    if is_forfeit:
        notes.append("its last move is on a taken point, and is left out")
    if foul or (is_forfeit and not game.board.is_over):
        outcome, ending = _psq_trailer.forfeit(game.board, "error")
    else:
        outcome, ending = _psq_trailer.result(game.board, parts.trailer, notes)
    times = parts.times[: len(game.moves)]
    rule = _psq_trailer.rule(_psq_trailer.split(parts.trailer)[1])
    return Record(
        game,
        *parts.names,
        outcome=outcome,
        ending=ending,
        reason=foul,
        times=times if any(times) else (),
        tags={"rule": rule} if rule else {},
        notes=dict.fromkeys(notes),
    )


def _seconds(milliseconds: str | None) -> float | None:
    return int(milliseconds) / 1000 if milliseconds and int(milliseconds) >= 0 else None


def _trimmed(line: str) -> str:
    """Without padding, such as the empty columns that a spreadsheet adds."""
    return line.strip().strip("\ufeff\0\x1a").rstrip(",; \t")


def _cell(move: re.Match[str], number: int, shape: Shape) -> int:
    column, row = int(move[1]), int(move[2])
    if not (1 <= column <= shape.width and 1 <= row <= shape.height):
        raise RecordError(
            f"move {number}: {column},{row} is off the board, "
            f"which runs from 1,1 to {shape.width},{shape.height}"
        )
    return (row - 1) * shape.width + column


def write(record: Record) -> str:
    game, shape = record.game, record.game.start.shape
    size = f"{shape.width}x{shape.height}"
    if shape.k != Shape.parse(size).k:
        raise RecordError(f"a .psq file cannot hold the k of {shape}; use .jsonl or .sgf")
    if game.start != _reading.empty_board(shape):
        raise RecordError("a .psq file cannot hold a start position; use .jsonl or .sgf")
    lines = [f"Piskvorky {size}, 11:11, 0"]
    for cell, seconds in itertools.zip_longest(game.moves, record.times):
        row, column = divmod(cell - 1, shape.width)
        lines.append(f"{column + 1},{row + 1},{round(min(seconds or 0, 1e9) * 1000)}")
    lines += _psq_trailer.trailer_lines(record, [_name_line(record.x), _name_line(record.o)])
    return "".join(f"{line}\r\n" for line in lines)


def ready_to_append(data: bytes) -> bytes:
    if data:
        raise RecordError(ONE_GAME)
    return data


def _name_line(name: str) -> str:
    line = _trimmed(" ".join(name.split()))
    if re.match(r"\W*(piskvorky *[0-9]|[0-9]+\W*[,;]\W*[0-9])", line, re.IGNORECASE):
        raise RecordError(f"a .psq file cannot hold the name {brief(name)}; use .jsonl or .sgf")
    return line or _psq_trailer.NO_NAME

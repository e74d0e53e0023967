"""Piskvork's `.psq`: a header, a line `x,y,ms` for each move, two names and a code."""

import itertools
import re
from collections.abc import Iterator
from typing import IO

from tttcore._base.errors import RecordError, brief
from tttcore.records import _psq_trailer, _reading
from tttcore.records._reading import Entry
from tttcore.records._record import Record
from tttcore.rules import Shape

HEADER = rb'(?<![^\r\n])[ \t"\xef\xbb\xbf]*+piskvorky[ \t]*+[0-9]'
MAX_LINES = 10_000
ONE_GAME = "a .psq file holds exactly one game; use .jsonl or .sgf for more"

_SIZE = re.compile(r"([0-9]+) *[x\u00d7] *([0-9]+)(?:\W+[0-9]+:[0-9]+\W+([01]))?", re.IGNORECASE)
_NUMBER = r'"?\s*+(-?[0-9]{1,15})\s*+"?'
_MOVE = re.compile(rf"{_NUMBER}[,;\t]{_NUMBER}(?:[,;\t]{_NUMBER})?")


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
    is_forfeit = bool(cells) and cells[-1] in cells[:-1]
    game = _reading.played(_reading.empty_board(shape), cells[:-1] if is_forfeit else cells)
    times = [_seconds(move[3]) for move in moves[: len(game.moves)] if move]

    trailer = lines[len(moves) :]
    if len(trailer) > 5 or any((move := _MOVE.fullmatch(line)) and move[3] for line in trailer):
        raise RecordError(f"move {len(moves) + 1}: {brief(trailer[0])} is not x,y,milliseconds")
    names, rest = _psq_trailer.split(trailer)
    x, o = names[::-1] if size[3] == "1" else names
    rule = _psq_trailer.rule(rest)
    notes += _reading.rule_notes(rule, shape)
    notes += _psq_trailer.stray_notes(rest)
    if not (game.board.is_over or data.endswith((b"\n", b"\r")) or _psq_trailer.CODES & {*rest}):
        notes.append("it has no closing code, so it may have been cut short")
    if is_forfeit:
        notes.append("its last move is on a taken point, and is left out")
    if is_forfeit and not game.board.is_over:
        outcome, ending = _psq_trailer.forfeit(game.board, "error")
    else:
        outcome, ending = _psq_trailer.result(game.board, trailer, notes)
    return Record(
        game,
        x,
        o,
        outcome=outcome,
        ending=ending,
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
    if shape != Shape.parse(size):
        raise RecordError(f"a .psq file cannot hold the k of {shape}; use .jsonl or .sgf")
    if game.start != _reading.empty_board(shape):
        raise RecordError("a .psq file cannot hold a start position; use .jsonl or .sgf")
    lines = [f"Piskvorky {size}, 11:11, 0"]
    for cell, seconds in itertools.zip_longest(game.moves, record.times):
        row, column = divmod(cell - 1, shape.width)
        lines.append(f"{column + 1},{row + 1},{round(min(seconds or 0, 1e9) * 1000)}")
    lines += _psq_trailer.write(record, [_name_line(record.x), _name_line(record.o)])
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

"""Piskvork's `.psq`: a header, a line `x,y,ms` for each move, two names and a code."""

import itertools
import re
from collections.abc import Iterator
from typing import IO, Any

from tttcore._base import files
from tttcore._base.errors import RecordError, brief
from tttcore._base.json_form import as_json
from tttcore._model.board import Board
from tttcore.records import _reading
from tttcore.records._reading import Entry
from tttcore.records._record import Record
from tttcore.rules import Outcome, Shape
from tttcore.rules._marks import win_for

HEADER = rb'(?<![^\r\n])[ \t"\xef\xbb\xbf]*+piskvorky[ \t]*+[0-9]'
MAX_LINES = 10_000
ONE_GAME = "a .psq file holds exactly one game; use .jsonl or .sgf for more"

_SIZE = re.compile(r"([0-9]+) *[x\u00d7] *([0-9]+)(?:\W+[0-9]+:[0-9]+\W+([01]))?", re.IGNORECASE)
_NUMBER = r'"?\s*+(-?[0-9]{1,15})\s*+"?'
_MOVE = re.compile(rf"{_NUMBER}[,;\t]{_NUMBER}(?:[,;\t]{_NUMBER})?")
_CODE = re.compile(r"-?[0-9]{1,9}")
_RULE = re.compile(r"-?[0-9]+ *[,;\t] *([^\W\d].*)")
_RESULT = re.compile(r"result (x_wins|o_wins|draw)(?: (time|error|resigned))?", re.IGNORECASE)
_FORFEITS = {"15": "time", "-2": "error"}
_NO_NAME = "?"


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
    encoding = files.encoding_of(data)
    notes = _reading.encoding_notes(encoding)
    texts = re.split(r"[\r\n]", data.decode(encoding, errors="replace"))
    header, *lines = filter(None, map(_trimmed, texts))
    if not (size := _SIZE.search(header[:200])):
        raise RecordError(f"the header {brief(header)} gives no size, such as 15x15")
    shape = _reading.shape_for(f"{size[1]}x{size[2]}", None, wanted)

    moves = list(itertools.takewhile(bool, map(_MOVE.fullmatch, lines)))
    cells = [_cell(move, number, shape) for number, move in enumerate(moves, start=1) if move]
    game = _reading.played(_reading.empty_board(shape), cells)
    times = [
        int(move[3]) / 1000 if move and move[3] and int(move[3]) >= 0 else None for move in moves
    ]

    trailer = lines[len(moves) :]
    if len(trailer) > 5 or any((move := _MOVE.fullmatch(line)) and move[3] for line in trailer):
        raise RecordError(f"move {len(moves) + 1}: {brief(trailer[0])} is not x,y,milliseconds")
    names, rest = _names(trailer)
    x, o = names[::-1] if size[3] == "1" else names
    rule = next(filter(None, map(_RULE.fullmatch, rest)), None)
    tags = {"rule": rule[1]} if rule else {}
    notes += _reading.rule_notes(tags.get("rule", ""), shape)
    known = (_CODE, _RULE, _RESULT)
    if strays := [line for line in rest if not any(kind.fullmatch(line) for kind in known)]:
        notes.append(f"the line {brief(strays[0])} is no move, and is left out")
    if not (
        game.board.is_over or data.endswith((b"\n", b"\r")) or {"0", "-1", *_FORFEITS} & {*rest}
    ):
        notes.append("it has no closing code, so it may have been cut short")
    return Record(
        game,
        x,
        o,
        times=times if any(times) else (),
        tags=tags,
        notes=dict.fromkeys(notes),
        **_result(game.board, rest),
    )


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


def _names(trailer: list[str]) -> tuple[list[str], list[str]]:
    """The two names, which only some files have, and the lines after them."""
    has_code_third = len(trailer) > 2 and _CODE.fullmatch(trailer[2])
    if has_code_third or (len(trailer) > 1 and not any(map(_CODE.fullmatch, trailer[:2]))):
        return ["" if name == _NO_NAME else name for name in trailer[:2]], trailer[2:]
    return ["", ""], trailer


def _result(board: Board, lines: list[str]) -> dict[str, Any]:
    if board.is_over or not lines:
        return {}
    if stated := _RESULT.fullmatch(lines[-1]):
        return {"outcome": Outcome[stated[1].upper()], "ending": stated[2] and stated[2].lower()}
    if ending := _FORFEITS.get(lines[0]):
        return {"outcome": win_for(board.turn.opponent), "ending": ending}
    return {}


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
    if record.x or record.o:
        lines += map(_name_line, (record.x, record.o))
    return "".join(f"{line}\r\n" for line in [*lines, *_closing_lines(record)])


def ready_to_append(data: bytes) -> bytes:
    if data:
        raise RecordError(ONE_GAME)
    return data


def _name_line(name: str) -> str:
    line = _trimmed(" ".join(name.split()))
    if re.match(r"\W*(piskvorky *[0-9]|[0-9]+\W*[,;]\W*[0-9])", line, re.IGNORECASE):
        raise RecordError(f"a .psq file cannot hold the name {brief(name)}; use .jsonl or .sgf")
    return line or _NO_NAME


def _closing_lines(record: Record) -> list[str]:
    board, outcome = record.game.board, record.outcome
    rule = f"0,{' '.join(record.tags.get('rule', '').split())}"
    rules = [rule] if _RULE.fullmatch(rule) else []
    if board.is_over or not outcome:
        return ["0" if outcome else "-1", *rules]
    for code, ending in _FORFEITS.items():
        if record.ending == ending and outcome is win_for(board.turn.opponent):
            return [code, *rules]
    # The format has no code for any other result, and other readers stop before this line.
    return ["-1", *rules, f"result {as_json(outcome)} {record.ending or ''}".rstrip()]

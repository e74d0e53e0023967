"""Piskvork's `.psq`: a header, a line `x,y,ms` a move, and a trailer of names and codes."""

import itertools
import re
from collections.abc import Iterator
from typing import IO, cast

from tttcore._base.errors import InvalidBoardError, RecordError, brief
from tttcore._base.json_form import as_json
from tttcore._model.board import Board
from tttcore.records import _reading
from tttcore.records._reading import Entry, rule_of
from tttcore.records._record import Ending, Record
from tttcore.rules import Outcome, Rule, Shape
from tttcore.rules._marks import win_for

HEADER = rb'(?<![^\r\n])[ \t"\xef\xbb\xbf]*+piskvorky[ \t]*+[0-9]'
_STRAY = "is no move, and is left out"
_MAX_LINES = 10_000
ONE_GAME = "a .psq file holds exactly one game; use .jsonl or .sgf for more"

_SIZE = re.compile(r"([0-9]+) *[x\u00d7] *([0-9]+)(?:\W+[0-9]+:[0-9]+\W+([01]))?", re.IGNORECASE)
_NUMBER = r'"?\s*+(-?[0-9]{1,15})\s*+"?'
_MOVE = re.compile(rf"{_NUMBER}[,;\t]{_NUMBER}(?:[,;\t]{_NUMBER})?")

_NO_NAME = "?"
_FORFEITS: dict[str, Ending] = {"15": "time", "-2": "error"}
_CODES = {"0", "-1", *_FORFEITS}

_CODE = re.compile(r"-?[0-9]{1,9}")
_GOMOCUP = re.compile(r"(?P<number>-?[0-9]{1,9}) *[,;\t] *(?P<rule>[^\W\d].*)")
_PROGRAM = re.compile(r".+\.(zip|exe)", re.IGNORECASE)
# tttcore adds these three lines for what the format lacks. Other programs stop reading earlier.
_RULE = re.compile(r"rule (?P<rule>.+)", re.IGNORECASE)
_PLAYED = re.compile(rf"played as (?P<rule>{'|'.join(map(str, Rule))})", re.IGNORECASE)
_RESULT = re.compile(r"result (x_wins|o_wins|draw)(?: (time|error|resigned))?", re.IGNORECASE)

_Result = tuple[Outcome | None, Ending | None]


def entries(file: IO[bytes], shape: Shape | None) -> Iterator[Entry]:
    """The file's game, or several if files were joined."""
    data = _reading.contents(file)
    for start, end in spans(file):
        try:
            record = _read(data[start:end], shape)
            has_more = any(note.endswith(_STRAY) for note in record.notes)
            yield Entry(start, end, record, has_more)
        except RecordError as error:
            yield Entry(start, end, error)


def spans(file: IO[bytes]) -> Iterator[tuple[int, int]]:
    data = _reading.contents(file)
    starts = (found.start() for found in re.finditer(HEADER, data, re.IGNORECASE))
    return itertools.pairwise(itertools.chain(starts, [len(data)]))


def _read(data: bytes, wanted: Shape | None) -> Record:
    if max(data.count(b"\n"), data.count(b"\r")) > _MAX_LINES:
        raise RecordError(f"a game may take at most {_MAX_LINES:,} lines")
    notes: list[str] = []
    texts = [_reading.decoded(line, notes) for line in data.replace(b"\0", b"").splitlines()]
    header, *lines = filter(None, map(_trimmed, texts))
    if not (size := _SIZE.search(header[:200])):
        raise RecordError(f"the header {brief(header)} gives no size, such as 15x15")
    shape = _reading.shape_for(f"{size[1]}x{size[2]}", None, "", wanted)

    moves = list(itertools.takewhile(bool, map(_MOVE.fullmatch, lines)))
    cells = [_cell(move, number, shape) for number, move in enumerate(moves, start=1) if move]
    trailer = lines[len(moves) :]
    if len(trailer) > 6 or any((move := _MOVE.fullmatch(line)) and move[3] for line in trailer):
        raise RecordError(f"move {len(moves) + 1}: {brief(trailer[0])} is not x,y,milliseconds")
    names, rest = _split_trailer(trailer)
    notes += _stray_line_notes(rest)
    is_closed = data.endswith((b"\n", b"\r")) or bool(_CODES & {*rest})
    times = [_seconds(move[3]) for move in moves if move]
    x, o = names[::-1] if size[3] == "1" else names
    named = _first(_GOMOCUP, rest) or _first(_RULE, rest)
    rule_name = named["rule"] if named else ""
    is_forfeit = bool(cells) and cells[-1] in cells[:-1]

    def record_on(shape: Shape) -> Record:
        start, doubts = _reading.empty_board(shape), []
        game, foul = _reading.replayed(start, cells[:-1] if is_forfeit else cells)
        if not (game.board.is_over or is_closed):
            doubts.append("it has no closing code, so it may have been cut short")
        if is_forfeit:
            doubts.append("its last move is on a taken point, and is left out")
        if foul or (is_forfeit and not game.board.is_over):
            outcome, ending = _forfeit(game.board, "error")
        else:
            outcome, ending = _result(game.board, trailer, doubts)
        if rest == ["0"] and not outcome and _ends_in_foul(cells, shape):
            doubts.append(
                "it names no rule and is read as freestyle, but under renju X has lost by a foul; "
                f"to read it so, give the shape {shape.width}x{shape.height}:5:renju"
            )
        played_times = times[: len(game.moves)]
        return Record(
            game,
            x,
            o,
            outcome=outcome,
            ending=ending,
            reason=foul,
            times=played_times if any(played_times) else (),
            tags={"rule": rule_name} if rule_name else {},
            notes=dict.fromkeys(notes + doubts),
        )

    rule = wanted.rule if wanted else _rule_we_wrote(trailer)
    return _reading.under_rule(record_on, shape, rule_name, rule)


def _ends_in_foul(cells: list[int], shape: Shape) -> bool:
    """Whether these moves are a game of renju whose last move is forbidden."""
    try:
        renju = Shape(shape.width, shape.height, shape.k, rule=Rule.RENJU)
        return bool(_reading.replayed(_reading.empty_board(renju), cells)[1])
    except (InvalidBoardError, RecordError):
        return False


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
    lines += _trailer_lines(record, [_name_line(record.x), _name_line(record.o)])
    return "".join(f"{line}\r\n" for line in lines)


def ready_to_append(data: bytes) -> bytes:
    if data:
        raise RecordError(ONE_GAME)
    return data


def _name_line(name: str) -> str:
    line = _trimmed(" ".join(name.split()))
    if re.match(r"\W*(piskvorky *[0-9]|[0-9]+\W*[,;]\W*[0-9])", line, re.IGNORECASE):
        raise RecordError(f"a .psq file cannot hold the name {brief(name)}; use .jsonl or .sgf")
    return line or _NO_NAME


def _split_trailer(trailer: list[str]) -> tuple[list[str], list[str]]:
    """The two names, which only some files have, and the lines after them."""
    has_code_third = len(trailer) > 2 and _CODE.fullmatch(trailer[2])
    if has_code_third or (len(trailer) > 1 and not any(map(_CODE.fullmatch, trailer[:2]))):
        return ["" if name == _NO_NAME else name for name in trailer[:2]], trailer[2:]
    return ["", ""], trailer


def _rule_we_wrote(trailer: list[str]) -> Rule | None:
    """The rule if tttcore wrote this trailer, else None. It overrides any other rule named."""
    names, lines = _split_trailer(trailer)
    if played := _first(_PLAYED, lines):
        return Rule(played["rule"].lower())
    # Our first release played only freestyle, and ended with 0 and any name that it had read.
    gomocup = len(lines) > 1 and _GOMOCUP.fullmatch(lines[1])
    if not gomocup or int(gomocup["number"]):
        return None
    is_gomocups_draw = lines[0] == "-1" and any(names) and not _first(_RESULT, lines)
    return None if is_gomocups_draw else Rule.FREESTYLE


def _stray_line_notes(lines: list[str]) -> list[str]:
    known = (_CODE, _GOMOCUP, _RULE, _PLAYED, _RESULT)
    strays = [line for line in lines if not any(kind.fullmatch(line) for kind in known)]
    return [f"the line {brief(line)} {_STRAY}" for line in strays[:1]]


def _forfeit(board: Board, ending: Ending | None = None) -> _Result:
    """A loss for the side to move."""
    return win_for(board.turn.opponent), ending


def _result(board: Board, trailer: list[str], notes: list[str]) -> _Result:
    """The result that the trailer gives an unfinished board. Any doubt is added to `notes`."""
    names, lines = _split_trailer(trailer)
    if board.is_over or not lines:
        return None, None
    if stated := _RESULT.fullmatch(lines[-1]):
        return Outcome[stated[1].upper()], cast("Ending | None", stated[2] and stated[2].lower())
    if ending := _FORFEITS.get(lines[0]):
        return _forfeit(board, ending)
    gomocup = _first(_GOMOCUP, lines)
    if gomocup and int(gomocup["number"]):
        return _forfeit(board)
    # Our first release ended an open game as Gomocup ends a draw, but Gomocup names its programs.
    if not (gomocup and lines[0] == "-1" and any(names)):
        return None, None
    if not all(map(_PROGRAM.fullmatch, names)):
        notes.append("it is read as a draw, but an older tttcore ended an open game the same way")
    return Outcome.DRAW, None


def _trailer_lines(record: Record, names: list[str]) -> list[str]:
    board, outcome = record.game.board, record.outcome
    stated = (outcome, record.ending)
    codes = (code for code, ending in _FORFEITS.items() if stated == _forfeit(board, ending))
    lines = [*names, "0" if board.is_over else next(codes, "-1")]
    if name := " ".join(record.tags.get("rule", "").split()):
        number = {Outcome.DRAW: 0, win_for(board.turn.opponent): 1, None: None}.get(outcome)
        line = f"{number},{name}"
        lines.append(line if number is not None and _GOMOCUP.fullmatch(line) else f"rule {name}")
    named = len(lines)
    doubts: list[str] = []
    if outcome and not board.is_over and (_result(board, lines, doubts) != stated or doubts):
        lines.append(f"result {as_json(outcome)} {record.ending or ''}".rstrip())
    if (_rule_we_wrote(lines) or rule_of(name) or Rule.FREESTYLE) is not board.shape.rule:
        lines.insert(named, f"played as {board.shape.rule}")
    # Piskvork reads two lines after the moves as names, so only a lone code may omit them.
    return lines[2:] if lines[:-1] == [_NO_NAME, _NO_NAME] else lines


def _first(pattern: re.Pattern[str], lines: list[str]) -> re.Match[str] | None:
    return next(filter(None, map(pattern.fullmatch, lines)), None)

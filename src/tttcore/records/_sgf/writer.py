"""A record as SGF. What the standard has no place for goes in private properties."""

import itertools
from collections.abc import Iterable, Iterator

from tttcore._base.errors import RecordError
from tttcore.records import _reading
from tttcore.records._record import Record
from tttcore.records._sgf import syntax, values
from tttcore.rules import Mark, Rule

_COLOURS = {Mark.X: "B", Mark.O: "W"}
_MOVES_A_LINE = 10


def write(record: Record) -> str:
    root = "".join(itertools.chain(_board(record), _information(record)))
    nodes = list(_moves(record))
    lines = ("".join(nodes[at : at + _MOVES_A_LINE]) for at in range(0, len(nodes), _MOVES_A_LINE))
    return "\n".join([f"(;FF[4]GM[4]CA[UTF-8]{root}", *lines]) + ")\n"


def ready_to_append(data: bytes) -> bytes:
    """A file's contents, ready for another game."""
    data += b"\n" if data and not data.endswith(b"\n") else b""
    # A game that is cut short inside a value would swallow whatever is added.
    if not any(start == len(data) for start, _, _ in syntax.decoded_trees(data + b"(;FF[4])")):
        raise RecordError("its last game is cut short, so no other can be added after it")
    return data


def _board(record: Record) -> Iterator[str]:
    start = record.game.start
    width, height = start.shape.width, start.shape.height
    is_freestyle = start.shape.rule is Rule.FREESTYLE
    yield f"AP[{values.FREESTYLE_WRITER if is_freestyle else values.RULED_WRITER}]"
    yield f"SZ[{width}]" if width == height else f"SZ[{width}:{height}]"
    yield f"XK[{start.shape.k}]"
    stones = list(zip(values.points(start.shape), start.cells, strict=True))
    for mark, colour in _COLOURS.items():
        yield _property(f"A{colour}", [point for point, stone in stones if stone is mark])
    if any(start.cells):
        yield f"PL[{_COLOURS[start.turn]}]"


def _information(record: Record) -> Iterator[str]:
    yield _text("PB", record.x) + _text("PW", record.o) + _result(record)
    others = dict(record.tags)
    rule = record.game.start.shape.rule
    for name, tag in values.TAGS.items():
        if tag == "rule" and rule is not Rule.FREESTYLE:
            fits = _reading.rule_of(spelling := others.get(tag, "")) is rule
            usual = "Standard" if rule is Rule.EXACT else str(rule).capitalize()
            yield _property(name, [spelling if fits and spelling.isprintable() else usual])
        elif (text := others.get(tag)) and text == values.normalized(text, keeps_lines=False):
            yield _property(name, [others.pop(tag)])
    yield _property("XG", (":".join(map(values.quoted, pair)) for pair in others.items()))
    yield _property("XR", [values.quoted(record.reason)] if record.reason else [])
    yield "" if record.seed is None else f"XS[{record.seed}]"
    yield _property("XN", map(values.quoted, record.notes))
    yield _text("C", record.comments.get(0, ""))


def _result(record: Record) -> str:
    if not record.outcome:
        return ""
    how = next((letter for letter, ending in values.ENDINGS.items() if ending == record.ending), "")
    if record.outcome.winner:
        return f"RE[{_COLOURS[record.outcome.winner]}+{how}]"
    return f"RE[0]XE[{how}]" if how else "RE[0]"


def _moves(record: Record) -> Iterator[str]:
    start = record.game.start
    points = values.points(start.shape)
    colours = itertools.cycle((_COLOURS[start.turn], _COLOURS[start.turn.opponent]))
    moves = itertools.zip_longest(record.game.moves, record.times)
    for number, (cell, seconds) in enumerate(moves, start=1):
        time = "" if seconds is None else f"XT[{seconds!r}]"
        comment = _text("C", record.comments.get(number, ""))
        yield f";{next(colours)}[{points[cell - 1]}]{time}{comment}"


def _text(name: str, text: str) -> str:
    if not text:
        return ""
    normalized = values.normalized(text, keeps_lines=name == "C")
    exact = [] if normalized == text else [values.quoted(text)]
    return _property(name, [normalized]) + _property(values.EXACT[name], exact)


def _property(name: str, texts: Iterable[str]) -> str:
    written = "".join(f"[{values.escaped(text)}]" for text in texts)
    return written and name + written

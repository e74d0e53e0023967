"""The saved form of a table, as in docs/guides/export.md. Every version must stay readable.

YAML and JSON are read into the same tree, with every scalar left as its text. So a quoted key
equals a bare one, and YAML does not read `010` as eight or `no` as false. Nothing here constructs
an object that the file names.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from tttcore._base.errors import TableError, brief, needs_extra
from tttcore._base.json_form import fields_as_json
from tttcore._model.board import Board
from tttcore.rules import Mark, Shape

_DEEPEST = 8
_TOO_DEEP = "it is nested too deeply to be a table"
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*+"?)|//[^\r\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
VERSION = 1
_KEYS = ("version", "shape", "strategy", "marks", "moves")
_EXPLANATION = """\
# A tttcore policy table. Each entry of moves is "position: cell to play".
# A position is a base-3 number: X is 2, O is 1, empty is 0, cell 1 comes first.
"""


class Contents(NamedTuple):
    """What a table's file holds: the fields of a `PolicyTable`, as yet unchecked."""

    shape: Shape
    strategy: str
    marks: tuple[Mark, ...]
    moves: Mapping[int, int]

    @property
    def sides(self) -> str:
        return " and ".join(map(str, self.marks))

    def entries(self) -> Iterator[tuple[int, Board, int]]:
        for number, move in self.moves.items():
            yield number, Board.from_base3(number, shape=self.shape), move


def from_json(text: str) -> Contents:
    if "/" in text:  # editors allow comments in JSON; keep their line ends, for the line numbers
        text = _STRING_OR_COMMENT.sub(lambda m: m[1] or " " + "\n" * m[0].count("\n"), text)
    try:
        document = json.loads(text, object_pairs_hook=_mapping, parse_int=str, parse_float=str)
    except RecursionError:
        raise TableError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise _malformed(error.lineno, error.msg) from None
    return _fields(document)


def from_yaml(text: str) -> Contents:
    with needs_extra("export", "PyYAML", TableError):
        import yaml

    events: Iterator[Any] = yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))

    def values(depth: int) -> Iterator[object]:
        """The values up to the end of the current list, mapping or file."""
        if depth > _DEEPEST:
            raise TableError(_TOO_DEEP)
        for event in events:
            if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None):
                raise TableError(
                    f"line {event.start_mark.line + 1}: YAML aliases and tags are not allowed"
                )
            if isinstance(event, yaml.ScalarEvent):
                yield event.value
            elif isinstance(event, yaml.SequenceStartEvent):
                yield list(values(depth + 1))
            elif isinstance(event, yaml.MappingStartEvent):
                items = values(depth + 1)
                yield _mapping(zip(items, items, strict=True))
            elif isinstance(event, yaml.CollectionEndEvent):
                return

    try:
        documents = list(values(0))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise _malformed(line, error.problem) from None
    except TableError:
        raise
    except (yaml.YAMLError, ValueError, OverflowError):  # the last two from bad escapes
        raise TableError("it holds characters that are not text") from None
    if len(documents) > 1:
        raise TableError("it holds more than one YAML document")
    return _fields(documents[0] if documents else None)


def _mapping(pairs: Iterable[tuple[object, object]]) -> dict[str, object]:
    mapping = {}
    for key, value in pairs:
        if not isinstance(key, str):
            raise TableError("a key is a list or a mapping")
        if key in mapping:
            raise TableError(f"the key {brief(key)} is repeated")
        mapping[key] = value
    return mapping


def _malformed(line: int, problem: str | None) -> TableError:
    return TableError(f"it is truncated or malformed at line {line}: {problem}")


def as_document(table: Contents) -> dict[str, object]:
    return {"version": VERSION} | fields_as_json(table, *_KEYS[1:])


def to_json(table: Contents) -> str:
    return json.dumps(as_document(table), indent=2) + "\n"


def to_yaml(table: Contents) -> str:
    with needs_extra("export", "PyYAML", TableError):
        import yaml

    # PyYAML quotes what YAML 1.1 would misread, but to YAML 1.2 a bare 1e3 or 0o7 is a number too.
    style = "'" if table.strategy[0].isdigit() else None
    name = yaml.safe_dump(table.strategy, default_style=style, allow_unicode=True).splitlines()[0]
    marks = ", ".join(map(str, table.marks))
    header = f"version: {VERSION}\nshape: {table.shape}\nstrategy: {name}\nmarks: [{marks}]\n"
    lines = "".join(f"  {number}: {move},  # {board}\n" for number, board, move in table.entries())
    # In braces, because a plain YAML mapping that is cut short is still valid YAML.
    return f"{_EXPLANATION}{header}moves: {{\n{lines}}}\n"


def _fields(document: object) -> Contents:
    if not isinstance(document, dict):
        raise TableError("it is empty, truncated or not a policy table")
    # The version first: a newer format may differ in any other way.
    version = _number(document.get("version", str(VERSION)), "version")
    if version > VERSION:
        raise TableError(
            f"it is in format version {version}, which is newer than this tttcore's {VERSION}; "
            "upgrade tttcore"
        )
    if version < 1:
        raise TableError("there is no format version 0")
    for key in _KEYS:
        if key not in document:
            raise TableError(f"the key {key!r} is missing: it is truncated or not a policy table")
    for key in document.keys() - _KEYS:
        raise TableError(f"the key {brief(key)} is not one of {', '.join(_KEYS)}")

    shape, strategy, marks, entries = (document[key] for key in _KEYS[1:])
    if not isinstance(shape, str) or not isinstance(strategy, str):
        raise TableError("shape and strategy must be text, such as 3x3:3 and unbeatable")
    if not isinstance(marks, list) or any(mark not in ("X", "O", "x", "o") for mark in marks):
        raise TableError("marks must be a list of X, O or both")
    if not isinstance(entries, dict):
        raise TableError("moves is not a mapping from position to cell; is the file truncated?")
    moves = {}
    for key, move in entries.items():
        number = _number(key, "a position in moves")
        if number in moves:
            raise TableError(f"the key {brief(number)} is repeated")
        moves[number] = _number(move, f"entry {brief(number)}: the move")
    return Contents(
        Shape.parse(shape),
        strategy.strip().lower(),
        tuple(Mark(mark.upper()) for mark in marks),
        moves,
    )


def _number(text: object, what: str) -> int:
    # A position of the largest shape has 299 digits.
    if not isinstance(text, str) or not re.fullmatch("[0-9]{1,300}", text):
        shown = "a list or mapping" if isinstance(text, list | dict) else brief(text)
        raise TableError(f"{what} must be a whole number, not {shown}")
    return int(text)

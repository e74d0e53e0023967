"""The saved form of a table, as in docs/guides/export.md. Every version must stay readable."""

import json
import re

from tttcore._base.errors import TableError, brief
from tttcore._base.extras import needs_extra
from tttcore._base.json_form import fields_as_json
from tttcore._model.board import Board
from tttcore.export._contents import Contents
from tttcore.export._syntax import parse_json, parse_yaml
from tttcore.rules import Mark, Shape

VERSION = 1
_KEYS = ("version", "shape", "strategy", "marks", "moves")
_EXPLANATION = """\
# A tttcore policy table. Each entry of moves is "position: cell to play".
# A position is a base-3 number: X is 2, O is 1, empty is 0, cell 1 comes first.
"""

Fields = tuple[Shape, str, list[Mark], dict[int, int]]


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
    entries = "".join(
        f"  {number}: {move},  # {Board.from_base3(number, shape=table.shape)}\n"
        for number, move in table.moves.items()
    )
    # In braces, because a plain YAML mapping that is cut short is still valid YAML.
    return f"{_EXPLANATION}{header}moves: {{\n{entries}}}\n"


def from_json(text: str) -> Fields:
    return _fields(parse_json(text))


def from_yaml(text: str) -> Fields:
    return _fields(parse_yaml(text))


def _fields(document: object) -> Fields:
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
    return (
        Shape.parse(shape),
        strategy.strip().lower(),
        [Mark(mark.upper()) for mark in marks],
        moves,
    )


def _number(text: object, what: str) -> int:
    # A position of the largest shape has 299 digits.
    if not isinstance(text, str) or not re.fullmatch("[0-9]{1,300}", text):
        shown = "a list or mapping" if isinstance(text, list | dict) else brief(text)
        raise TableError(f"{what} must be a whole number, not {shown}")
    return int(text)

"""The table of file formats: what each ending is called, and what such a file can hold."""

import errno
import os
import re
from typing import Literal, NamedTuple

from tttcore._base import files
from tttcore._base.files import FilePath

Contents = Literal["table", "games", "standings", "marks", "feedback", "picture"]

_HEAD_BYTES = 2**16
_TABLE = rb"(?=.*\bshape\W?\s*:)(?=.*\bstrategy\W?\s*:)(?=.*\bmarks\W?\s*:)(?=.*\bmoves\W?\s*:)"
_SOURCE = rb"(#|//) The strategy [^\n]*, frozen by tttcore\."
_PAGE = rb'<!DOCTYPE html>.*<title>%b</title>\s*<link rel="icon" href="data:,">'
_SVG = rb'<svg xmlns="[^"]*" viewBox="[^"]*" width="\d+" height="\d+" font-family="sans-serif">'


class Format(NamedTuple):
    name: str
    endings: tuple[str, ...]
    holds: Contents
    is_readable: bool
    signature: bytes
    """A pattern for how our own files begin. It is empty where `records` tells that."""


FORMATS = (
    Format("yaml", (".yaml", ".yml"), "table", True, _TABLE),
    Format("json", (".json",), "table", True, _TABLE),
    Format("python", (".py",), "table", False, _SOURCE),
    Format("c", (".c",), "table", False, _SOURCE),
    Format("piet", (".png",), "table", False, rb"\x89PNG.*tEXtSoftwaretttcore"),
    Format("jsonl", (".jsonl",), "games", True, b""),
    Format("sgf", (".sgf",), "games", True, b""),
    Format("psq", (".psq",), "games", True, b""),
    Format("html", (".html", ".htm"), "games", False, _PAGE % b"(?:Replay|Review of game [0-9]+)"),
    Format("html", (".html", ".htm"), "standings", False, _PAGE % b"Tournament"),
    Format("html", (".html", ".htm"), "marks", False, _PAGE % b"Marks"),
    Format("html", (".html", ".htm"), "feedback", False, _PAGE % b"Feedback"),
    Format("csv", (".csv",), "standings", False, rb"rank,name,score,score_low,"),
    Format("csv", (".csv",), "marks", False, rb"name,[^\n]*exploitability,optimal_share,"),
    Format("svg", (".svg",), "picture", False, _SVG),
)


def formats_for(contents: Contents, *, reading: bool = False) -> list[Format]:
    return [one for one in FORMATS if one.holds == contents and (one.is_readable or not reading)]


def format_of(path: FilePath, contents: Contents, *, reading: bool = False) -> Format | None:
    """The format that the path's ending names, in any letter case, if it can hold `contents`."""
    name = os.fspath(path).lower()
    found = (one for one in formats_for(contents, reading=reading) if name.endswith(one.endings))
    return next(found, None)


def is_named(path: FilePath, name: str) -> bool:
    """Whether the path has an ending of the format with this name."""
    file_name = os.fspath(path).lower()
    return any(one.name == name and file_name.endswith(one.endings) for one in FORMATS)


def check_replaceable(path: FilePath, contents: Contents) -> None:
    """Raise `FileExistsError` if writing `contents` at `path` would replace another kind of file.

    An ending is not proof enough: `bot.py` may be an exported table, or somebody's own work.
    """
    if not os.path.isfile(path):  # noqa: PTH113
        return
    with files.open_to_read(path) as file:
        # Without its zero bytes and byte-order mark, ASCII is the same in any encoding.
        head = file.read(_HEAD_BYTES).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
    possible = formats_for(contents)
    named = [one for one in possible if os.fspath(path).lower().endswith(one.endings)] or possible
    if head and not any(re.match(one.signature, head, re.DOTALL) for one in named):
        why = "this is another kind of file, and is not replaced; delete it, or choose another name"
        raise FileExistsError(errno.EEXIST, why, os.fspath(path))


def endings(contents: Contents, *, reading: bool = False) -> str:
    """The possible endings, for a message."""
    return ", ".join(end for one in formats_for(contents, reading=reading) for end in one.endings)

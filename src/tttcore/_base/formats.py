"""The table of file formats: what each ending is called, and what such a file can hold."""

import os
from typing import Literal, NamedTuple

from tttcore._base.files import FilePath

Contents = Literal["table", "games", "standings", "marks"]


class Format(NamedTuple):
    name: str
    endings: tuple[str, ...]
    holds: tuple[Contents, ...]
    is_readable: bool


FORMATS = (
    Format("yaml", (".yaml", ".yml"), ("table",), True),
    Format("json", (".json",), ("table",), True),
    Format("python", (".py",), ("table",), False),
    Format("c", (".c",), ("table",), False),
    Format("piet", (".png",), ("table",), False),
    Format("jsonl", (".jsonl",), ("games",), True),
    Format("sgf", (".sgf",), ("games",), True),
    Format("psq", (".psq",), ("games",), True),
    Format("html", (".html", ".htm"), ("games", "standings", "marks"), False),
    Format("csv", (".csv",), ("standings", "marks"), False),
)


def formats_for(contents: Contents, *, reading: bool = False) -> list[Format]:
    return [one for one in FORMATS if contents in one.holds and (one.is_readable or not reading)]


def format_of(path: FilePath, contents: Contents, *, reading: bool = False) -> Format | None:
    """The format that the path's ending names, in any letter case, if it can hold `contents`."""
    name = os.fspath(path).lower()
    found = (one for one in formats_for(contents, reading=reading) if name.endswith(one.endings))
    return next(found, None)


def is_named(path: FilePath, name: str) -> bool:
    """Whether the path has an ending of the format with this name."""
    file_name = os.fspath(path).lower()
    return any(one.name == name and file_name.endswith(one.endings) for one in FORMATS)


def endings(contents: Contents, *, reading: bool = False) -> str:
    """The possible endings, for a message."""
    return ", ".join(end for one in formats_for(contents, reading=reading) for end in one.endings)

"""A player's description, such as `quick=mcts:simulations=200`, taken apart."""

import re
from pathlib import Path
from typing import NamedTuple

from tttcore._base import formats
from tttcore._base.errors import BadPlayerError, brief, check_type
from tttcore._base.names import name_fault


class Description(NamedTuple):
    """`name=target:details`. The target is a registered name, a file or a protocol."""

    name: str | None
    target: str
    details: str
    """The command of an engine, or else options."""

    @classmethod
    def parse(cls, text: str) -> "Description":
        check_type(text, str, "a player as a str, such as 'mcts:simulations=200'")
        name = None
        if not _exists(text) and (found := re.fullmatch(r"([^=:/\\]*)=(.*)", text, re.DOTALL)):
            name, text = found[1].strip().lower(), found[2].strip()
            if fault := name_fault(name):
                raise BadPlayerError(fault)
        if _exists(text):
            return cls(name, text, "")
        # A drive letter, and any colon in a path that exists, belong to the path.
        for colon in re.finditer(":", text[:4096]):
            if _exists(text[: colon.start()]):
                return cls(name, text[: colon.start()], text[colon.end() :])
        target, _, details = text.partition(":")
        return cls(name, target.strip(), details)

    @property
    def file(self) -> Path | None:
        """The Python file or saved table that it names."""
        return Path(self.target) if _names_a_file(self.target) else None

    @property
    def options(self) -> dict[str, str]:
        options: dict[str, str] = {}
        for item in filter(str.strip, self.details.split(",")):
            key, equals, value = map(str.strip, item.partition("="))
            if not equals:
                raise BadPlayerError(f"{brief(item)} is not an option: write OPTION=VALUE")
            if key in options:
                raise BadPlayerError(f"the option {brief(key)} is given twice")
            options[key] = value
        return options


def _names_a_file(text: str) -> bool:
    return formats.is_named(text, "python") or bool(formats.format_of(text, "table", reading=True))


def _exists(text: str) -> bool:
    try:
        return _names_a_file(text) and Path(text).exists()
    except OSError:  # too long to be a path
        return False

"""The fields of a `PolicyTable` that the writers of its file formats read."""

from collections.abc import Mapping
from typing import Protocol

from tttcore.rules import Mark, Shape


class Contents(Protocol):
    @property
    def shape(self) -> Shape: ...
    @property
    def strategy(self) -> str: ...
    @property
    def marks(self) -> tuple[Mark, ...]: ...
    @property
    def moves(self) -> Mapping[int, int]: ...


def sides(table: Contents) -> str:
    return " and ".join(map(str, table.marks))

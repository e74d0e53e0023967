"""Freeze a strategy into a table, and save it as data, source code or a Piet picture."""

from tttcore._base.errors import TableError
from tttcore.export._table import PolicyTable

__all__ = ["PolicyTable", "TableError"]

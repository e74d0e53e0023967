"""What can go wrong with a table."""

from tttcore._base.errors import TTTError


class TableError(TTTError, ValueError):
    """A table cannot be read, or cannot be written in the format asked for."""

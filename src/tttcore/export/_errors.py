"""What can go wrong with a table."""

import contextlib
from collections.abc import Iterator

from tttcore._base.errors import TTTError


class TableError(TTTError, ValueError):
    """A table cannot be read, or cannot be written in the format asked for."""


@contextlib.contextmanager
def export_extra(library: str) -> Iterator[None]:
    """Wraps the import of a library that comes with the `export` extra."""
    try:
        yield
    except ImportError as error:
        raise TableError(
            f"this format needs {library}, from the export extra: "
            'in the tttcore checkout, run pip install ".[export]"'
        ) from error

"""The libraries that a plain install leaves out."""

import contextlib
from collections.abc import Iterator


@contextlib.contextmanager
def needs_extra(extra: str, library: str, kind: type[Exception] | None = None) -> Iterator[None]:
    """Wrap the import of `library`, so that its absence says how to install `extra`.

    The error is a `ModuleNotFoundError`, unless the caller has promised another `kind`.
    """
    try:
        yield
    except ImportError as error:
        message = (
            f"this needs {library}, from the {extra} extra: "
            f'in the tttcore checkout, run pip install ".[{extra}]"'
        )
        raise (kind(message) if kind else ModuleNotFoundError(message, name=error.name)) from error

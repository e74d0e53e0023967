"""The errors that tttcore raises, and the checks and quoting that their messages share."""

import contextlib
import sys
from collections.abc import Iterator


class TTTError(Exception):
    """The base of every error that is tttcore's own.

    `culprit` is the name of the strategy or estimator that is to blame, or None if none is.
    """

    __module__ = "tttcore"
    culprit: str | None = None

    def __init_subclass__(cls) -> None:
        if cls.__module__ == __name__:  # tracebacks and pickles should show the public name
            cls.__module__ = "tttcore"


class InvalidBoardError(TTTError, ValueError):
    """A shape or position cannot be read, cannot arise in play, or is not supported here."""


class IllegalMoveError(TTTError, ValueError):
    """The rules forbid this move in this position."""


class UnknownNameError(TTTError, KeyError):
    """No strategy or estimator has this name."""

    def __str__(self) -> str:
        # KeyError would put the whole message in quotes.
        return Exception.__str__(self)


class BadPlayerError(TTTError, ValueError):
    """A player's description, or one of its options, is wrong."""


class PluginError(TTTError):
    """A strategy or estimator raised, or broke its contract. `culprit` is its name."""


class NotExactError(TTTError):
    """An exact answer was asked of a sampled strategy."""


class SearchLimitError(TTTError):
    """A search reached its limit of time or size."""


class TableError(TTTError, ValueError):
    """A table cannot be read, or cannot be written in the format asked for."""

    __module__ = "tttcore.export"


class RecordError(TTTError, ValueError):
    """A game or its file is unreadable or impossible, or a format cannot hold it.

    `is_cut_short` is true if the only fault is an unfinished last line, as a crash leaves in a
    `.jsonl` file.
    """

    __module__ = "tttcore.records"
    is_cut_short = False


def check_type(value: object, kind: type, example: str) -> None:
    """Raise a `TypeError` unless `value` is a `kind`. `example` describes what is expected."""
    if not isinstance(value, kind):
        raise TypeError(f"expected {example}, not {brief(value)}")


def brief(value: object) -> str:
    """Quote a caller's value in a message: short, with control characters escaped."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    text = repr(value)
    return text if len(text) <= 40 else f"{text[:37]}..."


def has_processes() -> bool:
    return sys.platform not in ("emscripten", "wasi")


def check_has_processes(what: str) -> None:
    """Refuse `what` at once in a Python that cannot start a process, such as Pyodide."""
    if not has_processes():
        raise TTTError(f"{what} needs other processes, which this Python ({sys.platform}) lacks")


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

"""A fault: what went wrong with a player, whose it is, and how to tell its author."""

import enum
import sys
from collections.abc import Collection, Iterable
from types import FrameType, ModuleType

from tttcore._base.errors import BadPlayerError, PluginError, SearchLimitError, TTTError
from tttcore._model.board import Board

# A test framework steers a test by raising through the code under test.
_TEST_FRAMEWORKS = ("hypothesis", "_pytest")


class Kind(enum.Enum):
    ERROR = enum.auto()
    TIME = enum.auto()
    ILLEGAL_MOVE = enum.auto()
    NO_ENTRY = enum.auto()
    """A table was asked about a position, or a side, that it does not hold."""
    SEARCH_LIMIT = enum.auto()
    BAD_OPTION = enum.auto()
    """A file that was loaded in another process was given an option that it does not take."""


class Fault(Exception):  # noqa: N818 - it is not one of the errors that callers see
    """`what` went wrong with a player, and the `place` in its author's code if that is known.

    The code that called the player adds the `culprit` with `blame`. A public function turns a
    fault into an error with `as_error`.
    """

    def __init__(self, what: str, kind: Kind = Kind.ERROR, place: str = "") -> None:
        super().__init__(what)
        self.what, self.kind, self.place = what, kind, place
        self.culprit = self._lead = ""
        self.board: Board | None = None
        """The position that it was asked about, if it was being judged."""

    def blame(self, culprit: str, lead: str) -> "Fault":
        """Name the player. `lead` starts the message, as in "strategy 'ann' on X../.../..."."""
        self.culprit, self._lead = culprit, lead
        return self

    @property
    def message(self) -> str:
        return f"{self._lead}: {self}" if self._lead else str(self)

    def as_error(self) -> TTTError:
        error = (SearchLimitError if self.kind is Kind.SEARCH_LIMIT else PluginError)(self.message)
        error.culprit = self.culprit
        return error

    def __str__(self) -> str:
        return f"{self.what} ({self.place})" if self.place else self.what


def is_plugin_fault(error: BaseException) -> bool:
    """Whether this counts as a fault if plugin code raises it. Ctrl-C, for one, does not."""
    if isinstance(error, BaseExceptionGroup):
        return all(map(is_plugin_fault, error.exceptions))
    packages = (kind.__module__.partition(".")[0] for kind in type(error).__mro__)
    return isinstance(error, Exception) or not (
        isinstance(error, KeyboardInterrupt) or any(name in _TEST_FRAMEWORKS for name in packages)
    )


def place(file: str, line: int | str | None) -> str:
    return f"{file}, line {line}"


def describe_fault(error: BaseException, authors: Collection[str] = ()) -> Fault:
    """An error that a player's code raised, with the author's last line in its traceback.

    `authors` names the author's top-level modules, if they are known.
    """
    import traceback

    if isinstance(error, SyntaxError) and error.filename:
        where = place(error.filename, error.lineno)
        return Fault(f"{type(error).__name__}: {error.msg}", place=where)
    where = _authors_line(traceback.walk_tb(error.__traceback__), authors)
    if (
        isinstance(error, AttributeError)
        and isinstance(error.obj, ModuleType)
        and (file := vars(error.obj).get("__plugin_file__"))
    ):
        # The usual message would give the module's made-up name.
        return Fault(f"AttributeError: {file.path} has no {error.name}", place=where)
    # This copes even with an exception whose __str__ raises.
    text = "".join(traceback.format_exception_only(error))
    text = " ".join(text.removeprefix(f"{type(error).__module__}.").split())
    return Fault(text if len(text) <= 500 else f"{text[:500]}...", place=where)


def _authors_line(frames: Iterable[tuple[FrameType, int]], authors: Collection[str]) -> str:
    """The innermost line in `authors`, or else in any plugin file, or else in the first package."""
    lines, in_files = [], set()
    for frame, line in frames:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if package not in ("tttcore", "pluggy") and package not in sys.stdlib_module_names:
            lines.append((package, place(frame.f_code.co_filename, line)))
        if file := frame.f_globals.get("__plugin_file__"):
            in_files.update(file.module_names)
    for packages in (authors, in_files, [package for package, _ in lines[:1]]):
        if places := [where for package, where in lines if package in packages]:
            return places[-1]
    return ""


def fault_in(error: BaseException) -> Fault:
    """As `describe_fault`, but our own errors keep their words, which are complete as they are."""
    if isinstance(error, Fault):
        return error
    if isinstance(error, TTTError):
        kind = Kind.BAD_OPTION if isinstance(error, BadPlayerError) else Kind.ERROR
        return Fault(str(error), kind)
    return describe_fault(error)


def could_not_run(name: str, error: BaseException) -> Fault:
    return fault_in(error).blame(name, f"strategy {name!r} could not run")

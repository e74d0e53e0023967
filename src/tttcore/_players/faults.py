"""What goes wrong in a plugin's code, and how to tell its author."""

import sys
from collections.abc import Collection, Iterable
from types import FrameType, ModuleType
from typing import NamedTuple

from tttcore._base.errors import PluginError, TTTError

# A test framework steers a test by raising through the code under test.
_TEST_FRAMEWORKS = ("hypothesis", "_pytest")


class BrokenContractError(Exception):
    """A plugin's answer is wrong. The guard adds who gave it, and where."""


class NoEntryError(BrokenContractError):
    """A table was asked about a position, or a side, that it does not hold."""


def is_plugin_fault(error: BaseException) -> bool:
    """Whether plugin code may raise this without ending the program: nearly all but Ctrl-C."""
    if isinstance(error, BaseExceptionGroup):
        return all(map(is_plugin_fault, error.exceptions))
    packages = (kind.__module__.partition(".")[0] for kind in type(error).__mro__)
    return isinstance(error, Exception) or not (
        isinstance(error, KeyboardInterrupt) or any(name in _TEST_FRAMEWORKS for name in packages)
    )


def is_caused_by(error: BaseException | None, kind: type[BaseException]) -> bool:
    """Whether `error` is of this kind, or was raised because of one that is."""
    while error is not None and not isinstance(error, kind):
        error = error.__cause__ or error.__context__
    return error is not None


class Fault(NamedTuple):
    """`what` went wrong, and its `place` in the author's code if that is known."""

    what: str
    place: str = ""

    def __str__(self) -> str:
        return f"{self.what} ({self.place})" if self.place else self.what


def place(file: str, line: int | str | None) -> str:
    return f"{file}, line {line}"


def describe_fault(error: BaseException, authors: Collection[str] = ()) -> Fault:
    """The error, with the last line of the author's own code that it passed through.

    `authors` names the author's top-level modules, if they are known.
    """
    import traceback

    if isinstance(error, SyntaxError) and error.filename:
        return Fault(f"{type(error).__name__}: {error.msg}", place(error.filename, error.lineno))
    where = _authors_line(traceback.walk_tb(error.__traceback__), authors)
    if (
        isinstance(error, AttributeError)
        and isinstance(error.obj, ModuleType)
        and (file := vars(error.obj).get("__plugin_file__"))
    ):
        # The usual message would give the module's made-up name.
        return Fault(f"AttributeError: {file.path} has no {error.name}", where)
    # This copes even with an exception whose __str__ raises.
    text = "".join(traceback.format_exception_only(error))
    text = " ".join(text.removeprefix(f"{type(error).__module__}.").split())
    return Fault(text if len(text) <= 500 else f"{text[:500]}...", where)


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


def blame(culprit: str, lead: str, fault: Fault, kind: type[TTTError] = PluginError) -> TTTError:
    """An error that says `lead` and the fault, and keeps the fault for `fault_in`."""
    error = with_culprit(culprit, f"{lead}: {fault}", kind)
    vars(error)["_fault"] = tuple(fault)
    return error


def fault_in(error: BaseException) -> Fault:
    """The fault alone, without the lead that `blame` put before it."""
    if isinstance(error, TTTError | BrokenContractError):
        return Fault(*vars(error).get("_fault", [str(error)]))
    return describe_fault(error)


def with_culprit(culprit: str, message: str, kind: type[TTTError] = PluginError) -> TTTError:
    error = kind(message)
    error.culprit = culprit
    return error


def could_not_run(name: str, error: BaseException) -> TTTError:
    return with_culprit(name, f"strategy {name!r} could not run: {fault_in(error)}")

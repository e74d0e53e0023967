"""What goes wrong in a plugin's code, and how to tell its author."""

import sys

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


def describe_fault(error: BaseException) -> str:
    """The error, with the last line of the author's own code that it passed through."""
    import traceback

    if isinstance(error, SyntaxError) and error.filename:
        return f"{type(error).__name__}: {error.msg} ({error.filename}, line {error.lineno})"
    place, author = "", None
    for frame, line in traceback.walk_tb(error.__traceback__):
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if package not in ("tttcore", "pluggy") and package not in sys.stdlib_module_names:
            author = author or package
            if package == author:
                place = f" ({frame.f_code.co_filename}, line {line})"
    # This copes even with an exception whose __str__ raises.
    text = "".join(traceback.format_exception_only(error))
    text = " ".join(text.removeprefix(f"{type(error).__module__}.").split())
    return f"{text if len(text) <= 500 else text[:500] + '...'}{place}"

"""What strategies and estimators have in common: a name, a function, and a guard around it."""

import inspect
import re
import sys
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

import attrs

from tttcore._base.errors import InvalidBoardError, PluginError, SearchLimitError, TTTError, brief
from tttcore._base.pretty import PrintsAsRepr
from tttcore._model.board import Board
from tttcore.rules._shape import Shape, check_shape

T = TypeVar("T")
Supports = Callable[[Shape], bool]

PLUGIN_FAULTS = (Exception, SystemExit)
"""What plugin code may raise without ending the program. Ctrl-C is not among them."""


class BadDefinitionError(PluginError, ValueError):
    """The arguments to `exact` or `sampled` are wrong."""


class BrokenContractError(Exception):
    """A plugin's answer is wrong. The guard adds who gave it, and where."""


@attrs.frozen(repr=False, match_args=False, kw_only=True)
class PluginFunction(PrintsAsRepr):
    """A named function from a plugin."""

    _kind: ClassVar[str]

    name: str
    summary: str
    is_exact: bool
    _fn: Callable[..., Any]
    _supports: Supports | None

    def __attrs_post_init__(self) -> None:
        check_name(self.name)
        if not isinstance(self.summary, str):
            raise BadDefinitionError(f"{self}: summary must be a str, not {brief(self.summary)}")
        parameters = ("board",) if self.is_exact else ("board", "context")
        if not _accepts(self._fn, parameters):
            raise BadDefinitionError(f"{self}: fn must be a function of ({', '.join(parameters)})")
        if not (self._supports is None or _accepts(self._supports, ("shape",))):
            raise BadDefinitionError(f"{self}: supports must be a function of a Shape, or None")

    def supports(self, shape: Shape) -> bool:
        """Whether it works on boards of this shape."""
        check_shape(shape)
        test = self._supports
        return test is None or self._guarded(shape, lambda: bool(test(shape)))

    def __str__(self) -> str:
        return f"{self._kind} {self.name!r}"

    def __repr__(self) -> str:
        return f"<{'exact' if self.is_exact else 'sampled'} {self}>"

    def _guarded(self, subject: Board | Shape, call: Callable[[], T]) -> T:
        """Run plugin code, turning any fault into an error that says whose it is."""
        try:
            return call()
        except BrokenContractError as error:
            raise fault(self, subject, str(error)) from None
        except SearchLimitError as error:
            raise fault(self, subject, str(error), SearchLimitError) from error
        except PLUGIN_FAULTS as error:
            raise fault(self, subject, describe_fault(error)) from error


def _accepts(fn: Callable[..., object], arguments: tuple[str, ...]) -> bool:
    try:
        inspect.signature(fn, follow_wrapped=not inspect.isfunction(fn)).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # some built-in callables do not tell
        pass
    return True


def fault(
    offering: PluginFunction, subject: Board | Shape, what: str, kind: type[TTTError] = PluginError
) -> TTTError:
    """An error that names the offering as its culprit, and the position."""
    error = kind(f"{offering} on {subject}: {what}")
    error.culprit = offering.name
    return error


def check_name(name: str) -> None:
    if not isinstance(name, str) or not re.fullmatch("[a-z0-9][a-z0-9_-]*", name):
        raise BadDefinitionError(
            f"{brief(name)} cannot be a name: use lower-case letters, digits, - and _, "
            "and start with a letter or digit"
        )
    if name == "human":
        raise BadDefinitionError("the name 'human' is reserved")


def check_support(offering: PluginFunction, shape: Shape) -> None:
    if not offering.supports(shape):
        scope = f" ({offering.summary})" if offering.summary else ""
        raise InvalidBoardError(f"{offering} does not support {shape}{scope}")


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

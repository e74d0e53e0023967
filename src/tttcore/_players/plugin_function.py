"""What strategies and estimators have in common: a name, a function, and a guard around it."""

import inspect
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

import attrs

from tttcore._base.errors import InvalidBoardError, PluginError, SearchLimitError, TTTError, brief
from tttcore._base.pretty import PrintsAsRepr
from tttcore._model.board import Board
from tttcore._players.faults import (
    BrokenContractError,
    NoEntryError,
    describe_fault,
    is_plugin_fault,
)
from tttcore.rules._shape import Shape, check_shape

T = TypeVar("T")
Supports = Callable[[Shape], bool]


class BadDefinitionError(PluginError, ValueError):
    """The arguments to `exact` or `sampled` are wrong."""


@attrs.frozen(repr=False, match_args=False, kw_only=True)
class PluginFunction(PrintsAsRepr):
    """A named function from a plugin."""

    _kind: ClassVar[str]

    name: str
    summary: str
    is_exact: bool
    _fn: Callable[..., Any]
    _supports: Supports | None
    _options: dict[str, Any] = attrs.field(factory=dict, hash=False)
    """The keyword arguments for `_fn`."""
    _origin: Callable[[], Any] | None = attrs.field(default=None, eq=False)
    """Loads the plugin again and returns this function as it offers it, without name or options."""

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
        except NoEntryError as error:
            raise fault(self, subject, str(error)) from error
        except BrokenContractError as error:
            raise fault(self, subject, str(error)) from None
        except SearchLimitError as error:
            raise fault(self, subject, str(error), SearchLimitError) from error
        except BaseException as error:
            if not is_plugin_fault(error):
                raise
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
    function: PluginFunction, subject: Board | Shape, what: str, kind: type[TTTError] = PluginError
) -> TTTError:
    """An error that names the function as its culprit, and the position."""
    error = kind(f"{function} on {subject}: {what}")
    error.culprit = function.name
    return error


def is_name_character(character: str) -> bool:
    """Letters, their accents and digits, of any script; and - and _."""
    return character == "-" or character.isalnum() or f"a{character}".isidentifier()


def check_name(name: str) -> None:
    if not isinstance(name, str) or not (
        name[:1].isalnum() and name == name.lower() and all(map(is_name_character, name))
    ):
        raise BadDefinitionError(
            f"{brief(name)} cannot be a name: use lower-case letters, digits, - and _, "
            "and start with a letter or digit"
        )
    if name == "human":
        raise BadDefinitionError("the name 'human' is reserved")


def check_support(function: PluginFunction, shape: Shape) -> None:
    if not function.supports(shape):
        scope = f" ({function.summary})" if function.summary else ""
        raise InvalidBoardError(f"{function} does not support {shape}{scope}")

"""What strategies and estimators have in common: a name, a function, and a guard around it."""

import inspect
import itertools
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any, ClassVar, TypeVar

import attrs

from tttcore._base.errors import InvalidBoardError, PluginError, SearchLimitError, TTTError, brief
from tttcore._base.text import PrintsAsRepr
from tttcore._model.board import Board
from tttcore._players.faults import (
    BrokenContractError,
    Fault,
    NoEntryError,
    blame,
    describe_fault,
    is_plugin_fault,
    place,
)
from tttcore._players.origin import FromFile, Origin, origin_of_function
from tttcore.rules import Rule
from tttcore.rules._shape import Shape, check_shape

T = TypeVar("T")
Supports = Callable[[Shape], bool]
USUAL_RULES = (Rule.FREESTYLE,)


class BadDefinitionError(PluginError, ValueError):
    """The arguments to `exact` or `sampled` are wrong."""


def _as_rules(rules: Iterable[Rule]) -> frozenset[Rule]:
    given = list(rules) if isinstance(rules, Iterable) else [rules]
    if not given or not all(isinstance(rule, Rule) for rule in given):
        raise BadDefinitionError(f"rules must be a list such as [Rule.MISERE], not {brief(rules)}")
    return frozenset(given)


@attrs.frozen(repr=False, match_args=False, kw_only=True)
class PluginFunction(PrintsAsRepr):
    """A named function from a plugin."""

    _kind: ClassVar[str]

    name: str
    summary: str
    is_exact: bool
    _fn: Callable[..., Any]
    _supports: Supports | None
    _rules: frozenset[Rule] = attrs.field(converter=_as_rules)
    _options: dict[str, Any] = attrs.field(factory=dict, hash=False)
    """The keyword arguments for `_fn`."""
    _origin: Origin = attrs.field(
        default=attrs.Factory(lambda self: origin_of_function(self._fn), takes_self=True), eq=False
    )
    _reload: Callable[[], Any] | None = attrs.field(default=None, eq=False)
    """Loads the plugin again and returns this function as it offers it, without name or options."""

    def __attrs_post_init__(self) -> None:
        check_name(self.name)
        if not isinstance(self.summary, str):
            raise BadDefinitionError(f"{self}: summary must be a str, not {brief(self.summary)}")
        parameters = ("board",) if self.is_exact else ("board", "context")
        if not accepts(self._fn, parameters):
            raise BadDefinitionError(f"{self}: fn must be a function of ({', '.join(parameters)})")
        if not (self._supports is None or accepts(self._supports, ("shape",))):
            raise BadDefinitionError(f"{self}: supports must be a function of a Shape, or None")

    def supports(self, shape: Shape) -> bool:
        """Whether it works on boards of this shape."""
        check_shape(shape)
        if shape.rule not in self._rules:
            return False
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
            raise fault(self, subject, describe_fault(error, self._authors())) from error

    def _authors(self) -> list[str]:
        """The modules and packages that its author wrote, unlike an adapter or a decorator."""
        if isinstance(self._origin, FromFile):
            return self._origin.file.module_names
        return [str(getattr(self._fn, "__module__", "")).partition(".")[0]]


def accepts(fn: Callable[..., object], arguments: tuple[str, ...]) -> bool:
    try:
        inspect.signature(fn, follow_wrapped=not inspect.isfunction(fn)).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # some built-in callables do not tell
        pass
    return True


def fault(
    function: PluginFunction,
    subject: Board | Shape,
    what: str | Fault,
    kind: type[TTTError] = PluginError,
) -> TTTError:
    """An error that names the function as its culprit, and the position."""
    found = what if isinstance(what, Fault) else Fault(what)
    return blame(function.name, f"{function} on {subject}", found, kind)


def check_name(name: str) -> None:
    if why := name_fault(name):
        raise BadDefinitionError(why)


def has_same_function(one: object, other: object) -> bool:
    return (
        isinstance(one, PluginFunction)
        and isinstance(other, PluginFunction)
        and one._fn is other._fn
    )


def definition_place(function: PluginFunction) -> str:
    """The file and line at which its function is defined, if it is written in Python."""
    fn = inspect.unwrap(function._fn)
    fn = getattr(fn, "func", fn)  # of a partial
    code = getattr(fn, "__code__", None) or getattr(type(fn).__call__, "__code__", None)
    origin = function._origin
    if isinstance(origin, FromFile) and origin.samples and not hasattr(function._fn, "__wrapped__"):
        return origin.file.path  # the function is its adapter's
    return place(code.co_filename, code.co_firstlineno) if code else ""


def check_support(function: PluginFunction, shape: Shape) -> None:
    if not function.supports(shape):
        raise InvalidBoardError(f"{function} {refusal(function, shape)}")


def refusal(function: PluginFunction, shape: Shape) -> str:
    """That it does not support the shape, and what it is for."""
    scope = function.summary
    if shape.rule not in function._rules:
        scope = f"its rules are {', '.join(str(one) for one in Rule if one in function._rules)}"
    return f"does not support {shape}" + (f" ({scope})" if scope else "")


HUMAN = "human"


def name_fault(name: object) -> str | None:
    """Why this cannot be a name, or None if it can."""
    if not isinstance(name, str) or not (
        name[:1].isalnum() and name == name.lower() and all(map(_is_allowed, name))
    ):
        return (
            f"{brief(name)} cannot be a name: use lower-case letters, digits, - and _, "
            "and start with a letter or digit"
        )
    return f"the name {HUMAN!r} is reserved" if name == HUMAN else None


def name_from(text: str) -> str:
    """The valid name that is closest to `text`, such as a file's name."""
    runs = itertools.groupby(unicodedata.normalize("NFC", text).lower(), _is_allowed)
    joined = "".join("".join(run) if is_allowed else "-" for is_allowed, run in runs)
    name = "".join(itertools.dropwhile(lambda character: not character.isalnum(), joined))
    name = name.rstrip("-")
    return {"": "player", HUMAN: "human-py"}.get(name, name)


def _is_allowed(character: str) -> bool:
    """Letters, their accents and digits, of any script; and - and _."""
    return character == "-" or character.isalnum() or f"a{character}".isidentifier()

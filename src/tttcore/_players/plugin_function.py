"""What strategies and estimators have in common: a name, a function, and a guard around it."""

import inspect
import itertools
import sys
import unicodedata
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import attrs

from tttcore._base.errors import InvalidBoardError, PluginError, SearchLimitError, brief
from tttcore._base.text import PrintsAsRepr
from tttcore._model.board import Board
from tttcore._players.faults import Fault, Kind, describe_fault, is_plugin_fault
from tttcore.rules import Rule
from tttcore.rules._shape import Shape, check_shape

if TYPE_CHECKING:
    from tttcore._players.plugin_file import PluginFile

T = TypeVar("T")
Supports = Callable[[Shape], bool]
USUAL_RULES = (Rule.FREESTYLE,)
HUMAN = "human"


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

    def __attrs_post_init__(self) -> None:
        check_name_and_summary(self, self.name, self.summary)
        parameters = ("board",) if self.is_exact else ("board", "context")
        if not accepts(self._fn, parameters):
            raise BadDefinitionError(f"{self}: fn must be a function of ({', '.join(parameters)})")
        if not (self._supports is None or accepts(self._supports, ("shape",))):
            raise BadDefinitionError(f"{self}: supports must be a function of a Shape, or None")

    def supports(self, shape: Shape) -> bool:
        """Whether it works on boards of this shape."""
        check_shape(shape)
        try:
            return self._takes(shape)
        except Fault as fault:
            raise fault.as_error() from fault.__cause__

    def __str__(self) -> str:
        return f"{self._kind} {self.name!r}"

    def __repr__(self) -> str:
        return f"<{'exact' if self.is_exact else 'sampled'} {self}>"

    def _takes(self, shape: Shape) -> bool:
        if shape.rule not in self._rules:
            return False
        test = self._supports
        return test is None or self._guarded(shape, lambda: bool(test(shape)))

    def _refusal(self, shape: Shape) -> str:
        """The words "does not support" and the shape, followed by what the function is for."""
        scope = self.summary
        if shape.rule not in self._rules:
            scope = f"its rules are {', '.join(str(one) for one in Rule if one in self._rules)}"
        return f"does not support {shape}" + (f" ({scope})" if scope else "")

    def _guarded(self, subject: Board | Shape, call: Callable[[], T]) -> T:
        """Run plugin code. Whatever goes wrong in it becomes a `Fault` that names this plugin."""
        try:
            return call()
        except Fault as fault:
            fault.blame(self.name, f"{self} on {subject}")
            raise
        except BaseException as error:
            if not is_plugin_fault(error):
                raise
            if isinstance(error, SearchLimitError):
                found = Fault(str(error), Kind.SEARCH_LIMIT)
            else:
                found = describe_fault(error, self._authors())
            raise found.blame(self.name, f"{self} on {subject}") from error

    def _authors(self) -> list[str]:
        """The modules that its author wrote, as opposed to those of an adapter or a decorator."""
        if file := self._file():
            return file.module_names
        return [str(getattr(self._fn, "__module__", "")).partition(".")[0]]

    def _file(self) -> "PluginFile | None":
        """The plugin file in which its function was defined, if any."""
        scope = getattr(self._fn, "__globals__", {})
        module = sys.modules.get(getattr(self._fn, "__module__", ""))
        return scope.get("__plugin_file__") or getattr(module, "__plugin_file__", None)


def accepts(fn: Callable[..., object], arguments: tuple[str, ...]) -> bool:
    try:
        inspect.signature(fn, follow_wrapped=not inspect.isfunction(fn)).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # some built-in callables do not tell
        pass
    return True


def check_name_and_summary(owner: object, name: str, summary: object) -> None:
    if why := why_bad_name(name):
        raise BadDefinitionError(why)
    if not isinstance(summary, str):
        raise BadDefinitionError(f"{owner}: summary must be a str, not {brief(summary)}")


def check_support(function: PluginFunction, shape: Shape) -> None:
    if not function.supports(shape):
        raise InvalidBoardError(f"{function} {function._refusal(shape)}")


def why_bad_name(name: object) -> str | None:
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

"""A strategy's options: its function's keyword-only parameters, and their values read from text."""

import enum
import inspect
import operator
import types
import typing
from collections.abc import Callable, Mapping
from fractions import Fraction
from numbers import Real
from typing import Annotated, Any, Literal

from tttcore._base.errors import BadPlayerError, brief
from tttcore._base.numbers import as_int

_TRUTHS = {"true": True, "yes": True, "on": True, "1": True}
_TRUTHS |= {"false": False, "no": False, "off": False, "0": False}
_DESCRIPTIONS = {
    int: "a whole number",
    float: "a number",
    Fraction: "a number",
    bool: "true or false",
    types.NoneType: "none",
}
# A range is stated as the annotated-types package does: by metadata with these attributes.
_BOUNDS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}


def parameters_of(fn: Callable[..., object]) -> dict[str, inspect.Parameter]:
    """The keyword-only parameters of `fn`."""
    try:
        parameters = inspect.signature(fn).parameters
    except ValueError:  # some built-in callables do not tell
        return {}
    return {
        name: one
        for name, one in parameters.items()
        # One without a default is supplied by a decorator, not by the user.
        if one.kind is one.KEYWORD_ONLY and one.default is not one.empty
    }


def checked(owner: str, fn: Callable[..., object], given: Mapping[str, object]) -> dict[str, Any]:
    """The `given` options of `fn`, with text converted. `owner` is for the messages."""
    parameters = parameters_of(fn)
    options = {}
    for name, value in given.items():
        if name not in parameters:
            valid = ", ".join(f"{key}={brief(one.default)}" for key, one in parameters.items())
            known = f"its options are {valid}" if valid else "it has none"
            if inspect.isfunction(fn) and name in list(inspect.signature(fn).parameters)[1:]:
                known += f"; to make it one, add `*,` before {name} in the function's parameters"
            raise BadPlayerError(f"{owner} has no option {brief(name)}; {known}")
        kind = _kind_of(parameters[name], fn)
        try:
            options[name] = _converted(value, kind)
        except (ValueError, TypeError, KeyError, ArithmeticError):
            raise BadPlayerError(
                f"{owner}: {name} must be {_described(kind)}, not {brief(value)}"
            ) from None
    return options


def _kind_of(parameter: inspect.Parameter, fn: Callable[..., object]) -> Any:
    """The annotation, or else what the default suggests."""
    kind, default = parameter.annotation, parameter.default
    if isinstance(kind, str):  # from `from __future__ import annotations`
        module = inspect.getmodule(fn)
        scope = getattr(inspect.unwrap(fn), "__globals__", vars(module) if module else {})
        try:
            kind = eval(kind, dict(scope))  # the author's own annotation, as `typing` would
        except Exception:  # it may name something that only a type checker imports
            kind = parameter.empty
    if kind not in (parameter.empty, Any, object):
        return kind
    if default is None:
        return int | float | str | None
    # A default of 1 does not show that 0.5 is wrong.
    return int | float if type(default) is int else type(default)


def _converted(value: Any, kind: Any) -> object:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is Annotated:
        value = _converted(value, arguments[0])
        tests = (getattr(operator, test)(value, bound) for test, bound in _bounds(kind).items())
        if value is not None and not all(tests):
            raise ValueError(value)
        return value
    if origin in (typing.Union, types.UnionType):
        # Any text fits a str or a Path, so none is tried first, and str last.
        for member in sorted(arguments, key=lambda one: (one is not types.NoneType, one is str)):
            try:
                return _converted(value, member)
            except (ValueError, TypeError, KeyError, ArithmeticError):
                continue
        raise ValueError(value)
    if origin is Literal:
        return {str(one): one for one in arguments}[str(value)]
    if isinstance(value, str):
        return _from_text(value, origin or kind)
    if kind is int and as_int(value) is not None:
        return as_int(value)
    is_number = kind in (float, Fraction) and isinstance(value, Real)
    is_checked = kind in _DESCRIPTIONS or isinstance(kind, enum.EnumType)
    if is_checked and not (is_number or type(value) is kind):
        raise TypeError(value)
    return value


def _bounds(annotated: Any) -> dict[str, Any]:
    found = ((test, getattr(one, test, None)) for test in _BOUNDS for one in annotated.__metadata__)
    return {test: bound for test, bound in found if bound is not None}


def _from_text(text: str, kind: Any) -> object:
    word = text.strip().lower()
    if kind is bool:
        return _TRUTHS[word]
    if kind is types.NoneType:
        return {"none": None}[word]
    if isinstance(kind, enum.EnumType):
        members: Mapping[str, object] = kind.__members__
        return {name.lower(): member for name, member in members.items()}[word]
    if kind in (list, tuple, set, frozenset, dict):  # these would take the text apart
        raise TypeError(text)
    return kind(text)


def _described(kind: Any) -> str:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is Annotated:
        bounds = _bounds(kind)
        words = [" and ".join(f"{_BOUNDS[test]} {bound}" for test, bound in bounds.items())]
        if list(bounds) in (["ge"], ["ge", "le"]):
            words = [f"from {bounds['ge']}", f"to {bounds['le']}" if "le" in bounds else "up"]
        return " ".join([_described(arguments[0]).removesuffix(" or none"), *words]).rstrip()
    if origin is Literal:
        return f"one of {', '.join(map(str, arguments))}"
    if origin in (typing.Union, types.UnionType):
        return " or ".join(map(_described, arguments))
    if isinstance(kind, enum.EnumType):
        return f"one of {', '.join(kind.__members__)}"
    return _DESCRIPTIONS.get(kind) or f"a {getattr(kind, '__name__', kind)}"

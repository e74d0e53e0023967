"""The JSON form of a value: each class lists its keys, or registers a function."""

import enum
import functools
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, TypeVar

from tttcore._base.errors import brief

C = TypeVar("C", bound=type)


@functools.singledispatch
def as_json(value: object) -> Any:
    """Plain data for `json.dumps`: the form in which `tttcli --json` prints `value`.

    `value` is a board, game or result of tttcore's, or a list or mapping of them. Only a
    `Verdict` takes any time: its lost game is first reviewed by `postmortem`, for up to 5 seconds.

    >>> as_json({5: Fraction(1, 3)})
    {'5': '1/3'}
    """
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Real):  # NumPy's
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, Mapping):
        return {_key(key): as_json(one) for key, one in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, bytes):
        return [as_json(one) for one in value]
    raise TypeError(f"expected a board, game or result of tttcore's, not {brief(value)}")


def fields_as_json(value: object, *names: str) -> dict[str, Any]:
    """The JSON forms of these attributes, by name."""
    return {name: as_json(getattr(value, name)) for name in names}


def json_keys(*names: str) -> Callable[[C], C]:
    """Give a class the JSON form of these attributes. Each key is a promise, so each is listed."""

    def register(cls: C) -> C:
        as_json.register(cls, lambda value: fields_as_json(value, *names))
        return cls

    return register


def _key(key: object) -> str:
    return str(as_json(key) if isinstance(key, enum.Enum) else key)


@as_json.register
def _fraction(value: Fraction) -> str:
    # Through Decimal, because `str` refuses an int of more than 4,300 digits.
    top, bottom = map(Decimal, value.as_integer_ratio())
    return f"{top}" if bottom == 1 else f"{top}/{bottom}"

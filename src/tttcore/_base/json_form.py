"""The JSON form of a value: its fields, unless its class registers another form."""

import enum
import functools
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

import attrs

from tttcore._base.errors import brief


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
    kind = type(value)
    if attrs.has(kind) and any(base.__module__.startswith("tttcore.") for base in kind.__mro__):
        return fields_as_json(value, *attrs.fields_dict(kind))
    raise TypeError(f"expected a board, game or result of tttcore's, not {brief(value)}")


def fields_as_json(value: object, *names: str) -> dict[str, Any]:
    """The JSON forms of these attributes, by name."""
    return {name: as_json(getattr(value, name)) for name in names}


def _key(key: object) -> str:
    return str(as_json(key) if isinstance(key, enum.Enum) else key)


@as_json.register
def _fraction(value: Fraction) -> str:
    # Through Decimal, because `str` refuses an int of more than 4,300 digits.
    top, bottom = map(Decimal, value.as_integer_ratio())
    return f"{top}" if bottom == 1 else f"{top}/{bottom}"

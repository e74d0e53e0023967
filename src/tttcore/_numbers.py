"""Callers' numbers, checked and made exact."""

import math
import operator
from fractions import Fraction
from numbers import Rational, Real
from typing import SupportsIndex

from tttcore._errors import brief


def whole(value: object) -> int | None:
    """The value as an int, or None. NumPy's integers count; `True` and `5.0` do not."""
    if type(value) is int:
        return value
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        return None
    try:
        return operator.index(value)
    except TypeError:
        return None


def positive(value: object, name: str) -> int:
    """The argument called `name` as a count of at least 1."""
    number = whole(value)
    if number is None or number < 1:
        raise ValueError(f"{name} must be a whole number of at least 1, not {brief(value)}")
    return number


def fraction(value: Fraction | float) -> Fraction:
    """The value as a Fraction. A float counts as it is written: 0.1 is 1/10."""
    number: object = value
    if type(number) is Fraction:
        return number
    if isinstance(number, Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    if isinstance(number, Real) and math.isfinite(number):
        return Fraction(str(number))
    raise ValueError(f"{brief(value)} is not a finite number")


def check_seconds(seconds: float | None) -> None:
    """Refuse a time limit that is neither None nor a duration."""
    if seconds is not None and not (isinstance(seconds, Real) and seconds >= 0):
        raise ValueError(f"seconds must be a number of at least 0, or None, not {brief(seconds)}")
